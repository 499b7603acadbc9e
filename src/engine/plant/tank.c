#include "engine/plant/tank.h"

#include "base/numeric.h"
#include "base/root.h"
#include "physics/tank.h"

/* Differences under this neither call for the tank nor make it worth drawing on. */
static const double SLIGHT_K = 0.05;
static const double RECHARGE_BELOW = 0.98;

/* At the default tolerance of 0.1 K, a step may move a thermocline by a hundredth of the height. */
static const double CHANGE_PER_HEIGHT_K = 10;
static const double CREEPS_UNDER_EFFICIENCY = 0.8;
static const double STEPS_IN_A_STROKE = 20;

/* One tank, and the loop that it is on. */
typedef struct {
    const hs_engine *engine;
    const hs_tank *design;
    const hs_tank_spec *spec;
    const hs_loop *loop;
    const hs_loop_step *loop_step;
    hs_tank_state *state;
    hs_tank_step *step;
    hs_column column;
    double step_s;
} vessel;

hs_column hs_tank_column(const hs_engine *engine, size_t tank) {
    const hs_tank *design = &engine->model->tanks[tank];
    return (hs_column){engine->state.tank_cells + design->first_cell, design->spec->cells};
}

static inline vessel vessel_at(const hs_engine *engine, size_t index) {
    const hs_tank *design = &engine->model->tanks[index];
    return (vessel){engine,
                    design,
                    design->spec,
                    &engine->model->loops[design->loop],
                    &engine->step.loops[design->loop],
                    &engine->state.tanks[index],
                    &engine->step.tanks[index],
                    hs_tank_column(engine, index),
                    engine->step.site->step_s};
}

static inline vessel member_of(const hs_engine *engine, const hs_stage *stage, size_t i) {
    return vessel_at(engine, engine->model->units[stage->units.first + i].index);
}

/* The steady start is found without the tanks, which are then given their charge. */
static bool in_service(const vessel *tank) {
    return !hs_has_fault(tank->engine, tank->design->unit, HS_DO_TRIP) && !tank->engine->settling;
}

static bool is_parallel(const vessel *tank) {
    return in_service(tank) && tank->spec->placement == HS_TANK_PARALLEL;
}

static double charge_C(const vessel *tank) {
    return hs_min(tank->spec->charge_C, tank->loop_step->set_point_C);
}

static double charge_at(const vessel *tank, double mean_C) {
    const double return_C = tank->loop->spec->supply_C + tank->loop->spec->delta_t_K;
    return (return_C - mean_C) / (return_C - tank->spec->charge_C);
}

static bool is_low(const vessel *tank) {
    return charge_at(tank, tank->state->mean_C) < RECHARGE_BELOW;
}

double hs_tanks_charge(const hs_engine *engine, size_t loop, double share) {
    const hs_loop *design = &engine->model->loops[loop];
    double charge = design->tank_count > 0 ? 0 : NAN;
    for (size_t i = design->first_tank; i < design->first_tank + design->tank_count; i++) {
        const vessel tank = vessel_at(engine, i);
        charge += tank.spec->volume_m3 / design->tank_volume_m3 *
                  charge_at(&tank, hs_between(tank.step->mean_before_C, tank.state->mean_C, share));
    }
    return charge;
}

double hs_tanks_usable(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const double limit_C = isnan(design->spec->limit_C)
                               ? design->spec->supply_C + design->spec->delta_t_K / 10
                               : design->spec->limit_C;
    double usable = design->tank_count > 0 ? 0 : NAN;
    for (size_t i = design->first_tank; i < design->first_tank + design->tank_count; i++) {
        usable += engine->model->tanks[i].spec->volume_m3 / design->tank_volume_m3 *
                  hs_column_share_under(hs_tank_column(engine, i), limit_C + 1e-6);
    }
    return usable;
}

bool hs_tanks_can_bypass(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    bool found = false;
    for (size_t i = design->first_tank; !found && i < design->first_tank + design->tank_count; i++) {
        const vessel tank = vessel_at(engine, i);
        found = is_parallel(&tank);
    }
    return found;
}

bool hs_tanks_want_chiller(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const hs_loop_step *step = &engine->step.loops[loop];
    const double free_W = -step->cooling.tank_W - step->cooling.chiller_W;
    bool wanted = false;
    for (size_t i = design->first_tank;
         step->wanted_charge_W > 0 && i < design->first_tank + design->tank_count; i++) {
        const vessel tank = vessel_at(engine, i);
        wanted = wanted || (is_parallel(&tank) && is_low(&tank));
    }
    return wanted && free_W < 0.25 * step->wanted_charge_W;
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

void hs_tank_remember(hs_engine *engine, size_t tank) {
    engine->step.tanks[tank].mean_before_C = engine->state.tanks[tank].mean_C;
    engine->step.tanks[tank].bottom_before_C = hs_column_at_C(hs_tank_column(engine, tank), 1);
}

void hs_tank_begin(hs_engine *engine, size_t tank, double uniform_C) {
    const vessel at = vessel_at(engine, tank);
    const hs_tank_spec *spec = at.spec;
    const double cells = (double)spec->cells;
    const double cold_C = spec->placement == HS_TANK_SERIES
                              ? engine->state.loops[at.design->loop].pipes.outlet_C
                              : spec->charge_C;
    hs_column_fill(at.column, isnan(uniform_C) ? cold_C : uniform_C);
    if (spec->profile.count == 0) {
        hs_column_push(at.column, (1 - spec->charge) * cells,
                       at.loop->spec->supply_C + at.loop->spec->delta_t_K);
    }
    for (size_t i = 0; spec->profile.count > 0 && i <= spec->cells; i++) {
        const double below = hs_max((double)i, 1);
        at.column.cells[i] = layers_mean_C(&spec->profile, (below - 1) / cells, below / cells);
    }
    at.state->mean_C = hs_column_mean_C(at.column);
    at.state->recharging = is_low(&at);
}

static bool valve_moves(const vessel *tank) {
    return !hs_has_fault(tank->engine, tank->design->unit, HS_DO_STICK) &&
           tank->engine->state.powered[tank->design->unit];
}

/* How far open the valve could be, `ahead_s` into the step. */
static double valve_reach(const vessel *tank, double ahead_s) {
    const double opening = tank->engine->state.units[tank->design->unit].opening;
    return valve_moves(tank) ? hs_min(opening + hs_ratio(ahead_s, tank->spec->valve_time_s, 1), 1) : opening;
}

hs_time hs_tanks_control(hs_engine *engine, const hs_stage *stage) {
    hs_time next = HS_NEVER;
    for (size_t i = 0; i < stage->units.count; i++) {
        const vessel tank = member_of(engine, stage, i);
        if (tank.step->valve_lags && tank.spec->valve_time_s > 0 && is_parallel(&tank) &&
            valve_moves(&tank)) {
            next =
                hs_earlier(next, hs_now(engine) +
                                     hs_later(hs_time_from(tank.spec->valve_time_s / STEPS_IN_A_STROKE), 1));
        }
    }
    return next;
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

static double recharge_parcels(const vessel *tank) {
    const double share = hs_max(tank->state->recharging && valve_moves(tank) ? tank->spec->recharge_flow : 0,
                                tank->spec->trickle);
    return share *
           hs_min(tank->loop->flow_m3_s * tank->loop->coolant.heat_J_m3_K,
                  tank->loop_step->pipes.capacity_rate_W_K) *
           tank->step_s / tank->design->parcel_J_K;
}

static recharge recharge_of(const vessel *tank, double allowed_W) {
    return (recharge){tank->column, tank->design->parcel_J_K / tank->step_s, charge_C(tank), allowed_W};
}

void hs_tanks_prepare(hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    hs_loop_step *step = &engine->step.loops[loop];
    step->wanted_charge_W = 0;
    step->charge_C = step->set_point_C;
    for (size_t i = design->first_tank; i < design->first_tank + design->tank_count; i++) {
        const vessel tank = vessel_at(engine, i);
        recharge flow = recharge_of(&tank, 0);
        const double wanted_W = is_parallel(&tank) ? recharge_surplus_W(recharge_parcels(&tank), &flow) : 0;
        /* Any want at all takes the chillers down to the charge temperature, so rounding must not count as
         * one. */
        tank.step->wanted_W = wanted_W > 1e-9 * step->pipes.capacity_rate_W_K ? wanted_W : 0;
        step->wanted_charge_W += tank.step->wanted_W;
        step->charge_C = hs_min(step->charge_C, flow.inlet_C);
    }
}

/* The share of the loop's flow that the plant cannot bring to the set point. Water charged colder than that
   is blended, so less of it is needed. */
static double discharge_share(const vessel *tank, double deficit_W) {
    const hs_loop_step *loop = tank->loop_step;
    const double bottom_C = hs_column_outflow(tank->column, 0).offset;
    const double drop_K = hs_max(loop->cooling.precooled_C - hs_min(bottom_C, loop->set_point_C), SLIGHT_K);
    const double usefulness = hs_clamp((loop->cooling.precooled_C - bottom_C) / SLIGHT_K, 0, 1);
    return usefulness * hs_min(deficit_W / (loop->pipes.capacity_rate_W_K * drop_K), 1);
}

/* Finds the flow through it, given what the plant has rejected. */
static void find_flow(const hs_passage *at, const vessel *tank) {
    const hs_cooling *cooling = at->cooling;
    hs_tank_step *step = tank->step;
    const double whole_flow = at->capacity_rate_W_K * tank->step_s / tank->design->parcel_J_K;
    const double surplus_W = cooling->rejected_W - cooling->need_W;
    const double rounding_W = 1e-9 * at->capacity_rate_W_K;
    if (tank->spec->placement == HS_TANK_SERIES) {
        step->parcels = whole_flow;
        step->inlet_C = hs_passage_outlet_C(at);
    } else if (surplus_W < -rounding_W) {
        const double reach = valve_reach(tank, tank->step_s / 2);
        step->share = discharge_share(tank, -surplus_W);
        step->valve_lags = step->share > reach;
        step->parcels = whole_flow * hs_min(step->share, reach);
        step->inlet_C = cooling->precooled_C;
    } else {
        recharge flow = recharge_of(tank, hs_max(surplus_W, 0));
        const double most = recharge_parcels(tank);
        step->parcels = surplus_W >= step->wanted_W - rounding_W
                            ? -most
                            : -hs_root_between(recharge_surplus_W, &flow, 0, most, 1e-3 * rounding_W);
        /* Nothing heats the water on its way into a tank that is colder than its charge. */
        step->inlet_C = step->wanted_W > 0 ? flow.inlet_C : hs_min(flow.inlet_C, cooling->precooled_C);
    }
}

void hs_tanks_solve(hs_passage *at, const hs_stage *stage) {
    for (size_t i = 0; i < stage->units.count; i++) {
        const vessel tank = member_of(at->engine, stage, i);
        tank.step->share = tank.step->parcels = tank.step->inlet_C = 0;
        tank.step->valve_lags = false;
        if (in_service(&tank) && at->capacity_rate_W_K > 0) {
            find_flow(at, &tank);
            at->cooling->tank_W += exchanged_W(tank.column, tank.design->parcel_J_K / tank.step_s,
                                               tank.step->parcels, tank.step->inlet_C);
        }
    }
}

/* The load sees the outlet half a step late. A well-mixed tank's outlet creeps up to a limit, so its own
   movement does not shorten the step, and that lag would add some per cent to its ride. */
static double creep_weight(const hs_tank_spec *spec, double parcels) {
    return parcels > 0 ? 1 + 15 * hs_max(CREEPS_UNDER_EFFICIENCY - spec->efficiency, 0) : 1;
}

/* How far the step moves the thermocline, or the valve. */
static double change_K(const vessel *tank) {
    const hs_tank_step *step = tank->step;
    const hs_column column = tank->column;
    const double contrast_K =
        hs_max(column.cells[0], step->inlet_C) - hs_min(column.cells[column.count], step->inlet_C);
    const double moved = creep_weight(tank->spec, step->parcels) * fabs(step->parcels) / (double)column.count;
    const double valve_K =
        step->valve_lags && valve_moves(tank) ? hs_ratio(tank->step_s, tank->spec->valve_time_s, 0) : 0;
    return hs_max(hs_min(moved * CHANGE_PER_HEIGHT_K, hs_min(moved * 10, 1) * contrast_K), valve_K);
}

static double wall_change_K(const vessel *tank) {
    const double share =
        tank->spec->wall_loss_W_K * tank->step_s / (tank->design->parcel_J_K * (double)tank->column.count);
    return hs_min(share, 1) * fabs(tank->engine->step.site->air.dry_bulb_C - tank->state->mean_C);
}

double hs_tanks_change_K(const hs_engine *engine, const hs_stage *stage) {
    double largest_K = 0;
    for (size_t i = 0; i < stage->units.count; i++) {
        const vessel tank = member_of(engine, stage, i);
        largest_K = tank.step->parcels != 0 ? hs_max(largest_K, change_K(&tank)) : largest_K;
        largest_K = tank.spec->wall_loss_W_K > 0 ? hs_max(largest_K, wall_change_K(&tank)) : largest_K;
    }
    return largest_K;
}

/* Returns the heat lost. */
static double lose_through_wall_J(const hs_engine *engine, const hs_tank *tank, hs_column column) {
    const double capacity_J_K = tank->parcel_J_K * (double)column.count;
    const double share = -expm1(-tank->spec->wall_loss_W_K * engine->step.site->step_s / capacity_J_K);
    const double air_C = engine->step.site->air.dry_bulb_C;
    const double lost_J = share * capacity_J_K * (hs_column_mean_C(column) - air_C);
    for (size_t i = 0; i <= column.count; i++) {
        column.cells[i] = hs_between(column.cells[i], air_C, share);
    }
    return lost_J;
}

static void steer(const vessel *tank) {
    double *valve = &tank->engine->state.units[tank->design->unit].opening;
    if (valve_moves(tank)) {
        *valve = hs_clamp(tank->step->share, *valve - hs_ratio(tank->step_s, tank->spec->valve_time_s, 1),
                          valve_reach(tank, tank->step_s));
    }
    const bool warm_at_top = tank->column.cells[0] > charge_C(tank) + SLIGHT_K;
    tank->state->recharging =
        warm_at_top && (tank->state->recharging || tank->step->parcels > 0 || is_low(tank));
}

/* Cold water in at the top, or warm at the bottom. Nothing else upsets layers that were in order. */
static bool inflow_is_unstable(hs_column column, const hs_tank_step *step) {
    return step->parcels > 0
               ? step->inlet_C < hs_max(column.cells[0], column.cells[1])
               : step->inlet_C > hs_min(column.cells[column.count], column.cells[column.count - 1]);
}

static void move_water(hs_engine *engine, const vessel *tank) {
    double scratch[2 * (HS_MOST_TANK_CELLS + 1)];
    const hs_tank_step *step = tank->step;
    const hs_column column = tank->column;
    hs_tank_state *state = tank->state;
    state->owed_spread += tank->design->dispersion * fabs(step->parcels) / (double)column.count +
                          tank->design->conduction_per_s * tank->step_s;
    if (step->parcels != 0 || tank->spec->wall_loss_W_K > 0 || engine->state.site->steps == 0) {
        const bool unstable = engine->state.site->steps == 0 || inflow_is_unstable(column, step);
        hs_column_push(column, step->parcels, step->inlet_C);
        if (unstable) {
            hs_tank_overturn(column, scratch);
        }
        engine->state.site->ledger.out_J +=
            tank->spec->wall_loss_W_K > 0 ? lose_through_wall_J(engine, tank->design, column) : 0;
        state->mean_C = hs_column_mean_C(column);
    }
    /* A spread of less than about half a parcel can wait. */
    if (state->owed_spread * hs_square((double)column.count) > 0.15) {
        hs_tank_diffuse(column, column.cells[0] - column.cells[column.count] > 1e-12 ? state->owed_spread : 0,
                        scratch);
        state->owed_spread = 0;
    }
}

void hs_tanks_commit(hs_engine *engine, const hs_stage *stage) {
    for (size_t i = 0; i < stage->units.count; i++) {
        const vessel tank = member_of(engine, stage, i);
        hs_tank_remember(engine, (size_t)(tank.design - engine->model->tanks));
        move_water(engine, &tank);
        steer(&tank);
    }
}
