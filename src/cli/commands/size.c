/* heatsoak size: the smallest tank, or the limit of one setting, that still passes. */
#include "cli/answer.h"
#include "cli/study_input.h"

static hs_status run_size(hs_call *call, hs_error *error) {
    const hs_argument *second_end = hs_call_value(call, "--between", 1);
    hs_size_options options = {.question = {.path = hs_call_text(call, "--vary"),
                                            .between = {hs_call_text(call, "--between"),
                                                        second_end != NULL ? second_end->text : NULL},
                                            .loops = hs_call_texts(call, "--loop"),
                                            .resize = hs_call_has(call, "--resize"),
                                            .worst_hour = hs_call_has(call, "--worst-hour")},
                               .quick = hs_call_has(call, "--quick")};
    HS_TRY(options.question.loops != NULL ? hs_call_prepare_study(call, ".size.h5", &options.output, error)
                                          : HS_OUT_OF_MEMORY(error));
    const hs_run_control control = hs_call_run_control(call);
    HS_SCOPED(hs_size_result_free) hs_size_result result;
    const hs_status status = hs_study_size(call->scenario, &options, &control, &result, error);
    return hs_call_answer_size(call, &result, status, error);
}

const hs_command hs_command_size = {
    .name = "size",
    .summary = "Find the smallest tank, or the limit of one setting, that still passes",
    .description =
        "Simulates the scenario's events and the recovery again and again, until a value that meets the "
        "requirements lies within 0.2 % of one that does not. A tank is shown beside the hand formula, with "
        "the reasons why they differ. The search is then made again with typical values in place of any "
        "best-case "
        "defaults. The exit status is 1 if no value passes.",
    .examples = HS_WORDS("size hall.cfg", "size hall.cfg --loop cold --worst-hour",
                         "size hall.cfg --vary loops.cold.chiller.restart --between 1min 30min"),
    .options = HS_OPTIONS(
        &hs_option_scenario,
        HS_OPTION("--loop", .value = "NAME", .repeats = true,
                  .help = "Size this loop's tank, and leave the others as they are"),
        HS_OPTION("--vary", .value = "PATH", .help = "Find the limit of this setting, in place of the tanks"),
        HS_OPTION("--between", .value = "A B", .help = "The ends of that search"),
        HS_FLAG("--resize", "Size unsized equipment afresh for each value tried"),
        HS_FLAG("--worst-hour", "Start at the hour of the weather file that is hardest to ride through"),
        &hs_option_result, &hs_option_no_result, &hs_option_report, &hs_option_quick, &hs_option_set,
        &hs_option_threads, &hs_option_json, &hs_option_units),
    .run = run_size,
};
