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

double hs_balance_tank_m3(double flow_m3_s, double time_s, double efficiency) {
    return flow_m3_s * time_s / efficiency;
}

double hs_balance_tank_s(double flow_m3_s, double volume_m3, double efficiency) {
    return volume_m3 * efficiency / flow_m3_s;
}

static hs_heat_balance loop_for(const hs_fluid *coolant, double load_W, double supply_C, double delta_t_K) {
    return hs_balance_heat(
        coolant,
        (hs_heat_balance){.supply_C = supply_C, .load_W = load_W, .delta_t_K = delta_t_K, .flow_m3_s = NAN});
}

hs_plant_balance hs_balance_plant(const hs_fluid *coolant, const hs_plant_brief *brief) {
    const double warm_W = brief->it_W * brief->capture;
    const double cold_W = brief->it_W - warm_W + brief->room_loss_W;
    hs_plant_balance plant = {
        .warm = loop_for(coolant, warm_W, brief->warm_supply_C, brief->warm_delta_t_K),
        .cold = loop_for(coolant, cold_W, brief->cold_supply_C, brief->cold_delta_t_K),
        .duty_chillers = ceil(cold_W / brief->chiller_W * (1 - ROUNDING)),
    };
    plant.chillers = plant.duty_chillers == 0 ? 0 : plant.duty_chillers + brief->standby_chillers;
    plant.warm_tank_m3 =
        hs_balance_tank_m3(plant.warm.flow_m3_s, brief->ride_through_s, brief->tank_efficiency);
    plant.cold_tank_m3 =
        hs_balance_tank_m3(plant.cold.flow_m3_s, brief->ride_through_s, brief->tank_efficiency);
    return plant;
}
