#include "engine/plant/chillers.h"

#include "base/numeric.h"
#include "base/random.h"
#include "engine/plant/tank.h"
#include "engine/power/power.h"
#include "physics/chiller.h"

/* Below this share of its condenser flow a water-cooled chiller loses capacity in proportion. */
static const double LEAST_CONDENSER_FLOW = 0.25;
static const double MOST_CONDENSER_EXCESS_K = 60;

/* Assumed: a chiller unloads at once, whatever its controller asks, to keep its water within this of the set
 * point. */
static const double MOST_OVERCOOLING_K = 4;

static double condenser_C(const hs_engine *engine, size_t loop, size_t chiller) {
    const hs_model *model = engine->model;
    if (model->chillers[chiller]->condenser == HS_AIR_COOLED) {
        return engine->step.site->air.dry_bulb_C +
               hs_input_value(engine, model->chiller_recirculation[chiller]);
    }
    /* Less flow warms the condenser as warmer water would. */
    const size_t plant = model->loops[loop].plant;
    const double excess_K = model->loops[plant].spec->delta_t_K *
                            (hs_ratio(1, engine->step.loops[plant].availability, INFINITY) - 1);
    return engine->step.loops[loop].plant_C +
           (excess_K > 1e-6 ? hs_min(excess_K, MOST_CONDENSER_EXCESS_K) : 0);
}

/* Chillers of one group are alike, so their ratings are found once. */
typedef struct {
    const hs_chiller_spec *spec;
    hs_chiller_rating rating;
} rater;

static const hs_chiller_rating *rating_of(rater *last, const hs_passage *at, size_t chiller,
                                          double leaving_C) {
    const hs_chiller_spec *spec = at->engine->model->chillers[chiller];
    if (spec != last->spec) {
        *last = (rater){spec, hs_chiller_rate(spec, leaving_C, condenser_C(at->engine, at->index, chiller))};
    }
    return &last->rating;
}

/* The share of its capacity that a chiller has through the step. */
static double readiness(const hs_passage *at, size_t chiller) {
    const hs_engine *engine = at->engine;
    const hs_chiller_spec *spec = engine->model->chillers[chiller];
    const double ramp = hs_chiller_ramp(&engine->state.chillers[chiller], spec, hs_now(engine),
                                        engine->step.site->step_s / 2);
    return spec->condenser == HS_WATER_COOLED
               ? ramp * hs_min(engine->step.loops[at->loop->plant].availability / LEAST_CONDENSER_FLOW, 1)
               : ramp;
}

static double available_W(const hs_passage *at, double leaving_C) {
    rater last = {0};
    double sum_W = 0;
    for (size_t i = at->loop->first_chiller; i < at->loop->first_chiller + at->loop->chiller_count; i++) {
        at->engine->step.chiller_capacity_W[i] = rating_of(&last, at, i, leaving_C)->capacity_W;
        sum_W += at->engine->state.chillers[i].running
                     ? readiness(at, i) * at->engine->step.chiller_capacity_W[i]
                     : 0;
    }
    return sum_W;
}

/* The water divides between the running chillers by what each has available, so each one's leaves as it would
 * were they all at its load. */
static double load_share_at(const hs_stage_step *step, double output) {
    return hs_clamp(hs_ratio(step->wanted_W + MOST_OVERCOOLING_K * step->through_W_K, step->most_W, 0), 0,
                    output);
}

static double reading_at(hs_engine *engine, const hs_controller *controller, double output) {
    const hs_stage_step *step = &engine->step.stages[controller->stage];
    return hs_stage_leaving_C(engine, controller->stage, load_share_at(step, output) * step->most_W);
}

/* One that is stopped starts unloaded. */
static hs_measurement measure(const hs_engine *engine, const hs_controller *controller) {
    const size_t chiller = engine->model->units[controller->unit].index;
    const double heat_W = engine->step.chiller_loads[chiller] * engine->step.stages[controller->stage].most_W;
    hs_measurement seen =
        hs_stage_measurement(engine, controller, hs_stage_leaving_C(engine, controller->stage, heat_W));
    seen.most = engine->state.chillers[chiller].running;
    return seen;
}

const hs_actuator_law hs_chiller_law = {measure, reading_at};

/* Ideal ones share the load in proportion to what each has available. */
static void load_chillers(const hs_passage *at, const hs_stage *stage, double leaving_C) {
    const hs_stage_step *step = &at->engine->step.stages[stage - at->engine->model->stages];
    hs_cooling *cooling = at->cooling;
    const double ideal = hs_ratio(cooling->chiller_W, step->most_W, 0);
    rater last = {0};
    for (size_t i = at->loop->first_chiller; i < at->loop->first_chiller + at->loop->chiller_count; i++) {
        double *load_share = &at->engine->step.chiller_loads[i];
        *load_share = 0;
        if (!at->engine->state.chillers[i].running) {
            continue;
        }
        const double output = hs_controller_output(
            at->engine, at->engine->model->units[stage->units.first + i - at->loop->first_chiller].controller,
            &hs_chiller_law);
        *load_share = isnan(output) ? ideal : load_share_at(step, output);
        cooling->chiller_W +=
            (*load_share - ideal) * readiness(at, i) * at->engine->step.chiller_capacity_W[i];
        if (*load_share == 0) {
            continue;
        }
        const hs_chiller_spec *spec = at->engine->model->chillers[i];
        const hs_chiller_rating *rating = rating_of(&last, at, i, leaving_C);
        const double share = *load_share * readiness(at, i);
        const double power_W = rating->power_W * hs_chiller_part_load(spec, share);
        cooling->chiller_power_W += power_W;
        cooling->beyond_curves = cooling->beyond_curves || rating->beyond_curves;
        if (spec->condenser == HS_WATER_COOLED) {
            cooling->water_cooled_W += share * rating->capacity_W;
            cooling->condenser_W += share * rating->capacity_W + power_W;
        }
    }
}

/* The capacity rate that the running chillers can pass. */
static double most_W_K(const hs_passage *at) {
    if (at->loop->spec->pumping == HS_PRIMARY_SECONDARY) {
        return at->step->primary_W_K;
    }
    double sum_W = 0;
    for (size_t i = at->loop->first_chiller;
         i < at->loop->first_chiller + at->loop->chiller_count && !isnan(sum_W); i++) {
        const hs_chiller_spec *spec = at->engine->model->chillers[i];
        sum_W += at->engine->state.chillers[i].running ? spec->max_flow * spec->capacity_W : 0;
    }
    return isnan(sum_W) ? INFINITY : sum_W / at->loop->spec->delta_t_K;
}

/* Flow beyond that crosses the decoupler, or a bypass, uncooled. */
static double chiller_demand_W(const hs_passage *at) {
    const double covered = most_W_K(at) / at->capacity_rate_W_K;
    return covered >= 1 - 1e-6 ? at->need_W + at->charge_W : covered * at->need_W;
}

void hs_chillers_solve(hs_passage *at, const hs_stage *stage) {
    const double demand_W = at->capacity_rate_W_K > 0 ? chiller_demand_W(at) : 0;
    const double aim_C = at->charge_W > 0 ? at->charge_C : at->step->set_point_C;
    double leaving_C = aim_C;
    double most_W = available_W(at, leaving_C);
    /* Overloaded, with no tank to take the rest of the flow, the water leaves warmer, and that changes the
     * capacity. */
    for (int i = 0; i < 8 && most_W > 0 && most_W < at->need_W && !hs_tanks_can_bypass(at->engine, at->index);
         i++) {
        const double before_W = most_W;
        leaving_C = at->water_C - most_W / at->capacity_rate_W_K;
        most_W = available_W(at, leaving_C);
        if (most_W == before_W) {
            break;
        }
    }
    const double through_W_K = hs_min(most_W > 0 ? most_W_K(at) : INFINITY, at->capacity_rate_W_K);
    at->engine->step.stages[stage - at->engine->model->stages] = (hs_stage_step){
        .entering_C = at->water_C,
        .most_W = most_W,
        .wanted_W = most_W > 0 ? demand_W + through_W_K * hs_min(at->water_C - at->step->set_point_C, 0)
                               : through_W_K * (at->water_C - at->step->set_point_C),
        .through_W_K = through_W_K};
    const double ideal_W = at->cooling->chiller_W = hs_min(demand_W, most_W);
    load_chillers(at, stage, leaving_C);
    at->cooling->withheld_W += hs_max(hs_min(ideal_W, at->need_W) - at->cooling->chiller_W, 0);
    at->cooling->rejected_W += at->cooling->chiller_W;
}

static hs_chiller_bank bank_of(const hs_engine *engine, const hs_loop *loop) {
    return (hs_chiller_bank){loop->staging, loop->chiller_count, engine->state.chillers + loop->first_chiller,
                             engine->model->chillers + loop->first_chiller,
                             engine->step.chiller_capacity_W + loop->first_chiller};
}

/* From the latest step. */
static hs_staging_demand staging_demand(const hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    const hs_loop_step *step = &engine->step.loops[index];
    const hs_cooling *cooling = &step->cooling;
    const double excess_K = cooling->precooled_C - step->set_point_C;
    double load_W = excess_K > 1e-6 ? step->pipes.capacity_rate_W_K * excess_K : 0;
    if (loop->spec->pumping == HS_PRIMARY_SECONDARY && load_W > 0) {
        /* The chillers must also match the loop's flow, or warm return crosses the decoupler. */
        load_W = hs_max(load_W, loop->staging->up * (1 - 1e-6) * step->pipes.capacity_rate_W_K *
                                    loop->spec->delta_t_K);
    }
    const bool tank_starves = hs_tanks_want_chiller(engine, index);
    return (hs_staging_demand){load_W, hs_max(load_W, cooling->chiller_W),
                               load_W > 0 && loop->spec->pumping != HS_PRIMARY_SECONDARY
                                   ? step->pipes.capacity_rate_W_K * loop->spec->delta_t_K
                                   : 0,
                               (load_W > 0 && excess_K > loop->staging->start_offset_K) || tank_starves};
}

void hs_chillers_settle(hs_engine *engine, size_t loop) {
    if (engine->model->loops[loop].chiller_count > 0) {
        const hs_chiller_bank bank = bank_of(engine, &engine->model->loops[loop]);
        const hs_staging_demand demand = staging_demand(engine, loop);
        engine->state.loops[loop].staging = hs_staging_settle(&bank, &demand);
    }
}

static bool share_a_supply(const hs_engine *engine, size_t unit, size_t other) {
    return hs_power_source_of(engine, unit) == hs_power_source_of(engine, other) &&
           engine->model->units[unit].wiring.feed == engine->model->units[other].wiring.feed;
}

/* Returns whether power has just come back to one of them, while one that staging had called is down. */
static bool read_power(hs_engine *engine, const hs_stage *stage, const hs_chiller_bank *bank) {
    const size_t first = stage->units.first;
    const bool *powered = engine->state.powered + first;
    bool returned = false;
    bool missed = false;
    for (size_t i = 0; i < bank->count; i++) {
        hs_chiller *chiller = &bank->chillers[i];
        chiller->stranded = false;
        for (size_t j = 0; !powered[i] && !engine->state.units[first + i].transferring && j < bank->count;
             j++) {
            chiller->stranded =
                chiller->stranded || (powered[j] && !share_a_supply(engine, first + i, first + j));
        }
        returned = returned || (chiller->wait_began == HS_NEVER && !chiller->was_tripped &&
                                hs_power_is_steady(engine, first + i));
        missed = missed || (chiller->called && !chiller->running);
    }
    return returned && missed;
}

/* A packaged machine's coil works whenever its compressor could. */
static hs_time control_coils(hs_engine *engine, const hs_stage *stage, const hs_chiller_bank *bank) {
    hs_time next = HS_NEVER;
    for (size_t i = 0; i < bank->count; i++) {
        const hs_chiller *chiller = &bank->chillers[i];
        bool *running = &engine->state.units[stage->units.first + i].running;
        const bool was_running = *running;
        const bool undisturbed = chiller->running || (was_running && chiller->wait_began < hs_now(engine));
        const hs_time ready_at = chiller->locked_out ? HS_NEVER
                                 : undisturbed       ? -HS_NEVER
                                                     : hs_chiller_ready_at(chiller);
        *running = hs_now(engine) >= ready_at;
        if (*running != was_running &&
            hs_group_child(engine->model->units[stage->units.first + i].group, "free_cooling") != NULL) {
            hs_engine_log(engine, HS_EVENT_BIT(was_running ? HS_FAN_STOP : HS_FAN_START),
                          stage->units.first + i);
        }
        next = hs_sooner_after(hs_now(engine), next, ready_at);
    }
    return next;
}

hs_time hs_chillers_control(hs_engine *engine, const hs_stage *stage) {
    if (engine->settling) {
        return HS_NEVER;
    }
    const size_t index = stage->loop;
    const hs_loop *loop = &engine->model->loops[index];
    hs_loop_state *state = &engine->state.loops[index];
    const hs_chiller_bank bank = bank_of(engine, loop);
    const hs_staging_demand demand = staging_demand(engine, index);
    const hs_time now = hs_now(engine);
    if (read_power(engine, stage, &bank) && loop->staging->after_outage == HS_RESTART_ALL) {
        hs_staging_call_all(&state->staging, &bank, now);
    }
    hs_staging_update(&state->staging, &bank, &demand, now);
    hs_time next = hs_sooner_after(now, HS_NEVER, state->staging.next_change);
    double running_W = 0;
    for (size_t i = 0; i < bank.count; i++) {
        running_W += bank.chillers[i].running ? bank.specs[i]->capacity_W : 0;
    }
    const double flow_W =
        engine->step.loops[index].flow.end_flow_m3_s * loop->coolant.heat_J_m3_K * loop->spec->delta_t_K;
    for (size_t i = 0; i < bank.count; i++) {
        hs_chiller *chiller = &bank.chillers[i];
        const hs_chiller_spec *spec = bank.specs[i];
        const bool powered = hs_power_is_steady(engine, stage->units.first + i);
        if (hs_chiller_is_resting(chiller) && powered) {
            continue;
        }
        hs_chiller_senses senses = {
            .powered = powered,
            .flow_share = loop->spec->pumping == HS_PRIMARY_SECONDARY
                              ? 1
                              : flow_W / (running_W + (chiller->running ? 0 : spec->capacity_W)),
            .condenser_C = condenser_C(engine, index, loop->first_chiller + i),
            .entering_C = engine->step.loops[index].cooling.precooled_C,
            .latest_start = state->latest_start,
            .key = chiller->restarting && chiller->called ? hs_key(loop->chiller_key, i) : 0};
        const bool was_sound = hs_chiller_is_sound(chiller);
        const hs_event_kinds happened = hs_chiller_sequence(chiller, spec, &senses, now);
        if (happened & HS_EVENT_BIT(HS_CHILLER_START)) {
            state->latest_start = senses.latest_start = now;
            running_W += spec->capacity_W;
        }
        hs_engine_log(engine, happened, stage->units.first + i);
        next = hs_earlier(next, hs_chiller_next_change(chiller, spec, &senses, now));
        /* Staging is to see a chiller that has just failed, whatever the step would have been. */
        next = was_sound != hs_chiller_is_sound(chiller) ? hs_earlier(next, now + HS_SECOND / 64) : next;
    }
    return loop->has_coils ? hs_earlier(next, control_coils(engine, stage, &bank)) : next;
}

void hs_chillers_commit(hs_engine *engine, const hs_stage *stage) {
    const hs_chiller_bank bank = bank_of(engine, &engine->model->loops[stage->loop]);
    for (size_t i = 0; i < bank.count; i++) {
        bank.chillers[i].run_s += bank.chillers[i].running ? engine->step.site->step_s : 0;
    }
}

size_t hs_chillers_running(const hs_engine *engine, size_t loop) {
    const hs_chiller_bank bank = bank_of(engine, &engine->model->loops[loop]);
    size_t running = 0;
    for (size_t i = 0; i < bank.count; i++) {
        running += bank.chillers[i].running;
    }
    return running;
}
