#include "engine/step.h"

#include "base/numeric.h"
#include "engine/controllers.h"
#include "engine/events.h"
#include "engine/gpu/demand.h"
#include "engine/gpu/gpus.h"
#include "engine/gpu/jobs.h"
#include "engine/gpu/rest.h"
#include "engine/gpu/swings.h"
#include "engine/inputs.h"
#include "engine/ledger.h"
#include "engine/pipes.h"
#include "engine/plant/loop.h"
#include "engine/plant/room.h"
#include "engine/plant/stages.h"
#include "engine/pod/circuit.h"
#include "engine/policies.h"
#include "engine/power/loads.h"
#include "engine/power/power.h"

/* Plates follow exact exponentials, so they may move this many times the coolant's tolerance. */
static const double PLATE_ALLOWANCE = 20;
/* What leaves a plug comes in stairs, and only needs to be noticed within a second. */
static const double INLET_ALLOWANCE = 4;
static const double REJECT_ABOVE = 1.5;

/* A random crash would be a further event, and so would an end that a log has for later, and the rows of a
   trace that have yet to be played. A logged job that is only late still ends, and makes way for the next. */
static hs_time end_inputs_of_jobs(hs_engine *engine) {
    const hs_model *model = engine->model;
    for (size_t j = 0; hs_now(engine) == model->inputs_end && j < model->row_count; j++) {
        hs_job *job = &engine->state.jobs[j];
        const hs_trace *trace = model->rows[j].design->trace;
        const hs_job_plan *plan = &model->rows[j].plan;
        job->crash_after_s = INFINITY;
        job->ends_at_s =
            hs_time_from(plan->start_s + plan->logged_s) < model->inputs_end ? job->ends_at_s : INFINITY;
        if (trace != NULL && job->running_s > 0 && job->running_s < hs_trace_length_s(trace)) {
            job->replay_until_s = hs_max(hs_job_trace_position_s(engine, j), 1);
        }
    }
    return hs_now(engine) < model->inputs_end ? model->inputs_end : HS_NEVER;
}

hs_time hs_step_control(hs_engine *engine) {
    const hs_model *model = engine->model;
    hs_time next =
        engine->settling ? HS_NEVER : hs_earlier(end_inputs_of_jobs(engine), hs_events_apply(engine));
    hs_inputs_read(engine, hs_now(engine));
    next = hs_earlier(next, hs_inputs_next_change(engine));
    next = hs_earlier(next, hs_power_control(engine));
    next = hs_earlier(next, hs_policies_control(engine));
    next = hs_earlier(next, hs_gpus_control(engine));
    next = hs_earlier(next, hs_jobs_control(engine));
    next = hs_earlier(next, hs_controllers_scan(engine));
    for (size_t i = 0; i < model->circuit_count; i++) {
        next = hs_earlier(next, hs_circuit_control(engine, i));
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        next = hs_earlier(next, hs_loop_pumps_control(engine, i));
        next = hs_earlier(next, hs_stages_control(engine, i));
    }
    return hs_earlier(next, hs_room_control(engine));
}

static void try_circuit(void *engine, size_t circuit) {
    hs_circuit_flow(engine, circuit);
    hs_circuit_linearise(engine, circuit);
}

void hs_step_try(hs_engine *engine, double step_s) {
    const hs_model *model = engine->model;
    hs_site_step *site = engine->step.site;
    const hs_time middle = hs_now(engine) + (engine->settling ? 0 : hs_time_from(step_s / 2));
    site->began = hs_now(engine);
    site->step_s = step_s;
    hs_inputs_read(engine, middle);
    site->air = hs_air_at(engine, hs_seconds(middle));
    for (size_t i = 0; i < model->loop_count; i++) {
        hs_loop_flow(engine, i);
    }
    hs_jobs_try(engine);
    hs_each_circuit(engine, try_circuit, engine);
    hs_loads_gather(engine);
    for (size_t i = 0; i < model->loop_count; i++) {
        if (model->loops[i].plant == HS_NONE) {
            hs_loop_solve(engine, i, NAN);
        }
    }
}

/* The largest change that the trial makes, over what is allowed. */
static double error_ratio(const hs_engine *engine) {
    const hs_model *model = engine->model;
    const hs_step *step = &engine->step;
    double change_K =
        model->room.simulated ? fabs(step->site->room.end_C - engine->state.site->room.air_C) : 0;
    for (size_t i = 0; i < model->circuit_count; i++) {
        const double outlet_K = hs_circuit_outlet_change_K(engine, i) / INLET_ALLOWANCE;
        change_K = hs_max(change_K, hs_min(outlet_K, engine->fidelity.tolerance_K * step->site->step_s));
        if (model->circuits[i].replays && hs_circuit_coasts(engine, i)) {
            change_K = hs_max(change_K, hs_pipes_supply_change_K(&step->circuits[i].pipes));
            continue;
        }
        change_K = hs_max(change_K, hs_pipes_change_K(&step->circuits[i].pipes));
        change_K = hs_max(change_K, step->circuits[i].plate_change_K / PLATE_ALLOWANCE);
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        const double inlet_K =
            fabs(step->loops[i].pipes.inlet_C - engine->state.loops[i].pipes.inlet_C) / INLET_ALLOWANCE;
        change_K = hs_max(change_K, hs_pipes_change_K(&step->loops[i].pipes));
        change_K = hs_max(change_K, hs_min(inlet_K, engine->fidelity.tolerance_K * step->site->step_s));
        change_K = hs_max(change_K, hs_stages_change_K(engine, i));
        if (!step->loops[i].converged) {
            return 4 * REJECT_ABOVE;
        }
    }
    return hs_max(change_K, hs_branches_change_K(engine)) / engine->fidelity.tolerance_K;
}

/* Step lengths come from a ladder of powers of two, so that cached coefficients are used again. */
static hs_time rung_under(double step_s) {
    return step_s > hs_seconds(HS_SHORTEST_STEP) ? hs_time_from(ldexp(1, ilogb(hs_min(step_s, 1e9))))
                                                 : HS_SHORTEST_STEP;
}

/* Never under a second, within which a peak is noticed soon enough. */
static hs_time longest_for_pipes(const hs_engine *engine) {
    const double step_s = engine->step.site->step_s;
    const bool averaged = engine->model->solver->average_swings;
    double longest_s = INFINITY;
    for (size_t i = 0; step_s > 1 && i < engine->model->circuit_count; i++) {
        if (!hs_circuit_coasts(engine, i)) {
            longest_s =
                hs_min(longest_s, hs_pipes_longest_step_s(&engine->state.circuits[i].pipes,
                                                          &engine->step.circuits[i].pipes, step_s, averaged));
        }
    }
    for (size_t i = 0; step_s > 1 && i < engine->model->pod_kind_count; i++) {
        longest_s = hs_min(longest_s, hs_pipes_longest_step_s(&engine->state.branches[i],
                                                              &engine->step.branches[i], step_s, averaged));
    }
    for (size_t i = 0; step_s > 1 && i < engine->model->loop_count; i++) {
        longest_s =
            hs_min(longest_s, hs_pipes_longest_step_s(&engine->state.loops[i].pipes,
                                                      &engine->step.loops[i].pipes, step_s, averaged));
    }
    return isfinite(longest_s) ? rung_under(hs_max(longest_s, 1)) : HS_NEVER;
}

/* A landing that is only a few steps away is reached in equal ones. */
static hs_time step_towards(hs_time distance, hs_time longest) {
    const hs_time steps = (distance + longest - 1) / longest;
    return steps <= 4 ? (distance + steps - 1) / steps : longest;
}

static hs_time find_step(hs_engine *engine, hs_time landing) {
    hs_site_state *site = engine->state.site;
    const hs_time longest = engine->fidelity.max_step;
    for (;;) {
        const hs_time step = step_towards(landing - site->now, hs_earlier(site->proposed_step, longest));
        hs_step_try(engine, hs_seconds(step));
        const hs_time missed = hs_swings_missed(engine);
        if (missed != HS_NEVER) {
            landing = missed;
            continue;
        }
        if (hs_rest_was_broken(engine)) {
            continue;
        }
        const hs_time for_pipes = longest_for_pipes(engine);
        if (for_pipes < step) {
            site->proposed_step = for_pipes;
            continue;
        }
        const double ratio = error_ratio(engine);
        const hs_time fitting = rung_under(hs_seconds(step) * hs_ratio(1.1, ratio, INFINITY));
        if (ratio <= REJECT_ABOVE || step <= HS_SHORTEST_STEP || isnan(ratio)) {
            engine->step.site->coarse = ratio > REJECT_ABOVE;
            site->proposed_step = hs_earlier(fitting, hs_earlier(4 * site->proposed_step, 2 * longest));
            return step;
        }
        /* A long step that has gone all the way to a new balance says little about how fast it got there. */
        site->proposed_step = hs_earlier(fitting, rung_under(hs_seconds(step) / 2));
    }
}

static void commit_circuit(void *engine, size_t circuit) {
    hs_gpus_commit(engine, circuit);
    hs_circuit_commit(engine, circuit);
}

void hs_step_commit_heat(hs_engine *engine) {
    hs_each_circuit(engine, commit_circuit, engine);
    hs_engine_swap_temperatures(engine);
    hs_room_commit(engine);
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        hs_loop_commit(engine, i);
    }
    hs_loads_meter(engine);
}

hs_status hs_engine_step(hs_engine *engine, hs_time until, hs_error *error) {
    hs_site_state *site = engine->state.site;
    engine->work.log.count = 0;
    const hs_time landing = hs_earlier(hs_step_control(engine), until);
    const hs_time step = find_step(engine, landing);

    hs_step_commit_heat(engine);
    hs_jobs_commit(engine);
    hs_power_commit(engine);
    site->now += step;
    site->steps++;
    hs_controllers_sense(engine);
    hs_ledger_commit(engine);

    if (site->now == engine->model->duration) {
        hs_jobs_update(engine); /* a training step that ends with the run is done */
    }
    if (!isfinite(site->ledger.in_J + site->ledger.out_J)) {
        return HS_FAIL(error, "the solution is no longer finite at %g s", hs_seconds(site->now));
    }
    return HS_OK;
}
