#include "analysis/design_faults.h"

#include "base/numeric.h"
#include "engine/pod/circuit.h"

static const double UNSETTLED_K = 0.01;

static void judge_flow(const char *label, const hs_flow_step *flow, bool pinned, hs_notes *faults) {
    if (pinned) {
        hs_notes_add(faults, "%s has next to no flow as it is set, so the run starts from design flow",
                     label);
    }
    if (flow->command >= 1 && flow->flow_m3_s < 0.995 * flow->asked_m3_s) {
        hs_notes_add(faults,
                     "%s: the pumps cannot reach the flow; at full speed they give %s of the %s asked for",
                     label, hs_show(HS_FLOW, hs_without_noise(HS_FLOW, flow->flow_m3_s), HS_UNITS_SI).text,
                     hs_show(HS_FLOW, flow->asked_m3_s, HS_UNITS_SI).text);
    }
}

static void judge_racks(const hs_engine *engine, const hs_circuit *circuit, const hs_pipes *pipes,
                        hs_notes *faults) {
    for (size_t r = circuit->first_rack; r < circuit->first_rack + circuit->rack_count; r++) {
        const hs_rack_kind *kind = engine->model->racks[r].kind;
        const double supply_C = pipes->supply_side.stirred_C;
        const double return_C =
            supply_C + hs_ratio(hs_rack_plates_W(engine, r) + engine->step.racks[r].other_liquid_W,
                                engine->step.racks[r].flow_share * hs_rack_design_W_K(engine->model, r), 0);
        if (supply_C > kind->spec->supply_limit_C + 1e-6) {
            hs_notes_add(faults, "%s: the steady supply of %.1f C is over the maker's limit of %.1f C",
                         hs_group_path(kind->group).text, supply_C, kind->spec->supply_limit_C);
        }
        if (return_C > kind->spec->return_limit_C) {
            hs_notes_add(faults, "%s: the steady return of %.1f C is over the maker's limit of %.1f C",
                         hs_group_path(kind->group).text, return_C, kind->spec->return_limit_C);
        }
    }
}

static void judge_circuit(const hs_engine *engine, size_t index, hs_notes *faults) {
    const hs_pod_kind *pod = engine->model->circuits[index].kind;
    const hs_circuit_step *step = &engine->step.circuits[index];
    const hs_path label = hs_group_path(pod->group);
    judge_flow(label.text, &step->flow, step->pinned_flow, faults);
    if (step->pinned) {
        hs_notes_add(faults,
                     "%s: the CDUs cannot remove the load, so there is no steady state and the run starts "
                     "from the set point",
                     label.text);
    } else if (step->pipes.supply_C > step->set_point_C + 0.1 && isnan(pod->cdu[0]->valve->opening)) {
        hs_notes_add(
            faults,
            "%s: a supply of %.1f C is colder than the %s allows; with the valve wide open it is %.1f C",
            label.text, step->set_point_C, pod->to_air ? "room's air" : "facility water",
            step->pipes.supply_C);
    }
    judge_racks(engine, &engine->model->circuits[index], &engine->state.circuits[index].pipes, faults);
    if (pod->gpu->protection && step->peak_die_C >= pod->gpu->throttle_C - 1e-6) {
        hs_notes_add(faults, "%s: GPUs throttle at their mean load, before any fault", label.text);
    }
}

static void judge_loop(const hs_engine *engine, size_t index, hs_notes *faults) {
    const hs_loop *loop = &engine->model->loops[index];
    const hs_loop_step *step = &engine->step.loops[index];
    const hs_path label = hs_group_path(loop->group);
    judge_flow(label.text, &step->flow, step->pinned_flow, faults);
    if (step->pinned) {
        hs_notes_add(
            faults,
            "%s: the plant can remove only %s of the %s load, so there is no steady state and the "
            "run starts from the set point",
            label.text,
            hs_show(HS_POWER, hs_without_noise(HS_POWER, step->cooling.rejected_W), HS_UNITS_SI).text,
            hs_show(HS_POWER, step->pipes.heat_W, HS_UNITS_SI).text);
    } else if (step->pipes.supply_C > loop->spec->limit_C + 1e-6) {
        hs_notes_add(faults, "%s: the steady supply of %.1f C is over the limit of %.1f C, before any fault",
                     label.text, step->pipes.supply_C, loop->spec->limit_C);
    }
}

static void judge_room(const hs_engine *engine, hs_notes *faults) {
    const hs_room *room = &engine->model->room;
    const double air_C = engine->state.site->room.air_C;
    if (room->simulated && air_C > room->spec->limit_C + 1e-6) {
        hs_notes_add(faults, "room: the steady air of %.1f C is over the limit of %.1f C, before any fault",
                     air_C, room->spec->limit_C);
    }
}

void hs_design_faults_find(const hs_engine *engine, double swing_K, hs_notes *faults) {
    if (swing_K > UNSETTLED_K) {
        hs_notes_add(faults, "the controls hunt before any fault, so the run starts within a swing of %.2g K",
                     swing_K);
    }
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        judge_circuit(engine, i, faults);
    }
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        judge_loop(engine, i, faults);
    }
    judge_room(engine, faults);
}

void hs_design_doubts_find(const hs_monitor *monitor, hs_notes *warnings) {
    const hs_engine *engine = monitor->engine;
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        if (monitor->loops[i].charge_is_out_of_reach) {
            hs_notes_add(warnings,
                         "%s: the plant cannot charge the tank to %.1f C while it carries the load, so the "
                         "tank starts colder than a real one would be; set `charge_temperature` and `supply` "
                         "to what it can reach",
                         hs_group_path(engine->model->loops[i].group).text, engine->step.loops[i].charge_C);
        }
    }
}
