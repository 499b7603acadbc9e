#include "study/redundancy.h"

#include <string.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "study/edit.h"
#include "study/failure_modes.h"
#include "study/scoped.h"
#include "study/simulate.h"

#define ORIGIN HS_SET_BY("check")

/* How far over its set point a loop without a `limit` may run. */
static const double SLACK_K = 0.5;

bool hs_loop_needs_plant(const hs_model *model, const hs_loop *loop) {
    bool needed = loop->chiller_count == 0;
    for (size_t i = loop->first_chiller; i < loop->first_chiller + loop->chiller_count; i++) {
        needed = needed || model->chillers[i]->condenser == HS_WATER_COOLED;
    }
    return needed && loop->plant != HS_NONE;
}

static void reset(hs_group *group, const char *key) {
    if (group != NULL) {
        hs_setting_reset((hs_setting){group, hs_section_parameter(group->section, key)});
    }
}

/* Every GPU at work without a pause, and each loop with all that it was designed for. */
static hs_status load_fully(const hs_model *model, hs_scenario *scenario, hs_error *error) {
    double load = 1;
    for (const hs_job_design *job = model->jobs; job < model->jobs + model->job_count; job++) {
        load = hs_max(load, hs_setting_number(model->inputs[job->load]));
    }
    hs_edit_remove_all(scenario, "jobs");
    HS_EACH_CHILD (pod, scenario->spec->root, "pods") {
        hs_path path = hs_group_path(pod);
        (void)strncat(path.text, ".gpu.load", sizeof path.text - strlen(path.text) - 1);
        const double own = hs_group_number(
            hs_group_child(hs_group_named(model->spec->root, "pods", pod->name), "gpu"), "load", 1);
        HS_TRY(hs_edit_path(scenario, path.text, hs_max(load, own), ORIGIN, error));
    }
    for (const hs_loop *loop = model->loops; loop < model->loops + model->loop_count; loop++) {
        const double unconnected_W = loop->spec->design_load_W - loop->connected_W;
        if (!loop->is_plant && unconnected_W > 1e-6 * loop->connected_W) {
            HS_TRY(hs_edit_number(hs_group_named(scenario->spec->root, "loops", loop->group->name), "load",
                                  loop->spec->load_W + unconnected_W, ORIGIN, error));
        }
    }
    return HS_OK;
}

/* All in service, with nothing happening and nothing to shed the load. */
static hs_status make_design_day(const hs_model *model, hs_scenario *scenario, hs_error *error) {
    const hs_site_spec *site = model->site.spec;
    hs_group *root = scenario->spec->root;
    hs_edit_remove_all(scenario, "events");
    hs_edit_remove_all(scenario, "policies");
    reset(root, "out_of_service");
    reset(hs_group_child(root, "site"), "weather");
    reset(hs_group_child(root, "site"), "start");
    reset(hs_group_child(root, "solver"), "initial_temperature");
    HS_TRY(load_fully(model, scenario, error));
    HS_TRY(hs_scenario_remove_scatter(scenario, error));
    HS_TRY(hs_edit_path(scenario, "site.dry_bulb", site->dry_bulb_C, ORIGIN, error));
    HS_TRY(
        hs_edit_path(scenario, "site.wet_bulb", hs_min(site->wet_bulb_C, site->dry_bulb_C), ORIGIN, error));
    HS_TRY(hs_edit_path(scenario, "site.altitude", site->altitude_m, ORIGIN, error));
    HS_TRY(hs_edit_path(scenario, "solver.average_swings", true, ORIGIN, error));
    HS_TRY(hs_edit_path(scenario, "solver.settle_controllers", true, ORIGIN, error));
    HS_TRY(hs_edit_path(scenario, "solver.max_step", HS_HOUR_S, ORIGIN, error));
    return hs_edit_path(scenario, "duration", HS_DAY_S, ORIGIN, error);
}

static bool suffers(const hs_loop *loop, const hs_loop_summary *seen) {
    const double set_point_C = loop->reset != NULL ? loop->reset->highest_C : loop->spec->supply_C;
    return !isnan(seen->first_starved_s) ||
           (isnan(seen->limit_C) ? seen->supply_peak_C > set_point_C + SLACK_K
                                 : !isnan(seen->first_over_limit_s));
}

static hs_status try_without(const hs_scenario *day, const hs_model *model, const hs_failure_mode *mode,
                             bool *holds, hs_error *error) {
    const size_t owner = model->units[mode->unit].owner;
    HS_SCOPED_SCENARIO *scenario = NULL;
    HS_SCOPED(hs_summary_free) hs_summary summary = {0};
    HS_TRY(hs_scenario_copy(day, &scenario, error));
    HS_TRY(hs_failure_mode_take_out(mode, scenario, error));
    HS_TRY(hs_simulate_scenario(scenario, &(hs_stepping){.depth = HS_SUMMARY_BRIEF}, &(hs_run_control){0},
                                &summary, error));
    for (size_t i = 0; i < model->loop_count; i++) {
        const hs_loop *loop = &model->loops[i];
        if ((i == owner || (loop->plant == owner && hs_loop_needs_plant(model, loop))) &&
            suffers(loop, &summary.loops[i])) {
            holds[i] = holds[owner] = false;
        }
    }
    return HS_OK;
}

static bool cools_a_loop(const hs_model *model, size_t unit) {
    bool found = false;
    for (const hs_stage *stage = model->stages; stage < model->stages + model->stage_count; stage++) {
        found = found || ((stage->role == HS_CHILLS || stage->role == HS_REJECTS_HEAT) &&
                          unit >= stage->units.first && unit < stage->units.first + stage->units.count);
    }
    return found;
}

hs_status hs_redundancy_try(const hs_simulation *simulation, bool *holds, hs_error *error) {
    HS_SCOPED_SCENARIO *day = NULL;
    HS_SCOPED_MODEL *model = NULL;
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    bool any = false;
    for (size_t i = 0; i < hs_simulation_model(simulation)->loop_count; i++) {
        any = any || holds[i];
    }
    if (!any) {
        return HS_OK;
    }
    hs_failure_modes modes;
    HS_TRY(hs_scenario_copy(hs_simulation_scenario(simulation), &day, error));
    HS_TRY(make_design_day(hs_simulation_model(simulation), day, error));
    HS_TRY(hs_scenario_compile(day, &model, error));
    HS_TRY(hs_failure_modes_list(model, HS_BEFORE_START, &arena, &modes, error));
    for (size_t i = 0; i < modes.count; i++) {
        const hs_failure_mode *mode = &modes.items[i];
        if (mode->first_alike == i && mode->verb == HS_DO_TRIP && cools_a_loop(model, mode->unit) &&
            holds[model->units[mode->unit].owner]) {
            HS_TRY(try_without(day, model, mode, holds, error));
        }
    }
    return HS_OK;
}
