/* Compiling each kind of pod as far as its racks: their heat, flow and pressure loss. */
#include "base/numeric.h"
#include "model/compile.h"
#include "physics/branch.h"

/* The Open Compute Project's 1.5 L/min per kW. */
static const double USUAL_FLOW_M3_J = 1.5 / 6e7;
static const double USUAL_RISE_K = 10;

static hs_status connect(const hs_compiler *compiler, hs_pod_kind *pod, const hs_cdu_spec *cdu) {
    HS_TRY(hs_compile_find_loop(compiler, pod->group, "loop", "loops", pod->spec->loop, &pod->loop));
    HS_TRY(
        hs_compile_find_loop(compiler, pod->group, "air_loop", "loops", pod->spec->air_loop, &pod->air_loop));
    pod->to_air = cdu->rejects_to == HS_CDU_TO_AIR;
    const int sinks = (pod->loop != HS_NONE) + (hs_group_child(pod->group, "facility") != NULL) + pod->to_air;
    if (sinks != 1) {
        return HS_REFUSE_AT(
            compiler->error, pod->group, sinks == 0 ? NULL : "loop",
            "a pod needs exactly one of `loop`, `facility` and a CDU with rejects_to = \"air\", and has %d",
            sinks);
    }
    return HS_OK;
}

static double settle_supply_C(const hs_compiler *compiler, const hs_pod_kind *pod, hs_group *cdu_group) {
    hs_cdu_spec *cdu = cdu_group->values;
    hs_group *facility = hs_group_child(pod->group, "facility");
    double sink_C = ((const hs_room_spec *)hs_child_values(compiler->root, "room"))->temperature_C;
    if (facility != NULL) {
        sink_C = hs_group_settle(facility, &((hs_facility_spec *)facility->values)->supply_C,
                                 isnan(cdu->supply_C) ? 26 : cdu->supply_C - 6);
    } else if (!pod->to_air) {
        sink_C = ((const hs_loop_spec *)hs_group_named(compiler->root, "loops", pod->spec->loop)->values)
                     ->supply_C;
    }
    HS_EACH_CHILD (unit, pod->group, "cdu") {
        HS_EACH_CHILD (rating, unit, "rating") {
            hs_group_settle(rating, &((hs_rating_spec *)rating->values)->approach_K, pod->to_air ? 10 : 4);
        }
    }
    return hs_group_settle(cdu_group, &cdu->supply_C,
                           sink_C +
                               ((const hs_rating_spec *)hs_child_values(cdu_group, "rating"))->approach_K);
}

static hs_status settle_heat(const hs_compiler *compiler, const hs_pod_kind *pod, hs_rack_kind *rack) {
    hs_rack_spec *spec = rack->group->values;
    const double gpus_W = (double)rack->gpus * pod->gpu->power_W;
    if (isnan(spec->power_W) && (gpus_W == 0 || spec->capture == 0)) {
        return HS_REFUSE_AT(compiler->error, rack->group, NULL,
                            "a rack without GPUs or without capture needs its `power`");
    }
    hs_group_settle(rack->group, &spec->power_W, hs_ratio(gpus_W, spec->capture, 0));
    rack->liquid_W = spec->power_W * spec->capture;
    if (rack->liquid_W < gpus_W * (1 - 1e-9)) {
        return HS_REFUSE_AT(compiler->error, rack->group, "power",
                            "`power` x `capture` is %s, but the rack's %zu GPUs alone put %s into the "
                            "coolant; raise either, or lower gpu.power",
                            hs_show(HS_POWER, rack->liquid_W, HS_UNITS_SI).text, rack->gpus,
                            hs_show(HS_POWER, gpus_W, HS_UNITS_SI).text);
    }
    rack->other_liquid_W = hs_max(rack->liquid_W - gpus_W, 0);
    rack->air_W = spec->power_W - rack->liquid_W;
    rack->non_gpu_load = hs_input_of(compiler->model, &spec->non_gpu_load);
    return HS_OK;
}

double hs_rack_table_flow_m3_s(const hs_rack_spec *rack, double supply_C) {
    const double *rows = rack->flow_table.cells;
    double flow_m3_s = rack->flow_table.count > 0 ? rows[1] : NAN;
    for (size_t i = 1; i < rack->flow_table.count; i++) {
        const double share = (supply_C - rows[2 * i - 2]) / (rows[2 * i] - rows[2 * i - 2]);
        flow_m3_s = hs_between(flow_m3_s, rows[2 * i + 1], hs_clamp(share, 0, 1));
    }
    return flow_m3_s;
}

static hs_status settle_flow(const hs_compiler *compiler, const hs_rack_kind *rack, double supply_C) {
    hs_rack_spec *spec = rack->group->values;
    const double *rows = spec->flow_table.cells;
    for (size_t i = 0; i < spec->flow_table.count; i++) {
        if (rows[2 * i + 1] <= 0 || (i > 0 && rows[2 * i] <= rows[2 * i - 2])) {
            return HS_REFUSE_AT(compiler->error, rack->group, "flow_table",
                                "row %zu: the temperatures must rise, and the flows be above zero", i + 1);
        }
    }
    const double needed_m3_s = spec->flow_table.count > 0 ? hs_rack_table_flow_m3_s(spec, supply_C)
                                                          : hs_max(rack->liquid_W * USUAL_FLOW_M3_J, 1e-7);
    hs_group_settle(rack->group, &spec->flow_m3_s, needed_m3_s);
    hs_group_settle(rack->group, &spec->rated_flow_m3_s, spec->flow_m3_s);
    if (spec->flow_table.count > 0 && supply_C > rows[2 * spec->flow_table.count - 2]) {
        hs_notes_add(&compiler->model->warnings, "%s: the supply of %g C is beyond the table's last row",
                     hs_group_where(rack->group, "flow_table").text, supply_C);
    } else if (spec->flow_table.count > 0 && spec->flow_m3_s < 0.995 * needed_m3_s) {
        hs_notes_add(&compiler->model->warnings, "%s: the maker's table asks for %s at a supply of %g C",
                     hs_group_where(rack->group, "flow").text,
                     hs_show(HS_FLOW, needed_m3_s, HS_UNITS_SI).text, supply_C);
    }
    return HS_OK;
}

static hs_status add_rack_kind(const hs_compiler *compiler, hs_pod_kind *pod, hs_group *group,
                               double supply_C) {
    hs_rack_kind *rack = &pod->rack_kinds[pod->rack_kind_count++];
    const hs_rack_spec *spec = group->values;
    *rack = (hs_rack_kind){.group = group,
                           .spec = spec,
                           .first_rack = pod->racks,
                           .first_node = pod->nodes,
                           .first_gpu = pod->gpus,
                           .gpus = spec->nodes * spec->gpus_per_node};
    if (spec->gpus_per_node % spec->plates_in_series != 0) {
        return HS_REFUSE_AT(compiler->error, group, "plates_in_series",
                            "%zu does not divide the node's %zu GPUs", spec->plates_in_series,
                            spec->gpus_per_node);
    }
    HS_TRY(settle_heat(compiler, pod, rack));
    HS_TRY(settle_flow(compiler, rack, supply_C));
    pod->racks += spec->count;
    pod->nodes += spec->count * spec->nodes;
    pod->gpus += spec->count * rack->gpus;
    pod->liquid_W += (double)spec->count * rack->liquid_W;
    pod->air_W += (double)spec->count * rack->air_W;
    pod->flow_m3_s += (double)spec->count * spec->flow_m3_s;
    return HS_OK;
}

static hs_status rate_branches(const hs_compiler *compiler, hs_pod_kind *pod, hs_rack_kind *rack) {
    hs_rack_spec *spec = rack->group->values;
    const double rated_C = hs_group_settle(rack->group, &spec->rated_C, hs_min(pod->coolant.mean_C, 95));
    const double viscosity =
        pod->coolant.viscosity_Pa_s / hs_fluid_at(&pod->coolant.fluid, rated_C).viscosity_Pa_s;
    const double drop_Pa = spec->pressure_drop_Pa *
                           pow(spec->flow_m3_s / spec->rated_flow_m3_s, spec->loss_exponent) *
                           pow(viscosity, 2 - spec->loss_exponent);
    pod->rack_drop_Pa = hs_max(pod->rack_drop_Pa, drop_Pa);

    double *openings = NULL;
    HS_ALLOCATE(compiler, openings, spec->nodes);
    for (size_t i = 0; i < spec->nodes; i++) {
        openings[i] = hs_branch_loss(i, spec->nodes, spec->loss_spread);
    }
    hs_branch_openings(openings, spec->nodes, spec->manifold_loss, spec->loss_exponent);
    double sum = 0;
    for (size_t i = 0; i < spec->nodes; i++) {
        sum += openings[i];
    }
    rack->opening_scale = (double)spec->nodes / sum;
    if (rack->gpus > 0) {
        const double plate_m3_s = spec->flow_m3_s * (double)spec->plates_in_series / (double)rack->gpus;
        hs_group *plate = hs_group_child(pod->group, "plate");
        /* The default resistance is out of reach at a small GPU's flow, where the plate is then fully mixed.
         */
        const double least_m3_s = hs_group_has(plate, "resistance")
                                      ? 0
                                      : 1 / (pod->plate->resistance_K_W * pod->coolant.heat_J_m3_K);
        hs_group_settle(plate, &((hs_plate_spec *)plate->values)->rated_flow_m3_s,
                        hs_max(plate_m3_s, least_m3_s));
        rack->plate_capacity_rate_W_K = plate_m3_s * pod->coolant.heat_J_m3_K;
    }
    return HS_OK;
}

static hs_status check_plate(const hs_compiler *compiler, const hs_pod_kind *pod) {
    const double capacity_rate_W_K = pod->plate->rated_flow_m3_s * pod->coolant.heat_J_m3_K;
    if (pod->gpus > 0 && isnan(hs_plate_ua_W_K(pod->plate->resistance_K_W, capacity_rate_W_K))) {
        return HS_REFUSE_AT(compiler->error, hs_group_child(pod->group, "plate"), "resistance",
                            "impossible rating: at %s the coolant would leave hotter than the plate; the "
                            "resistance must be at least %.4g K/W, or `rated_flow` higher",
                            hs_show(HS_FLOW, pod->plate->rated_flow_m3_s, HS_UNITS_SI).text,
                            1 / capacity_rate_W_K);
    }
    return HS_OK;
}

static hs_status compile_pod(const hs_compiler *compiler, hs_pod_kind *pod) {
    hs_pod_spec *spec = pod->group->values;
    hs_group *cdu_group = hs_group_child(pod->group, "cdu");
    const hs_cdu_spec *cdu = cdu_group->values;
    pod->spec = spec;
    pod->sensor = hs_child_values(pod->group, "sensor");
    HS_TRY(hs_compile_map_counts(compiler, pod));
    HS_TRY(connect(compiler, pod, cdu));
    HS_TRY(hs_compile_gpu(compiler, pod));
    const double supply_C = settle_supply_C(compiler, pod, cdu_group);
    pod->supply = hs_input_of(compiler->model, &cdu->supply_C);

    HS_ALLOCATE(compiler, pod->rack_kinds, hs_group_count(pod->group, "rack"));
    HS_EACH_CHILD (rack, pod->group, "rack") {
        HS_TRY(add_rack_kind(compiler, pod, rack, supply_C));
    }
    if (pod->liquid_W <= 0) {
        return HS_REFUSE_AT(compiler->error, pod->group, NULL,
                            "none of its racks puts heat into the coolant");
    }
    const double rise_K = USUAL_RISE_K * pod->liquid_W * USUAL_FLOW_M3_J / pod->flow_m3_s;
    HS_TRY(hs_compile_coolant(compiler, pod->group, spec->coolant, supply_C + hs_min(rise_K, 60) / 2,
                              &pod->coolant));
    for (size_t i = 0; i < pod->rack_kind_count; i++) {
        HS_TRY(rate_branches(compiler, pod, &pod->rack_kinds[i]));
    }
    pod->circuits = cdu->placement == HS_CDU_IN_RACK ? pod->racks : 1;
    const double circuit_m3 =
        hs_group_settle(pod->group, &spec->volume_m3, hs_max(60 * pod->flow_m3_s, 1e-5)) /
        (double)pod->circuits;
    hs_group_settle(pod->group, &spec->reservoir_m3, circuit_m3 / 20);
    pod->pipe = hs_pipe_design_for(&pod->coolant, circuit_m3, spec->mixed_share);
    return check_plate(compiler, pod);
}

hs_status hs_compile_racks(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    size_t *physical = model->physical;
    size_t circuits = 0;
    HS_ALLOCATE(compiler, model->pod_kinds, model->pod_kind_count);
    hs_pod_kind *pod = model->pod_kinds;
    HS_EACH_CHILD (group, compiler->root, "pods") {
        *pod = (hs_pod_kind){.group = group,
                             .first_pod = physical[HS_OF_POD],
                             .first_circuit = circuits,
                             .first_rack = physical[HS_OF_RACK],
                             .first_node = physical[HS_OF_NODE],
                             .first_gpu = physical[HS_OF_GPU]};
        HS_TRY(compile_pod(compiler, pod));
        const size_t count = pod->spec->count;
        circuits += count * pod->circuits;
        physical[HS_OF_POD] += count;
        physical[HS_OF_RACK] += count * pod->racks;
        physical[HS_OF_NODE] += count * pod->nodes;
        physical[HS_OF_GPU] += count * pod->gpus;
        if (physical[HS_OF_GPU] > HS_MOST_GPUS || physical[HS_OF_NODE] > HS_MOST_GPUS) {
            return HS_REFUSE_AT(compiler->error, group, "count",
                                "this makes %zu GPUs in %zu nodes; a scenario may have up to %d of each",
                                physical[HS_OF_GPU], physical[HS_OF_NODE], HS_MOST_GPUS);
        }
        pod++;
    }
    HS_ALLOCATE(compiler, model->circuit_of, circuits);
    HS_ALLOCATE(compiler, model->rack_of, physical[HS_OF_RACK]);
    return HS_OK;
}
