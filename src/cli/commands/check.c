/* heatsoak check: is the scenario valid, what is its steady balance, and what was assumed? */
#include "study/check.h"

#include "cli/answer.h"
#include "cli/study_input.h"
#include "present/terminal/design_review.h"

static hs_status check_scenario(hs_call *call, hs_error *error) {
    const hs_check_options options = {hs_call_has(call, "--all") ? HS_ALL_ASSUMPTIONS
                                                                 : HS_ASSUMPTIONS_THAT_MATTER,
                                      hs_call_has(call, "--resolved")};
    if (call->json && options.resolved) {
        return HS_REFUSE(error, "--resolved prints scenario text; for JSON, use --all");
    }
    HS_TRY(hs_call_load_scenario(call, error));
    HS_SCOPED(hs_check_result_free) hs_check_result result;
    HS_TRY(hs_study_check(call->scenario, &options, &(hs_run_control){0}, &result, error));
    (void)hs_call_take_outcome(call, &result.outcome);
    if (call->json) {
        return hs_call_print_json(call, json_incref(result.outcome.json), error);
    }
    if (options.resolved) {
        (void)fputs(result.resolved, call->out.stream);
    } else {
        hs_print_design_review(&call->out, &result, options.scope);
    }
    return HS_OK;
}

const hs_command hs_command_check = {
    .name = "check",
    .summary = "Check a scenario: its steady balance, and what was assumed or auto-sized",
    .description =
        "Exits with 2 if the scenario is not valid, and with 1 if it is valid but its design is impossible, "
        "as when a pump cannot reach its flow.",
    .examples =
        HS_WORDS("check hall.cfg", "check hall.cfg --all --units us", "check hall.cfg --resolved > full.cfg"),
    .options = HS_OPTIONS(&hs_option_scenario,
                          HS_FLAG("--all", "List every value that you did not give, and how it was found"),
                          HS_FLAG("--resolved", "Print only the scenario, with every value filled in"),
                          &hs_option_set, &hs_option_json, &hs_option_units),
    .run = check_scenario,
};
