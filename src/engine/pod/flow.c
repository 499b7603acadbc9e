/* A pod's flow: its pumps and their control, against its racks. */
#include "engine/gpu/gpus.h"
#include "engine/inputs.h"
#include "engine/pod/circuit.h"
#include "engine/pumps.h"
#include "physics/branch.h"

/* The flow is found again when the coolant has moved this far from where its viscosity was last taken. */
static const double VISCOSITY_STRIDE_K = 0.5;

static void open_rack(hs_engine *engine, size_t index) {
    const hs_rack_class *rack = &engine->model->racks[index];
    const hs_rack_spec *spec = rack->kind->spec;
    double branches[HS_MOST_NODES]; /* not the shared scratch: circuits may be on different threads */
    for (size_t i = 0; i < spec->nodes; i++) {
        branches[i] = hs_branch_loss(i, spec->nodes, spec->loss_spread) *
                      hs_factor_value(&engine->state.blockages[rack->node_of[i]]);
    }
    hs_branch_openings(branches, spec->nodes, spec->manifold_loss, spec->loss_exponent);
    const double scale =
        rack->kind->opening_scale *
        pow(hs_factor_value(&hs_faults_of(engine, rack->unit)->factor), -1 / spec->loss_exponent);
    hs_rack_step *step = &engine->step.racks[index];
    *step = (hs_rack_step){.least_opening = INFINITY};
    for (size_t i = 0; i < spec->nodes; i++) {
        const double opening = scale * branches[i];
        engine->step.node_openings[rack->node_of[i]] = opening;
        step->total_opening += opening / (double)spec->nodes;
        step->least_opening = opening > 0 ? hs_min(step->least_opening, opening) : step->least_opening;
    }
}

typedef struct {
    hs_engine *engine;
    const hs_circuit *circuit;
    double viscosity;
} racks_load;

/* Leaves each rack's drive as it is at this head. */
static double racks_m3_s(double head, void *context) {
    const racks_load *load = context;
    const hs_model *model = load->engine->model;
    double flow_m3_s = 0;
    for (size_t r = load->circuit->first_rack; r < load->circuit->first_rack + load->circuit->rack_count;
         r++) {
        const hs_rack_class *rack = &model->racks[r];
        const hs_rack_spec *spec = rack->kind->spec;
        hs_rack_step *step = &load->engine->step.racks[r];
        const bool as_before = r > load->circuit->first_rack && rack[-1].kind == rack->kind;
        step->drive =
            as_before ? step[-1].drive : hs_branch_drive(head * head, load->viscosity, spec->loss_exponent);
        double share = step->total_opening * step->drive;
        if (step->least_opening * step->drive < HS_LINEAR_BELOW) {
            share = 0;
            for (size_t node = rack->first_node; node < rack->first_node + rack->node_count; node++) {
                share += model->nodes[node].count * hs_node_flow_share(load->engine, r, node) /
                         (double)spec->nodes;
            }
        }
        step->flow_share = share;
        flow_m3_s += rack->count * share * spec->flow_m3_s;
    }
    return flow_m3_s;
}

static void describe(hs_engine *engine, size_t index, racks_load *load, hs_network *network) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_pod_kind *pod = circuit->kind;
    hs_circuit_step *step = &engine->step.circuits[index];
    if (!step->openings_fresh) {
        for (size_t r = circuit->first_rack; r < circuit->first_rack + circuit->rack_count; r++) {
            open_rack(engine, r);
        }
        step->openings_fresh = true;
        step->flow_version++;
    }
    const double viscosity_Pa_s =
        hs_fluid_at(&pod->coolant.fluid, engine->state.circuits[index].viscosity_at_C).viscosity_Pa_s;
    *load = (racks_load){engine, circuit, viscosity_Pa_s / pod->coolant.viscosity_Pa_s};
    network->engine = engine;
    network->branch_count = pod->cdu_count;
    network->load_m3_s = racks_m3_s;
    network->load = load;
    network->load_Pa = pod->rack_drop_Pa;
    network->piping_Pa_s2_m6 = pod->spec->piping_drop_Pa / hs_square(circuit->flow_m3_s);
    network->design_m3_s = circuit->flow_m3_s;
    for (size_t i = 0; i < pod->cdu_count; i++) {
        const hs_cdu *cdu = &engine->model->cdus[circuit->first_cdu + i];
        network->branches[i] =
            (hs_pump_branch){&cdu->pumps,
                             cdu->kind->filter_Pa_s_m3 * load->viscosity *
                                 hs_pod_input_value(engine, circuit, cdu->kind->filter_loading),
                             0};
    }
}

/* The share of design flow that the pumps' set point stands for. */
static double set_share(const hs_engine *engine, size_t index) {
    const hs_pump_set *pumps = &engine->model->circuits[index].kind->cdu[0]->pumps;
    return pumps->spec->control >= HS_HOLD_DELTA_T
               ? engine->state.circuits[index].request.asked
               : hs_pod_input_value(engine, &engine->model->circuits[index], pumps->flow_share);
}

static double loss_exponent(const hs_engine *engine, const hs_circuit *circuit) {
    return engine->model->racks[circuit->first_rack].kind->spec->loss_exponent;
}

static bool holds_pressure(const hs_circuit *circuit) {
    return circuit->kind->cdu[0]->pumps.spec->control == HS_HOLD_PRESSURE;
}

static hs_measurement measure(const hs_engine *engine, const hs_controller *controller) {
    const hs_circuit *circuit = &engine->model->circuits[controller->owner];
    const hs_flow_step *flow = &engine->step.circuits[controller->owner].flow;
    const double share = set_share(engine, controller->owner);
    const double held = holds_pressure(circuit) ? pow(share, loss_exponent(engine, circuit)) : share;
    return (hs_measurement){
        .reading = holds_pressure(circuit) ? -flow->pressure : -flow->flow_m3_s / circuit->flow_m3_s,
        .target = -held,
        .noise = -hs_circuit_noise(circuit, false, hs_now(engine)),
        .push = held,
        .least = engine->state.circuits[controller->owner].request.failing_safe
                     ? 1
                     : circuit->kind->cdu[0]->pumps.spec->min_speed,
        .most = 1,
        .held = hs_has_fault(engine, circuit->sensor, HS_DO_SILENCE) ||
                hs_pumps_running(engine, circuit->first_pump, circuit->kind->pump_count) == 0};
}

static double reading_at(hs_engine *engine, const hs_controller *controller, double output) {
    const hs_circuit *circuit = &engine->model->circuits[controller->owner];
    hs_flow_step *flow = &engine->step.circuits[controller->owner].flow;
    racks_load load;
    hs_network network;
    describe(engine, controller->owner, &load, &network);
    const double head = hs_network_head_at(&network, output);
    const double reading =
        holds_pressure(circuit) ? hs_square(head) : racks_m3_s(head, &load) / circuit->flow_m3_s;
    (void)racks_m3_s(flow->flow_m3_s > 0 ? sqrt(flow->pressure) : 0, &load); /* puts the racks' drives back */
    return -reading;
}

const hs_actuator_law hs_cdu_pumps_law = {measure, reading_at};

static double find_command(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_pump_set *pumps = &circuit->kind->cdu[0]->pumps;
    hs_circuit_step *step = &engine->step.circuits[index];
    const hs_flow_control control = step->pinned_flow ? HS_HOLD_FLOW : pumps->spec->control;
    const double share = step->pinned_flow ? 1 : set_share(engine, index);
    step->flow.asked_m3_s = control == HS_HOLD_SPEED ? NAN : share * circuit->flow_m3_s;
    if (control == HS_HOLD_SPEED) {
        return hs_pod_input_value(engine, circuit, pumps->speed);
    }
    const double output = engine->state.circuits[index].request.failing_safe
                              ? 1
                              : hs_controller_output(engine, circuit->pump_controller, &hs_cdu_pumps_law);
    if (!isnan(output)) {
        return output;
    }
    racks_load load;
    hs_network network;
    describe(engine, index, &load, &network);
    const double head = control == HS_HOLD_PRESSURE ? pow(share, loss_exponent(engine, circuit) / 2)
                                                    : hs_network_head_for(&network, step->flow.asked_m3_s);
    const double command = hs_network_speed_for(&network, head);
    step->flow.flow_fresh = false; /* the racks' drives were only tried */
    return command;
}

static hs_workload_senses sense_workload(const hs_engine *engine, size_t index) {
    const hs_model *model = engine->model;
    const hs_circuit *circuit = &model->circuits[index];
    const hs_pod_kind *pod = circuit->kind;
    /* A circuit without GPUs has nothing to go by, and keeps its design flow. */
    hs_workload_senses senses = {.heat_index = circuit->batch_count == 0, .hottest_die_C = -INFINITY};
    const double full_W = hs_pod_input_value(engine, circuit, pod->gpu_power);
    for (const hs_rack_class *rack = model->racks + circuit->first_rack;
         rack < model->racks + circuit->first_rack + circuit->rack_count; rack++) {
        double sum = 0;
        double weights = 0;
        for (size_t b = rack->first_batch; b < rack->first_batch + rack->batch_count; b++) {
            for (size_t gpu_class = model->batches[b].first_class;
                 gpu_class < model->batches[b].first_class + model->batches[b].class_count; gpu_class++) {
                const double power = hs_gpu_class_power_W(engine, gpu_class) / full_W;
                const double weight =
                    model->gpu_classes.members[gpu_class] * (pod->workload->weight_by_power ? power : 1);
                const double die_C = hs_gpu_class_die_C(engine, gpu_class, 1);
                senses.hottest_die_C = hs_max(senses.hottest_die_C, die_C);
                sum += weight * hs_heat_index(pod->workload, power, die_C);
                weights += weight;
            }
        }
        senses.heat_index = hs_max(senses.heat_index, hs_ratio(sum, weights, 0));
    }
    return senses;
}

/* The circuit's heat over its design heat once the jobs that are about to start have done so; 0 if none is.
 */
static double coming_heat(const hs_engine *engine, size_t index) {
    const hs_model *model = engine->model;
    const hs_circuit *circuit = &model->circuits[index];
    const hs_circuit_step *step = &engine->step.circuits[index];
    double added_W = 0;
    const hs_time soon = hs_now(engine) + hs_time_from(circuit->kind->workload->precool_s);
    for (size_t i = engine->state.site->queue.arrived;
         i < model->row_count && engine->state.jobs[model->arrivals[i]].until <= soon; i++) {
        const hs_job_row *row = &model->rows[model->arrivals[i]];
        const double gpu_W = hs_input_value(engine, row->design->load) *
                             hs_pod_input_value(engine, circuit, circuit->kind->gpu_power);
        HS_EACH_SET (listed, model, row->sets) {
            const hs_gpu_set *set = &model->sets[*listed];
            const hs_rack_class *rack = &model->racks[set->rack];
            for (size_t b = set->batches.first;
                 rack->circuit == index && b < set->batches.first + set->batches.count; b++) {
                added_W +=
                    rack->count * hs_max(model->batches[b].gpus * gpu_W - engine->step.batches[b].power_W, 0);
            }
        }
    }
    return added_W > 0
               ? (step->gpu_W + step->other_liquid_W + added_W) / (circuit->share * circuit->kind->liquid_W)
               : 0;
}

/* Runs the controller that chooses a flow, if its time has come. A silent sensor freezes it. */
static hs_time sample_flow_control(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_pod_kind *pod = circuit->kind;
    hs_circuit_state *state = &engine->state.circuits[index];
    hs_circuit_step *step = &engine->step.circuits[index];
    const bool settled = hs_controls_settled(engine);
    const hs_time period =
        hs_time_from(pod->workload != NULL ? pod->workload->period_s : HS_DELTA_T_PERIOD_S);
    const hs_flow_request before = state->request;
    if ((settled || hs_now(engine) % period == 0) && step->pipes.capacity_rate_W_K > 0) {
        if (pod->workload != NULL) {
            hs_workload_senses senses = sense_workload(engine, index);
            senses.coming_heat = coming_heat(engine, index);
            state->request = hs_workload_flow(pod->workload, before, &senses, settled);
        } else if (!hs_has_fault(engine, circuit->sensor, HS_DO_SILENCE)) {
            const double true_K = settled ? step->pipes.heat_W / step->pipes.capacity_rate_W_K
                                          : state->pipes.return_side.stirred_C - state->sensor_C;
            const double rise_K =
                true_K - hs_ramp_at(&hs_faults_of(engine, circuit->sensor)->drift_K, hs_now(engine));
            state->request.asked = hs_delta_t_flow(before.asked, step->flow.flow_m3_s / circuit->flow_m3_s,
                                                   rise_K, hs_pod_input_value(engine, circuit, pod->delta_t),
                                                   settled ? engine->step.site->step_s : HS_DELTA_T_PERIOD_S);
        }
    }
    step->flow.command_fresh = step->flow.command_fresh && state->request.asked == before.asked &&
                               state->request.failing_safe == before.failing_safe;
    return settled ? HS_NEVER : hs_next_multiple(hs_now(engine), period);
}

static hs_time trip_on_low_level(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    hs_circuit_state *state = &engine->state.circuits[index];
    if (!hs_has_fault(engine, circuit->unit, HS_DO_LEAK) || state->low_level) {
        return HS_NEVER;
    }
    const hs_time left = hs_time_from((circuit->kind->spec->reservoir_m3 - state->leaked_m3) /
                                      hs_faults_of(engine, circuit->unit)->amount);
    if (left > 0) {
        return hs_now(engine) + left;
    }
    state->low_level = true;
    engine->step.circuits[index].flow.command_fresh = false;
    hs_engine_log(engine, HS_EVENT_BIT(HS_LOW_LEVEL), circuit->unit);
    return HS_NEVER;
}

static void follow_viscosity(hs_engine *engine, size_t index) {
    const hs_pod_kind *pod = engine->model->circuits[index].kind;
    hs_circuit_state *state = &engine->state.circuits[index];
    const double mean_C = (state->pipes.supply_side.stirred_C + state->pipes.return_side.stirred_C) / 2;
    if (fabs(mean_C - state->viscosity_at_C) <= (engine->settling ? 1e-9 : VISCOSITY_STRIDE_K)) {
        return;
    }
    bool matters = false;
    for (size_t i = 0; i < pod->rack_kind_count; i++) {
        matters = matters || pod->rack_kinds[i].spec->loss_exponent != 2;
    }
    for (size_t i = 0; i < pod->cdu_kind_count; i++) {
        matters = matters || pod->cdu_kinds[i].filter_Pa_s_m3 > 0;
    }
    state->viscosity_at_C = mean_C;
    if (matters) {
        engine->step.circuits[index].flow.command_fresh = false;
        engine->step.circuits[index].flow.flow_fresh = false;
    }
}

static hs_time control_pumps(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_cdu *cdus = engine->model->cdus + circuit->first_cdu;
    hs_flow_step *flow = &engine->step.circuits[index].flow;
    for (const hs_cdu *cdu = cdus; cdu < cdus + circuit->kind->cdu_count; cdu++) {
        const bool tripped =
            hs_has_fault(engine, cdu->unit, HS_DO_TRIP) || hs_has_fault(engine, cdu->power, HS_DO_TRIP);
        hs_pumps_sequence(engine, &cdu->pumps, !tripped && !engine->state.circuits[index].low_level, flow);
    }
    if (!flow->command_fresh) {
        flow->command = find_command(engine, index);
        flow->command_fresh = true;
    }
    hs_time next = HS_NEVER;
    for (const hs_cdu *cdu = cdus; cdu < cdus + circuit->kind->cdu_count; cdu++) {
        const hs_pump_spec *spec = cdu->pumps.spec;
        next =
            hs_earlier(next, hs_pump_set_next_change(engine->state.pumps + cdu->pumps.first, spec,
                                                     hs_max(flow->command, spec->min_speed), hs_now(engine)));
    }
    hs_pumps_look_for_rest(engine, circuit->first_pump, circuit->kind->pump_count, next, flow);
    return next;
}

hs_time hs_circuit_control(hs_engine *engine, size_t circuit) {
    hs_time next = trip_on_low_level(engine, circuit);
    follow_viscosity(engine, circuit);
    if (engine->model->circuits[circuit].kind->cdu[0]->pumps.spec->control >= HS_HOLD_DELTA_T) {
        next = hs_earlier(next, sample_flow_control(engine, circuit));
    }
    return hs_pumps_undisturbed(&engine->step.circuits[circuit].flow)
               ? next
               : hs_earlier(next, control_pumps(engine, circuit));
}

void hs_circuit_flow(hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    const hs_pod_kind *pod = members->kind;
    hs_circuit_step *step = &engine->step.circuits[circuit];
    if (hs_pumps_undisturbed(&step->flow)) {
        return;
    }
    bool moved = false;
    for (size_t i = 0; i < pod->cdu_count; i++) {
        moved =
            hs_pumps_move(engine, &engine->model->cdus[members->first_cdu + i].pumps, step->flow.command) ||
            moved;
    }
    if (!moved && step->flow.flow_fresh) {
        return;
    }
    racks_load load;
    hs_network network;
    const hs_flow_step before = step->flow;
    describe(engine, circuit, &load, &network);
    hs_network_flow(&network, &step->flow);
    (void)racks_m3_s(step->flow.flow_m3_s > 0 ? sqrt(step->flow.pressure) : 0, &load);
    for (size_t i = 0; i < pod->cdu_count; i++) {
        engine->step.cdus[members->first_cdu + i].flow_m3_s = network.branches[i].flow_m3_s;
    }
    step->flow_version += step->flow.flow_m3_s != before.flow_m3_s || step->flow.pressure != before.pressure;
}
