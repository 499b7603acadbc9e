/* heatsoak export: a table of a result as CSV. */
#include "present/export.h"

#include <string.h>
#include <unistd.h>

#include "cli/call.h"
#include "io/output_file.h"

static hs_status write_file(hs_call *call, const hs_result *result, const hs_export *request,
                            hs_error *error) {
    HS_SCOPED(hs_output_abandon) hs_output_file file = {0};
    HS_TRY(hs_output_begin(hs_call_text(call, "--output"), &file, error));
    HS_TRY(hs_export_write(result, request, file.stream, &call->warnings, error));
    HS_TRY(hs_output_commit(&file, error));
    return hs_call_print_file_json(call, hs_call_text(call, "--output"), error);
}

static hs_status run(hs_call *call, hs_error *error) {
    const bool to_file = hs_call_has(call, "--output");
    if (call->json && !to_file) {
        return HS_REFUSE(error, "--json takes standard output, so name the CSV file with --output");
    }
    const hs_export request = {.table = hs_call_text(call, "--table"),
                               .columns = hs_call_texts(call, "--column"),
                               .units = call->out.units,
                               .decimal_comma = strcmp(hs_call_text(call, "--decimal"), "comma") == 0,
                               .byte_order_mark = to_file,
                               .to_terminal = !to_file && isatty(fileno(call->out.stream))};
    if (request.columns == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    HS_SCOPED(hs_result_close) hs_result result = {0};
    HS_TRY(hs_result_open(hs_call_text(call, "FILE.h5"), &result, error));
    return to_file ? write_file(call, &result, &request, error)
                   : hs_export_write(&result, &request, call->out.stream, &call->warnings, error);
}

const hs_command hs_command_export = {
    .name = "export",
    .summary = "Write signals, events, jobs or cases as CSV",
    .description =
        "Without --column it writes the whole table, apart from the signals of racks, nodes, GPUs and "
        "tank layers. `heatsoak inspect` lists the names that a result holds.",
    .examples =
        HS_WORDS("export hall.h5 -o hall.csv", "export hall.h5 --table events",
                 "export hall.h5 --column loop_supply_temperature:warm --column \"rack_*:17\" --units us"),
    .options = HS_OPTIONS(
        HS_OPTION("FILE.h5", .takes = HS_TAKES_INPUT, .required = true, .help = "A result file"),
        HS_OPTION_OUTPUT("FILE.csv", "The file to write, in place of standard output"),
        HS_OPTION("--table", .value = "TABLE", .takes = HS_TAKES_CHOICE, .choices = hs_export_tables,
                  .help = "By default, a sweep's cases, a sizing's trials, or else the signals"),
        HS_OPTION(
            "--column", .value = "NAME[:ITEM]", .repeats = true,
            .help =
                "A signal or other column, for one loop, pod or rack if ITEM names it; * matches anything"),
        HS_OPTION("--decimal", .value = "MARK", .takes = HS_TAKES_CHOICE,
                  .choices = HS_WORDS("point", "comma"), .fallback = "point",
                  .help = "The decimal mark; with a comma, semicolons part the cells, as spreadsheets in "
                          "much of Europe expect"),
        &hs_option_json, &hs_option_units),
    .run = run,
};
