#include "present/report/report.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file_path.h"
#include "base/numeric.h"
#include "io/text_file.h"
#include "present/figures/figures.h"
#include "present/page.h"
#include "present/report/data.h"

static const struct {
    const char *name;
    hs_describer *describe;
} KINDS[] = {{"run", hs_describe_run},
             {"size", hs_describe_size},
             {"sweep", hs_describe_sweep},
             {"year", hs_describe_year},
             {"risk", hs_describe_risk}};

static hs_describer *describer_of(const char *kind) {
    for (size_t i = 0; i < HS_COUNT_OF(KINDS); i++) {
        if (strcmp(kind, KINDS[i].name) == 0) {
            return KINDS[i].describe;
        }
    }
    return NULL;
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

static hs_status read_result(json_t *json, const hs_result *result, size_t sharing, hs_error *error) {
    if (sharing > 1 && strcmp(result->kind, "run") != 0) {
        return HS_REFUSE(error, "%s is the result of `%s`, and only runs can be overlaid; report it alone",
                         result->path, result->kind);
    }
    if (describer_of(result->kind) == NULL) {
        return HS_REFUSE(error,
                         "%s is the result of `%s`; a report needs that of run, size, sweep, year or risk",
                         result->path, result->kind);
    }
    hs_json_set_text(json, "kind", result->kind);
    hs_json_set_text(json, "title", result->title);
    hs_json_set_text(json, "version", hs_result_text(result, "heatsoak_version"));
    hs_json_set(json, "complete", json_boolean(result->complete));
    hs_json_set(json, "summary", json_incref(result->summary));
    HS_TRY(add_json_attributes(json, result, error));
    HS_TRY(strcmp(result->kind, "sweep") == 0 ? hs_report_add_cases(json, result, error) : HS_OK);
    HS_TRY(hs_report_add_rows(json, "files", result, "input", error));
    HS_TRY(hs_report_add_rows(json, "starts", result, "start", error));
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
        HS_SCOPED(hs_result_close) hs_result result;
        HS_TRY(hs_result_open(paths[i], &result, error));
        HS_TRY(read_result(json, &result, count, error));
    }
    return HS_OK;
}

static hs_status write_page(json_t *list, const char *path, hs_unit_system units, hs_error *error) {
    static const char *const files[] = {"report.css",
                                        "result.js",
                                        "sources.js",
                                        "maps.js",
                                        "report_run.js",
                                        "report_overlay.js",
                                        "report_size.js",
                                        "report_cases.js",
                                        "report_case.js",
                                        "report_sweep.js",
                                        "report_year.js",
                                        "report.js",
                                        NULL};
    const json_t *first = json_array_get(list, 0);
    json_auto_t *data = json_pack("{sO}", "runs", list);
    hs_json_set(data, "sheets",
                json_array_size(list) > 1
                    ? hs_sheets_for_page(hs_describe_overlay, data)
                    : hs_sheets_for_page(describer_of(hs_fact_text(first, "kind")), first));
    /* The sheets stand for these, which may be long. */
    HS_EACH_FACT (result, list) {
        (void)json_object_del(hs_fact(result, "summary"), "events");
        (void)json_object_del(result, "assumptions");
        (void)json_object_del(hs_fact(result, "summary"), "ranking");
        (void)json_object_del(result, "starts");
        (void)json_object_del(result, "cases");
    }
    const hs_page page = {hs_fact_text(first, hs_fact_is(first, "title", "") ? "file" : "title"), files, data,
                          units};
    return hs_page_write(&page, path, error);
}

hs_status hs_report_write(const char *const *results, const char *path, hs_unit_system units,
                          hs_error *error) {
    json_auto_t *list = json_array();
    HS_TRY(add_results(list, results, error));
    return write_page(list, path, units, error);
}

bool hs_report_is_of_sweep(const char *path) {
    enum { LARGEST_PAGE = 256 << 20 };
    struct stat file;
    char *html = NULL;
    const bool found = stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
                       hs_text_file_read(path, LARGEST_PAGE, &html, &(hs_error){0}) == HS_OK &&
                       strstr(html, "\"kind\":\"sweep\"") != NULL;
    free(html);
    return found;
}
