#include <math.h>

#include "cli/commands/calc/calculator.h"

static hs_status run(hs_call *call, hs_error *error) {
    if (hs_call_has(call, "--time") == hs_call_has(call, "--volume")) {
        return HS_REFUSE(error, "give either --time or --volume; the other is worked out");
    }
    hs_calc calc = {.call = call};
    hs_fluid coolant;
    HS_TRY(hs_calc_coolant(&calc, "--coolant", &coolant, error));
    hs_tank_balance tank = {.heat.flow_m3_s = NAN};
    tank.heat.load_W = hs_calc_option(&calc, "--load");
    tank.time_s = hs_calc_option(&calc, "--time");
    tank.volume_m3 = hs_calc_option(&calc, "--volume");
    tank.heat.delta_t_K = hs_calc_option(&calc, "--delta-t");
    tank.efficiency = hs_calc_option(&calc, "--efficiency");
    tank.heat.supply_C = hs_calc_option(&calc, "--supply");
    tank = hs_balance_tank(&coolant, tank);

    hs_worksheet *sheet = &calc.sheet;
    hs_calc_properties(&calc, "", "--coolant", &coolant, &tank.heat);
    hs_worksheet_step(sheet, "flow", HS_FLOW, tank.heat.flow_m3_s,
                      "load / (density * specific_heat * delta_t)");
    if (hs_call_has(call, "--time")) {
        hs_worksheet_step(sheet, "volume", HS_VOLUME, tank.volume_m3, "flow * time / efficiency");
    } else {
        hs_worksheet_step(sheet, "time", HS_DURATION, tank.time_s, "volume * efficiency / flow");
    }
    hs_worksheet_step(sheet, "usable_energy", HS_ENERGY, tank.usable_J, "load * time");
    return hs_calc_finish(&calc, error, "A tank of %s carries %s for %s.",
                          hs_calc_show(&calc, HS_VOLUME, tank.volume_m3).text,
                          hs_show_cooling(tank.heat.load_W, call->out.units).text,
                          hs_calc_show(&calc, HS_DURATION, tank.time_s).text);
}

static const hs_option *const OPTIONS[] = {
    HS_CALC_POWER("--load", .required = true, .help = "The heat that the tank takes up"),
    HS_CALC_DIFFERENCE("--delta-t", .required = true,
                       .help = "The return minus the tank's charge temperature"),
    HS_CALC_OPTION("--time", "DURATION", HS_DURATION, .positive = true, .help = "How long it must last"),
    HS_CALC_OPTION("--volume", "VOLUME", HS_VOLUME, .positive = true,
                   .help = "Its volume, to find how long it lasts"),
    HS_CALC_SHARE("--efficiency", .positive = true, .fallback = "0.8",
                  .help = "The share of its volume that comes out cold"),
    HS_CALC_TEMPERATURE("--supply", .fallback = "18C", .help = "The charge temperature"),
    HS_CALC_COOLANT("--coolant", "water", "What it holds"),
    &hs_option_units,
    &hs_option_json,
    NULL,
};

const hs_command hs_calc_tank = {
    .name = "tank",
    .summary = "Find the volume of a ride-through tank, or how long one lasts",
    .description =
        "The formula gives no credit for the water in the pipes or for chillers that are ramping up.",
    .examples = HS_WORDS("calc tank --load 4.2MW --time 10min --delta-t 10K",
                         "calc tank --load 1200RT --volume 20000gal --delta-t 18F --units us"),
    .options = OPTIONS,
    .run = run,
};
