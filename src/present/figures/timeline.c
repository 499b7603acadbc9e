#include "present/figures/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/hostlist.h"
#include "model/places.h"
#include "present/figures/frame.h"

static const double SHORTEST_GAP_S = 60;

enum { MOST_LISTED_INDEX = 4096 };

/* Whether a limit was passed, or GPUs or work were lost. */
static bool is_alarm(const hs_summary_event *event) {
    const hs_event_kinds alarms = HS_EVENT_BIT(HS_UPS_EMPTY) | HS_EVENT_BIT(HS_OVER_LIMIT) |
                                  HS_EVENT_BIT(HS_THROTTLE) | HS_EVENT_BIT(HS_SLOWDOWN) |
                                  HS_EVENT_BIT(HS_SHUTDOWN) | HS_EVENT_BIT(HS_JOB_CRASH) |
                                  HS_EVENT_BIT(HS_CHILLER_LOCKOUT) | HS_EVENT_BIT(HS_LOW_LEVEL);
    return (alarms & HS_EVENT_BIT(event->event_kind)) != 0;
}

static const char *after_character(const char *text) {
    return *text == '[' ? text + strcspn(text, "]") : text + 1;
}

static bool are_alike(const hs_summary_event *one, const hs_summary_event *other) {
    if (one->event_kind != other->event_kind || strcmp(one->words, other->words) != 0) {
        return false;
    }
    const char *a = one->target;
    const char *b = other->target;
    while (*a == *b && *a != '\0') {
        a = after_character(a);
        b = after_character(b);
    }
    return *a == *b;
}

static bool join_line(hs_timeline *timeline, const hs_summary_event *event, double gap_s) {
    for (size_t i = timeline->count; i-- > 0;) {
        hs_timeline_line *line = &timeline->lines[i];
        if (event->time_s - line->last->time_s <= gap_s && are_alike(line->first, event)) {
            line->last = event;
            line->count++;
            return true;
        }
    }
    return false;
}

static void drop_last_routine_line(hs_timeline *timeline) {
    for (size_t i = timeline->count; i-- > 0;) {
        hs_timeline_line *line = &timeline->lines[i];
        if (!is_alarm(line->first)) {
            timeline->events_left_out += line->count;
            memmove(line, line + 1, (--timeline->count - i) * sizeof *line);
            return;
        }
    }
}

/* Tripping a chiller or the utility, or restoring the utility, is reported twice: as the order, and at once
 * as its effect. */
static bool is_repeated(const hs_summary_event *event, const hs_summary_event *end) {
    const hs_event_kinds effects =
        HS_EVENT_BIT(HS_UTILITY_LOST) | HS_EVENT_BIT(HS_UTILITY_BACK) | HS_EVENT_BIT(HS_CHILLER_TRIP);
    if (event->event_kind != HS_APPLIED && event->event_kind != HS_UNDONE) {
        return false;
    }
    for (const hs_summary_event *later = event + 1; later < end && later->time_s <= event->time_s; later++) {
        if ((effects & HS_EVENT_BIT(later->event_kind)) != 0 && strcmp(later->target, event->target) == 0) {
            return true;
        }
    }
    return false;
}

static hs_timeline merge(const hs_summary_event *events, size_t count, double gap_s) {
    hs_timeline timeline = {0};
    for (size_t i = 0; i < count; i++) {
        const hs_summary_event *event = &events[i];
        if (is_repeated(event, events + count) || join_line(&timeline, event, gap_s)) {
            continue;
        }
        if (timeline.count == HS_MOST_TIMELINE_LINES && is_alarm(event)) {
            drop_last_routine_line(&timeline);
        }
        if (timeline.count < HS_MOST_TIMELINE_LINES) {
            timeline.lines[timeline.count++] = (hs_timeline_line){event, event, 1};
        } else {
            timeline.events_left_out++;
        }
    }
    return timeline;
}

hs_timeline hs_timeline_of(const hs_summary_event *events, size_t count) {
    double gap_s = SHORTEST_GAP_S;
    hs_timeline timeline = merge(events, count, gap_s);
    while (timeline.events_left_out > 0 && gap_s < events[count - 1].time_s) {
        gap_s *= 2;
        timeline = merge(events, count, gap_s);
    }
    return timeline;
}

/* Marks the indices of "[0-2,5]". Returns what follows it, or NULL for a list that was cut short or is too
 * high. */
static const char *mark_indices(const char *list, bool *marked) {
    while (*list == '[' || *list == ',') {
        char *end = NULL;
        const size_t first = strtoul(list + 1, &end, 10);
        const size_t last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        if (end == list + 1 || last >= MOST_LISTED_INDEX) {
            return NULL;
        }
        for (size_t i = first; i <= last; i++) {
            marked[i] = true;
        }
        list = end;
    }
    return *list == ']' ? list + 1 : NULL;
}

/* Works if the targets differ only in the indices that start at `bracket` in the first of them. */
static bool add_joined(const hs_timeline_line *line, const char *bracket, hs_text *text) {
    bool marked[MOST_LISTED_INDEX] = {false};
    const char *target = line->first->target;
    const size_t head = (size_t)(bracket - target);
    const char *tail = mark_indices(bracket, marked);
    for (const hs_summary_event *event = line->first; event <= line->last; event++) {
        if (are_alike(line->first, event)) {
            const char *rest =
                strncmp(event->target, target, head) == 0 ? mark_indices(event->target + head, marked) : NULL;
            if (tail == NULL || rest == NULL || strcmp(rest, tail) != 0) {
                return false;
            }
        }
    }
    hs_text_add(text, "%.*s", (int)head, target);
    hs_index_writer writer = {.text = text};
    for (size_t i = 0; i < MOST_LISTED_INDEX; i++) {
        if (marked[i]) {
            hs_index_add(&writer, i);
        }
    }
    hs_index_finish(&writer);
    hs_text_add(text, "%s", tail);
    return true;
}

typedef struct {
    hs_arena arena;
    size_t count;
    const char **names;
} name_list;

static hs_status keep_name(void *context, const char *name, hs_error *error) {
    name_list *list = context;
    list->names =
        (const char **)hs_arena_extend(&list->arena, (void *)list->names, list->count, sizeof *list->names);
    const char *kept = hs_arena_text(&list->arena, name);
    if (list->names == NULL || kept == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    list->names[list->count++] = kept;
    return HS_OK;
}

/* A name is a hostlist, which may follow "RULE on " and end in a part such as ".pump[0]". Works if the names
   differ only in that list. */
static bool add_joined_names(const hs_timeline_line *line, hs_text *text) {
    const char *name = line->first->name;
    const char *on = strstr(line->first->target, " on ");
    const size_t head = on != NULL ? (size_t)(on - line->first->target) + strlen(" on ") : 0;
    const char *part = strrchr(line->first->target, '.');
    const char *tail =
        part != NULL && strrchr(name, '.') != NULL && strcmp(strrchr(name, '.'), part) == 0 ? part : "";
    name_list list = {0};
    hs_error ignored;
    bool joins = true;
    for (const hs_summary_event *event = line->first; joins && event <= line->last; event++) {
        if (are_alike(line->first, event)) {
            const size_t end = strlen(event->name) - strlen(tail);
            joins = strlen(event->name) > head + strlen(tail) && strncmp(event->name, name, head) == 0 &&
                    strcmp(event->name + end, tail) == 0;
            const char *hosts =
                joins ? hs_arena_format(&list.arena, "%.*s", (int)(end - head), event->name + head) : NULL;
            joins = hosts != NULL && hs_hostlist_each(hosts, keep_name, &list, &ignored) == HS_OK;
        }
    }
    if (joins) {
        hs_text_add(text, "%.*s", (int)head, name);
        hs_hostlist_write(list.names, list.count, text);
        hs_text_add(text, "%s", tail);
    }
    hs_arena_free(&list.arena);
    return joins;
}

void hs_timeline_add_targets(const hs_timeline_line *line, hs_text *text) {
    const char *target = line->first->target;
    if (add_joined_names(line, text)) {
        return;
    }
    for (const char *bracket = strchr(target, '['); bracket != NULL; bracket = strchr(bracket + 1, '[')) {
        if (add_joined(line, bracket, text)) {
            return;
        }
    }
    bool others = false;
    for (const hs_summary_event *event = line->first; event <= line->last; event++) {
        others = others || (are_alike(line->first, event) && strcmp(event->target, target) != 0);
    }
    hs_text_add(text, "%s%s", target, others ? " and others" : "");
}

static hs_summary_event event_from(const json_t *json) {
    hs_summary_event event = {.time_s = json_number_value(hs_fact(json, "time_s")),
                              .event_kind = HS_APPLIED,
                              .target = hs_fact_text(json, "target"),
                              .words = hs_fact_text(json, "description"),
                              .name = hs_fact_text(json, "name")};
    for (hs_event_kind kind = 0; kind < HS_EVENT_KIND_COUNT; kind++) {
        event.event_kind = hs_fact_is(json, "kind", hs_event_kind_name(kind)) ? kind : event.event_kind;
    }
    return event;
}

static json_t *line_json(const hs_timeline_line *line) {
    const hs_summary_event *first = line->first;
    hs_text targets = {0};
    if (strstr(first->words, first->target) != first->words) {
        hs_timeline_add_targets(line, &targets);
    }
    json_t *json =
        json_pack("{sf ss sb sI so}", "time_s", first->time_s, "words", first->words, "alarm",
                  is_alarm(first), "count", (json_int_t)line->count, "targets", hs_json_text(targets.data));
    hs_json_set_number(json, "until_s", line->last->time_s > first->time_s ? line->last->time_s : NAN);
    free(targets.data);
    return json;
}

/* Lines that follow too closely to be told apart on a chart share the number of the first. */
static void number_lines(json_t *lines, double simulated_s) {
    json_t *leader = NULL;
    size_t number = 0;
    HS_EACH_FACT (line, lines) {
        const bool alarm = hs_fact_holds(line, "alarm");
        const double after_s = hs_fact_number(line, "time_s") - hs_fact_number(leader, "time_s");
        if (!(after_s <= (alarm ? 0 : simulated_s / 400))) {
            leader = line;
            hs_json_set_count(line, "number", ++number);
        }
        hs_json_set(leader, "leads_alarm", json_boolean(alarm || hs_fact_holds(leader, "leads_alarm")));
    }
}

// clang-format off
HS_FIGURES(columns,
    HS_FIGURE("", "{number}", HS_PAGE_ONLY | HS_LEFT | HS_BLANK, .alarm = "{leads_alarm:if}"),
    HS_FIGURE("", "{time_s}"),
    HS_FIGURE("", "{words}", HS_LEFT, .alarm = "{alarm:if}"),
    HS_FIGURE("", "[{targets:code}][, {count} times until {until_s}]", HS_LEFT | HS_BLANK | HS_AS_FAINT));
// clang-format on

void hs_describe_timeline(hs_sheet *sheet, json_t *facts) {
    const size_t count = json_array_size(hs_fact(facts, "events"));
    hs_summary_event *events = calloc(count + 1, sizeof *events);
    if (events == NULL || (count == 0 && !sheet->medium.for_page)) {
        free(events);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        events[i] = event_from(json_array_get(hs_fact(facts, "events"), i));
    }
    const hs_timeline timeline = hs_timeline_of(events, count);
    json_auto_t *lines = json_array();
    for (size_t i = 0; i < timeline.count; i++) {
        (void)json_array_append_new(lines, line_json(&timeline.lines[i]));
    }
    free(events);
    number_lines(lines, hs_fact_number(facts, "simulated_s"));
    hs_sheet_section(sheet, hs_fact(facts, "overlaid") == NULL ? "Timeline" : NULL, facts,
                     "Timeline[ of {overlaid}]");
    hs_json_set(hs_sheet_table(sheet, NULL, lines, columns), "timeline", json_incref(lines));
    hs_sheet_note(sheet, count == 0 ? "Nothing happened: the plant ran undisturbed." : NULL);
    hs_json_set_count(facts, "unlisted", timeline.events_left_out);
    hs_sheet_say(sheet, HS_SENTENCE, HS_TERMINAL_ONLY | HS_AS_FAINT, facts, HS_AND_MORE);
    hs_sheet_say(sheet, HS_NOTE, 0, facts, "`heatsoak export --table events` lists {unlisted?} more.");
}
