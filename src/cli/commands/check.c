/* heatsoak check: is the scenario valid, what is its steady balance, and what was assumed? */
#include <stdlib.h>

#include "cli/load_scenario.h"
#include "io/scenario/writer.h"
#include "present/terminal/design_review.h"
#include "study/design_review_json.h"

static hs_status print_resolved(const hs_call *call, const hs_model *model, hs_error *error) {
    char *text = NULL;
    HS_TRY(hs_spec_write(model->spec, HS_WRITE_RESOLVED, "", &text, error));
    (void)fputs(text, call->out.stream);
    free(text);
    return HS_OK;
}

static hs_status print_review(hs_call *call, const hs_design_review *review, hs_error *error) {
    const hs_assumption_scope scope =
        hs_call_has(call, "--all") ? HS_ALL_ASSUMPTIONS : HS_ASSUMPTIONS_THAT_MATTER;
    hs_notes_add_all(&call->warnings, &review->model->warnings);
    call->unmet = review->faults.count > 0;
    if (hs_call_has(call, "--resolved")) {
        hs_notes_add_all(&call->warnings, &review->faults);
        return print_resolved(call, review->model, error);
    }
    if (call->json) {
        return hs_call_print_json(call, hs_design_review_json(review, scope), error);
    }
    hs_print_design_review(&call->out, review, scope);
    return HS_OK;
}

static hs_status check_scenario(hs_call *call, hs_error *error) {
    if (call->json && hs_call_has(call, "--resolved")) {
        return HS_REFUSE(error, "--resolved prints scenario text; for JSON, use --all");
    }
    hs_simulation *simulation = NULL;
    HS_TRY(hs_call_load_simulation(call, &simulation, error));
    hs_design_review review;
    hs_status status = hs_design_review_make(simulation, &review, error);
    if (status == HS_OK) {
        status = print_review(call, &review, error);
    }
    hs_design_review_free(&review);
    hs_simulation_free(simulation);
    return status;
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
                          HS_OPTION("--all", .takes = HS_TAKES_NOTHING,
                                    .help = "List every value that you did not give, and how it was found"),
                          HS_OPTION("--resolved", .takes = HS_TAKES_NOTHING,
                                    .help = "Print only the scenario, with every value filled in"),
                          &hs_option_set, &hs_option_json, &hs_option_units),
    .run = check_scenario,
};
