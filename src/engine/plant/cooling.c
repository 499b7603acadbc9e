/* What a plant does with its return: each stage takes what is needed to reach the set point, as far as it
   can, and then what the tank wants. Every choice is continuous in the inlet, so that the pipe loop has a
   root. */
#include "engine/plant/coolers.h"
#include "engine/plant/tank.h"
#include "engine/stages.h"
#include "physics/chiller.h"

/* Below this share of its condenser flow a water-cooled chiller loses capacity in proportion. */
static const double LEAST_CONDENSER_FLOW = 0.25;
static const double MOST_CONDENSER_EXCESS_K = 60;

typedef struct {
    hs_engine *engine;
    size_t index;
    const hs_loop *loop;
    const hs_loop_work *work;
    hs_cooling *cooling;
    double capacity_rate_W_K;
    double water_C;  /* so far along */
    double need_W;   /* still to be taken */
    double charge_W; /* likewise, for the tank */
} chain;

/* A stage that could take `most_W` helps the tank only with what leaves the water colder than the charge. */
static double take(chain *at, double most_W) {
    const double needed_W = hs_clamp(most_W, 0, at->need_W);
    const double below_W =
        at->capacity_rate_W_K *
        hs_max(hs_min(at->water_C, at->work->set_point_C) - hs_tank_charge_C(at->engine, at->index), 0);
    const double spare_W = hs_clamp(most_W - at->need_W - below_W, 0, at->charge_W);
    at->need_W -= needed_W;
    at->charge_W -= spare_W;
    at->water_C -= needed_W / at->capacity_rate_W_K;
    return needed_W + spare_W;
}

static double export_most_W(const chain *at) {
    const double reach_W = at->loop->export->effectiveness * at->capacity_rate_W_K *
                           (at->water_C - hs_input_value(at->engine, at->loop->export_temperature));
    return hs_min(hs_min(reach_W, hs_input_value(at->engine, at->loop->export_demand)), at->need_W);
}

static double economiser_most_W(const chain *at) {
    const hs_loop *loop = at->loop;
    const double drive_K = at->water_C - at->work->plant_C;
    const double opening = hs_clamp(hs_ratio(drive_K, loop->economiser->margin_K, 2) - 1, 0, 1);
    const double cold_W_K =
        loop->economiser_rating.rated_cold_W_K * at->engine->work.loops[loop->plant].availability;
    return opening * drive_K *
           hs_exchanger_conductance_W_K(&loop->economiser_rating, at->capacity_rate_W_K, cold_W_K, 1);
}

static void cool_freely(chain *at) {
    hs_cooling *cooling = at->cooling;
    cooling->exported_W = at->loop->export != NULL ? take(at, export_most_W(at)) : 0;
    cooling->economiser_W = at->loop->economiser != NULL ? take(at, economiser_most_W(at)) : 0;
    for (hs_cooler_kind kind = 0; kind < HS_COOLER_KINDS; kind++) {
        if (at->loop->coolers[kind].spec != NULL) {
            const double most_W = hs_coolers_most_W(at->engine, at->index, kind, at->water_C);
            cooling->cooler_entering_C[kind] = at->water_C;
            cooling->cooler_W[kind] = take(at, most_W);
            cooling->cooler_flat_out[kind] = cooling->cooler_W[kind] >= most_W;
        }
    }
    cooling->precooled_C = at->water_C;
}

double hs_condenser_C(const hs_engine *engine, size_t loop, size_t chiller) {
    const hs_model *model = engine->model;
    if (model->chillers[chiller]->condenser == HS_AIR_COOLED) {
        return engine->work.site->air.dry_bulb_C +
               hs_input_value(engine, model->chiller_recirculation[chiller]);
    }
    /* Less flow warms the condenser as warmer water would. */
    const size_t plant = model->loops[loop].plant;
    const double excess_K = model->loops[plant].spec->delta_t_K *
                            (hs_ratio(1, engine->work.loops[plant].availability, INFINITY) - 1);
    return engine->work.loops[loop].plant_C +
           (excess_K > 1e-6 ? hs_min(excess_K, MOST_CONDENSER_EXCESS_K) : 0);
}

/* Chillers of one group are alike, so their ratings are found once. */
typedef struct {
    const hs_chiller_spec *spec;
    hs_chiller_rating rating;
} rater;

static const hs_chiller_rating *rating_of(rater *last, const chain *at, size_t chiller, double leaving_C) {
    const hs_chiller_spec *spec = at->engine->model->chillers[chiller];
    if (spec != last->spec) {
        *last =
            (rater){spec, hs_chiller_rate(spec, leaving_C, hs_condenser_C(at->engine, at->index, chiller))};
    }
    return &last->rating;
}

/* The share of its capacity that a chiller has through the step. */
static double readiness(const chain *at, size_t chiller) {
    const hs_engine *engine = at->engine;
    const hs_chiller_spec *spec = engine->model->chillers[chiller];
    const double ramp = hs_chiller_ramp(&engine->state.chillers[chiller], spec, hs_now(engine),
                                        engine->work.site->step_s / 2);
    return spec->condenser == HS_WATER_COOLED
               ? ramp * hs_min(engine->work.loops[at->loop->plant].availability / LEAST_CONDENSER_FLOW, 1)
               : ramp;
}

static double available_W(const chain *at, double leaving_C) {
    rater last = {0};
    double sum_W = 0;
    for (size_t i = at->loop->first_chiller; i < at->loop->first_chiller + at->loop->chiller_count; i++) {
        at->engine->work.chiller_capacity_W[i] = rating_of(&last, at, i, leaving_C)->capacity_W;
        sum_W += at->engine->state.chillers[i].running
                     ? readiness(at, i) * at->engine->work.chiller_capacity_W[i]
                     : 0;
    }
    return sum_W;
}

/* Running chillers share the load in proportion to what each has available. */
static void meter_chillers(const chain *at, double leaving_C, double load_share) {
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
static double chiller_demand_W(const chain *at) {
    if (at->loop->spec->pumping != HS_PRIMARY_SECONDARY) {
        return at->need_W + at->charge_W;
    }
    const double covered = at->work->primary_W_K / at->capacity_rate_W_K;
    return covered >= 1 - 1e-6 ? at->need_W + at->charge_W : covered * at->need_W;
}

static void chill(const chain *at) {
    const double demand_W = at->capacity_rate_W_K > 0 ? chiller_demand_W(at) : 0;
    const double aim_C = at->charge_W > 0 ? hs_tank_charge_C(at->engine, at->index) : at->work->set_point_C;
    double leaving_C = aim_C;
    double most_W = available_W(at, leaving_C);
    /* Overloaded, with no tank to take the rest of the flow, the water leaves warmer, and that changes the
     * capacity. */
    for (int i = 0; i < 8 && most_W > 0 && most_W < at->need_W && !hs_tank_is_parallel(at->engine, at->index);
         i++) {
        const double before_W = most_W;
        leaving_C = at->water_C - most_W / at->capacity_rate_W_K;
        most_W = available_W(at, leaving_C);
        if (most_W == before_W) {
            break;
        }
    }
    at->cooling->chiller_W = hs_min(demand_W, most_W);
    if (at->cooling->chiller_W > 0) {
        meter_chillers(at, leaving_C, at->cooling->chiller_W / most_W);
    }
}

void hs_cooling_solve(hs_engine *engine, size_t loop, double inlet_C) {
    hs_loop_work *work = &engine->work.loops[loop];
    hs_cooling *cooling = &work->cooling;
    const double capacity_rate_W_K = work->pipes.capacity_rate_W_K;
    *cooling = (hs_cooling){.outlet_C = inlet_C,
                            .precooled_C = inlet_C,
                            .need_W = capacity_rate_W_K * hs_max(inlet_C - work->set_point_C, 0)};
    chain at = {engine,
                loop,
                &engine->model->loops[loop],
                work,
                cooling,
                capacity_rate_W_K,
                inlet_C,
                cooling->need_W,
                work->wanted_charge_W};
    if (capacity_rate_W_K > 0) {
        cool_freely(&at);
    }
    if (at.loop->chiller_count > 0) {
        chill(&at);
    }
    if (capacity_rate_W_K > 0) {
        cooling->rejected_W = cooling->exported_W + cooling->economiser_W +
                              cooling->cooler_W[HS_DRY_COOLERS] + cooling->cooler_W[HS_TOWERS] +
                              cooling->chiller_W;
        cooling->outlet_C = inlet_C - cooling->rejected_W / capacity_rate_W_K;
        hs_tank_solve(engine, loop);
        cooling->outlet_C -= cooling->tank_W / capacity_rate_W_K;
    }
}
