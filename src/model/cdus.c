/* Compiling CDUs, once the facility's flow is known. */
#include "base/numeric.h"
#include "model/compile.h"

/* What one CDU must do at design, when the redundant ones are lost. */
typedef struct {
    double heat_W;
    double flow_m3_s;
    double facility_flow_m3_s;
} cdu_duty;

/* What the datasheets say that a pod's CDUs draw, without the redundant ones; 0 if they do not say. */
static double rated_facility_m3_s(const hs_pod_kind *pod) {
    double sum_m3_s = 0;
    HS_EACH_CHILD (group, pod->group, "cdu") {
        const hs_cdu_spec *cdu = group->values;
        const hs_rating_spec *point = hs_child_values(group, "rating");
        sum_m3_s += ((double)cdu->count - (double)cdu->redundant) * fmax(point->facility_flow_m3_s, 0);
    }
    return (double)pod->circuits * sum_m3_s;
}

static hs_status settle_facility(const hs_compiler *compiler, hs_pod_kind *pod) {
    const hs_model *model = compiler->model;
    hs_group *group = hs_group_child(pod->group, "facility");
    pod->facility_supply = HS_NONE;
    pod->facility_flow = HS_NONE;
    if (pod->to_air) {
        pod->facility_heat_J_m3_K = HS_ROOM_AIR_J_M3_K;
        pod->facility_flow_m3_s = pod->liquid_W / (HS_ROOM_AIR_J_M3_K * model->room.spec->air_rise_K);
    } else if (group == NULL) {
        const hs_loop *loop = &model->loops[pod->loop];
        pod->facility_heat_J_m3_K = loop->coolant.heat_J_m3_K;
        pod->facility_flow_m3_s = loop->flow_m3_s * pod->liquid_W / loop->connected_W;
    } else {
        hs_facility_spec *spec = group->values;
        hs_coolant coolant;
        HS_TRY(hs_compile_coolant(compiler, group, spec->coolant, spec->supply_C + 5, &coolant));
        pod->facility_heat_J_m3_K = coolant.heat_J_m3_K;
        const double usual_m3_s = hs_max(rated_facility_m3_s(pod), pod->flow_m3_s);
        pod->facility_flow_m3_s =
            hs_group_settle(group, &spec->flow_m3_s, usual_m3_s) > 0 ? spec->flow_m3_s : usual_m3_s;
        pod->facility_supply = hs_input_of(model, &spec->supply_C);
        pod->facility_flow = hs_input_of(model, &spec->flow_m3_s);
    }
    return HS_OK;
}

static hs_status rate_point(const hs_compiler *compiler, const hs_pod_kind *pod, const cdu_duty *duty,
                            hs_group *group, hs_exchanger *exchanger) {
    hs_rating_spec *point = group->values;
    const double scale = hs_group_settle(group, &point->capacity_W, duty->heat_W) / duty->heat_W;
    const double hot_W_K =
        pod->coolant.heat_J_m3_K * hs_group_settle(group, &point->flow_m3_s, scale * duty->flow_m3_s);
    const double cold_W_K = pod->facility_heat_J_m3_K * hs_group_settle(group, &point->facility_flow_m3_s,
                                                                        scale * duty->facility_flow_m3_s);
    *exchanger = hs_exchanger_rate(point->capacity_W, point->approach_K, hot_W_K, cold_W_K,
                                   ((const hs_cdu_spec *)group->parent->values)->film_exponent);
    if (isnan(exchanger->ua_W_K)) {
        return HS_REFUSE_AT(compiler->error, group, "facility_flow",
                            "impossible rating: to carry %s, a facility flow of %s would warm by %.1f K, but "
                            "the secondary return is only %.1f K above it",
                            hs_show(HS_POWER, point->capacity_W, HS_UNITS_SI).text,
                            hs_show(HS_FLOW, point->facility_flow_m3_s, HS_UNITS_SI).text,
                            point->capacity_W / cold_W_K, point->approach_K + point->capacity_W / hot_W_K);
    }
    return HS_OK;
}

/* The geometric mean of what each point asks for, which is least squares on the logarithm of UA. */
static hs_status fit_exchanger(const hs_compiler *compiler, const hs_pod_kind *pod, const cdu_duty *duty,
                               hs_cdu_kind *cdu) {
    double log_sum = 0;
    double points = 0;
    HS_EACH_CHILD (group, cdu->group, "rating") {
        hs_exchanger point;
        HS_TRY(rate_point(compiler, pod, duty, group, &point));
        cdu->exchanger = points++ == 0 ? point : cdu->exchanger;
        log_sum += log(point.ua_W_K /
                       hs_exchanger_ua_W_K(&cdu->exchanger, point.rated_hot_W_K, point.rated_cold_W_K));
    }
    cdu->exchanger.ua_W_K *= exp(log_sum / points);
    return HS_OK;
}

static hs_status compile_cdu(const hs_compiler *compiler, const hs_pod_kind *pod, cdu_duty duty,
                             hs_cdu_kind *cdu) {
    hs_cdu_spec *spec = cdu->group->values;
    const hs_filter_spec *filter = hs_child_values(cdu->group, "filter");
    const double rise_Pa = pod->rack_drop_Pa + pod->spec->piping_drop_Pa + filter->drop_Pa * filter->loading;
    cdu->spec = spec;
    cdu->design_rise_Pa = rise_Pa;
    cdu->valve = hs_child_values(cdu->group, "valve");
    cdu->valve_opening = hs_input_of(compiler->model, &cdu->valve->opening);
    cdu->filter_Pa_s_m3 = filter->drop_Pa / duty.flow_m3_s;
    cdu->filter_loading = hs_input_of(compiler->model, &filter->loading);
    HS_TRY(
        hs_compile_pumps(compiler, hs_group_child(cdu->group, "pump"), duty.flow_m3_s, rise_Pa, &cdu->pumps));

    const hs_pump_spec *pumps = cdu->pumps.spec;
    duty.heat_W += hs_between(duty.flow_m3_s * rise_Pa / pumps->efficiency,
                              (double)pumps->duty * cdu->pumps.rated_W, pumps->fixed_loss);
    HS_TRY(fit_exchanger(compiler, pod, &duty, cdu));
    hs_group_settle(
        cdu->group, &spec->fan_power_W,
        pod->to_air ? 0.02 * ((const hs_rating_spec *)hs_child_values(cdu->group, "rating"))->capacity_W : 0);
    return HS_OK;
}

static hs_status find_duty(const hs_compiler *compiler, const hs_pod_kind *pod, cdu_duty *duty) {
    size_t count = 0;
    size_t redundant = 0;
    HS_EACH_CHILD (group, pod->group, "cdu") {
        count += ((const hs_cdu_spec *)group->values)->count;
        redundant += ((const hs_cdu_spec *)group->values)->redundant;
    }
    if (count > HS_MOST_CDUS || redundant >= count) {
        return HS_REFUSE_AT(
            compiler->error, hs_group_child(pod->group, "cdu"), redundant >= count ? "redundant" : "count",
            "a header takes up to %d CDUs, and at least one of them is not redundant", HS_MOST_CDUS);
    }
    *duty = pod->circuits == 1 ? (cdu_duty){pod->liquid_W, pod->flow_m3_s, 0} : (cdu_duty){0};
    for (size_t i = 0; i < pod->rack_kind_count; i++) {
        duty->heat_W = hs_max(duty->heat_W, pod->rack_kinds[i].liquid_W);
        duty->flow_m3_s = hs_max(duty->flow_m3_s, pod->rack_kinds[i].spec->flow_m3_s);
    }
    duty->heat_W /= (double)(count - redundant);
    duty->flow_m3_s /= (double)(count - redundant);
    duty->facility_flow_m3_s = pod->facility_flow_m3_s * duty->heat_W / pod->liquid_W;
    return HS_OK;
}

static hs_status settle_flow_control(const hs_compiler *compiler, hs_pod_kind *pod) {
    hs_group *group = hs_group_child(pod->cdu_kinds[0].group, "pump");
    hs_pump_spec *pumps = group->values;
    hs_group_settle(group, &pumps->delta_t_K,
                    hs_clamp(pod->liquid_W / (pod->flow_m3_s * pod->coolant.heat_J_m3_K), 0.1, 60));
    pod->delta_t = hs_input_of(compiler->model, &pumps->delta_t_K);
    if (pumps->control != HS_FOLLOW_WORKLOAD) {
        return HS_OK;
    }
    group = hs_group_child(group, "workload");
    hs_workload_control_spec *spec = group->values;
    hs_group_settle(group, &spec->fail_safe_C, pod->gpu->throttle_C - 4);
    if (hs_group_settle(group, &spec->idle_C, pod->cdu_kinds[0].spec->supply_C) >=
        hs_group_settle(group, &spec->hot_C, pod->gpu->throttle_C)) {
        return HS_REFUSE_AT(compiler->error, group, "hot_temperature",
                            "this must be above `idle_temperature`");
    }
    pod->workload = spec;
    return HS_OK;
}

/* One controller serves a header. A later CDU's settings for it may repeat the first one's, or be the
 * defaults. */
static hs_status check_shared_control(const hs_compiler *compiler, const hs_cdu_kind *first,
                                      const hs_cdu_kind *cdu) {
    if (cdu->spec->rejects_to != first->spec->rejects_to || cdu->spec->placement != first->spec->placement ||
        fabs(cdu->spec->supply_C - first->spec->supply_C) > 1e-9) {
        return HS_REFUSE_AT(
            compiler->error, cdu->group, NULL,
            "CDUs on one header share the first one's `supply`, `placement` and `rejects_to`");
    }
    if (cdu->pumps.spec->control != first->pumps.spec->control &&
        cdu->pumps.spec->control != HS_HOLD_PRESSURE) {
        return HS_REFUSE_AT(compiler->error, hs_group_child(cdu->group, "pump"), "control",
                            "the first CDU's flow control serves the whole header; set it there");
    }
    return HS_OK;
}

static void warn_of_dew_point(const hs_compiler *compiler, const hs_cdu_kind *cdu) {
    const hs_room_spec *room = hs_child_values(compiler->root, "room");
    const double floor_C = room->dew_point_C + cdu->spec->dew_point_margin_K;
    if (floor_C > cdu->spec->supply_C + 1e-9) {
        hs_notes_add(&compiler->model->warnings,
                     "%s: the supply is held at %g C, to stay %g K over the room's dew point",
                     hs_group_where(cdu->group, "supply").text, floor_C, cdu->spec->dew_point_margin_K);
    }
}

static hs_status compile_pod(const hs_compiler *compiler, hs_pod_kind *pod) {
    cdu_duty duty;
    HS_TRY(settle_facility(compiler, pod));
    HS_TRY(find_duty(compiler, pod, &duty));
    HS_ALLOCATE(compiler, pod->cdu_kinds, hs_group_count(pod->group, "cdu"));
    HS_EACH_CHILD (group, pod->group, "cdu") {
        hs_cdu_kind *cdu = &pod->cdu_kinds[pod->cdu_kind_count++];
        cdu->group = group;
        HS_TRY(compile_cdu(compiler, pod, duty, cdu));
        HS_TRY(check_shared_control(compiler, pod->cdu_kinds, cdu));
        for (size_t i = 0; i < cdu->spec->count; i++) {
            pod->cdu[pod->cdu_count++] = cdu;
            pod->pump_count += cdu->pumps.count;
        }
    }
    warn_of_dew_point(compiler, pod->cdu_kinds);
    return settle_flow_control(compiler, pod);
}

hs_status hs_compile_cdus(hs_compiler *compiler) {
    for (size_t i = 0; i < compiler->model->pod_kind_count; i++) {
        HS_TRY(compile_pod(compiler, &compiler->model->pod_kinds[i]));
    }
    return HS_OK;
}
