/* heatsoak size: the smallest tank, or the limit of one setting, that still passes. */
#include "cli/commands/report.h"
#include "cli/load_scenario.h"
#include "cli/run_control.h"
#include "present/terminal/size_summary.h"
#include "study/size/result.h"

typedef struct {
    hs_call *call;
    hs_scenario *scenario;
    hs_model *model;
    hs_sizing sizing;
} study;

static hs_status find(study *self, hs_error *error) {
    hs_call *call = self->call;
    const char **between = hs_call_texts(call, "--between");
    const char **loops = hs_call_texts(call, "--loop");
    if (between == NULL || loops == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const hs_size_question question = {.path = hs_call_text(call, "--vary"),
                                       .origin = {.source = HS_FROM_OVERRIDE, .file = "--vary"},
                                       .between = {between[0], between[0] != NULL ? between[1] : NULL},
                                       .loops = loops,
                                       .resize = hs_call_has(call, "--resize"),
                                       .worst_hour = hs_call_has(call, "--worst-hour")};
    hs_progress progress;
    const hs_run_control control = hs_call_run_control(call, "Sizing", &progress);
    const hs_status status = hs_sizing_find(self->scenario, &question, &control, &self->sizing, error);
    hs_progress_clear(&progress);
    return status;
}

static hs_status print(const study *self, const char *path, hs_error *error) {
    const hs_call *call = self->call;
    if (call->json) {
        return hs_call_print_json(call, hs_sizing_json(&self->sizing), error);
    }
    hs_print_sizing(&call->out, self->model->scenario->title, &self->sizing);
    if (path != NULL) {
        hs_terminal_break(&call->out);
        hs_terminal_line(&call->out, HS_FAINT, "Wrote %s", path);
    }
    return HS_OK;
}

static hs_status carry_out(study *self, hs_error *error) {
    hs_call *call = self->call;
    const bool keep = !hs_call_has(call, "--no-output");
    const char *path = keep ? hs_call_output_path(call, ".size.h5") : NULL;
    if (keep && path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    HS_TRY(hs_call_load_scenario(call, &self->scenario, error));
    HS_TRY(hs_scenario_compile(self->scenario, &self->model, error));
    const hs_provenance provenance = hs_call_provenance(call, self->scenario, self->model);
    HS_TRY(hs_call_check_report(call, path, &provenance, error));
    HS_TRY(path != NULL ? hs_result_file_check(path, &provenance, error) : HS_OK);
    HS_TRY(find(self, error));
    HS_TRY(path != NULL ? hs_sizing_write(&self->sizing, path, &provenance, error) : HS_OK);
    hs_notes_add_all(&call->warnings, &self->sizing.warnings);
    call->unmet = !hs_sizing_passes(&self->sizing);
    HS_TRY(print(self, path, error));
    return hs_call_write_report(call, path, error);
}

static hs_status run_size(hs_call *call, hs_error *error) {
    if (hs_call_has(call, "--vary") && hs_call_has(call, "--loop")) {
        return HS_REFUSE(error, "--loop chooses whose tank is sized; give it or --vary, but not both");
    }
    study self = {.call = call};
    const hs_status status = carry_out(&self, error);
    hs_sizing_free(&self.sizing);
    hs_model_free(self.model);
    hs_scenario_free(self.scenario);
    return status;
}

const hs_command hs_command_size = {
    .name = "size",
    .summary = "Find the smallest tank, or the limit of one setting, that still passes",
    .description =
        "Simulates the scenario's events and the recovery again and again, until a value that meets the "
        "requirements lies within 0.2 % of one that does not. A tank is shown beside the hand formula, with "
        "the reasons why they differ. The exit status is 1 if no value passes.",
    .examples = HS_WORDS("size hall.cfg", "size hall.cfg --loop cold --worst-hour",
                         "size hall.cfg --vary loops.cold.chiller.restart --between 1min 30min"),
    .options = HS_OPTIONS(
        &hs_option_scenario,
        HS_OPTION("--loop", .value = "NAME", .repeats = true,
                  .help = "Size this loop's tank, and leave the others as they are"),
        HS_OPTION("--vary", .value = "PATH", .help = "Find the limit of this setting, in place of the tanks"),
        HS_OPTION("--between", .value = "A B", .help = "The ends of that search"),
        HS_OPTION("--resize", .takes = HS_TAKES_NOTHING,
                  .help = "Size unsized equipment afresh for each value tried"),
        HS_OPTION("--worst-hour", .takes = HS_TAKES_NOTHING,
                  .help = "Start at the hour of the weather file that is hardest to ride through"),
        HS_OPTION_OUTPUT("FILE.h5",
                         "The result file; by default, named after the scenario, in the working folder"),
        HS_OPTION("--no-output", .takes = HS_TAKES_NOTHING, .help = "Write no result file"),
        &hs_option_report, &hs_option_set, &hs_option_threads, &hs_option_json, &hs_option_units),
    .run = run_size,
};
