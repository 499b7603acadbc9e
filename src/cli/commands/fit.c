/* heatsoak compare and fit: how far is the model from a site's measurements, and which settings match them?
 */
#include "study/fit/fit.h"

#include <string.h>

#include "cli/answer.h"
#include "cli/study_input.h"
#include "present/report/calibration_page.h"
#include "present/terminal/summaries.h"

static const hs_option MEASURED = {"MEASURED.csv", .takes = HS_TAKES_INPUT, .required = true,
                                   .help = "The trend log, whose first row is the scenario's time zero"};
static const hs_option MATCH = {
    "--match", .value = "SIGNAL=COLUMN", .repeats = true,
    .help = "A column that measures a signal; by default, each column that is named after one"};
static const hs_option DRIVE = {
    "--drive", .value = "PATH=COLUMN", .repeats = true,
    .help = "Make a live setting follow a column, or trip equipment while a column says Off"};
static const hs_option AT = {
    "--at", .value = "EVENT=TIME", .repeats = true,
    .help = "Time one of the scenario's events by the log's clock, as in outage=14:32:10"};
static const hs_option FROM = {"--from", .value = "TIME", .takes = HS_TAKES_QUANTITY, .quantity = HS_DURATION,
                               .help = "Leave out earlier readings"};
static const hs_option TO = {"--to", .value = "TIME", .takes = HS_TAKES_QUANTITY, .quantity = HS_DURATION,
                             .help = "Leave out later readings"};
static const hs_option UNITS = {
    "--unit", .value = "UNIT", .repeats = true,
    .help = "A unit for the columns whose headings have none; one for each kind of quantity"};
static const hs_option OVERLAY = {"--report", .value = "FILE.html", .takes = HS_TAKES_OUTPUT,
                                  .help = "Write a page that lays the model over the measurements"};

#define LOG_OPTIONS &MATCH, &DRIVE, &AT, &FROM, &TO, &OVERLAY, &UNITS, HS_TABLE_HINT_OPTIONS

static hs_status read_pairing(hs_call *call, const hs_argument *argument, hs_pairing *pairing,
                              hs_error *error) {
    HS_TRY(hs_pairing_read(argument->text, &call->arena, pairing, error));
    return pairing->name != NULL && pairing->value[0] != '\0'
               ? HS_OK
               : HS_REFUSE(error, "%s takes %s, but was given \"%s\"", argument->option->name,
                           argument->option->value, argument->text);
}

static hs_status read_pairings(hs_call *call, const char *option, const hs_pairing **pairings, size_t *count,
                               hs_error *error) {
    *count = hs_call_count(call, option);
    hs_pairing *read = HS_NEW(&call->arena, hs_pairing, *count);
    *pairings = read;
    for (size_t i = 0; read != NULL && i < *count; i++) {
        HS_TRY(read_pairing(call, hs_call_value(call, option, i), &read[i], error));
    }
    return read != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status read_log_options(hs_call *call, hs_trend_log_options *log, hs_error *error) {
    *log = hs_trend_log_defaults(hs_call_text(call, MEASURED.name));
    log->hints = hs_call_file_hints(call);
    log->units = hs_call_texts(call, "--unit");
    log->from_s = hs_call_has(call, "--from") ? hs_call_number(call, "--from") : log->from_s;
    log->to_s = hs_call_has(call, "--to") ? hs_call_number(call, "--to") : log->to_s;
    HS_TRY(read_pairings(call, "--match", &log->matches, &log->match_count, error));
    HS_TRY(read_pairings(call, "--drive", &log->drives, &log->drive_count, error));
    HS_TRY(read_pairings(call, "--at", &log->clock_times, &log->clock_time_count, error));
    return log->units != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status read_bounds(hs_call *call, const hs_argument *argument, hs_fit_bounds *bounds,
                             hs_error *error) {
    hs_pairing pairing;
    HS_TRY(read_pairing(call, argument, &pairing, error));
    const char *colon = strchr(pairing.value, ':');
    if (colon == NULL || strchr(colon + 1, ':') != NULL) {
        return HS_REFUSE(error,
                         "--vary takes PATH=LOW:HIGH, such as \"loops.warm.volume=20 m3:200 m3\", but was "
                         "given \"%s\"",
                         argument->text);
    }
    const char *low = hs_arena_format(&call->arena, "%.*s", (int)(colon - pairing.value), pairing.value);
    *bounds = (hs_fit_bounds){pairing.name, low, colon + 1};
    return low != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

/* `calibration` is NULL for a comparison. */
static hs_status answer(hs_call *call, const hs_outcome *outcome, const hs_comparison *comparison,
                        const hs_calibration *calibration, hs_error *error) {
    const char *page = hs_call_text(call, OVERLAY.name);
    const hs_overlay overlay = {hs_call_text(call, "SCENARIO"),
                                hs_call_text(call, MEASURED.name),
                                call->scenario,
                                hs_call_texts(call, "--set"),
                                comparison,
                                calibration,
                                outcome->json,
                                call->out.units};
    HS_TRY(page != NULL ? hs_overlay_write(&overlay, &call->warnings, page, error) : HS_OK);
    if (call->json) {
        return hs_call_print_json(call, json_incref(outcome->json), error);
    }
    hs_print_sheet(&call->out, hs_describe_calibration, NULL, outcome->json);
    hs_call_mention_file(call, outcome->path);
    if (page != NULL) {
        hs_terminal_line(&call->out, HS_FAINT, "Wrote %s", page);
    }
    return HS_OK;
}

static hs_status compare(hs_call *call, hs_error *error) {
    hs_fit_options options = {.output.warnings = &call->warnings};
    HS_TRY(hs_call_load_scenario(call, error));
    HS_TRY(read_log_options(call, &options.log, error));
    HS_SCOPED(hs_fit_result_free) hs_fit_result result;
    const hs_status status = hs_study_compare(call->scenario, &options, &(hs_run_control){0}, &result, error);
    return hs_call_take_outcome(call, &result.outcome)
               ? answer(call, &result.outcome, &result.calibration.before, NULL, error)
               : status;
}

static hs_status fit_scenario(hs_call *call, hs_error *error) {
    hs_fit_options options = {.vary_count = hs_call_count(call, "--vary"),
                              .write_comment = hs_write_calibration_comment};
    hs_fit_bounds *vary = HS_NEW(&call->arena, hs_fit_bounds, options.vary_count);
    options.vary = vary;
    HS_TRY(hs_call_prepare_study(call, "-calibrated.cfg", &options.output, error));
    HS_TRY(vary != NULL ? read_log_options(call, &options.log, error) : HS_OUT_OF_MEMORY(error));
    for (size_t i = 0; i < options.vary_count; i++) {
        HS_TRY(read_bounds(call, hs_call_value(call, "--vary", i), &vary[i], error));
    }
    const char *page = options.output.report;
    if (page != NULL && options.output.path != NULL && strcmp(page, options.output.path) == 0) {
        return HS_REFUSE(error, "the report and the calibrated scenario cannot both be %s", page);
    }
    options.output.report = NULL; /* this page is made of the comparison, and needs no result file */
    const hs_run_control control = hs_call_run_control(call);
    HS_SCOPED(hs_fit_result_free) hs_fit_result result;
    const hs_status status = hs_study_fit(call->scenario, &options, &control, &result, error);
    return hs_call_take_outcome(call, &result.outcome)
               ? answer(call, &result.outcome, &result.calibration.after, &result.calibration, error)
               : status;
}

const hs_command hs_command_compare = {
    .name = "compare",
    .summary = "Compare a scenario with a site's measurements",
    .description = "Runs the scenario for as long as the log lasts, and gives each measured signal's RMSE, "
                   "bias, peak error and CV(RMSE).",
    .examples =
        HS_WORDS("compare plant.cfg test.csv --match \"loop_supply_temperature=CHW supply\"",
                 "compare plant.cfg test.csv --drive \"loops.warm.load=Load bank\" --report test.html"),
    .options = HS_OPTIONS(&hs_option_scenario, &MEASURED, LOG_OPTIONS, &hs_option_set, &hs_option_json,
                          &hs_option_units),
    .run = compare,
};

const hs_command hs_command_fit = {
    .name = "fit",
    .summary = "Find the settings that match a site's measurements",
    .description = "Adjusts the settings within their bounds by least squares, gives their uncertainty, and "
                   "writes the calibrated scenario. Exits with 1 if the log does not determine them all.",
    .examples =
        HS_WORDS("fit plant.cfg test.csv --match \"loop_supply_temperature=CHW supply\" "
                 "--vary \"loops.warm.volume=20 m3:200 m3\" --vary loops.warm.tank.efficiency=0.4:0.95"),
    .options = HS_OPTIONS(
        &hs_option_scenario, &MEASURED,
        HS_OPTION("--vary", .value = "PATH=LOW:HIGH", .required = true, .repeats = true,
                  .help = "A setting to fit, and its bounds"),
        HS_OPTION_OUTPUT("FILE.cfg",
                         "The calibrated scenario; by default, NAME-calibrated.cfg in the working folder"),
        HS_FLAG("--no-output", "Write no scenario"), LOG_OPTIONS, &hs_option_set, &hs_option_threads,
        &hs_option_json, &hs_option_units),
    .run = fit_scenario,
};
