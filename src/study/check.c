#include "study/check.h"

#include <stdlib.h>

#include "io/json/assumptions.h"
#include "io/json/json.h"
#include "io/scenario/writer.h"

static const double KILO = 1e3;
static const double L_MIN_PER_M3_S = 6e4;

static void set_whole(json_t *object, const char *key, double count) {
    hs_json_set(object, key, count >= 0 ? json_integer(llround(count)) : json_null());
}

static json_t *pod_json(const hs_pod_review *pod) {
    json_t *json = json_object();
    set_whole(json, "count", pod->count);
    hs_json_set_number(json, "it_power_kW", pod->it_W / KILO);
    hs_json_set_number(json, "heat_kW", pod->heat_W / KILO);
    hs_json_set_number(json, "supply_C", pod->supply_C);
    hs_json_set_number(json, "return_C", pod->return_C);
    hs_json_set_number(json, "gpu_peak_C", pod->gpu_peak_C);
    hs_json_set_number(json, "flow_L_min", pod->flow_m3_s * L_MIN_PER_M3_S);
    hs_json_set_number(json, "pressure_kPa", pod->pressure_Pa / KILO);
    hs_json_set_number(json, "pump_speed", pod->pump_speed);
    hs_json_set_number(json, "pump_power_kW", pod->pump_W / KILO);
    hs_json_set_number(json, "valve_opening", pod->valve_opening);
    set_whole(json, "cdus", pod->cdus);
    set_whole(json, "standby_pumps", pod->standby_pumps);
    hs_json_set_number(json, "approach_K", pod->approach_K);
    hs_json_set_number(json, "least_approach_K", pod->least_approach_K);
    hs_json_set_number(json, "least_approach_one_lost_K", pod->least_approach_one_lost_K);
    return json;
}

static json_t *loop_json(const hs_loop_review *loop) {
    json_t *json = json_object();
    hs_json_set_number(json, "heat_kW", loop->heat_W / KILO);
    hs_json_set_number(json, "flow_L_min", loop->flow_m3_s * L_MIN_PER_M3_S);
    hs_json_set_number(json, "supply_C", loop->supply_C);
    hs_json_set_number(json, "return_C", loop->return_C);
    hs_json_set_number(json, "free_cooling_kW", loop->free_cooling_W / KILO);
    hs_json_set_number(json, "exported_heat_kW", loop->exported_W / KILO);
    hs_json_set_number(json, "chiller_cooling_kW", loop->chiller_cooling_W / KILO);
    set_whole(json, "chillers_running", loop->chillers_running);
    hs_json_set_text(json, "ashrae_class", loop->ashrae_class);
    hs_json_set_number(json, "design_load_kW", loop->design_load_W / KILO);
    set_whole(json, "chillers", loop->chillers);
    hs_json_set_number(json, "chiller_capacity_kW", loop->chiller_capacity_W / KILO);
    set_whole(json, "spare_chillers", loop->spare_chillers);
    set_whole(json, "spare_coolers", loop->spare_coolers);
    hs_json_set_number(json, "pump_heat_kW", loop->pump_heat_W / KILO);
    set_whole(json, "standby_pumps", loop->standby_pumps);
    hs_json_set(json, "n_plus_1", json_boolean(loop->n_plus_1));
    hs_json_set_number(json, "tank_volume_m3", loop->tank_volume_m3);
    hs_json_set_number(json, "hand_volume_m3", loop->hand_volume_m3);
    hs_json_set_number(json, "hand_time_s", loop->hand_time_s);
    hs_json_set_number(json, "tank_froude", loop->tank_froude);
    return json;
}

static json_t *rating_json(const hs_rating_review *rating) {
    json_t *json = json_object();
    hs_json_set_text(json, "path", rating->path);
    hs_json_set_number(json, "capacity_kW", rating->capacity_W / KILO);
    hs_json_set_number(json, "fitted_capacity_kW", rating->fitted_W / KILO);
    hs_json_set_number(json, "misfit", rating->misfit);
    return json;
}

static json_t *review_json(const hs_design_review *review, hs_assumption_scope scope) {
    json_t *pods = json_object();
    for (size_t i = 0; i < review->pod_count; i++) {
        hs_json_set(pods, review->pods[i].name, pod_json(&review->pods[i]));
    }
    json_t *loops = json_object();
    json_t *plants = json_object();
    for (size_t i = 0; i < review->loop_count; i++) {
        const hs_loop_review *loop = &review->loops[i];
        hs_json_set(loop->is_plant ? plants : loops, loop->name, loop_json(loop));
    }
    json_t *ratings = json_array();
    for (size_t i = 0; i < review->rating_count; i++) {
        (void)json_array_append_new(ratings, rating_json(&review->ratings[i]));
    }

    json_t *json = json_object();
    hs_json_set(json, "possible", json_boolean(review->faults.count == 0));
    hs_json_set(json, "design_faults", hs_json_notes(&review->faults));
    hs_json_set_count(json, "gpus", review->model->physical[HS_OF_GPU]);
    hs_json_set_number(json, "it_power_kW", review->it_W / KILO);
    hs_json_set_number(json, "facility_power_kW", review->facility_W / KILO);
    hs_json_set(json, "pods", pods);
    hs_json_set(json, "loops", loops);
    hs_json_set(json, "plants", plants);
    hs_json_set(json, "ratings", ratings);
    hs_json_set(json, "assumptions", hs_assumptions_json(review->model, scope));
    return json;
}

hs_status hs_study_check(const hs_scenario *scenario, const hs_check_options *options,
                         const hs_run_control *control, hs_check_result *result, hs_error *error) {
    *result = (hs_check_result){0};
    hs_outcome *outcome = &result->outcome;
    hs_design_review *review = &result->review;
    HS_TRY(hs_outcome_begin(outcome, scenario, &(hs_study_output){0}, error));
    HS_TRY(hs_check_interrupt(control, error));
    HS_TRY(hs_simulation_create(scenario, &result->simulation, error));
    HS_TRY(hs_design_review_make(result->simulation, review, error));
    hs_notes_add_all(&outcome->warnings, &review->model->warnings);
    hs_notes_add_all(&outcome->warnings, &review->doubts);
    outcome->unmet = review->faults.count > 0;
    if (options->resolved) {
        hs_notes_add_all(&outcome->warnings, &review->faults);
        HS_TRY(hs_spec_write(review->model->spec, HS_WRITE_RESOLVED, "", &result->resolved, error));
    }
    return hs_outcome_commit(outcome, NULL, review_json(review, options->scope), true, error);
}

void hs_check_result_free(hs_check_result *result) {
    hs_outcome_free(&result->outcome);
    hs_design_review_free(&result->review);
    free(result->resolved);
    hs_simulation_free(result->simulation);
}
