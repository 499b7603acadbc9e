#include "engine/steady.h"

#include "base/random.h"
#include "engine/controllers.h"
#include "engine/drives.h"
#include "engine/events.h"
#include "engine/faults.h"
#include "engine/gpu/queue.h"
#include "engine/ledger.h"
#include "engine/pipes.h"
#include "engine/plant/chillers.h"
#include "engine/plant/loop.h"
#include "engine/plant/tank.h"
#include "engine/pod/circuit.h"
#include "engine/power/loads.h"
#include "engine/power/power.h"
#include "engine/pumps.h"
#include "engine/step.h"
#include "model/places.h"
#include "physics/plate.h"

enum { MOST_ROUNDS = 400 };
static const double FOR_EVER_S = 1e9;
static const double SETTLED_K = 1e-9;
static const double PREVIEW_S = 1e-6;
static const double LEAST_MOVE = 1.0 / 32;

/* A circuit whose balance lies further off than these has none worth starting from. */
static const double RUNAWAY_K = 40;
static const double LEAST_FLOW = 0.02;

static void begin_circuit(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_pod_kind *pod = circuit->kind;
    hs_circuit_state *state = &engine->state.circuits[index];
    const double supply_C = hs_circuit_set_point_C(engine, index);
    hs_pipes_fill(&state->pipes, supply_C, 2 * pod->coolant.mean_C - supply_C);
    state->request.asked = 1;
    state->viscosity_at_C = pod->coolant.mean_C;
    hs_pipes_fill(&engine->state.branches[pod - engine->model->pod_kinds], supply_C, supply_C);
    for (size_t i = 0; i < pod->cdu_count; i++) {
        const hs_cdu *cdu = &engine->model->cdus[circuit->first_cdu + i];
        hs_pumps_begin(engine, &cdu->pumps,
                       !hs_has_fault(engine, cdu->unit, HS_DO_TRIP) &&
                           !hs_has_fault(engine, cdu->power, HS_DO_TRIP),
                       hs_key(circuit->key, i));
    }
}

static void begin_loop(hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    hs_loop_state *state = &engine->state.loops[index];
    hs_pipes_fill(&state->pipes, loop->spec->supply_C, loop->spec->supply_C + loop->spec->delta_t_K);
    state->latest_start = -HS_NEVER;
    state->reset_C = -INFINITY;
    state->draw = 1;
    hs_pumps_begin(engine, &loop->pumps, true,
                   hs_key_text(hs_key(engine->model->scenario->seed, 'p'), loop->group->name));
}

static void fill_plates(hs_engine *engine, double temperature_C) {
    const hs_model *model = engine->model;
    for (size_t b = 0; b < model->batch_count; b++) {
        const hs_batch *batch = &model->batches[b];
        engine->state.batches[b].hottest_plate_C = temperature_C;

        for (size_t i = batch->first_class; i < batch->first_class + batch->class_count; i++) {
            engine->state.plate_C[i] = temperature_C;
            engine->state.die_C[i] = temperature_C;
        }
    }
}

static void begin(hs_engine *engine) {
    const hs_model *model = engine->model;
    hs_site_state *site = engine->state.site;

    site->proposed_step = HS_SECOND;
    site->room.air_C = site->room.mass_C = model->room.spec->temperature_C;
    for (size_t i = 0; i < model->input_count; i++) {
        engine->state.inputs[i].to = engine->step.inputs[i] = hs_input_starting_value(model, i);
    }
    for (size_t i = 0; i < model->chiller_count; i++) {
        engine->state.chillers[i] = hs_chiller_idle();
    }
    for (size_t i = 0; i < model->outage_count; i++) {
        hs_faults_change(engine, &model->outages[i], 1);
    }
    hs_drives_begin(engine);
    hs_power_begin(engine);
    for (size_t i = 0; i < model->unit_count; i++) {
        hs_unit_state *unit = &engine->state.units[i];
        unit->running = engine->state.available[i];
        unit->able_since = unit->running ? -HS_NEVER : HS_NEVER;
        if (model->units[i].kind == HS_AT_CHILLER) {
            engine->state.chillers[model->units[i].index].running = unit->running;
            engine->state.chillers[model->units[i].index].stranded = !engine->state.powered[i];
        }
    }
    for (size_t i = 0; i < model->circuit_count; i++) {
        begin_circuit(engine, i);
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        begin_loop(engine, i);
    }
    hs_queue_begin(engine);
    for (size_t b = 0; b < model->batch_count; b++) {
        const hs_rack_kind *rack = model->racks[model->batches[b].rack].kind;
        engine->state.batches[b].hottest_W_K = hs_plate_conductance_W_K(
            model->gpu_classes.ua_W_K[model->batches[b].first_class], rack->plate_capacity_rate_W_K);
    }
    fill_plates(engine, 50);
    hs_events_begin(engine, 0);
}

static bool pin(bool *pinned, bool runs_away) {
    const bool newly = runs_away && !*pinned;
    *pinned = *pinned || runs_away;
    return newly;
}

/* Holds at its design values whatever has no steady state, the first cause first. Returns whether anything
 * was. */
static bool pin_runaways(hs_engine *engine) {
    const hs_model *model = engine->model;
    bool pinned = false;
    for (size_t i = 0; i < model->circuit_count; i++) {
        pinned = pin(&engine->step.circuits[i].pinned_flow,
                     engine->step.circuits[i].flow.flow_m3_s < LEAST_FLOW * model->circuits[i].flow_m3_s) ||
                 pinned;
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        pinned = pin(&engine->step.loops[i].pinned_flow,
                     engine->step.loops[i].flow.flow_m3_s < LEAST_FLOW * model->loops[i].flow_m3_s) ||
                 pinned;
    }
    for (size_t i = model->loop_count; i-- > 0 && !pinned;) {
        hs_loop_step *loop = &engine->step.loops[i];
        pinned = pin(&loop->pinned, !(loop->pipes.outlet_C < loop->set_point_C + RUNAWAY_K));
    }
    for (size_t i = 0; i < model->circuit_count && !pinned; i++) {
        hs_circuit_step *circuit = &engine->step.circuits[i];
        pinned = pin(&circuit->pinned, !(circuit->pipes.outlet_C < circuit->set_point_C + 2 * RUNAWAY_K));
    }
    if (pinned) {
        hs_flows_expire(engine);
    }
    return pinned;
}

static double largest_change_K(const hs_engine *engine) {
    const hs_model *model = engine->model;
    double change_K =
        model->room.simulated ? fabs(engine->step.site->room.end_C - engine->state.site->room.air_C) : 0;
    for (size_t i = 0; i < model->circuit_count; i++) {
        change_K = hs_max(change_K, hs_pipes_change_K(&engine->step.circuits[i].pipes));
        change_K = hs_max(change_K, engine->step.circuits[i].plate_change_K);
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        change_K = hs_max(change_K, hs_pipes_change_K(&engine->step.loops[i].pipes));
    }
    change_K = hs_max(change_K, hs_branches_change_K(engine));
    return change_K;
}

/* GPUs that throttle answer a warm round with a cool one. Each such swing that does not die halves the move.
 */
static void damp_swings(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        hs_outlet_guess *guess = &engine->step.circuits[i].guess;
        double *outlet_C = &engine->state.circuits[i].pipes.outlet_C;
        const double move_K = *outlet_C - guess->outlet_C;
        if (move_K * guess->move_K < 0 && fabs(move_K) > hs_max(fabs(guess->move_K) / 2, SETTLED_K)) {
            guess->share = hs_max(guess->share / 2, LEAST_MOVE);
        }
        guess->move_K = move_K;
        *outlet_C = guess->outlet_C = *outlet_C - (1 - guess->share) * move_K;
    }
}

/* Returns how far the last round moved a temperature. */
static double settle(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        engine->step.circuits[i].guess = (hs_outlet_guess){engine->state.circuits[i].pipes.outlet_C, 0, 1};
    }
    double change_K = INFINITY;
    int calm_rounds = 0;
    for (int round = 0; round < MOST_ROUNDS && calm_rounds < 2; round++) {
        (void)hs_step_control(engine);
        hs_step_try(engine, FOR_EVER_S);
        if (pin_runaways(engine)) {
            calm_rounds = 0;
            round--;
            continue;
        }
        change_K = largest_change_K(engine);
        calm_rounds = change_K < SETTLED_K ? calm_rounds + 1 : 0;
        hs_step_commit_heat(engine);
        damp_swings(engine);
    }
    return change_K;
}

/* The ripple of an averaged load is that of a batch's hottest plate, whose conductance is now known. */
static void rate_hottest_plates(hs_engine *engine) {
    const hs_model *model = engine->model;
    for (size_t b = 0; b < model->batch_count; b++) {
        hs_batch_state *batch = &engine->state.batches[b];
        const double power_W = engine->step.batches[b].power_W / model->batches[b].gpus;
        const double rise_K =
            batch->hottest_plate_C -
            engine->state.circuits[model->racks[model->batches[b].rack].circuit].pipes.supply_side.stirred_C;
        batch->hottest_W_K = power_W > 0 ? hs_ratio(power_W, rise_K, batch->hottest_W_K) : batch->hottest_W_K;
    }
}

/* Where so long a step leaves the parcels' edges hangs on the last digits of the flow. */
static void even_out_plugs(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        hs_pipes_even_out(&engine->state.circuits[i].pipes);
    }
    for (size_t i = 0; i < engine->model->pod_kind_count; i++) {
        hs_pipes_even_out(&engine->state.branches[i]);
    }
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        hs_pipes_even_out(&engine->state.loops[i].pipes);
    }
}

static void start_cold(hs_engine *engine, double temperature_C) {
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        hs_pipes_fill(&engine->state.circuits[i].pipes, temperature_C, temperature_C);
        engine->state.circuits[i].sensor_C = temperature_C;
        hs_instrument_rest(&engine->state.circuits[i].supply_sensor, temperature_C);
    }
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        hs_pipes_fill(&engine->state.loops[i].pipes, temperature_C, temperature_C);
    }
    for (size_t i = 0; i < engine->model->pod_kind_count; i++) {
        hs_pipes_fill(&engine->state.branches[i], temperature_C, temperature_C);
    }
    fill_plates(engine, temperature_C);
}

/* Fills in the step's record without taking a step, so that signals can be read. */
static void preview(hs_engine *engine) {
    const hs_model *model = engine->model;
    hs_step_try(engine, PREVIEW_S);
    hs_loads_meter(engine);
    engine->step.site->room.before_C = engine->state.site->room.air_C;
    for (size_t i = 0; i < model->source_count; i++) {
        engine->step.ups_charge_before[i] = engine->state.sources[i].ups_charge;
    }
    for (size_t i = 0; i < model->tank_count; i++) {
        hs_tank_remember(engine, i);
    }
    for (size_t i = 0; i < model->gpu_classes.count; i++) {
        engine->state.other_plate_C[i] = engine->state.plate_C[i];
        engine->state.die_C[i] = engine->state.other_die_C[i] =
            engine->step.batches[model->gpu_classes.batch[i]].fast_path ? engine->state.die_C[i]
                                                                        : engine->step.start_die_C[i];
    }
}

double hs_steady_find(hs_engine *engine) {
    const hs_model *model = engine->model;
    engine->settling = true;
    begin(engine);
    (void)settle(engine); /* with every chiller running, to find how many are needed */
    for (size_t i = 0; i < model->loop_count; i++) {
        hs_chillers_settle(engine, i);
    }
    return settle(engine);
}

void hs_steady_release(hs_engine *engine) {
    const hs_model *model = engine->model;
    for (size_t i = 0; i < model->circuit_count; i++) {
        engine->step.circuits[i].pinned = engine->step.circuits[i].pinned_flow = false;
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        engine->step.loops[i].pinned = engine->step.loops[i].pinned_flow = false;
    }
    rate_hottest_plates(engine);
    even_out_plugs(engine);
    if (!isnan(model->solver->initial_C)) {
        start_cold(engine, model->solver->initial_C);
    }
    for (size_t i = 0; i < model->tank_count; i++) {
        hs_tank_begin(engine, i, model->solver->initial_C);
    }
    preview(engine);
    hs_controllers_begin(engine);
    hs_flows_expire(engine);
    engine->settling = false;
    engine->work.log.count = 0;
    hs_ledger_begin(engine);
}
