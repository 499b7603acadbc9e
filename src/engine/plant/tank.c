#include "engine/plant/tank.h"

#include "base/root.h"
#include "physics/tank.h"

/* Differences under this neither call for the tank nor make it worth drawing on. */
static const double SLIGHT_K = 0.05;
static const double RECHARGE_BELOW = 0.98;
/* At the default tolerance of 0.1 K, a step may move a thermocline by a hundredth of the height. */
static const double CHANGE_PER_HEIGHT_K = 10;
static const double CREEPS_UNDER_EFFICIENCY = 0.8;
static const double STEPS_IN_A_STROKE = 20;

hs_column hs_tank_column(const hs_engine *engine, size_t loop) {
    const hs_tank_design *tank = &engine->model->loops[loop].tank;
    return (hs_column){engine->state.tank_cells + tank->first_cell, tank->spec->cells};
}

/* The steady start is found without the tank, which is then given its charge. */
static bool in_service(const hs_engine *engine, size_t loop) {
    return engine->model->loops[loop].tank.spec != NULL && engine->state.loops[loop].tank.trips == 0 &&
           !engine->settling;
}

bool hs_tank_is_parallel(const hs_engine *engine, size_t loop) {
    return in_service(engine, loop) && engine->model->loops[loop].tank.spec->placement == HS_TANK_PARALLEL;
}

double hs_tank_charge_C(const hs_engine *engine, size_t loop) {
    const hs_tank_spec *spec = engine->model->loops[loop].tank.spec;
    const double set_point_C = engine->work.loops[loop].set_point_C;
    return spec != NULL ? hs_min(spec->charge_C, set_point_C) : set_point_C;
}

double hs_tank_charge(const hs_loop *loop, double mean_C) {
    const double return_C = loop->spec->supply_C + loop->spec->delta_t_K;
    return loop->tank.spec != NULL ? (return_C - mean_C) / (return_C - loop->tank.spec->charge_C) : NAN;
}

bool hs_tank_wants_chiller(const hs_engine *engine, size_t loop) {
    const hs_loop_work *work = &engine->work.loops[loop];
    const double free_W = -work->cooling.tank_W - work->cooling.chiller_W;
    return hs_tank_is_parallel(engine, loop) && free_W < 0.25 * work->wanted_charge_W &&
           work->wanted_charge_W > 0 &&
           hs_tank_charge(&engine->model->loops[loop], engine->state.loops[loop].tank.mean_C) <
               RECHARGE_BELOW;
}

/* The mean, between two depths, of equal layers. */
static double layers_mean_C(const hs_rows *layers, double from, double to) {
    const double count = (double)layers->count;
    double sum = 0;
    for (size_t i = (size_t)(from * count); i < layers->count && (double)i < to * count; i++) {
        sum += layers->cells[i] * (hs_min(to, (double)(i + 1) / count) - hs_max(from, (double)i / count));
    }
    return sum / (to - from);
}

void hs_tank_begin(hs_engine *engine, size_t loop, double uniform_C) {
    const hs_loop *design = &engine->model->loops[loop];
    const hs_tank_spec *spec = design->tank.spec;
    if (spec == NULL) {
        return;
    }
    const hs_column column = hs_tank_column(engine, loop);
    const double cells = (double)spec->cells;
    const double cold_C =
        spec->placement == HS_TANK_SERIES ? engine->state.loops[loop].pipes.outlet_C : spec->charge_C;
    hs_column_fill(column, isnan(uniform_C) ? cold_C : uniform_C);
    if (spec->profile.count == 0) {
        hs_column_push(column, (1 - spec->charge) * cells, design->spec->supply_C + design->spec->delta_t_K);
    }
    for (size_t i = 0; spec->profile.count > 0 && i <= spec->cells; i++) {
        const double below = hs_max((double)i, 1);
        column.cells[i] = layers_mean_C(&spec->profile, (below - 1) / cells, below / cells);
    }
    engine->state.loops[loop].tank.mean_C = hs_column_mean_C(column);
    engine->state.loops[loop].tank.recharging =
        hs_tank_charge(design, engine->state.loops[loop].tank.mean_C) < RECHARGE_BELOW;
}

static bool valve_moves(const hs_engine *engine, size_t loop) {
    return engine->state.loops[loop].tank.sticks == 0 &&
           engine->state.site->power.live[engine->model->loops[loop].tank.spec->feed];
}

/* How far open the valve could be, `ahead_s` into the step. */
static double valve_reach(const hs_engine *engine, size_t loop, double ahead_s) {
    const double opening = engine->state.loops[loop].tank.valve;
    return valve_moves(engine, loop)
               ? hs_min(opening + hs_ratio(ahead_s, engine->model->loops[loop].tank.spec->valve_time_s, 1), 1)
               : opening;
}

hs_time hs_tank_next_change(const hs_engine *engine, size_t loop) {
    if (!hs_tank_is_parallel(engine, loop)) {
        return HS_NEVER;
    }
    const double stroke_s = engine->model->loops[loop].tank.spec->valve_time_s;
    const bool opening =
        stroke_s > 0 && valve_moves(engine, loop) && engine->work.loops[loop].cooling.tank_valve_lags;
    return opening ? hs_now(engine) + hs_later(hs_time_from(stroke_s / STEPS_IN_A_STROKE), 1) : HS_NEVER;
}

typedef struct {
    hs_column column;
    double parcel_W_K; /* a parcel's heat capacity over the step's length */
    double inlet_C;
    double allowed_W;
} recharge;

static double exchanged_W(hs_column column, double parcel_W_K, double parcels, double inlet_C) {
    return fabs(parcels) * parcel_W_K * (inlet_C - hs_affine_at(hs_column_outflow(column, parcels), inlet_C));
}

static double recharge_surplus_W(double parcels, void *context) {
    const recharge *flow = context;
    return -exchanged_W(flow->column, flow->parcel_W_K, -parcels, flow->inlet_C) - flow->allowed_W;
}

static double recharge_parcels(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const hs_tank_spec *spec = design->tank.spec;
    const double share = hs_max(
        engine->state.loops[loop].tank.recharging && valve_moves(engine, loop) ? spec->recharge_flow : 0,
        spec->trickle);
    return share *
           hs_min(design->flow_m3_s * design->coolant.heat_J_m3_K,
                  engine->work.loops[loop].pipes.capacity_rate_W_K) *
           engine->work.site->step_s / design->tank.parcel_J_K;
}

static recharge recharge_of(const hs_engine *engine, size_t loop, double allowed_W) {
    return (recharge){hs_tank_column(engine, loop),
                      engine->model->loops[loop].tank.parcel_J_K / engine->work.site->step_s,
                      hs_tank_charge_C(engine, loop), allowed_W};
}

double hs_tank_wanted_W(const hs_engine *engine, size_t loop) {
    if (!hs_tank_is_parallel(engine, loop)) {
        return 0;
    }
    recharge flow = recharge_of(engine, loop, 0);
    const double wanted_W = recharge_surplus_W(recharge_parcels(engine, loop), &flow);
    /* Any want at all takes the chillers down to the charge temperature, so rounding must not count as one.
     */
    return wanted_W > 1e-9 * engine->work.loops[loop].pipes.capacity_rate_W_K ? wanted_W : 0;
}

/* The share of the loop's flow that the plant cannot bring to the set point. Water charged colder than that
   is blended, so less of it is needed. */
static double discharge_share(const hs_engine *engine, size_t loop, double deficit_W) {
    const hs_loop_work *work = &engine->work.loops[loop];
    const double bottom_C = hs_column_outflow(hs_tank_column(engine, loop), 0).offset;
    const double drop_K = hs_max(work->cooling.precooled_C - hs_min(bottom_C, work->set_point_C), SLIGHT_K);
    const double usefulness = hs_clamp((work->cooling.precooled_C - bottom_C) / SLIGHT_K, 0, 1);
    return usefulness * hs_min(deficit_W / (work->pipes.capacity_rate_W_K * drop_K), 1);
}

void hs_tank_solve(hs_engine *engine, size_t loop) {
    if (!in_service(engine, loop)) {
        return;
    }
    const hs_tank_design *tank = &engine->model->loops[loop].tank;
    hs_loop_work *work = &engine->work.loops[loop];
    hs_cooling *cooling = &work->cooling;
    const double step_s = engine->work.site->step_s;
    const double whole_flow = work->pipes.capacity_rate_W_K * step_s / tank->parcel_J_K;
    const double surplus_W = cooling->rejected_W - cooling->need_W;
    const double rounding_W = 1e-9 * work->pipes.capacity_rate_W_K;
    if (tank->spec->placement == HS_TANK_SERIES) {
        cooling->tank_parcels = whole_flow;
        cooling->tank_inlet_C = cooling->outlet_C;
    } else if (surplus_W < -rounding_W) {
        cooling->tank_share = discharge_share(engine, loop, -surplus_W);
        cooling->tank_valve_lags = cooling->tank_share > valve_reach(engine, loop, step_s / 2);
        cooling->tank_parcels =
            whole_flow * hs_min(cooling->tank_share, valve_reach(engine, loop, step_s / 2));
        cooling->tank_inlet_C = cooling->precooled_C;
    } else {
        recharge flow = recharge_of(engine, loop, hs_max(surplus_W, 0));
        const double most = recharge_parcels(engine, loop);
        cooling->tank_parcels = surplus_W >= work->wanted_charge_W - rounding_W
                                    ? -most
                                    : -hs_root_between(recharge_surplus_W, &flow, 0, most, 1e-3 * rounding_W);
        /* Nothing heats the water on its way into a tank that is colder than its charge. */
        cooling->tank_inlet_C =
            work->wanted_charge_W > 0 ? flow.inlet_C : hs_min(flow.inlet_C, cooling->precooled_C);
    }
    cooling->tank_W = exchanged_W(hs_tank_column(engine, loop), tank->parcel_J_K / step_s,
                                  cooling->tank_parcels, cooling->tank_inlet_C);
}

/* The load sees the outlet half a step late. A well-mixed tank's outlet creeps up to a limit, so its own
   movement does not shorten the step, and that lag would add some per cent to its ride. */
static double creep_weight(const hs_tank_spec *spec, double parcels) {
    return parcels > 0 ? 1 + 15 * hs_max(CREEPS_UNDER_EFFICIENCY - spec->efficiency, 0) : 1;
}

double hs_tank_change_K(const hs_engine *engine, size_t loop) {
    const hs_cooling *cooling = &engine->work.loops[loop].cooling;
    if (cooling->tank_parcels == 0) {
        return 0;
    }
    const hs_column column = hs_tank_column(engine, loop);
    const double contrast_K = hs_max(column.cells[0], cooling->tank_inlet_C) -
                              hs_min(column.cells[column.count], cooling->tank_inlet_C);
    const hs_tank_spec *spec = engine->model->loops[loop].tank.spec;
    const double moved =
        creep_weight(spec, cooling->tank_parcels) * fabs(cooling->tank_parcels) / (double)column.count;
    const double valve_K = cooling->tank_valve_lags && valve_moves(engine, loop)
                               ? hs_ratio(engine->work.site->step_s, spec->valve_time_s, 0)
                               : 0;
    return hs_max(hs_min(moved * CHANGE_PER_HEIGHT_K, hs_min(moved * 10, 1) * contrast_K), valve_K);
}

void hs_tank_remember(hs_engine *engine, size_t loop) {
    if (engine->model->loops[loop].tank.spec != NULL) {
        engine->work.loops[loop].tank_mean_before_C = engine->state.loops[loop].tank.mean_C;
        engine->work.loops[loop].tank_bottom_before_C = hs_column_at_C(hs_tank_column(engine, loop), 1);
    }
}

/* Returns the heat lost. */
static double lose_through_wall_J(const hs_engine *engine, const hs_tank_design *tank, hs_column column) {
    const double capacity_J_K = tank->parcel_J_K * (double)column.count;
    const double share = -expm1(-tank->spec->wall_loss_W_K * engine->work.site->step_s / capacity_J_K);
    const double air_C = engine->work.site->air.dry_bulb_C;
    const double lost_J = share * capacity_J_K * (hs_column_mean_C(column) - air_C);
    for (size_t i = 0; i <= column.count; i++) {
        column.cells[i] = hs_between(column.cells[i], air_C, share);
    }
    return lost_J;
}

static void steer(hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const hs_cooling *cooling = &engine->work.loops[loop].cooling;
    hs_tank_state *state = &engine->state.loops[loop].tank;
    const double step_s = engine->work.site->step_s;
    if (valve_moves(engine, loop)) {
        state->valve =
            hs_clamp(cooling->tank_share, state->valve - hs_ratio(step_s, design->tank.spec->valve_time_s, 1),
                     valve_reach(engine, loop, step_s));
    }
    const bool warm_at_top =
        hs_tank_column(engine, loop).cells[0] > hs_tank_charge_C(engine, loop) + SLIGHT_K;
    state->recharging = warm_at_top && (state->recharging || cooling->tank_parcels > 0 ||
                                        hs_tank_charge(design, state->mean_C) < RECHARGE_BELOW);
}

/* Cold water in at the top, or warm at the bottom. Nothing else upsets layers that were in order. */
static bool inflow_is_unstable(hs_column column, const hs_cooling *cooling) {
    return cooling->tank_parcels > 0
               ? cooling->tank_inlet_C < hs_max(column.cells[0], column.cells[1])
               : cooling->tank_inlet_C > hs_min(column.cells[column.count], column.cells[column.count - 1]);
}

void hs_tank_commit(hs_engine *engine, size_t loop) {
    const hs_tank_design *tank = &engine->model->loops[loop].tank;
    if (tank->spec == NULL || engine->settling) {
        return;
    }
    const hs_cooling *cooling = &engine->work.loops[loop].cooling;
    hs_tank_state *state = &engine->state.loops[loop].tank;
    const hs_column column = hs_tank_column(engine, loop);
    hs_tank_remember(engine, loop);
    state->owed_spread += tank->dispersion * fabs(cooling->tank_parcels) / (double)column.count +
                          tank->conduction_per_s * engine->work.site->step_s;
    if (cooling->tank_parcels != 0 || tank->spec->wall_loss_W_K > 0 || engine->state.site->steps == 0) {
        const bool unstable = engine->state.site->steps == 0 || inflow_is_unstable(column, cooling);
        hs_column_push(column, cooling->tank_parcels, cooling->tank_inlet_C);
        if (unstable) {
            hs_tank_overturn(column, engine->work.scratch);
        }
        engine->state.site->ledger.out_J +=
            tank->spec->wall_loss_W_K > 0 ? lose_through_wall_J(engine, tank, column) : 0;
        state->mean_C = hs_column_mean_C(column);
    }
    /* A spread of less than about half a parcel can wait. */
    if (state->owed_spread * hs_square((double)column.count) > 0.15) {
        hs_tank_diffuse(column, column.cells[0] - column.cells[column.count] > 1e-12 ? state->owed_spread : 0,
                        engine->work.scratch);
        state->owed_spread = 0;
    }
    steer(engine, loop);
}
