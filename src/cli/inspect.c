/* heatsoak inspect: what is in a data file, and how it was understood. */
#include "cli/inspect.h"

#include <string.h>

static hs_file_hints hints_of(const hs_call *call) {
    return (hs_file_hints){
        .column = hs_call_text(call, "--column"),
        .time_column = hs_call_text(call, "--time-column"),
        .unit = hs_call_text(call, "--unit"),
        .interval_s = hs_call_has(call, "--interval") ? hs_call_number(call, "--interval") : 0,
        .channels = hs_call_has(call, "--channels") ? (size_t)hs_call_number(call, "--channels") : 0,
        .date_order = hs_call_text(call, "--date-order"),
        .decimal = hs_call_text(call, "--decimal"),
    };
}

static hs_status run(hs_call *call, hs_error *error) {
    const char *path = hs_call_text(call, "FILE");
    const char *kind = hs_call_text(call, "--as");
    const hs_file_hints hints = hints_of(call);
    const bool is_weather = kind != NULL ? strcmp(kind, "weather") == 0 : hs_file_is_weather(path, &hints);
    return is_weather ? hs_inspect_weather(call, path, &hints, error)
                      : hs_inspect_trace(call, path, &hints, error);
}

const hs_command hs_command_inspect = {
    .name = "inspect",
    .summary = "Say what is in a weather file or a power trace",
    .description =
        "Reads the file as a scenario would, and warns of gaps and faults by line. The options from "
        "--column on are only for a file that is ambiguous. In a scenario they are keys beside the "
        "file's name: --date-order is `date_order`.",
    .examples = HS_WORDS("inspect weather/greensboro.csv", "inspect smi.csv --channels 8",
                         "inspect trend.csv --column \"OA Temp\" --unit F --date-order mdy"),
    .options = HS_OPTIONS(
        HS_OPTION("FILE", .takes = HS_TAKES_INPUT, .required = true, .help = "The file to read"),
        HS_OPTION("--as", .value = "KIND", .takes = HS_TAKES_CHOICE, .choices = HS_WORDS("weather", "trace"),
                  .help = "What the file is, if its headings do not show it"),
        HS_OPTION("--column", .value = "HEADING",
                  .help =
                      "The column of dry-bulb temperature, or what the headings of power columns contain"),
        HS_OPTION("--time-column", .value = "HEADING", .help = "The column of time"),
        HS_OPTION("--unit", .value = "UNIT", .help = "The unit of values whose heading has none"),
        HS_OPTION("--interval", .value = "TIME", .takes = HS_TAKES_QUANTITY, .quantity = HS_DURATION,
                  .least = 1e-6, .most = 1e7, .help = "The time between readings, in place of a time column"),
        HS_OPTION("--channels", .value = "N", .takes = HS_TAKES_COUNT, .least = 1, .most = 1e5,
                  .help = "The rows that make up one reading, where no column says whose each is"),
        HS_OPTION("--date-order", .value = "ORDER", .takes = HS_TAKES_CHOICE,
                  .choices = HS_WORDS("dmy", "mdy"), .help = "How to read a date such as 01/02/2024"),
        HS_OPTION("--decimal", .value = "MARK", .takes = HS_TAKES_CHOICE,
                  .choices = HS_WORDS("point", "comma"),
                  .help = "The decimal mark, which settles a number such as 1,234"),
        &hs_option_json, &hs_option_units),
    .run = run,
};
