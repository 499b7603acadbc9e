#include "present/report/report.h"

#include <stdlib.h>
#include <string.h>

#include "base/file_path.h"
#include "io/json/json.h"
#include "present/page.h"
#include "present/report/data.h"
#include "present/terminal/timeline.h"

static const char *const report_files[] = {"report.css",
                                           "result.js",
                                           "maps.js",
                                           "report_parts.js",
                                           "report_run_charts.js",
                                           "report_hand.js",
                                           "report_run.js",
                                           "report_overlay.js",
                                           "report_size.js",
                                           "report_cases.js",
                                           "report_sweep.js",
                                           "report_year.js",
                                           "report.js",
                                           NULL};

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

static hs_summary_event event_from(const json_t *json) {
    hs_summary_event event = {.time_s = json_number_value(json_object_get(json, "time_s")),
                              .event_kind = HS_APPLIED,
                              .kind = text_of(json, "kind"),
                              .target = text_of(json, "target"),
                              .words = text_of(json, "description")};
    for (hs_event_kind kind = 0; kind < HS_EVENT_KIND_COUNT; kind++) {
        if (strcmp(event.kind, hs_event_kind_name(kind)) == 0) {
            event.event_kind = kind;
        }
    }
    return event;
}

static json_t *timeline_line_json(const hs_timeline_line *line) {
    hs_text targets = {0};
    hs_timeline_add_targets(line, &targets);
    json_t *json = json_object();
    hs_json_set_number(json, "time_s", line->first->time_s);
    hs_json_set_number(json, "until_s", line->last->time_s);
    hs_json_set_count(json, "count", line->count);
    hs_json_set_text(json, "words", line->first->words);
    hs_json_set_text(json, "targets", targets.data);
    hs_json_set(json, "alarm", json_boolean(hs_event_is_alarm(line->first)));
    free(targets.data);
    return json;
}

/* The same few lines that `run` prints. They take the place of the events, which may be thousands. */
static hs_status add_timeline(json_t *json, json_t *summary, hs_error *error) {
    const json_t *listed = json_object_get(summary, "events");
    const size_t count = json_array_size(listed);
    hs_summary_event *events = calloc(count + 1, sizeof *events);
    if (events == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        events[i] = event_from(json_array_get(listed, i));
    }
    const hs_timeline timeline = hs_timeline_of(events, count);
    json_t *lines = json_array();
    for (size_t i = 0; i < timeline.count; i++) {
        (void)json_array_append_new(lines, timeline_line_json(&timeline.lines[i]));
    }
    hs_json_set(json, "timeline", lines);
    hs_json_set_count(json, "events_left_out", timeline.events_left_out);
    free(events);
    (void)json_object_del(summary, "events");
    return HS_OK;
}

static hs_status add_json_attributes(json_t *json, const hs_result *result, hs_error *error) {
    for (const char *const *name = (const char *const[]){"plant", "assumptions", "overrides", NULL};
         *name != NULL; name++) {
        const char *text = hs_result_text(result, *name);
        json_t *value = text != NULL ? json_loads(text, 0, NULL) : NULL;
        if (value == NULL) {
            return HS_REFUSE(error, "%s: its `%s` attribute is missing or damaged", result->path, *name);
        }
        hs_json_set(json, *name, value);
    }
    return HS_OK;
}

static hs_status check_kind(const hs_result *result, size_t sharing, hs_error *error) {
    if (sharing > 1 && strcmp(result->kind, "run") != 0) {
        return HS_REFUSE(error, "%s is the result of `%s`, and only runs can be overlaid; report it alone",
                         result->path, result->kind);
    }
    for (const char *const *kind = (const char *const[]){"run", "size", "sweep", "year", NULL}; *kind != NULL;
         kind++) {
        if (strcmp(result->kind, *kind) == 0) {
            return HS_OK;
        }
    }
    return HS_REFUSE(error, "%s is the result of `%s`; a report needs that of run, size, sweep or year",
                     result->path, result->kind);
}

static hs_status describe(json_t *json, const hs_result *result, size_t sharing, hs_error *error) {
    HS_TRY(check_kind(result, sharing, error));
    hs_json_set_text(json, "kind", result->kind);
    hs_json_set_text(json, "title", result->title);
    hs_json_set_text(json, "version", hs_result_text(result, "heatsoak_version"));
    hs_json_set(json, "complete", json_boolean(result->complete));
    hs_json_set(json, "summary", json_incref(result->summary));
    HS_TRY(add_json_attributes(json, result, error));
    HS_TRY(add_timeline(json, result->summary, error));
    HS_TRY(hs_report_add_columns(json, result, error));
    HS_TRY(hs_report_add_series(json, result, sharing, error));
    return sharing == 1 ? hs_report_add_maps(json, result, error) : HS_OK;
}

/* A report is handed on, so it names a folder only to tell two files apart. */
static const char *short_name(const char *const *paths, size_t index) {
    const char *name = paths[index] + hs_folder_length(paths[index]);
    for (size_t i = 0; paths[i] != NULL; i++) {
        if (i != index && strcmp(paths[i] + hs_folder_length(paths[i]), name) == 0) {
            return paths[index];
        }
    }
    return name;
}

static hs_status add_results(json_t *list, const char *const *paths, hs_error *error) {
    size_t count = 0;
    while (paths[count] != NULL) {
        count++;
    }
    if (count > HS_MOST_OVERLAID) {
        return HS_REFUSE(error, "at most %d runs can be overlaid, not %zu; `sweep` compares more",
                         HS_MOST_OVERLAID, count);
    }
    for (size_t i = 0; i < count; i++) {
        json_t *json = json_object();
        if (json_array_append_new(list, json) != 0) {
            return HS_OUT_OF_MEMORY(error);
        }
        hs_json_set_text(json, "file", short_name(paths, i));
        hs_result result;
        HS_TRY(hs_result_open(paths[i], &result, error));
        const hs_status status = describe(json, &result, count, error);
        hs_result_close(&result);
        HS_TRY(status);
    }
    return HS_OK;
}

hs_status hs_report_write(const char *const *results, const char *path, hs_unit_system units,
                          hs_error *error) {
    json_t *list = json_array();
    hs_status status = add_results(list, results, error);
    if (status == HS_OK) {
        const json_t *first = json_array_get(list, 0);
        const char *title = text_of(first, "title");
        const hs_page page = {*title != '\0' ? title : text_of(first, "file"), report_files, list, units};
        status = hs_page_write(&page, path, error);
    }
    json_decref(list);
    return status;
}
