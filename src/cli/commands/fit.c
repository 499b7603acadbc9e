/* heatsoak fit: which settings match a site's measurements? */
#include <stdlib.h>
#include <string.h>

#include "cli/load_scenario.h"
#include "cli/process.h"
#include "cli/trend_options.h"
#include "io/output_file.h"
#include "io/scenario/writer.h"
#include "present/calibration.h"
#include "present/terminal/progress.h"
#include "study/fit/calibration_json.h"

typedef struct {
    hs_call *call;
    hs_scenario *scenario;
    hs_trend_log trend;
    hs_calibration calibration;
    const char *path; /* NULL if no scenario is written */
    hs_output_file calibrated;
} fit;

static hs_status add_unknown(fit *self, const hs_argument *argument, hs_error *error) {
    hs_pairing pairing;
    HS_TRY(hs_call_pairing(self->call, argument, &pairing, error));
    char *low = hs_arena_text(&self->call->arena, pairing.value);
    if (low == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    char *colon = strchr(low, ':');
    if (colon == NULL || strchr(colon + 1, ':') != NULL) {
        return HS_REFUSE(error,
                         "--vary takes PATH=LOW:HIGH, such as \"loops.warm.volume=20 m3:200 m3\", but was "
                         "given \"%s\"",
                         argument->text);
    }
    *colon = '\0';
    return hs_calibration_vary(&self->calibration, pairing.name, low, colon + 1, error);
}

static hs_status begin_scenario(fit *self, hs_error *error) {
    self->path = hs_call_output_path(self->call, "-calibrated.cfg");
    if (self->path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const char *page = hs_call_text(self->call, hs_option_overlay.name);
    if (page != NULL && strcmp(page, self->path) == 0) {
        return HS_REFUSE(error, "the report and the calibrated scenario cannot both be %s", page);
    }
    HS_TRY(hs_scenario_protect(self->scenario, self->path, error));
    return hs_output_begin(self->path, &self->calibrated, error);
}

/* The scenario as it was given, without the log's inputs and length, so that it can predict other tests. */
static hs_status commit_scenario(fit *self, hs_error *error) {
    char *text = NULL;
    HS_TRY(hs_calibration_apply(&self->calibration, self->scenario, error));
    HS_TRY(hs_spec_write(self->scenario->spec, HS_WRITE_GIVEN, self->path, &text, error));
    hs_write_calibration_comment(self->calibrated.stream, &self->calibration,
                                 hs_call_text(self->call, hs_option_measured.name));
    (void)fputs(text, self->calibrated.stream);
    free(text);
    return hs_output_commit(&self->calibrated, error);
}

static void show_progress(void *progress, double share) {
    hs_progress_update(progress, share);
}

static hs_status search(fit *self, hs_error *error) {
    hs_progress progress = hs_progress_begin(&self->call->err, "Fitting");
    const hs_run_control control = {hs_call_threads(self->call), hs_process_catch_interrupt(), NULL,
                                    show_progress, &progress};
    const hs_status status = hs_calibrate(&self->calibration, &control, &self->call->warnings, error);
    hs_progress_clear(&progress);
    return status;
}

static hs_status answer(const fit *self, hs_error *error) {
    hs_call *call = self->call;
    call->unmet = !hs_calibration_is_conclusive(&self->calibration);
    if (call->json) {
        return hs_call_print_json(call, hs_calibration_json(&self->calibration), error);
    }
    hs_print_calibration(&call->out, &self->calibration);
    if (self->path != NULL) {
        hs_terminal_break(&call->out);
        hs_terminal_line(&call->out, HS_FAINT, "Wrote %s", self->path);
    }
    hs_call_mention_overlay(call);
    return HS_OK;
}

static hs_status carry_out(fit *self, hs_error *error) {
    hs_call *call = self->call;
    HS_TRY(hs_call_load_scenario(call, &self->scenario, error));
    HS_TRY(hs_call_read_trend(call, self->scenario, &self->trend, error));
    self->calibration.trend = &self->trend;
    for (size_t i = 0; i < hs_call_count(call, "--vary"); i++) {
        HS_TRY(add_unknown(self, hs_call_value(call, "--vary", i), error));
    }
    const bool keep = !hs_call_has(call, "--no-output");
    HS_TRY(keep ? begin_scenario(self, error) : HS_OK);
    HS_TRY(search(self, error));
    HS_TRY(keep ? commit_scenario(self, error) : HS_OK);
    HS_TRY(hs_call_write_overlay(call, &self->calibration.after, &self->calibration, error));
    return answer(self, error);
}

static hs_status fit_scenario(hs_call *call, hs_error *error) {
    fit self = {.call = call};
    const hs_status status = carry_out(&self, error);
    hs_output_abandon(&self.calibrated);
    hs_calibration_free(&self.calibration);
    hs_trend_log_free(&self.trend);
    hs_scenario_free(self.scenario);
    return status;
}

const hs_command hs_command_fit = {
    .name = "fit",
    .summary = "Find the settings that match a site's measurements",
    .description = "Adjusts the settings within their bounds by least squares, gives their uncertainty, and "
                   "writes the calibrated scenario. Exits with 1 if the log does not determine them all.",
    .examples =
        HS_WORDS("fit plant.cfg test.csv --match \"loop_supply_temperature=CHW supply\" "
                 "--vary \"loops.warm.volume=20 m3:200 m3\" --vary loops.warm.tank.efficiency=0.4:0.95"),
    .options = HS_OPTIONS(
        &hs_option_scenario, &hs_option_measured,
        HS_OPTION("--vary", .value = "PATH=LOW:HIGH", .required = true, .repeats = true,
                  .help = "A setting to fit, and its bounds"),
        HS_OPTION_OUTPUT("FILE.cfg",
                         "The calibrated scenario; by default, NAME-calibrated.cfg in the working folder"),
        HS_OPTION("--no-output", .takes = HS_TAKES_NOTHING, .help = "Write no scenario"), HS_TREND_OPTIONS,
        &hs_option_set, &hs_option_threads, &hs_option_json, &hs_option_units),
    .run = fit_scenario,
};
