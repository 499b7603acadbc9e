/* heatsoak compare: how far is the model from a site's measurements? */
#include "cli/load_scenario.h"
#include "cli/trend_options.h"
#include "present/calibration.h"
#include "study/fit/calibration_json.h"

static hs_status answer(hs_call *call, const hs_comparison *comparison, hs_error *error) {
    HS_TRY(hs_call_write_overlay(call, comparison, NULL, error));
    if (call->json) {
        return hs_call_print_json(call, hs_comparison_json(comparison), error);
    }
    hs_print_comparison(&call->out, comparison);
    hs_call_mention_overlay(call);
    return HS_OK;
}

static hs_status compare(hs_call *call, hs_error *error) {
    hs_scenario *scenario = NULL;
    hs_trend_log trend;
    hs_comparison comparison = {0};
    HS_TRY(hs_call_load_scenario(call, &scenario, error));
    hs_status status = hs_call_read_trend(call, scenario, &trend, error);
    if (status == HS_OK) {
        status =
            hs_compare(&trend, trend.scenario, &(hs_run_control){0}, &comparison, &call->warnings, error);
    }
    status = status == HS_OK ? answer(call, &comparison, error) : status;
    hs_comparison_free(&comparison);
    hs_trend_log_free(&trend);
    hs_scenario_free(scenario);
    return status;
}

const hs_command hs_command_compare = {
    .name = "compare",
    .summary = "Compare a scenario with a site's measurements",
    .description = "Runs the scenario for as long as the log lasts, and gives each measured signal's RMSE, "
                   "bias, peak error and CV(RMSE).",
    .examples =
        HS_WORDS("compare plant.cfg test.csv --match \"loop_supply_temperature=CHW supply\"",
                 "compare plant.cfg test.csv --drive \"loops.warm.load=Load bank\" --report test.html"),
    .options = HS_OPTIONS(&hs_option_scenario, &hs_option_measured, HS_TREND_OPTIONS, &hs_option_set,
                          &hs_option_json, &hs_option_units),
    .run = compare,
};
