#include <math.h>

#include "cli/commands/calc/calculator.h"

static hs_status run(hs_call *call, hs_error *error) {
    hs_calc calc = {.call = call};
    hs_fluid coolant;
    HS_TRY(hs_calc_coolant(&calc, "--coolant", &coolant, error));
    hs_capture_balance rack = {.power_W = hs_calc_option(&calc, "--power"), .heat.load_W = NAN};
    rack.heat.flow_m3_s = hs_calc_option(&calc, "--flow");
    rack.heat.supply_C = hs_calc_option(&calc, "--supply");
    rack.heat.delta_t_K = hs_calc_option(&calc, "--return") - rack.heat.supply_C;
    if (rack.heat.delta_t_K < 0) {
        return HS_REFUSE(error,
                         "--return is colder than --supply; the supply is the coolant going into the rack");
    }
    rack = hs_balance_capture(&coolant, rack);
    if (rack.capture > 1) {
        hs_notes_add(&call->warnings,
                     "the coolant gains more heat than the rack draws; check the sensors and the "
                     "coolant, and whether the room is warming the pipes");
    }

    hs_worksheet *sheet = &calc.sheet;
    hs_calc_properties(&calc, "", "--coolant", &coolant, &rack.heat);
    hs_worksheet_step(sheet, "delta_t", HS_DIFFERENCE, rack.heat.delta_t_K, "return - supply");
    hs_worksheet_step(sheet, "liquid_heat", HS_POWER, rack.heat.load_W,
                      "density * specific_heat * flow * delta_t");
    hs_worksheet_step(sheet, "air_heat", HS_POWER, rack.air_W, "power - liquid_heat");
    hs_worksheet_step(sheet, "capture", HS_FRACTION, rack.capture, "liquid_heat / power");
    return hs_calc_finish(&calc, error, "The liquid captures %.1f %% of the power, and leaves %s to the air.",
                          100 * rack.capture, hs_calc_show(&calc, HS_POWER, rack.air_W).text);
}

static const hs_option *const OPTIONS[] = {
    HS_CALC_POWER("--power", .required = true, .help = "What the rack draws"),
    HS_CALC_FLOW("--flow", .required = true, .help = "The coolant's flow"),
    HS_CALC_TEMPERATURE("--supply", .required = true, .help = "The coolant going in"),
    HS_CALC_TEMPERATURE("--return", .required = true, .help = "The coolant coming out"),
    HS_CALC_COOLANT("--coolant", "water", "The coolant"),
    &hs_option_units,
    &hs_option_json,
    NULL,
};

const hs_command hs_calc_capture = {
    .name = "capture",
    .summary = "Find the share of a rack's power that its coolant carries away",
    .examples = HS_WORDS("calc capture --power 118kW --flow 150L/min --supply 30C --return 40.2C"),
    .options = OPTIONS,
    .run = run,
};
