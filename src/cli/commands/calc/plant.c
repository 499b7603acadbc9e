#include <math.h>

#include "cli/commands/calc/calculator.h"
#include "io/json/json.h"

static hs_plant_brief read_brief(hs_calc *calc) {
    hs_plant_brief brief = {0};
    brief.it_W = hs_calc_option(calc, "--it");
    brief.capture = hs_calc_option(calc, "--capture");
    brief.room_loss_W = hs_calc_option(calc, "--room-loss");
    brief.warm_delta_t_K = hs_calc_option(calc, "--delta-t");
    brief.cold_delta_t_K = hs_calc_option_or(calc, "--cold-delta-t", brief.warm_delta_t_K, "as delta_t");
    brief.warm_supply_C = hs_calc_option(calc, "--warm-supply");
    brief.cold_supply_C = hs_calc_option(calc, "--cold-supply");
    brief.chiller_W = hs_calc_option(calc, "--chiller");
    if (!isnan(brief.chiller_W)) {
        brief.standby_chillers = hs_calc_option(calc, "--standby");
    }
    brief.ride_through_s = hs_calc_option(calc, "--time");
    brief.tank_efficiency = hs_calc_option(calc, "--efficiency");
    return brief;
}

static void write_working(hs_worksheet *sheet, const hs_plant_balance *plant) {
    hs_worksheet_step(sheet, "warm_load", HS_POWER, plant->warm.heat.load_W, "it * capture");
    hs_worksheet_step(sheet, "cold_load", HS_POWER, plant->cold.heat.load_W, "it - warm_load + room_loss");
    hs_worksheet_step(sheet, "warm_flow", HS_FLOW, plant->warm.heat.flow_m3_s,
                      "warm_load / (warm_density * warm_specific_heat * delta_t)");
    hs_worksheet_step(sheet, "cold_flow", HS_FLOW, plant->cold.heat.flow_m3_s,
                      "cold_load / (cold_density * cold_specific_heat * cold_delta_t)");
    if (!isnan(plant->chillers)) {
        hs_worksheet_step(sheet, "duty_chillers", HS_PLAIN, plant->duty_chillers, "ceil(cold_load / chiller)")
            ->is_count = true;
        hs_worksheet_step(sheet, "chillers", HS_PLAIN, plant->chillers,
                          plant->chillers > 0 ? "duty_chillers + standby" : "duty_chillers")
            ->is_count = true;
    }
    hs_worksheet_step(sheet, "warm_tank", HS_VOLUME, plant->warm.volume_m3, "warm_flow * time / efficiency");
    hs_worksheet_step(sheet, "cold_tank", HS_VOLUME, plant->cold.volume_m3, "cold_flow * time / efficiency");
}

static hs_status run(hs_call *call, hs_error *error) {
    if (hs_call_has(call, "--standby") && !hs_call_has(call, "--chiller")) {
        return HS_REFUSE(error, "--standby needs --chiller, the capacity of one chiller");
    }
    hs_calc calc = {.call = call};
    hs_fluid coolant;
    HS_TRY(hs_calc_coolant(&calc, "--coolant", &coolant, error));
    const hs_plant_brief brief = read_brief(&calc);
    const hs_plant_balance plant = hs_balance_plant(&coolant, &brief);
    hs_calc_properties(&calc, "warm_", "--coolant", &coolant, &plant.warm.heat);
    hs_calc_properties(&calc, "cold_", "--coolant", &coolant, &plant.cold.heat);
    write_working(&calc.sheet, &plant);

    hs_conversion ton = {0};
    (void)hs_unit_find(HS_POWER, "RT", &ton);
    const double cold_load_RT = plant.cold.heat.load_W / ton.scale;
    calc.extra_json = json_object();
    hs_json_set_number(calc.extra_json, "warm_flow_L_s", 1e3 * plant.warm.heat.flow_m3_s);
    hs_json_set_number(calc.extra_json, "cold_flow_L_s", 1e3 * plant.cold.heat.flow_m3_s);
    hs_json_set_number(calc.extra_json, "cold_load_RT", cold_load_RT);

    char chillers[64] = "";
    if (!isnan(plant.chillers)) {
        (void)snprintf(chillers, sizeof chillers, " on %.0f chiller%s", plant.chillers,
                       plant.chillers == 1 ? "" : "s");
    }
    return hs_calc_finish(&calc, error,
                          "The warm loop carries %s in %s. The cold loop carries %s (%.0f RT) in %s%s. To "
                          "last %s, each needs a tank of its own: %s warm and %s cold.",
                          hs_calc_show(&calc, HS_POWER, plant.warm.heat.load_W).text,
                          hs_calc_show(&calc, HS_FLOW, plant.warm.heat.flow_m3_s).text,
                          hs_calc_show(&calc, HS_POWER, plant.cold.heat.load_W).text, cold_load_RT,
                          hs_calc_show(&calc, HS_FLOW, plant.cold.heat.flow_m3_s).text, chillers,
                          hs_calc_show(&calc, HS_DURATION, brief.ride_through_s).text,
                          hs_calc_show(&calc, HS_VOLUME, plant.warm.volume_m3).text,
                          hs_calc_show(&calc, HS_VOLUME, plant.cold.volume_m3).text);
}

static const hs_option *const OPTIONS[] = {
    HS_CALC_POWER("--it", .required = true, .help = "The IT load"),
    HS_CALC_SHARE("--capture", .required = true, .help = "The share of it that goes to liquid"),
    HS_CALC_OPTION("--room-loss", "POWER", HS_POWER, .fallback = "0kW",
                   .help = "Other heat to room air, such as electrical losses"),
    HS_CALC_DIFFERENCE("--delta-t", .fallback = "10K", .help = "The rise in both loops"),
    HS_CALC_DIFFERENCE("--cold-delta-t", .help = "The cold loop's rise, if it differs"),
    HS_CALC_TEMPERATURE("--warm-supply", .fallback = "30C", .help = "The warm loop's supply"),
    HS_CALC_TEMPERATURE("--cold-supply", .fallback = "18C", .help = "The cold loop's supply"),
    HS_CALC_POWER("--chiller", .help = "The capacity of one of the cold loop's chillers"),
    HS_OPTION("--standby", .value = "N", .takes = HS_TAKES_COUNT, .fallback = "1",
              .help = "Chillers beyond those that the load needs"),
    HS_CALC_OPTION("--time", "DURATION", HS_DURATION, .fallback = "10min",
                   .help = "How long the tanks must last"),
    HS_CALC_SHARE("--efficiency", .positive = true, .fallback = "0.8",
                  .help = "The share of a tank's volume that comes out cold"),
    HS_CALC_COOLANT("--coolant", "water", "In both loops"),
    &hs_option_units,
    &hs_option_json,
    NULL,
};

const hs_command hs_calc_plant = {
    .name = "plant",
    .summary = "Size a hall's warm and cold loops: loads, flows, chillers and tanks",
    .examples = HS_WORDS("calc plant --it 24MW --capture 0.85 --room-loss 0.6MW --chiller 700RT"),
    .options = OPTIONS,
    .run = run,
};
