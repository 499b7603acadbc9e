#include "cli/file_hints.h"

#include "base/limits.h"

const hs_option hs_option_column = {
    "--column", .value = "HEADING",
    .help = "The file's column of dry-bulb temperature, or what the headings of its power columns contain"};

const hs_option hs_option_time_column = {"--time-column", .value = "HEADING",
                                         .help = "The file's column of time"};

const hs_option hs_option_unit = {"--unit", .value = "UNIT",
                                  .help = "The unit of values whose heading has none"};

const hs_option hs_option_interval = {"--interval",
                                      .value = "DURATION",
                                      .takes = HS_TAKES_QUANTITY,
                                      .quantity = HS_DURATION,
                                      .least = 1e-6,
                                      .most = 1e7,
                                      .help = "The time between readings, in place of a time column"};

const hs_option hs_option_date_order = {"--date-order", .value = "ORDER", .takes = HS_TAKES_CHOICE,
                                        .choices = HS_WORDS("dmy", "mdy"),
                                        .help = "How to read a date such as 01/02/2024"};

const hs_option hs_option_decimal = {"--decimal", .value = "MARK", .takes = HS_TAKES_CHOICE,
                                     .choices = HS_WORDS("point", "comma"),
                                     .help = "The decimal mark, which settles a number such as 1,234"};

const hs_option hs_option_channels = {
    "--channels",
    .value = "N",
    .takes = HS_TAKES_COUNT,
    .least = 1,
    .most = HS_MOST_TRACE_CHANNELS,
    .help = "The rows that make up one reading, where no column says whose each is"};

static double number_or_zero(const hs_call *call, const char *name) {
    return hs_command_option(call->command, name) != NULL && hs_call_has(call, name)
               ? hs_call_number(call, name)
               : 0;
}

hs_file_hints hs_call_file_hints(const hs_call *call) {
    return (hs_file_hints){
        .column =
            hs_command_option(call->command, "--column") != NULL ? hs_call_text(call, "--column") : NULL,
        .time_column = hs_call_text(call, "--time-column"),
        .unit = hs_call_text(call, "--unit"),
        .interval_s = number_or_zero(call, "--interval"),
        .channels = (size_t)number_or_zero(call, "--channels"),
        .date_order = hs_call_text(call, "--date-order"),
        .decimal = hs_call_text(call, "--decimal"),
    };
}
