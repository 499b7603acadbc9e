/* If a run passes, it passes at any longer duration. Each random facility is given limits just over the peaks
   of its own run, so that anything worse to come breaks one. HEATSOAK_FACILITIES and HEATSOAK_FIRST_SEED
   choose the seeds. */
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "study/edit.h"
#include "study/simulate.h"
#include "support/check.h"
#include "support/random_facility.h"

enum { USUAL_COUNT = 100 };

static const double LONGER_BY_S = 3 * 3600;
static const double FOLLOWED_FILE_S = 150; /* the last row of engine/data/share.csv */

static hs_summary summary_of(const hs_scenario *scenario) {
    hs_summary summary;
    hs_error error;
    assert_ok(hs_simulate_scenario(scenario, &(hs_stepping){HS_SUMMARY_BRIEF, .stop_at_failure = true},
                                   &(hs_run_control){0}, &summary, &error),
              &error);
    return summary;
}

static void set(hs_scenario *scenario, const char *owner, const char *key, double value) {
    hs_path path;
    hs_error error;
    hs_text text = hs_text_in(path.text, sizeof path.text);
    hs_text_add(&text, "%s%s", owner, key);
    assert_ok(hs_edit_path(scenario, path.text, value, HS_SET_BY("test"), &error), &error);
}

static void clear(hs_group *group, const char *key) {
    if (group != NULL) {
        hs_setting_reset((hs_setting){group, hs_section_parameter(group->section, key)});
    }
}

/* A longer run would meet other weather, further faults and further draws of chance, which the rule leaves
 * out. */
static void remove_further_events(hs_group *root) {
    const double duration_s = hs_group_number(root, "duration", NAN);
    hs_group_remove_children(root, "require");
    clear(hs_group_child(root, "site"), "weather");
    clear(hs_group_child(root, "site"), "start");
    HS_EACH_CHILD (job, root, "jobs") {
        clear(job, "crash_every");
    }
    HS_EACH_CHILD (pod, root, "pods") {
        clear(hs_group_child(pod, "sensor"), "noise");
        clear(hs_group_child(pod, "sensor"), "flow_noise");
    }
    for (hs_group *event = hs_group_child(root, "events"), *next = NULL; event != NULL; event = next) {
        const hs_event_spec *spec = event->values;
        next = hs_group_sibling(event);
        if (spec->at_s + (spec->verb == HS_DO_FOLLOW ? FOLLOWED_FILE_S : 0) >= duration_s) {
            hs_group_remove(event);
        } else if (spec->verb != HS_DO_SET) {
            clear(event, "every");
        }
    }
}

static void require_what_was_met(hs_scenario *scenario, const hs_summary *met, double slack_K) {
    const hs_group *root = scenario->spec->root;
    set(scenario, "require.", "no_throttle", met->gpus > 0 && isnan(met->first_throttle_s));
    set(scenario, "require.", "no_shutdown", isnan(met->first_shutdown_s));
    if (met->gpu_peak_C < 190) {
        set(scenario, "require.", "gpu_limit", fmax(met->gpu_peak_C, 0) + slack_K);
    }
    if (met->room_peak_C < 60) {
        set(scenario, "room.", "limit", met->room_peak_C + slack_K);
        set(scenario, "require.", "room_limit", true);
    }
    for (const hs_loop_summary *loop = met->loops; loop < met->loops + met->loop_count; loop++) {
        if (loop->supply_peak_C < 90) {
            set(scenario,
                hs_group_path(hs_group_named(root, loop->is_plant ? "plants" : "loops", loop->name)).text,
                ".limit", loop->supply_peak_C + slack_K);
            set(scenario, "require.", "supply_limit", true);
        }
    }
    for (const hs_pod_summary *pod = met->pods; pod < met->pods + met->pod_count; pod++) {
        HS_EACH_CHILD (rack, hs_group_named(root, "pods", pod->name), "rack") {
            set(scenario, hs_group_path(rack).text, ".supply_limit", fmin(pod->supply_peak_C + slack_K, 95));
            set(scenario, hs_group_path(rack).text, ".return_limit",
                fmin(pod->rack_outlet_peak_C + slack_K, 95));
            set(scenario, "require.", "rack_limits", true);
        }
    }
}

typedef struct {
    unsigned long passes;
    unsigned long false_passes;
    unsigned long warnings; /* of a breach that the longer run should meet */
    unsigned long false_warnings;
} tally;

/* A longer `duration` would meet more of a log, so with one the inputs end where they did. */
static void lengthen(hs_scenario *scenario, double duration_s) {
    bool replays = false;
    HS_EACH_CHILD (job, scenario->spec->root, "jobs") {
        replays = replays || hs_group_has(job, "log");
    }
    if (replays) {
        ((hs_scenario_spec *)scenario->spec->root->values)->lengthened_by_s = LONGER_BY_S;
    } else {
        set(scenario, "", "duration", duration_s + LONGER_BY_S);
    }
}

static void try_facility(unsigned long seed, tally *count) {
    char *text = random_facility(seed);
    hs_error error;
    hs_scenario *scenario = NULL;
    assert_ok(hs_scenario_from_text("random.cfg", text, &scenario, &error), &error);
    remove_further_events(scenario->spec->root);
    hs_summary met = summary_of(scenario);
    /* A limit within the solver's own tolerance of a peak is passed or not as the steps happen to fall. */
    const double tolerance_K =
        hs_group_number(hs_group_child(scenario->spec->root, "solver"), "tolerance", 0);
    require_what_was_met(scenario, &met, fmax(0.15, tolerance_K) + 3 * pow(hs_random_uniform(seed), 2));
    hs_summary first = summary_of(scenario);
    const bool passed = first.verdict == HS_VERDICT_PASS;
    const bool warned = first.breach_ahead_s < first.simulated_s + LONGER_BY_S / 2;
    if (passed || warned) {
        lengthen(scenario, first.simulated_s);
        hs_summary longer = summary_of(scenario);
        const bool failed = longer.verdict == HS_VERDICT_FAIL;
        count->passes += passed;
        count->warnings += warned;
        count->false_passes += passed && failed;
        count->false_warnings += warned && !failed;
        if (passed == failed) {
            (void)fprintf(stderr, "seed %lu, false %s: %s\n", seed, passed ? "pass" : "warning",
                          (passed ? &longer : &first)->reasons.lines[0]);
        }
        hs_summary_free(&longer);
    }
    hs_summary_free(&first);
    hs_summary_free(&met);
    hs_scenario_free(scenario);
    free(text);
}

TEST(a_pass_is_a_pass_at_any_longer_duration) {
    const seed_range seeds = random_seeds(USUAL_COUNT);
    tally count = {0};
    for (unsigned long seed = seeds.first; seed < seeds.end; seed++) {
        try_facility(seed, &count);
    }
    (void)fprintf(stderr, "%lu passes, %lu false; %lu warnings, %lu false\n", count.passes,
                  count.false_passes, count.warnings, count.false_warnings);
    assert_int_equal(count.false_passes, 0);
    assert_true(10 * count.passes >= seeds.end - seeds.first);
    assert_true(count.false_warnings <= (count.warnings + 19) / 20); /* 5 %, rounded up */
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_pass_is_a_pass_at_any_longer_duration)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
