/* heatsoak run: what happens, and when. */
#include "cli/commands/report.h"
#include "cli/load_scenario.h"
#include "cli/process.h"
#include "io/json/summary.h"
#include "io/result/row_relay.h"
#include "io/result/run_file.h"
#include "present/terminal/progress.h"
#include "present/terminal/run_summary.h"

typedef struct {
    hs_call *call;
    hs_simulation *simulation;
    const char *path; /* NULL if no result is kept */
    hs_run_file result;
    hs_row_relay *relay;
    hs_summary summary;
} run;

static hs_status begin_result(run *self, hs_error *error) {
    self->path = hs_call_output_path(self->call, ".h5");
    if (self->path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const hs_model *model = hs_simulation_model(self->simulation);
    const hs_provenance provenance =
        hs_call_provenance(self->call, hs_simulation_scenario(self->simulation), model);
    HS_TRY(hs_call_check_report(self->call, self->path, &provenance, error));
    hs_recording recording = hs_recording_of(model);
    HS_TRY(hs_run_file_begin(&self->result, self->path, &provenance, &recording, error));
    HS_TRY(hs_row_relay_create(model, &recording, &self->relay, error));
    return hs_simulation_record(self->simulation, &recording, error);
}

static hs_status simulate(run *self, const atomic_bool *interrupted, hs_error *error) {
    const double duration_s = hs_seconds(hs_simulation_model(self->simulation)->duration);
    hs_progress progress = hs_progress_begin(&self->call->err, "Simulating");
    hs_status status = HS_OK;
    while (status == HS_OK && !hs_simulation_is_done(self->simulation) && !atomic_load(interrupted)) {
        status = hs_simulation_step(self->simulation, error);
        hs_progress_update(&progress, hs_simulation_time_s(self->simulation) / duration_s);
    }
    hs_progress_clear(&progress);
    HS_TRY(status);
    const hs_summary_depth depth =
        hs_simulation_is_done(self->simulation) ? HS_SUMMARY_FULL : HS_SUMMARY_PLAIN;
    return hs_simulation_summarise(self->simulation, depth, &self->summary, error);
}

static hs_status commit_result(run *self, hs_error *error) {
    HS_TRY(hs_row_relay_drain(self->relay, error));
    const char *beside =
        self->summary.complete ? NULL : hs_array_file_spare_earlier(self->result.file, "partial");
    if (beside != NULL) {
        self->path = hs_arena_text(&self->call->arena, beside);
    }
    return hs_run_file_commit(&self->result, &self->summary, error);
}

static hs_status print_summary(const run *self, hs_error *error) {
    hs_call *call = self->call;
    hs_notes_add_all(&call->warnings, &self->summary.warnings);
    if (call->json) {
        return hs_call_print_json(call, hs_summary_json(&self->summary), error);
    }
    hs_print_run_summary(&call->out, hs_simulation_model(self->simulation)->scenario->title, &self->summary);
    if (self->path != NULL) {
        hs_terminal_line(&call->out, HS_FAINT, "Wrote %s", self->path);
    }
    return HS_OK;
}

static hs_status carry_out(run *self, hs_error *error) {
    HS_TRY(hs_call_load_simulation(self->call, &self->simulation, error));
    hs_simulation_use_threads(self->simulation, hs_call_threads(self->call));
    const atomic_bool *interrupted = hs_process_catch_interrupt();
    const bool keep = !hs_call_has(self->call, "--no-output");
    HS_TRY(keep ? begin_result(self, error) : hs_call_check_report(self->call, NULL, NULL, error));
    HS_TRY(simulate(self, interrupted, error));
    HS_TRY(keep ? commit_result(self, error) : HS_OK);
    HS_TRY(print_summary(self, error));
    if (!self->summary.complete) {
        const hs_shown reached = hs_show(HS_DURATION, self->summary.simulated_s, HS_UNITS_SI);
        return self->path == NULL
                   ? HS_FAIL(error, "interrupted at %s", reached.text)
                   : HS_FAIL(error, "interrupted at %s; %s holds the run so far, marked as partial",
                             reached.text, self->path);
    }
    self->call->unmet =
        self->summary.verdict == HS_VERDICT_FAIL || self->summary.verdict == HS_VERDICT_INCONCLUSIVE;
    return hs_call_write_report(self->call, self->path, error);
}

static hs_status run_scenario(hs_call *call, hs_error *error) {
    run self = {.call = call};
    const hs_status status = carry_out(&self, error);
    hs_row_relay_free(self.relay);
    hs_run_file_abandon(&self.result);
    hs_summary_free(&self.summary);
    hs_simulation_free(self.simulation);
    return status;
}

const hs_command hs_command_run = {
    .name = "run",
    .summary = "Simulate a scenario: what happens, and when",
    .description =
        "Prints the verdict, a timeline, and the peaks and margins, and writes every signal to an HDF5 file. "
        "Ctrl-C keeps what has been simulated, marked as partial.",
    .examples = HS_WORDS("run hall.cfg", "run hall.cfg --set \"loops.warm.tank.volume=200 m3\" -o small.h5",
                         "run hall.cfg --json --no-output"),
    .options = HS_OPTIONS(
        &hs_option_scenario,
        HS_OPTION_OUTPUT("FILE.h5",
                         "The result file; by default, named after the scenario, in the working folder"),
        HS_OPTION("--no-output", .takes = HS_TAKES_NOTHING, .help = "Write no result file"),
        &hs_option_report, &hs_option_set, &hs_option_threads, &hs_option_json, &hs_option_units),
    .run = run_scenario,
};
