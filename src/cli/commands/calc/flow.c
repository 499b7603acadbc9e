#include "cli/commands/calc/calculator.h"

static hs_status run(hs_call *call, hs_error *error) {
    const bool has_load = hs_call_has(call, "--load");
    const bool has_rise = hs_call_has(call, "--delta-t");
    const bool has_flow = hs_call_has(call, "--flow");
    if (has_load + has_rise + has_flow != 2) {
        return HS_REFUSE(error, "give two of --load, --delta-t and --flow; the third is worked out");
    }
    hs_calc calc = {.call = call};
    hs_fluid coolant;
    HS_TRY(hs_calc_coolant(&calc, "--coolant", &coolant, error));
    hs_heat_balance balance = {0};
    balance.load_W = hs_calc_option(&calc, "--load");
    balance.delta_t_K = hs_calc_option(&calc, "--delta-t");
    balance.flow_m3_s = hs_calc_option(&calc, "--flow");
    balance.supply_C = hs_calc_option(&calc, "--supply");
    balance = hs_balance_heat(&coolant, balance);

    hs_worksheet *sheet = &calc.sheet;
    hs_calc_properties(&calc, "", "--coolant", &coolant, &balance);
    hs_worksheet_given(sheet, "viscosity", HS_VISCOSITY, balance.properties.viscosity_Pa_s,
                       "not needed here");
    if (!has_flow) {
        hs_worksheet_step(sheet, "flow", HS_FLOW, balance.flow_m3_s,
                          "load / (density * specific_heat * delta_t)");
    } else if (!has_load) {
        hs_worksheet_step(sheet, "load", HS_POWER, balance.load_W,
                          "density * specific_heat * flow * delta_t");
    } else {
        hs_worksheet_step(sheet, "delta_t", HS_DIFFERENCE, balance.delta_t_K,
                          "load / (density * specific_heat * flow)");
    }
    hs_worksheet_step(sheet, "return", HS_TEMPERATURE, balance.supply_C + balance.delta_t_K,
                      "supply + delta_t");
    return hs_calc_finish(&calc, error, "%s of %s carries %s with a rise of %s. That is %s for each kW.",
                          hs_calc_show(&calc, HS_FLOW, balance.flow_m3_s).text,
                          hs_call_text(call, "--coolant"), hs_calc_show(&calc, HS_POWER, balance.load_W).text,
                          hs_calc_show(&calc, HS_DIFFERENCE, balance.delta_t_K).text,
                          hs_calc_show(&calc, HS_FLOW, 1e3 * balance.flow_m3_s / balance.load_W).text);
}

static const hs_option *const OPTIONS[] = {
    HS_CALC_POWER("--load", .help = "The heat to carry"),
    HS_CALC_DIFFERENCE("--delta-t", .help = "The coolant's rise"),
    HS_CALC_FLOW("--flow", .help = "The coolant's flow"),
    HS_CALC_TEMPERATURE("--supply", .fallback = "30C", .help = "The coolant going in"),
    HS_CALC_COOLANT("--coolant", "water", "The coolant"),
    &hs_option_units,
    &hs_option_json,
    NULL,
};

const hs_command hs_calc_flow = {
    .name = "flow",
    .summary = "Find the flow, the rise or the load from the other two",
    .examples = HS_WORDS("calc flow --load 108kW --delta-t 10K",
                         "calc flow --load 120kW --flow 41gpm --coolant pg25 --units us"),
    .options = OPTIONS,
    .run = run,
};
