#include "lab/lab.h"

#include <string.h>

#include "base/embedded.h"
#include "io/json/json.h"
#include "io/json/plant.h"
#include "io/json/summary.h"
#include "io/scenario/writer.h"
#include "present/figures/figures.h"
#include "present/page.h"
#include "study/scoped.h"

enum { HTTP_OK = 200, HTTP_BAD_REQUEST = 400, HTTP_NOT_FOUND = 404, HTTP_SERVER_ERROR = 500 };

extern const hs_embedded hs_lesson_files;

/* Each is a file in scenarios/lessons, and has its words in web/lab_lessons.js. */
static const char *const LESSONS[HS_LAB_LESSONS] = {"starved-plate", "pump-failover", "chiller-wait"};

/* The browser decides where a scenario is saved. No file lies below this path, so each is named in full. */
static const char SAVED_ELSEWHERE[] = "/dev/null/scenario.cfg";

hs_status hs_lab_open(hs_lab *lab, const hs_scenario *own, hs_error *error) {
    HS_TRY(own != NULL ? hs_lab_scenario_open(&lab->scenarios[lab->scenario_count++], "own", own, error)
                       : HS_OK);
    for (size_t i = 0; i < HS_LAB_LESSONS; i++) {
        char file[64];
        (void)snprintf(file, sizeof file, "%s.cfg", LESSONS[i]);
        HS_SCOPED_SCENARIO *lesson = NULL;
        HS_TRY(hs_scenario_from_source(file, hs_embedded_find(&hs_lesson_files, file)->text,
                                       HS_FILES_FORBIDDEN, &lesson, error));
        HS_TRY(hs_lab_scenario_open(&lab->scenarios[lab->scenario_count++], LESSONS[i], lesson, error));
    }
    return HS_OK;
}

void hs_lab_close(hs_lab *lab) {
    for (size_t i = 0; i < lab->scenario_count; i++) {
        hs_lab_scenario_close(&lab->scenarios[i]);
    }
}

static hs_status make_page(const hs_lab *lab, hs_http_reply *reply, hs_error *error) {
    static const char *const files[] = {"lab.css",         "lab_lessons.js", "lab_session.js",
                                        "lab_controls.js", "lab_player.js",  "lab_racks.js",
                                        "lab_results.js",  "lab.js",         NULL};
    json_t *scenarios = json_array();
    for (size_t i = 0; i < lab->scenario_count; i++) {
        (void)json_array_append_new(scenarios, hs_lab_scenario_json(&lab->scenarios[i]));
    }
    const hs_page page = {"heatsoak lab", files, json_pack("{so}", "benches", scenarios), lab->units};
    reply->type = "text/html; charset=utf-8";
    const hs_status status = hs_page_make(&page, &reply->text, error);
    json_decref(page.data);
    return status;
}

static hs_status run_scenario(const hs_lab *lab, const hs_scenario *scenario, hs_http_reply *reply,
                              hs_error *error) {
    HS_SCOPED_SIMULATION *simulation = NULL;
    HS_TRY(hs_simulation_create(scenario, &simulation, error));
    json_auto_t *json = NULL;
    HS_SCOPED(hs_summary_free) hs_summary summary = {0};
    HS_TRY(hs_lab_run(simulation, lab->most_wall_s, &lab->control, &json, &summary, error));
    const hs_model *model = hs_simulation_model(simulation);
    hs_json_set_number(json, "duration_s", hs_seconds(model->duration));
    hs_json_set(json, "plant", hs_plant_json(model));
    hs_json_set(json, "summary", hs_summary_json(&summary));
    hs_describe_lab_run(json);
    *reply = (hs_http_reply){HTTP_OK, "application/json", hs_json_write(json, JSON_COMPACT)};
    return HS_OK;
}

/* Compiled first, so that nobody saves a file that will not run. */
static hs_status write_scenario(const hs_scenario *scenario, hs_http_reply *reply, hs_error *error) {
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    return hs_spec_write(scenario->spec, HS_WRITE_GIVEN, SAVED_ELSEWHERE, &reply->text, error);
}

static const hs_lab_scenario *scenario_at(const hs_lab *lab, const char *path, const char *prefix) {
    for (size_t i = 0; strncmp(path, prefix, strlen(prefix)) == 0 && i < lab->scenario_count; i++) {
        if (strcmp(path + strlen(prefix), lab->scenarios[i].name) == 0) {
            return &lab->scenarios[i];
        }
    }
    return NULL;
}

static hs_status route(const hs_lab *lab, const char *path, json_t *body, hs_http_reply *reply,
                       hs_error *error) {
    if (body == NULL && strcmp(path, "/") == 0) {
        return make_page(lab, reply, error);
    }
    const hs_lab_scenario *to_run = scenario_at(lab, path, "/run/");
    const hs_lab_scenario *named = to_run != NULL ? to_run : scenario_at(lab, path, "/scenario/");
    if (body == NULL || named == NULL) {
        *reply = hs_http_refusal(HTTP_NOT_FOUND, "there is nothing here; the lab is at /");
        return HS_OK;
    }
    HS_SCOPED_SCENARIO *edited = NULL;
    HS_TRY(hs_lab_scenario_edit(named, body, &edited, error));
    return to_run != NULL ? run_scenario(lab, edited, reply, error) : write_scenario(edited, reply, error);
}

hs_http_reply hs_lab_answer(void *context, const char *path, json_t *body) {
    hs_http_reply reply = {.status = HTTP_OK};
    hs_error error;
    const hs_status status = route(context, path, body, &reply, &error);
    return status == HS_OK ? reply
                           : hs_http_refusal(status == HS_BAD_INPUT ? HTTP_BAD_REQUEST : HTTP_SERVER_ERROR,
                                             error.message);
}
