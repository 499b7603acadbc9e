/* heatsoak year: energy, water and free cooling over a year, its levers, and ride-through by hour. */
#include "study/year/year.h"
#include "cli/commands/report.h"
#include "cli/load_scenario.h"
#include "cli/run_control.h"
#include "io/json/json.h"
#include "present/terminal/progress.h"
#include "present/terminal/year_summary.h"
#include "study/year/file.h"
#include "study/year/json.h"

typedef struct {
    hs_call *call;
    hs_scenario *scenario;
    hs_progress progress;
    hs_run_control control;
    hs_year year;
    hs_levers levers;
    bool ranked;
    hs_rides rides;
    const char *path; /* NULL if no result is kept */
    hs_array_file *file;
} study;

static const hs_run_control *begin_phase(study *self, const char *label) {
    hs_progress_clear(&self->progress);
    self->progress = hs_progress_begin(&self->call->err, label);
    return &self->control;
}

static hs_status load(study *self, hs_error *error) {
    hs_call *call = self->call;
    HS_TRY(hs_call_load_scenario(call, &self->scenario, error));
    if (!hs_call_has(call, "--weather")) {
        return hs_year_ensure_weather(self->scenario, &call->warnings, error);
    }
    return hs_scenario_override(self->scenario, "site.weather", hs_call_text(call, "--weather"),
                                (hs_origin){.source = HS_FROM_OVERRIDE, .file = "--weather"}, error);
}

static hs_status begin_result(study *self, hs_error *error) {
    self->path = hs_call_output_path(self->call, ".year.h5");
    if (self->path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const hs_provenance provenance =
        hs_call_provenance(self->call, self->scenario, hs_simulation_model(self->year.simulation));
    HS_TRY(hs_call_check_report(self->call, self->path, &provenance, error));
    return hs_result_file_begin(self->path, "year", &provenance, &self->file, error);
}

static hs_status ride_through(study *self, hs_error *error) {
    hs_call *call = self->call;
    if (!hs_call_has(call, "--worst-hour") && !hs_call_has(call, "--every") && !hs_call_has(call, "--at")) {
        return HS_OK;
    }
    const hs_ride_plan plan = {hs_call_number(call, "--every"), hs_call_texts(call, "--at")};
    if (plan.starts == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    if (hs_group_count(self->scenario->spec->root, "events") == 0) {
        hs_notes_add(&call->warnings, "the scenario has no events, so there is nothing to ride through");
    }
    return hs_year_ride(self->scenario, &plan, begin_phase(self, "Ride-through"), &self->rides, error);
}

static hs_status rank_levers(study *self, hs_error *error) {
    if (hs_call_has(self->call, "--levers")) {
        HS_TRY(hs_levers_rank(self->scenario, &self->year, self->call->out.units, begin_phase(self, "Levers"),
                              &self->levers, error));
        self->ranked = true;
    }
    return HS_OK;
}

/* An interruption loses only the phase in hand. */
static hs_status study_further(study *self, hs_error *error) {
    hs_status status = self->year.summary.complete ? ride_through(self, error) : HS_OK;
    status = status == HS_OK && self->year.summary.complete ? rank_levers(self, error) : status;
    if (status == HS_FAILED && hs_is_interrupted(&self->control)) {
        self->year.summary.complete = false;
        return HS_OK;
    }
    return status;
}

static json_t *summary_json(const study *self) {
    json_t *json = hs_year_json(&self->year);
    hs_json_set(json, "levers", self->ranked ? hs_levers_json(&self->levers) : json_null());
    hs_json_set(json, "ride_through",
                self->rides.count > 0 ? hs_rides_json(&self->rides, &self->year) : json_null());
    hs_json_set(json, "warnings", hs_json_notes(&self->call->warnings));
    return json;
}

static hs_status commit_result(study *self, hs_error *error) {
    const bool complete = self->year.summary.complete;
    const char *beside = complete ? NULL : hs_array_file_spare_earlier(self->file, "partial");
    if (beside != NULL) {
        self->path = hs_arena_text(&self->call->arena, beside);
    }
    hs_year_file_fill(self->file, &self->year, &self->rides);
    json_t *json = summary_json(self);
    const hs_status status = hs_result_file_commit(self->file, json, complete, error);
    self->file = NULL;
    json_decref(json);
    return status;
}

static hs_status print(const study *self, hs_error *error) {
    const hs_call *call = self->call;
    if (call->json) {
        return hs_call_print_json(call, summary_json(self), error);
    }
    hs_print_year(&call->out, &self->year);
    if (self->ranked) {
        hs_print_levers(&call->out, &self->levers, &self->year);
    }
    if (self->rides.count > 0) {
        hs_print_rides(&call->out, &self->rides, &self->year);
    }
    if (self->path != NULL) {
        hs_terminal_break(&call->out);
        hs_terminal_line(&call->out, HS_FAINT, "Wrote %s", self->path);
    }
    return HS_OK;
}

static hs_status carry_out(study *self, hs_error *error) {
    hs_call *call = self->call;
    const bool keep = !hs_call_has(call, "--no-output");
    HS_TRY(load(self, error));
    self->control = hs_call_run_control(call, "Year", &self->progress);
    HS_TRY(hs_year_run(self->scenario, &self->control, &self->year, error));
    HS_TRY(keep ? begin_result(self, error) : hs_call_check_report(call, NULL, NULL, error));
    HS_TRY(study_further(self, error));
    hs_progress_clear(&self->progress);
    hs_notes_add_all(&call->warnings, &self->year.summary.warnings);
    hs_notes_add_all(&call->warnings, &self->levers.warnings);
    HS_TRY(keep ? commit_result(self, error) : HS_OK);
    const hs_verdict worst =
        self->rides.count > 0 ? self->rides.rides[self->rides.worst].verdict : HS_VERDICT_NONE;
    call->unmet = self->year.summary.verdict == HS_VERDICT_FAIL || worst == HS_VERDICT_FAIL ||
                  worst == HS_VERDICT_INCONCLUSIVE;
    HS_TRY(print(self, error));
    if (!self->year.summary.complete) {
        return self->path == NULL
                   ? HS_FAIL(error, "interrupted")
                   : HS_FAIL(error, "interrupted; %s holds the work so far, marked as partial", self->path);
    }
    return hs_call_write_report(call, self->path, error);
}

static hs_status run_year(hs_call *call, hs_error *error) {
    if (hs_call_has(call, "--worst-hour") && (hs_call_has(call, "--every") || hs_call_has(call, "--at"))) {
        return HS_REFUSE(error, "--worst-hour chooses its own hours; give it without --every and --at");
    }
    study self = {.call = call};
    const hs_status status = carry_out(&self, error);
    hs_progress_clear(&self.progress);
    hs_array_file_abandon(self.file);
    hs_rides_free(&self.rides);
    hs_levers_free(&self.levers);
    hs_year_free(&self.year);
    hs_scenario_free(self.scenario);
    return status;
}

const hs_command hs_command_year = {
    .name = "year",
    .summary = "Energy, water and free cooling over a year of weather",
    .description =
        "Runs the scenario without its faults through a weather file, for PUE, water, chiller hours and "
        "cost. It can also rank what would save energy, and start the scenario's events at any hours of "
        "the year to find the worst. To compare years across a setting, use `heatsoak sweep --year`.",
    .examples = HS_WORDS("year hall.cfg --weather miami", "year hall.cfg --weather site.epw --levers",
                         "year hall.cfg --worst-hour", "year hall.cfg --every 1h"),
    .options = HS_OPTIONS(
        &hs_option_scenario, &hs_option_weather,
        HS_OPTION("--levers", .takes = HS_TAKES_NOTHING, .help = "Rank the changes that would save energy"),
        HS_OPTION("--worst-hour", .takes = HS_TAKES_NOTHING,
                  .help = "Search for the hour at which the scenario's events are hardest to ride through"),
        HS_OPTION("--every", .value = "TIME", .takes = HS_TAKES_QUANTITY, .quantity = HS_DURATION,
                  .least = 600, .help = "Start the events at hours this far apart, all through the weather"),
        HS_OPTION("--at", .value = "START", .repeats = true,
                  .help = "Start the events at \"07-21 15:00\", hottest, most-humid or coldest"),
        HS_OPTION_OUTPUT("FILE.h5", "The result file; by default SCENARIO.year.h5, in the working folder"),
        HS_OPTION("--no-output", .takes = HS_TAKES_NOTHING, .help = "Write no result file"),
        &hs_option_report, &hs_option_set, &hs_option_threads, &hs_option_json, &hs_option_units),
    .run = run_year,
};
