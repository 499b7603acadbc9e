/* heatsoak inspect: what is in a data file, and how it was understood. */
#include "cli/commands/inspect.h"

#include <string.h>

#include "io/result/reader.h"

static hs_status run(hs_call *call, hs_error *error) {
    const char *path = hs_call_text(call, "FILE");
    const char *kind = hs_call_text(call, "--as");
    if (kind == NULL && hs_file_is_hdf5(path)) {
        return hs_inspect_result(call, path, error);
    }
    const hs_file_hints hints = hs_call_file_hints(call);
    const bool is_weather = kind != NULL ? strcmp(kind, "weather") == 0 : hs_file_is_weather(path, &hints);
    return is_weather ? hs_inspect_weather(call, path, &hints, error)
                      : hs_inspect_trace(call, path, &hints, error);
}

const hs_command hs_command_inspect = {
    .name = "inspect",
    .summary = "Say what is in a weather file, a power trace or a result",
    .description =
        "Lists the variables of a result. Reads any other file as a scenario would, and warns of gaps and "
        "faults by line. The options from "
        "--column on are only for a file that is ambiguous. In a scenario they are keys beside the "
        "file's name: --date-order is `date_order`.",
    .examples = HS_WORDS("inspect hall.h5", "inspect weather/greensboro.csv", "inspect smi.csv --channels 8",
                         "inspect trend.csv --column \"OA Temp\" --unit F --date-order mdy"),
    .options = HS_OPTIONS(
        HS_OPTION("FILE", .takes = HS_TAKES_INPUT, .required = true, .help = "The file to read"),
        HS_OPTION("--as", .value = "KIND", .takes = HS_TAKES_CHOICE, .choices = HS_WORDS("weather", "trace"),
                  .help = "What the file is, if its headings do not show it"),
        HS_FILE_HINT_OPTIONS, &hs_option_channels, &hs_option_json, &hs_option_units),
    .run = run,
};
