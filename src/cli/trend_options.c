#include "cli/trend_options.h"

#include <string.h>

#include "io/table/heading.h"
#include "present/report/calibration_page.h"

const hs_option hs_option_measured = {"MEASURED.csv", .takes = HS_TAKES_INPUT, .required = true,
                                      .help = "The trend log, whose first row is the scenario's time zero"};

const hs_option hs_option_match = {
    "--match", .value = "SIGNAL=COLUMN", .repeats = true,
    .help = "A column that measures a signal; by default, each column that is named after one"};

const hs_option hs_option_drive = {"--drive", .value = "PATH=COLUMN", .repeats = true,
                                   .help = "Make a live setting follow a column"};

const hs_option hs_option_scored_from = {"--from", .value = "TIME", .takes = HS_TAKES_QUANTITY,
                                         .quantity = HS_DURATION, .help = "Leave out earlier readings"};

const hs_option hs_option_scored_to = {"--to", .value = "TIME", .takes = HS_TAKES_QUANTITY,
                                       .quantity = HS_DURATION, .help = "Leave out later readings"};

const hs_option hs_option_logged_units = {
    "--unit", .value = "UNIT", .repeats = true,
    .help = "A unit for the columns whose headings have none; one for each kind of quantity"};

const hs_option hs_option_overlay = {"--report", .value = "FILE.html", .takes = HS_TAKES_OUTPUT,
                                     .help = "Write a page that lays the model over the measurements"};

static char *without_outer_spaces(char *text) {
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' '; length--) {
        text[length - 1] = '\0';
    }
    return text + strspn(text, " ");
}

hs_status hs_call_pairing(hs_call *call, const hs_argument *argument, hs_pairing *pairing, hs_error *error) {
    char *name = hs_arena_text(&call->arena, argument->text);
    if (name == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    char *equals = strchr(name, '=');
    if (equals == NULL || equals == name || equals[1] == '\0') {
        return HS_REFUSE(error, "%s takes %s, but was given \"%s\"", argument->option->name,
                         argument->option->value, argument->text);
    }
    *equals = '\0';
    *pairing = (hs_pairing){without_outer_spaces(name), without_outer_spaces(equals + 1)};
    return HS_OK;
}

static hs_status read_pairings(hs_call *call, const hs_option *option, const hs_pairing **pairings,
                               size_t *count, hs_error *error) {
    *count = hs_call_count(call, option->name);
    hs_pairing *read = HS_NEW(&call->arena, hs_pairing, *count);
    if (read == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < *count; i++) {
        HS_TRY(hs_call_pairing(call, hs_call_value(call, option->name, i), &read[i], error));
    }
    *pairings = read;
    return HS_OK;
}

static hs_status check_units(const char *const *units, hs_error *error) {
    for (; *units != NULL; units++) {
        if (!hs_is_unit(*units)) {
            return HS_REFUSE(error, "--unit: \"%s\" is not a unit; `heatsoak reference units` lists them",
                             *units);
        }
    }
    return HS_OK;
}

hs_status hs_call_read_trend(hs_call *call, const hs_scenario *scenario, hs_trend_log *trend,
                             hs_error *error) {
    hs_trend_log_options request = {
        .path = hs_call_text(call, hs_option_measured.name),
        .hints = hs_call_file_hints(call),
        .units = hs_call_texts(call, hs_option_logged_units.name),
        .from_s = hs_call_has(call, "--from") ? hs_call_number(call, "--from") : 0,
        .to_s = hs_call_has(call, "--to") ? hs_call_number(call, "--to") : INFINITY};
    *trend = (hs_trend_log){0};
    HS_TRY(request.units != NULL ? check_units(request.units, error) : HS_OUT_OF_MEMORY(error));
    HS_TRY(read_pairings(call, &hs_option_match, &request.matches, &request.match_count, error));
    HS_TRY(read_pairings(call, &hs_option_drive, &request.drives, &request.drive_count, error));
    return hs_trend_log_read(scenario, &request, trend, &call->warnings, error);
}

hs_status hs_call_write_overlay(const hs_call *call, const hs_comparison *comparison,
                                const hs_calibration *calibration, hs_error *error) {
    const char *path = hs_call_text(call, hs_option_overlay.name);
    const hs_overlay overlay = {hs_call_text(call, hs_option_scenario.name),
                                hs_call_text(call, hs_option_measured.name), comparison, calibration,
                                call->out.units};
    return path != NULL ? hs_overlay_write(&overlay, &call->warnings, path, error) : HS_OK;
}

void hs_call_mention_overlay(const hs_call *call) {
    if (hs_call_has(call, hs_option_overlay.name)) {
        hs_terminal_line(&call->out, HS_FAINT, "Wrote %s", hs_call_text(call, hs_option_overlay.name));
    }
}
