#include "engine/plant/chillers.h"

#include "base/numeric.h"
#include "base/random.h"
#include "engine/plant/tank.h"
#include "physics/chiller.h"

/* Below this share of its condenser flow a water-cooled chiller loses capacity in proportion. */
static const double LEAST_CONDENSER_FLOW = 0.25;
static const double MOST_CONDENSER_EXCESS_K = 60;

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

/* Running chillers share the load in proportion to what each has available. */
static void meter_chillers(const hs_passage *at, double leaving_C, double load_share) {
    hs_cooling *cooling = at->cooling;
    rater last = {0};
    for (size_t i = at->loop->first_chiller; i < at->loop->first_chiller + at->loop->chiller_count; i++) {
        if (!at->engine->state.chillers[i].running) {
            continue;
        }
        const hs_chiller_spec *spec = at->engine->model->chillers[i];
        const hs_chiller_rating *rating = rating_of(&last, at, i, leaving_C);
        const double share = load_share * readiness(at, i);
        const double power_W = rating->power_W * hs_chiller_part_load(spec, share);
        cooling->chiller_power_W += power_W;
        cooling->beyond_curves = cooling->beyond_curves || rating->beyond_curves;
        if (spec->condenser == HS_WATER_COOLED) {
            cooling->water_cooled_W += share * rating->capacity_W;
            cooling->condenser_W += share * rating->capacity_W + power_W;
        }
    }
}

/* Under primary-secondary pumping, flow beyond the chillers' own crosses the decoupler uncooled. */
static double chiller_demand_W(const hs_passage *at) {
    if (at->loop->spec->pumping != HS_PRIMARY_SECONDARY) {
        return at->need_W + at->charge_W;
    }
    const double covered = at->step->primary_W_K / at->capacity_rate_W_K;
    return covered >= 1 - 1e-6 ? at->need_W + at->charge_W : covered * at->need_W;
}

void hs_chillers_solve(hs_passage *at, const hs_stage *stage) {
    (void)stage;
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
    at->cooling->chiller_W = hs_min(demand_W, most_W);
    at->cooling->rejected_W += at->cooling->chiller_W;
    if (at->cooling->chiller_W > 0) {
        meter_chillers(at, leaving_C, at->cooling->chiller_W / most_W);
    }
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
                               (load_W > 0 && excess_K > loop->staging->start_offset_K) || tank_starves};
}

void hs_chillers_settle(hs_engine *engine, size_t loop) {
    if (engine->model->loops[loop].chiller_count > 0) {
        const hs_chiller_bank bank = bank_of(engine, &engine->model->loops[loop]);
        const hs_staging_demand demand = staging_demand(engine, loop);
        engine->state.loops[loop].staging = hs_staging_settle(&bank, &demand);
    }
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
        const hs_equipment *unit = &engine->model->units[stage->units.first + i];

        const bool powered = hs_power_runs_compressor(&engine->state.sources[unit->source], unit->feed);
        if (hs_chiller_is_resting(chiller) && powered) {
            continue;
        }
        hs_chiller_senses senses = {
            .powered = powered,
            .flow_share = loop->spec->pumping == HS_PRIMARY_SECONDARY
                              ? 1
                              : flow_W / (running_W + (chiller->running ? 0 : spec->capacity_W)),
            .condenser_C = condenser_C(engine, index, loop->first_chiller + i),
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
    return next;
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
