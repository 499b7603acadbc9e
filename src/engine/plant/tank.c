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

/* The indices of a stage's tanks. */
#define EACH_TANK(i, engine, stage)                                                                          \
    for (size_t i = next_tank(engine, stage, (engine)->model->loops[(stage)->loop].first_tank);              \
         (i) != HS_NONE; (i) = next_tank(engine, stage, (i) + 1))

static inline size_t next_tank(const hs_engine *engine, const hs_stage *stage, size_t from) {
    const hs_loop *loop = &engine->model->loops[stage->loop];
    while (from < loop->first_tank + loop->tank_count &&
           engine->model->tanks[from].spec->placement != stage->placement) {
        from++;
    }
    return from < loop->first_tank + loop->tank_count ? from : HS_NONE;
}

/* The steady start is found without the tanks, which are then given their charge. */
static bool in_service(const vessel *tank) {
    return !hs_has_fault(tank->engine, tank->design->unit, HS_DO_TRIP) && !tank->engine->settling;
}

static bool is_parallel(const vessel *tank) {
    return in_service(tank) && tank->spec->placement == HS_TANK_PARALLEL;
}

/* Of its volume in the loop's store of cold water. */
static double cold_share(const vessel *tank) {
    return tank->spec->placement != HS_TANK_IN_RETURN ? tank->spec->volume_m3 / tank->loop->cold_volume_m3
                                                      : 0;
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

double hs_tank_charge(const hs_engine *engine, size_t tank, double share) {
    const vessel at = vessel_at(engine, tank);
    return charge_at(&at, hs_between(at.step->mean_before_C, at.state->mean_C, share));
}

double hs_tanks_charge(const hs_engine *engine, size_t loop, double share) {
    const hs_loop *design = &engine->model->loops[loop];
    double charge = design->cold_volume_m3 > 0 ? 0 : NAN;
    for (size_t i = design->first_tank; i < design->first_tank + design->tank_count; i++) {
        const vessel tank = vessel_at(engine, i);
        charge += cold_share(&tank) * hs_tank_charge(engine, i, share);
    }
    return charge;
}

double hs_tanks_usable(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const double limit_C = isnan(design->spec->limit_C)
                               ? design->spec->supply_C + design->spec->delta_t_K / 10
                               : design->spec->limit_C;
    double usable = design->cold_volume_m3 > 0 ? 0 : NAN;
    for (size_t i = design->first_tank; i < design->first_tank + design->tank_count; i++) {
        const vessel tank = vessel_at(engine, i);
        usable += cold_share(&tank) * hs_column_share_under(tank.column, limit_C + 1e-6);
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
    const double free_W = step->cooling.buffered_W - step->cooling.tank_W - step->cooling.chiller_W;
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
    const hs_pipes *pipes = &engine->state.loops[at.design->loop].pipes;
    const double passing_C = spec->placement == HS_TANK_IN_RETURN ? pipes->inlet_C : pipes->outlet_C;
    const double cold_C = spec->placement == HS_TANK_PARALLEL ? spec->charge_C : passing_C;
    hs_column_fill(at.column, isnan(uniform_C) ? cold_C : uniform_C);
    if (spec->profile.count == 0 && spec->placement != HS_TANK_IN_RETURN) {
        hs_column_push(at.column, (1 - spec->charge) * cells,
                       at.loop->spec->supply_C + at.loop->spec->delta_t_K);
    }
    for (size_t i = 0; spec->profile.count > 0 && i <= spec->cells; i++) {
        const double below = hs_max((double)i, 1);
        at.column.cells[i] = layers_mean_C(&spec->profile, (below - 1) / cells, below / cells);
    }
    at.state->mean_C = hs_column_mean_C(at.column);
    if (spec->mixed) {
        hs_column_fill(at.column, at.state->mean_C);
    }
    at.state->recharging = is_low(&at);
}

static bool valve_moves(const vessel *tank) {
    return !hs_has_fault(tank->engine, tank->design->unit, HS_DO_STICK) &&
           tank->engine->state.powered[tank->design->unit];
}

/* As a share of the loop's flow. Valves side by side pass it all in `valve_time`. */
static double valve_travel(const vessel *tank, double time_s) {
    return tank->design->flow_share * hs_ratio(time_s, tank->spec->valve_time_s, INFINITY);
}

/* How far open the valve could be, `ahead_s` into the step. */
static double valve_reach(const vessel *tank, double ahead_s) {
    const double opening = tank->engine->state.units[tank->design->unit].opening;
    return valve_moves(tank) ? hs_min(opening + valve_travel(tank, ahead_s), 1) : opening;
}

hs_time hs_tanks_control(hs_engine *engine, const hs_stage *stage) {
    hs_time next = HS_NEVER;
    EACH_TANK (i, engine, stage) {
        const vessel tank = vessel_at(engine, i);
        if (tank.step->valve_lags && tank.spec->valve_time_s > 0 && is_parallel(&tank) &&
            valve_moves(&tank)) {
            next =
                hs_earlier(next, hs_now(engine) +
                                     hs_later(hs_time_from(tank.spec->valve_time_s / STEPS_IN_A_STROKE), 1));
        }
    }
    return next;
}

/* What a flow of so many parcels leaves in it. */
static double exchanged_W(const vessel *tank, double parcels, double inlet_C) {
    const double drop_K =
        tank->spec->mixed
            ? (inlet_C - tank->state->mean_C) * hs_mean_decay(fabs(parcels) / (double)tank->column.count)
            : inlet_C - hs_affine_at(hs_column_outflow(tank->column, parcels), inlet_C);
    return fabs(parcels) * (tank->design->parcel_J_K / tank->step_s) * drop_K;
}

typedef struct {
    const vessel *tank;
    double allowed_W;
} recharge;

static double recharge_surplus_W(double parcels, void *context) {
    const recharge *flow = context;
    return -exchanged_W(flow->tank, -parcels, charge_C(flow->tank)) - flow->allowed_W;
}

static double recharge_parcels(const vessel *tank) {
    const double share = hs_max(tank->state->recharging && valve_moves(tank) ? tank->spec->recharge_flow : 0,
                                tank->spec->trickle);
    return tank->step->weight * share *
           hs_min(tank->loop->flow_m3_s * tank->loop->coolant.heat_J_m3_K,
                  tank->loop_step->pipes.capacity_rate_W_K) *
           tank->step_s / tank->design->parcel_J_K;
}

bool hs_tank_goes_with_called_chiller(const hs_engine *engine, size_t tank) {
    const size_t index = engine->model->tanks[tank].chiller;
    return index != HS_NONE && engine->state.chillers[index].called &&
           hs_chiller_is_sound(&engine->state.chillers[index]);
}

/* Tanks side by side share the flow by their volume, and those of chillers as the chillers do. With none of
 * their chillers called, those that are not tripped are left open. A chiller's water goes round
 * its own tank if that is isolated, since it cannot reach another's. */
static void weigh(hs_engine *engine, const hs_stage *stage) {
    bool any_called = false;
    EACH_TANK (i, engine, stage) {
        any_called = any_called || hs_tank_goes_with_called_chiller(engine, i);
    }
    double total = 0;
    EACH_TANK (i, engine, stage) {
        const vessel tank = vessel_at(engine, i);
        const size_t chiller = tank.design->chiller;
        const bool open = any_called ? hs_tank_goes_with_called_chiller(engine, i)
                                     : chiller == HS_NONE || !engine->state.chillers[chiller].tripped;
        const double size =
            tank.spec->volume_m3 * (chiller != HS_NONE ? engine->model->chillers[chiller]->capacity_W : 1);
        tank.step->weight = open && in_service(&tank) ? size : 0;
        total += open && chiller != HS_NONE ? size : tank.step->weight;
    }
    EACH_TANK (i, engine, stage) {
        engine->step.tanks[i].weight = hs_ratio(engine->step.tanks[i].weight, total, 0);
    }
}

void hs_tanks_prepare(hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    hs_loop_step *step = &engine->step.loops[loop];
    step->wanted_charge_W = 0;
    step->charge_C = step->set_point_C;
    for (const hs_stage *stage = engine->model->stages + design->first_stage;
         stage < engine->model->stages + design->first_stage + design->stage_count; stage++) {
        if (stage->role == HS_STORES) {
            weigh(engine, stage);
        }
    }
    for (size_t i = design->first_tank; i < design->first_tank + design->tank_count; i++) {
        const vessel tank = vessel_at(engine, i);
        const double wanted_W =
            is_parallel(&tank) ? recharge_surplus_W(recharge_parcels(&tank), &(recharge){&tank, 0}) : 0;
        /* Any want at all takes the chillers down to the charge temperature, so rounding must not count as
         * one. */
        tank.step->wanted_W = wanted_W > 1e-9 * step->pipes.capacity_rate_W_K ? wanted_W : 0;
        step->wanted_charge_W += tank.step->wanted_W;
        step->charge_C = hs_min(step->charge_C, charge_C(&tank));
    }
}

static double bottom_C(const vessel *tank) {
    return hs_column_outflow(tank->column, 0).offset;
}

/* From 1 while it is worth drawing on, to 0 once it is spent. Nothing is to be had of one that is stuck shut.
 */
static double usefulness(const vessel *tank) {
    return tank->step->weight > 0 && (valve_moves(tank) || valve_reach(tank, 0) > 0)
               ? hs_clamp((tank->loop_step->cooling.precooled_C - bottom_C(tank)) / SLIGHT_K, 0, 1)
               : 0;
}

/* What some tanks offer to a discharge. */
typedef struct {
    double claims;
    double usefulness; /* of the best */
    double bottom_C;   /* mixed */
} offer;

static void add_offer(offer *sum, const vessel *tank) {
    const double claim = tank->step->weight * usefulness(tank);
    sum->claims += claim;
    sum->usefulness = hs_max(sum->usefulness, usefulness(tank));
    sum->bottom_C = hs_between(sum->bottom_C, bottom_C(tank), hs_ratio(claim, sum->claims, 0));
}

static double part_of(const offer *sum, const vessel *tank, double share) {
    return sum->usefulness * share * hs_ratio(tank->step->weight * usefulness(tank), sum->claims, 0);
}

/* With nothing asked of it, it is taken as it would be if the plant stopped. */
static double reading_at(hs_engine *engine, const hs_controller *controller, double output) {
    const vessel tank = vessel_at(engine, engine->model->units[controller->unit].index);
    const bool asked = tank.step->uncooled > 0;
    const double entering_C = asked ? tank.loop_step->cooling.precooled_C : tank.loop_step->pipes.inlet_C;
    const double uncooled = asked ? tank.step->uncooled : 1;
    return hs_between(tank.loop_step->set_point_C, entering_C, uncooled) -
           hs_min(output, uncooled) * (entering_C - bottom_C(&tank));
}

static hs_measurement measure(const hs_engine *engine, const hs_controller *controller) {
    hs_measurement seen =
        hs_stage_measurement(engine, controller, engine->step.stages[controller->stage].entering_C);
    seen.reading -= hs_ratio(engine->step.stages[controller->stage].heat_W,
                             engine->step.stages[controller->stage].through_W_K, 0);
    seen.most = engine->step.tanks[engine->model->units[controller->unit].index].uncooled;
    return seen;
}

const hs_actuator_law hs_tank_valve_law = {measure, reading_at};

/* Asks the tanks for the share of the loop's flow that the plant cannot bring to the set point. Water charged
 * colder than that is blended, so less of it is needed. What a stuck valve does not pass goes to the others.
 */
static void ask_for_discharge(const hs_passage *at, const hs_stage *stage, double deficit_W) {
    offer all = {0};
    EACH_TANK (i, at->engine, stage) {
        const vessel tank = vessel_at(at->engine, i);
        add_offer(&all, &tank);
    }
    const double drop_K =
        hs_max(at->cooling->precooled_C - hs_min(all.bottom_C, at->step->set_point_C), SLIGHT_K);
    const double needed = hs_min(deficit_W / (at->capacity_rate_W_K * drop_K), 1);
    offer moving = {0};
    const double uncooled =
        hs_min(deficit_W / (at->capacity_rate_W_K *
                            hs_max(at->cooling->precooled_C - at->step->set_point_C, SLIGHT_K)),
               1);
    double withheld = 0;
    EACH_TANK (i, at->engine, stage) {
        const vessel tank = vessel_at(at->engine, i);
        tank.step->uncooled = uncooled;
        const double output = hs_controller_output(
            at->engine, at->engine->model->units[tank.design->unit].controller, &hs_tank_valve_law);
        tank.step->share = part_of(&all, &tank, isnan(output) ? needed : hs_min(output, uncooled));
        if (valve_moves(&tank)) {
            add_offer(&moving, &tank);
        } else {
            withheld += hs_max(tank.step->share - valve_reach(&tank, 0), 0);
        }
    }
    EACH_TANK (i, at->engine, stage) {
        const vessel tank = vessel_at(at->engine, i);
        tank.step->share += withheld > 0 && valve_moves(&tank) ? part_of(&moving, &tank, withheld) : 0;
    }
}

/* Finds the flow through it, given what the plant has to spare and what reaches the stage. */
static void find_flow(const hs_passage *at, const vessel *tank, double surplus_W, double passing_C) {
    hs_tank_step *step = tank->step;
    const double whole_flow = at->capacity_rate_W_K * tank->step_s / tank->design->parcel_J_K;
    const double rounding_W = 1e-9 * at->capacity_rate_W_K;
    if (tank->spec->placement != HS_TANK_PARALLEL) {
        step->parcels = step->weight * whole_flow;
        step->inlet_C = passing_C;
    } else if (surplus_W < -rounding_W) {
        const double reach = valve_reach(tank, tank->step_s / 2);
        step->valve_lags = step->share > reach;
        step->parcels = whole_flow * hs_min(step->share, reach);
        step->inlet_C = at->cooling->precooled_C;
    } else {
        recharge flow = {tank, hs_max(surplus_W, 0) * hs_ratio(step->wanted_W, at->step->wanted_charge_W, 0)};
        const double most = recharge_parcels(tank);
        step->parcels = surplus_W >= at->step->wanted_charge_W - rounding_W || step->wanted_W == 0
                            ? -most
                            : -hs_root_between(recharge_surplus_W, &flow, 0, most, 1e-3 * rounding_W);
        /* Nothing heats the water on its way into a tank that is colder than its charge. */
        step->inlet_C =
            step->wanted_W > 0 ? charge_C(tank) : hs_min(charge_C(tank), at->cooling->precooled_C);
    }
}

void hs_tanks_solve(hs_passage *at, const hs_stage *stage) {
    hs_cooling *cooling = at->cooling;
    /* What chillers make beyond the need is for parallel tanks, and does not stop in their own. */
    const double passing_C = hs_max(hs_passage_outlet_C(at), stage->placement == HS_TANK_WITH_CHILLER
                                                                 ? hs_min(at->water_C, at->step->set_point_C)
                                                                 : -INFINITY);
    hs_stage_step *whole = &at->engine->step.stages[stage - at->engine->model->stages];
    *whole = (hs_stage_step){.entering_C = passing_C, .through_W_K = at->capacity_rate_W_K};
    const double surplus_W = cooling->rejected_W - cooling->overcooled_W - cooling->need_W +
                             (cooling->tank_W - cooling->buffered_W);
    EACH_TANK (i, at->engine, stage) {
        hs_tank_step *step = &at->engine->step.tanks[i];
        step->uncooled = step->share = step->parcels = step->inlet_C = 0;
        step->valve_lags = false;
    }
    if (at->capacity_rate_W_K <= 0) {
        return;
    }
    if (stage->placement == HS_TANK_PARALLEL && surplus_W < -1e-9 * at->capacity_rate_W_K) {
        ask_for_discharge(at, stage, -surplus_W);
    }
    EACH_TANK (i, at->engine, stage) {
        const vessel tank = vessel_at(at->engine, i);
        if (tank.step->weight > 0) {
            find_flow(at, &tank, surplus_W, passing_C);
            const double heat_W = exchanged_W(&tank, tank.step->parcels, tank.step->inlet_C);
            whole->heat_W += heat_W;
            cooling->tank_W += heat_W;
        }
    }
    if (stage->placement == HS_TANK_IN_RETURN) {
        cooling->buffered_W = cooling->tank_W;
        cooling->precooled_C = at->water_C = hs_passage_outlet_C(at);
        cooling->need_W = at->need_W = at->capacity_rate_W_K * hs_max(at->water_C - at->step->set_point_C, 0);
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
    if (tank->spec->mixed) {
        return fabs(step->inlet_C - tank->state->mean_C) *
               hs_decayed(fabs(step->parcels) / (double)column.count);
    }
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
    EACH_TANK (i, engine, stage) {
        const vessel tank = vessel_at(engine, i);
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
        *valve = hs_clamp(tank->step->share, *valve - valve_travel(tank, tank->step_s),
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

static void stir(hs_engine *engine, const vessel *tank) {
    const double renewed = hs_decayed(fabs(tank->step->parcels) / (double)tank->column.count);
    hs_column_fill(tank->column, hs_between(tank->state->mean_C, tank->step->inlet_C, renewed));
    engine->state.site->ledger.out_J +=
        tank->spec->wall_loss_W_K > 0 ? lose_through_wall_J(engine, tank->design, tank->column) : 0;
    tank->state->mean_C = tank->column.cells[0];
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
    EACH_TANK (i, engine, stage) {
        const vessel tank = vessel_at(engine, i);
        hs_tank_remember(engine, i);
        (tank.spec->mixed ? stir : move_water)(engine, &tank);
        steer(&tank);
    }
}
