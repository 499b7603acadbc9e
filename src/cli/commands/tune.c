/* heatsoak tune: what gains would suit the scenario's controllers? */
#include "study/tune.h"

#include "cli/answer.h"
#include "cli/study_input.h"
#include "present/terminal/summaries.h"

static hs_status tune(hs_call *call, hs_error *error) {
    HS_TRY(hs_call_load_scenario(call, error));
    HS_SCOPED(hs_tune_result_free) hs_tune_result result;
    HS_TRY(hs_study_tune(call->scenario, &(hs_run_control){0}, &result, error));
    (void)hs_call_take_outcome(call, &result.outcome);
    if (call->json) {
        return hs_call_print_json(call, json_incref(result.outcome.json), error);
    }
    hs_print_sheet(&call->out, hs_describe_tuning, result.outcome.title, result.outcome.json);
    return HS_OK;
}

const hs_command hs_command_tune = {
    .name = "tune",
    .summary = "Suggest gains for a scenario's valves, pumps, fans and chillers",
    .description = "They come from the plant as linearised at full load, with its sensors and scan periods. "
                   "The scenario's events are left out.",
    .examples = HS_WORDS("tune hall.cfg", "tune hall.cfg --set pods.main.sensor.dead_time=4s"),
    .options = HS_OPTIONS(&hs_option_scenario, &hs_option_set, &hs_option_json, &hs_option_units),
    .run = tune,
};
