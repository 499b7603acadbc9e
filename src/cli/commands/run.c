/* heatsoak run: what happens, and when. */
#include "cli/answer.h"
#include "cli/study_input.h"

static hs_status run_scenario(hs_call *call, hs_error *error) {
    hs_run_options options = {.quick = hs_call_has(call, "--quick")};
    HS_TRY(hs_call_prepare_study(call, ".h5", &options.output, error));
    const hs_run_control control = hs_call_run_control(call);
    HS_SCOPED(hs_run_result_free) hs_run_result result;
    const hs_status status = hs_study_run(call->scenario, &options, &control, &result, error);
    return hs_call_answer_run(call, &result, status, error);
}

const hs_command hs_command_run = {
    .name = "run",
    .summary = "Simulate a scenario: what happens, and when",
    .description =
        "Prints the verdict, a timeline, and the peaks and margins, and writes every signal to an HDF5 file. "
        "Ctrl-C keeps what has been simulated, marked as partial.",
    .examples = HS_WORDS("run hall.cfg", "run hall.cfg --set \"loops.warm.tank.volume=200 m3\" -o small.h5",
                         "run hall.cfg --json --no-output"),
    .options =
        HS_OPTIONS(&hs_option_scenario, &hs_option_result, &hs_option_no_result, &hs_option_report,
                   &hs_option_quick, &hs_option_set, &hs_option_threads, &hs_option_json, &hs_option_units),
    .run = run_scenario,
};
