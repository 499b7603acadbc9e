#include "present/figures/timeline.h"

#include "base/numeric.h"
#include "support/check.h"

static hs_summary_event event(double time_s, hs_event_kind kind, const char *target) {
    return (hs_summary_event){time_s, kind, hs_event_kind_name(kind), target, hs_event_kind_words(kind), ""};
}

static void assert_targets(const hs_timeline_line *line, const char *want) {
    char buffer[256];
    hs_text text = hs_text_in(buffer, sizeof buffer);
    hs_timeline_add_targets(line, &text);
    assert_string_equal(buffer, want);
}

TEST(staggered_starts_are_a_line_for_each_loop) {
    const hs_summary_event events[] = {event(330, HS_CHILLER_START, "loops.warm.chiller[2]"),
                                       event(330, HS_CHILLER_START, "loops.cold.chiller[0]"),
                                       event(340, HS_CHILLER_START, "loops.warm.chiller[0]"),
                                       event(350, HS_CHILLER_START, "loops.warm.chiller[1]"),
                                       event(360, HS_CHILLER_START, "loops.warm.chiller[4]"),
                                       event(900, HS_CHILLER_START, "loops.warm.chiller[3]")};
    const hs_timeline timeline = hs_timeline_of(events, HS_COUNT_OF(events));
    assert_int_equal(timeline.count, 3);
    assert_int_equal(timeline.lines[0].count, 4);
    assert_targets(&timeline.lines[0], "loops.warm.chiller[0-2,4]");
    assert_targets(&timeline.lines[1], "loops.cold.chiller[0]");
    assert_targets(&timeline.lines[2], "loops.warm.chiller[3]");
}

TEST(targets_are_joined_only_where_that_names_nothing_more) {
    const hs_summary_event events[] = {event(1, HS_THROTTLE, "pods.a[0-1].rack[3]"),
                                       event(2, HS_THROTTLE, "pods.a[2].rack[3]"),
                                       event(3, HS_THROTTLE, "pods.a[2].rack[4]")};
    const hs_timeline two = hs_timeline_of(events, 2);
    const hs_timeline three = hs_timeline_of(events, 3);
    assert_targets(&two.lines[0], "pods.a[0-2].rack[3]");
    assert_targets(&three.lines[0], "pods.a[0-1].rack[3] and others");
}

TEST(a_long_repetition_is_one_line) {
    hs_summary_event events[100];
    for (size_t i = 0; i < HS_COUNT_OF(events); i++) {
        events[i] = event(600 * (double)i, HS_JOB_CHECKPOINT, "jobs.train");
    }
    const hs_timeline timeline = hs_timeline_of(events, HS_COUNT_OF(events));
    assert_int_equal(timeline.count, 1);
    assert_int_equal(timeline.lines[0].count, 100);
}

TEST(an_alarm_outlasts_routine_events) {
    enum { ROUTINE = HS_MOST_TIMELINE_LINES + 10 };
    char names[ROUTINE][2] = {""};
    hs_summary_event events[ROUTINE + 1];
    for (size_t i = 0; i < ROUTINE; i++) {
        names[i][0] = (char)('0' + i);
        events[i] = event((double)i, HS_JOB_START, names[i]);
    }
    events[ROUTINE] = event(99, HS_SHUTDOWN, "pods.a[0]");
    const hs_timeline timeline = hs_timeline_of(events, HS_COUNT_OF(events));
    assert_int_equal(timeline.events_left_out, 11);
    assert_ptr_equal(timeline.lines[HS_MOST_TIMELINE_LINES - 1].first, &events[ROUTINE]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staggered_starts_are_a_line_for_each_loop),
        cmocka_unit_test(targets_are_joined_only_where_that_names_nothing_more),
        cmocka_unit_test(a_long_repetition_is_one_line),
        cmocka_unit_test(an_alarm_outlasts_routine_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
