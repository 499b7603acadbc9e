#include "study/calc/heat_balance.h"

#include <math.h>

/* Properties change by under 0.1 % a kelvin, so each pass gains about two digits. */
enum { PASSES_FOR_RISE = 8 };

/* Keeps a load of exactly N chillers from being rounded up to N + 1. */
static const double ROUNDING = 1e-9;

hs_heat_balance hs_balance_heat(const hs_fluid *coolant, hs_heat_balance known) {
    hs_heat_balance balance = known;
    if (isnan(known.delta_t_K)) {
        balance.delta_t_K = 0;
        for (int pass = 0; pass < PASSES_FOR_RISE; pass++) {
            const double mean_C = known.supply_C + balance.delta_t_K / 2;
            balance.delta_t_K = known.load_W / (hs_fluid_heat_J_m3_K(coolant, mean_C) * known.flow_m3_s);
        }
    }
    balance.properties = hs_fluid_at(coolant, known.supply_C + balance.delta_t_K / 2);
    const double heat_J_m3 =
        balance.properties.density_kg_m3 * balance.properties.specific_heat_J_kg_K * balance.delta_t_K;
    if (isnan(known.flow_m3_s)) {
        balance.flow_m3_s = known.load_W / heat_J_m3;
    } else if (isnan(known.load_W)) {
        balance.load_W = known.flow_m3_s * heat_J_m3;
    }
    return balance;
}

hs_capture_balance hs_balance_capture(const hs_fluid *coolant, hs_capture_balance known) {
    const hs_heat_balance heat = hs_balance_heat(coolant, known.heat);
    return (hs_capture_balance){known.power_W, heat, heat.load_W / known.power_W,
                                known.power_W - heat.load_W};
}

hs_tank_balance hs_balance_tank(const hs_fluid *coolant, hs_tank_balance known) {
    hs_tank_balance tank = known;
    tank.heat = hs_balance_heat(coolant, known.heat);
    if (isnan(known.volume_m3)) {
        tank.volume_m3 = tank.heat.flow_m3_s * known.time_s / known.efficiency;
    } else {
        tank.time_s = known.volume_m3 * known.efficiency / tank.heat.flow_m3_s;
    }
    tank.usable_J = tank.heat.load_W * tank.time_s;
    return tank;
}

static hs_tank_balance loop_for(const hs_fluid *coolant, const hs_plant_brief *brief, double load_W,
                                double supply_C, double delta_t_K) {
    const hs_heat_balance heat = {supply_C, load_W, delta_t_K, .flow_m3_s = NAN};
    return hs_balance_tank(
        coolant, (hs_tank_balance){heat, brief->tank_efficiency, brief->ride_through_s, .volume_m3 = NAN});
}

hs_plant_balance hs_balance_plant(const hs_fluid *coolant, const hs_plant_brief *brief) {
    const double warm_W = brief->it_W * brief->capture;
    const double cold_W = brief->it_W - warm_W + brief->room_loss_W;
    hs_plant_balance plant = {
        .warm = loop_for(coolant, brief, warm_W, brief->warm_supply_C, brief->warm_delta_t_K),
        .cold = loop_for(coolant, brief, cold_W, brief->cold_supply_C, brief->cold_delta_t_K),
        .duty_chillers = ceil(cold_W / brief->chiller_W * (1 - ROUNDING)),
    };
    plant.chillers = plant.duty_chillers == 0 ? 0 : plant.duty_chillers + brief->standby_chillers;
    return plant;
}
