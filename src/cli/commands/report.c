/* heatsoak report: a result as one HTML page. */
#include "cli/answer.h"

static hs_status run(hs_call *call, hs_error *error) {
    const char **results = hs_call_texts(call, "FILE.h5");
    const char *path = hs_call_output_path(call, hs_call_text(call, "FILE.h5"), ".html");
    if (results == NULL || path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    if (results[1] != NULL && !hs_call_has(call, "--output")) {
        return HS_REFUSE(error, "name the report of several runs with --output");
    }
    HS_TRY(hs_call_write_report(call, results, path, error));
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
