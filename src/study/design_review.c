#include "study/design_review.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "physics/chiller.h"
#include "study/redundancy.h"

/* The facility water class, such as "W32", that is named for the highest supply temperature it allows. */
static const char *water_class(double supply_C) {
    static const struct {
        const char *name;
        double highest_C;
    } classes[] = {{"W17", 17}, {"W27", 27}, {"W32", 32}, {"W40", 40}, {"W45", 45}};
    for (size_t i = 0; i < HS_COUNT_OF(classes); i++) {
        if (supply_C <= classes[i].highest_C + 1e-6) {
            return classes[i].name;
        }
    }
    return "W+";
}

static double pod_mean(const hs_simulation *simulation, const hs_pod_kind *pod, hs_signal_id signal) {
    double sum = 0;
    for (size_t i = 0; i < pod->spec->count; i++) {
        sum += hs_simulation_value(simulation, signal, pod->first_pod + i);
    }
    return sum / (double)pod->spec->count;
}

/* With CDU `lost` out of service, if there is such a one, and the others sharing both flows equally. */
static double least_approach_K(const hs_pod_kind *pod, const hs_pod_review *review, size_t lost) {
    const double sharing = (double)(pod->circuits * (pod->cdu_count - (lost < pod->cdu_count)));
    const double hot_W_K = review->flow_m3_s * pod->coolant.heat_J_m3_K;
    double conductance_W_K = 0;
    for (size_t i = 0; i < pod->cdu_count; i++) {
        const hs_exchanger *exchanger = &pod->cdu[i]->exchanger;
        const double cold_W_K = pod->to_air ? exchanger->rated_cold_W_K
                                            : pod->facility_flow_m3_s * pod->facility_heat_J_m3_K / sharing;
        conductance_W_K +=
            i != lost ? hs_exchanger_conductance_W_K(exchanger, hot_W_K / sharing, cold_W_K, 1) : 0;
    }
    return hs_ratio(review->heat_W, (double)pod->circuits * conductance_W_K, NAN) -
           hs_ratio(review->heat_W, hot_W_K, NAN);
}

static double sink_C(const hs_simulation *simulation, const hs_pod_kind *pod) {
    if (pod->to_air) {
        return hs_simulation_value(simulation, HS_SIGNAL_room_temperature, 0);
    }
    return pod->loop != HS_NONE
               ? hs_simulation_value(simulation, HS_SIGNAL_loop_supply_temperature, pod->loop)
               : hs_setting_number(hs_simulation_model(simulation)->inputs[pod->facility_supply]);
}

static void review_cdus(const hs_simulation *simulation, const hs_pod_kind *pod, hs_pod_review *review) {
    review->cdus = (double)pod->cdu_count;
    review->standby_pumps = INFINITY;
    review->approach_K = review->supply_C - sink_C(simulation, pod);
    review->least_approach_K = least_approach_K(pod, review, HS_NONE);
    review->least_approach_one_lost_K = NAN;
    for (size_t i = 0; i < pod->cdu_count; i++) {
        review->standby_pumps = hs_min(review->standby_pumps, (double)pod->cdu[i]->pumps.spec->standby);
        review->least_approach_one_lost_K =
            fmax(review->least_approach_one_lost_K, least_approach_K(pod, review, i));
    }
}

static hs_pod_review review_pod(const hs_simulation *simulation, const hs_pod_kind *pod) {
    double peak_C = NAN;
    for (size_t i = 0; pod->gpus > 0 && i < pod->spec->count; i++) {
        peak_C = fmax(peak_C,
                      hs_simulation_value(simulation, HS_SIGNAL_pod_gpu_temperature_max, pod->first_pod + i));
    }
    return (hs_pod_review){.name = pod->group->name,
                           .count = (double)pod->spec->count,
                           .it_W = pod_mean(simulation, pod, HS_SIGNAL_pod_it_power),
                           .heat_W = pod_mean(simulation, pod, HS_SIGNAL_pod_cdu_heat),
                           .supply_C = pod_mean(simulation, pod, HS_SIGNAL_pod_supply_temperature),
                           .return_C = pod_mean(simulation, pod, HS_SIGNAL_pod_return_temperature),
                           .gpu_peak_C = peak_C,
                           .flow_m3_s = pod_mean(simulation, pod, HS_SIGNAL_pod_flow),
                           .pressure_Pa = pod_mean(simulation, pod, HS_SIGNAL_pod_pressure),
                           .pump_speed = pod_mean(simulation, pod, HS_SIGNAL_pod_pump_speed),
                           .pump_W = pod_mean(simulation, pod, HS_SIGNAL_pod_pump_power),
                           .valve_opening = pod_mean(simulation, pod, HS_SIGNAL_pod_valve_opening)};
}

static int largest_first(const void *one, const void *other) {
    return (*(const double *)one < *(const double *)other) - (*(const double *)one > *(const double *)other);
}

/* A machine that trips on the design day's air is no spare, and none cools more water than it can pass. */
static double design_day_capacity_W(const hs_model *model, const hs_loop *loop,
                                    const hs_chiller_spec *chiller) {
    const double condenser_C = chiller->condenser == HS_WATER_COOLED
                                   ? model->loops[loop->plant].spec->supply_C
                                   : model->site.spec->dry_bulb_C + chiller->recirculation_K;
    const double passed_W =
        loop->spec->pumping == HS_PRIMARY_SECONDARY
            ? NAN
            : chiller->max_flow * chiller->capacity_W * loop->flow_m3_s / loop->pumped_m3_s;
    return condenser_C > chiller->condenser_limit_C
               ? 0
               : fmin(hs_chiller_rate(chiller, loop->spec->supply_C, condenser_C).capacity_W, passed_W);
}

static void review_chillers(const hs_model *model, const hs_loop *loop, hs_loop_review *review) {
    double capacities_W[HS_MOST_CHILLERS];
    double left_W = 0;
    for (size_t i = 0; i < loop->chiller_count; i++) {
        capacities_W[i] = design_day_capacity_W(model, loop, model->chillers[loop->first_chiller + i]);
        left_W += capacities_W[i];
    }
    qsort(capacities_W, loop->chiller_count, sizeof *capacities_W, largest_first);
    review->chiller_capacity_W = left_W;
    review->spare_chillers = -1;
    for (size_t i = 0;
         i < loop->chiller_count && left_W >= (review->design_load_W + review->pump_heat_W) * (1 - 1e-9);
         i++) {
        review->spare_chillers++;
        left_W -= capacities_W[i];
    }
}

static double pumps_W(const hs_pump_set *pumps, double flow_m3_s, double rise_Pa) {
    return hs_between(flow_m3_s * rise_Pa / pumps->spec->efficiency,
                      (double)pumps->spec->duty * pumps->rated_W, pumps->spec->fixed_loss);
}

/* At design flow: that of the loop's own pumps, and of the CDUs that it cools. */
static double pump_heat_W(const hs_model *model, size_t index) {
    const hs_loop *loop = &model->loops[index];
    double heat_W = pumps_W(&loop->pumps, loop->pumped_m3_s, loop->pumps.spec->head_Pa);
    if (loop->spec->pumping == HS_PRIMARY_SECONDARY && loop->chiller_count > 0) {
        heat_W += loop->flow_m3_s * model->chillers[loop->first_chiller]->primary_head_Pa /
                  HS_PRIMARY_PUMP_EFFICIENCY;
    }
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        const double cdus = (double)(pod->circuits * pod->cdu_count);
        for (size_t i = 0; pod->loop == index && i < pod->cdu_count; i++) {
            heat_W += (double)(pod->spec->count * pod->circuits) *
                      pumps_W(&pod->cdu[i]->pumps, pod->flow_m3_s / cdus, pod->cdu[i]->design_rise_Pa);
        }
    }
    return heat_W;
}

/* Whether the stages that reject heat outdoors hold the supply at its limit on the design day, with `lost`
   units of one of them stopped. A stopped unit still passes its share of the water. */
static bool coolers_carry(const hs_model *model, const hs_loop *loop, double load_W, const hs_stage *weakened,
                          size_t lost) {
    const hs_site_spec *site = model->site.spec;
    const double set_point_C = loop->reset != NULL ? loop->reset->highest_C : loop->spec->supply_C;
    const double supply_C = isnan(loop->spec->limit_C) ? set_point_C : loop->spec->limit_C;
    hs_rejection_duty duty = {
        .drive = 1,
        .capacity_rate_W_K = loop->flow_m3_s * loop->coolant.heat_J_m3_K,
        .air = {site->dry_bulb_C, hs_min(site->wet_bulb_C, site->dry_bulb_C), model->site.pressure_Pa},
        .plant_C = loop->plant != HS_NONE ? model->loops[loop->plant].spec->supply_C : NAN,
        .plant_flow_share = 1};
    duty.entering_C = supply_C + load_W / duty.capacity_rate_W_K;
    for (const hs_stage *stage = model->stages + loop->first_stage;
         stage < model->stages + loop->first_stage + loop->stage_count; stage++) {
        if (stage->rejection != NULL && stage->rejection->sink != HS_TO_TAKER) {
            duty.spec = stage->group->values;
            duty.rating = stage->rating;
            duty.running = stage == weakened ? 1 - (double)lost / (double)stage->units.count : 1;
            duty.entering_C -= hs_max(stage->rejection->most_W(&duty), 0) / duty.capacity_rate_W_K;
        }
    }
    return duty.entering_C <= supply_C + 1e-6;
}

static double spare_coolers(const hs_model *model, const hs_loop *loop, double load_W) {
    double fewest = NAN;
    for (const hs_stage *stage = model->stages + loop->first_stage;
         stage < model->stages + loop->first_stage + loop->stage_count; stage++) {
        size_t lost = 0;
        if (stage->rejection != NULL && hs_describe(stage->kind)->fails) {
            while (lost <= stage->units.count && coolers_carry(model, loop, load_W, stage, lost)) {
                lost++;
            }
            fewest = fmin(fewest, (double)lost - 1);
        }
    }
    return fewest;
}

static hs_loop_review review_loop(const hs_simulation *simulation, size_t index) {
    const hs_model *model = hs_simulation_model(simulation);
    const hs_loop *loop = &model->loops[index];
    const bool chilled = loop->chiller_count > 0;

#define NOW(signal) hs_simulation_value(simulation, HS_SIGNAL_##signal, index)
    hs_loop_review review = {.name = loop->group->name,
                             .is_plant = loop->is_plant,
                             .heat_W = NOW(loop_heat),
                             .flow_m3_s = NOW(loop_flow),
                             .supply_C = NOW(loop_supply_temperature),
                             .return_C = NOW(loop_return_temperature),
                             .free_cooling_W = NOW(loop_free_cooling),
                             .exported_W = NOW(loop_exported_heat),
                             .chiller_cooling_W = NOW(loop_chiller_cooling),
                             .chillers_running = chilled ? NOW(loop_chillers_running) : NAN,
                             .design_load_W = loop->spec->design_load_W,
                             .chillers = (double)loop->chiller_count,
                             .chiller_capacity_W = NAN,
                             .spare_chillers = NAN,
                             .spare_coolers = NAN,
                             .pump_heat_W = pump_heat_W(model, index),
                             .duty_pumps = (double)loop->pumps.spec->duty,
                             .standby_pumps = (double)loop->pumps.spec->standby,
                             .tank_volume_m3 = loop->tank_volume_m3,
                             .hand_volume_m3 = loop->hand_volume_m3,
                             .hand_time_s = loop->hand_time_s,
                             .tank_froude =
                                 loop->tank_count > 0 ? model->tanks[loop->main_tank].froude : NAN};
#undef NOW
    if (!loop->is_plant) {
        review.ashrae_class =
            water_class(loop->reset != NULL ? loop->reset->highest_C : loop->spec->supply_C);
    }
    if (chilled) {
        review_chillers(model, loop, &review);
    } else {
        review.spare_coolers = spare_coolers(model, loop, review.design_load_W + review.pump_heat_W);
    }
    const bool has_units =
        !isnan(review.spare_chillers) || !isnan(review.spare_coolers) || loop->plant != HS_NONE;
    review.n_plus_1 =
        has_units && review.standby_pumps >= 1 && !(review.spare_chillers < 1) && !(review.spare_coolers < 1);
    return review;
}

static hs_status add_rating(hs_design_review *review, const hs_group *group, double rated_W, double fitted_W,
                            hs_error *error) {
    const char *path = hs_arena_text(&review->arena, hs_group_path(group).text);
    review->ratings[review->rating_count++] =
        (hs_rating_review){path, rated_W, fitted_W, fitted_W / rated_W - 1};
    return path != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status review_ratings(hs_design_review *review, const hs_pod_kind *pod, const hs_cdu_kind *cdu,
                                hs_error *error) {
    if (hs_group_count(cdu->group, "rating") < 2) {
        return HS_OK;
    }
    HS_EACH_CHILD (group, cdu->group, "rating") {
        const hs_rating_spec *point = group->values;
        const double fitted_W = hs_exchanger_capacity_W(
            &cdu->exchanger, point->approach_K, pod->coolant.heat_J_m3_K * point->flow_m3_s,
            pod->facility_heat_J_m3_K * point->facility_flow_m3_s);
        HS_TRY(add_rating(review, group, point->capacity_W, fitted_W, error));
    }
    return HS_OK;
}

static hs_status review_cooler_ratings(hs_design_review *review, const hs_group *coolers, hs_error *error) {
    HS_EACH_CHILD (group, coolers, "rating") {
        const hs_cooler_rating_spec *point = group->values;
        HS_TRY(add_rating(review, group, point->heat_W, point->fitted_W, error));
    }
    return HS_OK;
}

static size_t count_ratings(const hs_model *model) {
    size_t count = 0;
    for (const hs_group *group = model->spec->root; group != NULL; group = hs_group_walk(group)) {
        count += hs_group_count(group, "rating");
    }
    return count;
}

static hs_status confirm_redundancy(const hs_simulation *simulation, hs_design_review *review,
                                    hs_error *error) {
    const hs_model *model = review->model;
    bool *holds = HS_NEW(&review->arena, bool, model->loop_count);
    for (size_t i = 0; holds != NULL && i < model->loop_count; i++) {
        holds[i] = review->loops[i].n_plus_1;
    }
    HS_TRY(holds != NULL ? hs_redundancy_try(simulation, holds, error) : HS_OUT_OF_MEMORY(error));
    for (size_t i = 0; i < model->loop_count; i++) {
        if (review->loops[i].n_plus_1 && !holds[i]) {
            hs_notes_add(&review->doubts,
                         "%s has a spare unit by its ratings, but a design day without one breaks a limit, "
                         "so it is not N+1; `sweep --maintenance 1` shows how",
                         hs_group_path(model->loops[i].group).text);
        }
        review->loops[i].n_plus_1 =
            holds[i] && !(hs_loop_needs_plant(model, &model->loops[i]) && !holds[model->loops[i].plant]);
    }
    return HS_OK;
}

hs_status hs_design_review_make(const hs_simulation *simulation, hs_design_review *review, hs_error *error) {
    const hs_model *model = hs_simulation_model(simulation);
    *review = (hs_design_review){.model = model,
                                 .it_W = hs_simulation_value(simulation, HS_SIGNAL_it_power, 0),
                                 .facility_W = hs_simulation_value(simulation, HS_SIGNAL_facility_power, 0)};
    review->pods = HS_NEW(&review->arena, hs_pod_review, model->pod_kind_count);
    review->loops = HS_NEW(&review->arena, hs_loop_review, model->loop_count);
    review->ratings = HS_NEW(&review->arena, hs_rating_review, count_ratings(model));
    if (review->pods == NULL || review->loops == NULL || review->ratings == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < model->pod_kind_count; i++) {
        const hs_pod_kind *pod = &model->pod_kinds[i];
        review->pods[review->pod_count] = review_pod(simulation, pod);
        review_cdus(simulation, pod, &review->pods[review->pod_count++]);
        for (size_t cdu = 0; cdu < pod->cdu_kind_count; cdu++) {
            HS_TRY(review_ratings(review, pod, &pod->cdu_kinds[cdu], error));
        }
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        review->loops[review->loop_count++] = review_loop(simulation, i);
    }
    HS_TRY(confirm_redundancy(simulation, review, error));
    for (size_t i = 0; i < model->stage_count; i++) {
        HS_TRY(model->stages[i].rejection != NULL
                   ? review_cooler_ratings(review, model->stages[i].group, error)
                   : HS_OK);
    }
    hs_simulation_design_faults(simulation, &review->faults);
    return HS_OK;
}

void hs_design_review_free(hs_design_review *review) {
    hs_notes_free(&review->faults);
    hs_notes_free(&review->doubts);
    hs_arena_free(&review->arena);
}
