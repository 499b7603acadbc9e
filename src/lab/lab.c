#include "lab/lab.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "io/json/json.h"
#include "io/json/plant.h"
#include "io/json/summary.h"
#include "io/scenario/writer.h"
#include "present/figures/figures.h"
#include "study/scoped.h"

extern const hs_embedded hs_lesson_files;

hs_status hs_lab_open(hs_lab *lab, const hs_scenario *own, hs_error *error) {
    HS_TRY(own != NULL ? hs_lab_scenario_open(&lab->scenarios[lab->scenario_count++], "own", own, error)
                       : HS_OK);
    for (size_t i = 0; i < HS_LAB_LESSONS; i++) {
        char file[64];
        (void)snprintf(file, sizeof file, "%s.cfg", hs_lessons[i].name);
        HS_SCOPED_SCENARIO *lesson = NULL;
        HS_TRY(hs_scenario_from_source(file, hs_embedded_find(&hs_lesson_files, file)->text,
                                       HS_FILES_FORBIDDEN, &lesson, error));
        HS_TRY(
            hs_lab_scenario_open(&lab->scenarios[lab->scenario_count++], hs_lessons[i].name, lesson, error));
        lab->scenarios[lab->scenario_count - 1].lesson = &hs_lessons[i];
    }
    return HS_OK;
}

void hs_lab_close(hs_lab *lab) {
    free(lab->page);
    for (size_t i = 0; i < lab->scenario_count; i++) {
        hs_lab_scenario_close(&lab->scenarios[i]);
    }
}

static hs_status run_scenario(const hs_lab *lab, const hs_lab_scenario *named, json_t *edits,
                              hs_http_reply *reply, hs_error *error) {
    const json_t *step = json_object_get(edits, "step");
    if (step != NULL && (named->lesson == NULL || !json_is_integer(step) || json_integer_value(step) < 0 ||
                         json_integer_value(step) >= HS_LESSON_STEPS)) {
        return HS_REFUSE(error, "%s has no such step", named->name);
    }
    HS_SCOPED_SCENARIO *scenario = NULL;
    HS_TRY(hs_lab_scenario_edit(named, edits, &scenario, error));
    HS_SCOPED_SIMULATION *simulation = NULL;
    HS_TRY(hs_simulation_create(scenario, &simulation, error));
    json_auto_t *json = NULL;
    HS_SCOPED(hs_summary_free) hs_summary summary = {0};
    HS_TRY(hs_lab_run(simulation, lab->most_wall_s, &lab->control, &json, &summary, error));
    const hs_model *model = hs_simulation_model(simulation);
    hs_json_set_number(json, "duration_s", hs_seconds(model->duration));
    hs_json_set(json, "plant", hs_plant_json(model));
    hs_json_set(json, "summary", hs_summary_json(&summary));
    HS_TRY(step != NULL ? hs_lesson_judge(named, (size_t)json_integer_value(step), edits, json, error)
                        : HS_OK);
    hs_describe_lab_run(json);
    *reply = (hs_http_reply){HS_HTTP_OK, "application/json", hs_json_write(json, JSON_COMPACT)};
    return HS_OK;
}

/* Compiled first, so that nobody saves a file that will not run. */
static hs_status write_scenario(const hs_lab *lab, const hs_lab_scenario *named, json_t *edits,
                                hs_http_reply *reply, hs_error *error) {
    HS_SCOPED_SCENARIO *scenario = NULL;
    HS_TRY(hs_lab_scenario_edit(named, edits, &scenario, error));
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    return hs_spec_write(scenario->spec, HS_WRITE_GIVEN, lab->saved_as, &reply->text, error);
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
    if (body == NULL && strcmp(path, "/") == 0 && lab->page != NULL) {
        *reply = (hs_http_reply){HS_HTTP_OK, "text/html; charset=utf-8", strdup(lab->page)};
        return HS_OK;
    }
    const hs_lab_scenario *to_run = scenario_at(lab, path, "/run/");
    const hs_lab_scenario *named = to_run != NULL ? to_run : scenario_at(lab, path, "/scenario/");
    if (body == NULL || named == NULL) {
        *reply = hs_http_refusal(HS_HTTP_NOT_FOUND, "there is nothing here; the lab is at /");
        return HS_OK;
    }
    return (to_run != NULL ? run_scenario : write_scenario)(lab, named, body, reply, error);
}

hs_http_reply hs_lab_answer(void *context, const char *path, json_t *body) {
    hs_http_reply reply = {.status = HS_HTTP_OK};
    hs_error error;
    const hs_status status = route(context, path, body, &reply, &error);
    return status == HS_OK
               ? reply
               : hs_http_refusal(status == HS_BAD_INPUT ? HS_HTTP_BAD_REQUEST : HS_HTTP_SERVER_ERROR,
                                 error.message);
}
