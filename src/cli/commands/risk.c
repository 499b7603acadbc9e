/* heatsoak risk: what does a design lose in a year, and to what? */
#include "cli/answer.h"
#include "cli/study_input.h"
#include "study/scoped.h"

static hs_status run_cause(hs_call *call, const hs_study_output *output, const hs_run_control *control,
                           hs_error *error) {
    HS_SCOPED(hs_risk_result_free) hs_risk_result risk;
    HS_SCOPED_SCENARIO *example = NULL;
    HS_TRY(hs_study_risk(call->scenario, &(hs_risk_options){0}, control, &risk, error));
    HS_TRY(hs_risk_example(&risk, (size_t)hs_call_number(call, "--cause"), &example, error));
    HS_SCOPED(hs_run_result_free) hs_run_result result;
    const hs_status status =
        hs_study_run(example, &(hs_run_options){.quick = true, .output = *output}, control, &result, error);
    return hs_call_answer_run(call, &result, status, error);
}

static hs_status run_risk(hs_call *call, hs_error *error) {
    const bool of_cause = hs_call_has(call, "--cause");
    const char *ending = of_cause
                             ? hs_arena_format(&call->arena, ".cause%.0f.h5", hs_call_number(call, "--cause"))
                             : ".risk.h5";
    hs_risk_options options = {0};
    HS_TRY(ending != NULL ? hs_call_prepare_study(call, ending, &options.output, error)
                          : HS_OUT_OF_MEMORY(error));
    if (hs_call_has(call, "--weather")) {
        HS_TRY(hs_scenario_override(call->scenario, "site.weather", hs_call_text(call, "--weather"),
                                    HS_SET_BY("--weather"), error));
    }
    const hs_run_control control = hs_call_run_control(call);
    if (of_cause) {
        return run_cause(call, &options.output, &control, error);
    }
    HS_SCOPED(hs_risk_result_free) hs_risk_result result;
    const hs_status status = hs_study_risk(call->scenario, &options, &control, &result, error);
    return hs_call_answer_risk(call, &result, status, error);
}

const hs_command hs_command_risk = {
    .name = "risk",
    .summary = "What a design loses in a year to failures, outages and sags",
    .description = "Simulates each thing that has a failure rate failing, alone and in pairs, at hours drawn "
                   "from the weather. The scenario's own events are left out. "
                   "To compare designs, use `heatsoak sweep --risk`.",
    .examples = HS_WORDS("risk hall.cfg", "risk hall.cfg --set risk.rates=published --weather miami",
                         "risk hall.cfg --cause 1 --report"),
    .options = HS_OPTIONS(
        &hs_option_scenario, &hs_option_weather,
        HS_OPTION("--cause", .value = "RANK", .takes = HS_TAKES_COUNT, .least = 1,
                  .help = "Run the worst case that was met of this cause, in full"),
        HS_OPTION_OUTPUT("FILE.h5", "The result file; by default SCENARIO.risk.h5, in the working folder"),
        &hs_option_no_result, &hs_option_report, &hs_option_set, &hs_option_threads, &hs_option_json,
        &hs_option_units),
    .run = run_risk,
};
