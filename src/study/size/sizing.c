/* Turning a question into the settings to size, and the ends of each search. */
#include "study/size/sizing.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "study/scoped.h"

/* Twice what the least efficient tank needs to supply the whole flow. */
static const double AMPLE_TURNOVERS = 10;

static hs_size *add_size(hs_sizing *sizing, size_t loop) {
    hs_size *size = &sizing->sizes[sizing->count++];
    size->loop = loop;
    size->value = size->tanks = size->flow_m3_s = size->hand_volume_m3 = size->hand_time_s =
        size->hand_load_W = size->ready_s = NAN;
    return size;
}

static hs_status read_ends(const hs_size_question *question, hs_size *size, hs_error *error) {
    if (!hs_variable_is_numeric(&size->variable)) {
        return HS_REFUSE(error, "this is not a number, so it has no limit to find; sweep it instead");
    }
    if (question->between[0] == NULL || question->between[1] == NULL) {
        return HS_REFUSE(error, "give the two ends of the search, as in --between 1s 60s");
    }
    double ends[2];
    HS_TRY(hs_parameter_parse(size->variable.parameter, question->between[0], &ends[0], error));
    HS_TRY(hs_parameter_parse(size->variable.parameter, question->between[1], &ends[1], error));
    size->low = hs_min(ends[0], ends[1]);
    size->high = hs_max(ends[0], ends[1]);
    return size->low < size->high ? HS_OK : HS_REFUSE(error, "the two ends of the search are the same");
}

static hs_status pose_setting(const hs_model *model, const hs_size_question *question, hs_sizing *sizing,
                              hs_error *error) {
    hs_size *size = add_size(sizing, HS_NONE);
    const hs_origin origin = question->origin.file != NULL ? question->origin : HS_SET_BY("--vary");
    HS_TRY(hs_variable_find(model->spec, question->path, origin, &size->arena, &size->variable, error));
    return read_ends(question, size, error) == HS_OK ? HS_OK : hs_variable_blame(&size->variable, error);
}

static bool is_asked_for(const hs_size_question *question, const char *loop) {
    bool asked = question->loops == NULL || question->loops[0] == NULL;
    for (size_t i = 0; !asked && question->loops[i] != NULL; i++) {
        asked = strcmp(question->loops[i], loop) == 0;
    }
    return asked;
}

void hs_size_outlast(hs_size *size, double time_s) {
    size->high = hs_min(hs_max(size->high, AMPLE_TURNOVERS * size->flow_m3_s * time_s),
                        size->variable.parameter->allowed.high);
}

/* The first that holds cold water, or else the first; NULL without any. */
static const hs_group *main_tanks(const hs_loop *loop) {
    HS_EACH_CHILD (group, loop->group, "tank") {
        if (((const hs_tank_spec *)group->values)->placement != HS_TANK_IN_RETURN) {
            return group;
        }
    }
    return hs_group_child(loop->group, "tank");
}

static hs_status pose_tank(const hs_model *model, size_t index, hs_sizing *sizing, hs_error *error) {
    const hs_loop *loop = &model->loops[index];
    hs_size *size = add_size(sizing, index);
    hs_path path;
    hs_text text = hs_text_in(path.text, sizeof path.text);
    const hs_group *tanks = main_tanks(loop);
    if (hs_group_count(loop->group, "tank") > 1) {
        hs_text_add(&text, "%s.volume", hs_group_path(tanks).text);
    } else {
        hs_text_add(&text, "loops.%s.tank.volume", loop->group->name);
    }
    size->tanks = tanks != NULL ? hs_group_number(tanks, "count", 1) : 1;
    HS_TRY(hs_variable_find(model->spec, path.text, HS_SET_BY("size"), &size->arena, &size->variable, error));
    if (tanks == NULL) {
        size->variable.given.number = 0;
        hs_notes_add(&sizing->warnings, "loops.%s has no `tank`, so one with the default settings is sized",
                     loop->group->name);
    }
    size->flow_m3_s = hs_max(loop->flow_m3_s, loop->pumped_m3_s);
    hs_size_outlast(size, hs_seconds(model->duration));
    return HS_OK;
}

static hs_status pose_tanks(const hs_model *model, const hs_size_question *question, hs_sizing *sizing,
                            hs_error *error) {
    if (question->between[0] != NULL) {
        return HS_REFUSE(error, "the ends of a search need a setting to vary between them");
    }
    for (const char *const *name = question->loops; name != NULL && *name != NULL; name++) {
        if (hs_group_named(model->spec->root, "loops", *name) == NULL) {
            return hs_refuse_unknown_member(model->spec->root, "loops", *name, error);
        }
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        if (!model->loops[i].is_plant && is_asked_for(question, model->loops[i].group->name)) {
            HS_TRY(pose_tank(model, i, sizing, error));
        }
    }
    return sizing->count > 0
               ? HS_OK
               : HS_REFUSE(error, "the scenario has no loop to put a tank in; name a setting to find the "
                                  "limit of, as in `size --vary PATH --between A B`");
}

static void forget_sizes(hs_sizing *sizing) {
    for (size_t i = 0; i < sizing->count; i++) {
        hs_notes_free(&sizing->sizes[i].warnings);
        hs_arena_free(&sizing->sizes[i].arena);
    }
    free(sizing->sizes);
    sizing->sizes = NULL;
    sizing->count = 0;
}

hs_status hs_sizing_pose(const hs_scenario *scenario, const hs_size_question *question, hs_sizing *sizing,
                         hs_error *error) {
    forget_sizes(sizing);
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    hs_notes_add_all(question->path != NULL ? &sizing->warnings : NULL, &model->warnings);
    if (question->path != NULL && question->loops != NULL && question->loops[0] != NULL) {
        return HS_REFUSE(error, "--loop chooses whose tank is sized; give it or --vary, but not both");
    }
    if (!hs_has_requirements(model->require)) {
        return HS_REFUSE(error,
                         "the scenario has no requirements, so nothing can pass or fail; add some, such as "
                         "require = { supply_limit = true; no_throttle = true; };");
    }
    sizing->sizes = calloc(model->loop_count + 1, sizeof *sizing->sizes);
    if (sizing->sizes == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    return question->path != NULL ? pose_setting(model, question, sizing, error)
                                  : pose_tanks(model, question, sizing, error);
}

void hs_sizing_free(hs_sizing *sizing) {
    forget_sizes(sizing);
    hs_scenario_free(sizing->scenario);
    hs_arena_free(&sizing->arena);
    hs_notes_free(&sizing->warnings);
}

bool hs_sizing_passes(const hs_sizing *sizing) {
    bool passes = true;
    for (size_t i = 0; i < sizing->count; i++) {
        passes = passes && sizing->sizes[i].answer != HS_ANSWER_NONE;
    }
    return passes;
}
