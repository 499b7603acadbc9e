/* heatsoak report: a result as one HTML page. */
#include "cli/commands/report.h"

#include <string.h>

#include "base/file_path.h"
#include "cli/load_scenario.h"
#include "io/output_file.h"
#include "present/report/report.h"

const hs_option hs_option_report = {.name = "--report",
                                    .value = "FILE.html",
                                    .takes = HS_TAKES_OUTPUT,
                                    .value_optional = true,
                                    .help = "Also write the report; by default, named after the result"};

typedef struct {
    char text[PATH_MAX];
} report_path;

static report_path path_for(const hs_call *call, const char *result) {
    const char *typed = hs_call_text(call, hs_option_report.name);
    report_path path;
    hs_text text = hs_text_in(path.text, sizeof path.text);
    if (typed[0] != '\0') {
        hs_text_add(&text, "%s", typed);
    } else {
        hs_text_add(&text, "%.*s.html", (int)hs_stem_length(result), result);
    }
    return path;
}

static hs_status write_report(const hs_call *call, const char *const *results, const char *path,
                              hs_error *error) {
    for (const char *const *result = results; *result != NULL; result++) {
        HS_TRY(hs_output_protect(path, *result, error));
    }
    HS_TRY(hs_report_write(results, path, call->out.units, error));
    hs_terminal_line(call->json ? &call->err : &call->out, HS_FAINT, "Wrote %s", path);
    return HS_OK;
}

hs_status hs_call_check_report(const hs_call *call, const char *result, const hs_provenance *provenance,
                               hs_error *error) {
    if (!hs_call_has(call, hs_option_report.name)) {
        return HS_OK;
    }
    if (result == NULL) {
        return HS_REFUSE(error, "--report is made from the result file, so one must be written");
    }
    const report_path named = path_for(call, result);
    const char *path = named.text;
    if (strcmp(path, result) == 0) {
        return HS_REFUSE(error, "%s is named as both the result and the report", path);
    }
    HS_TRY(provenance != NULL ? hs_provenance_protect(provenance, path, error) : HS_OK);
    hs_output_file trial;
    HS_TRY(hs_output_begin(path, &trial, error));
    hs_output_abandon(&trial);
    return HS_OK;
}

hs_status hs_call_write_report(const hs_call *call, const char *result, hs_error *error) {
    return hs_call_has(call, hs_option_report.name)
               ? write_report(call, HS_WORDS(result), path_for(call, result).text, error)
               : HS_OK;
}

static hs_status run(hs_call *call, hs_error *error) {
    const char **results = hs_call_texts(call, "FILE.h5");
    const char *path = hs_call_output_named_after(call, hs_call_text(call, "FILE.h5"), ".html");
    if (results == NULL || path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    if (results[1] != NULL && !hs_call_has(call, "--output")) {
        return HS_REFUSE(error, "name the report of several runs with --output");
    }
    HS_TRY(write_report(call, results, path, error));
    return hs_call_print_file_json(call, path, error);
}

const hs_command hs_command_report = {
    .name = "report",
    .summary = "Write a result as an HTML page to hand over",
    .description =
        "Takes the result of run, size, sweep or year, or several runs to overlay. The page is one "
        "file, which works offline and prints well.",
    .examples = HS_WORDS("report hall.h5", "report hall.h5 small-tank.h5 -o tanks.html --units us"),
    .options = HS_OPTIONS(
        HS_OPTION("FILE.h5", .takes = HS_TAKES_INPUT, .required = true, .repeats = true,
                  .help = "A result file"),
        HS_OPTION_OUTPUT("FILE.html", "The page; by default, named after the result, in the working folder"),
        &hs_option_json, &hs_option_units),
    .run = run,
};
