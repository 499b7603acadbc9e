#include "base/limits.h"
#include "cli/command.h"

const hs_option hs_option_scenario = {"SCENARIO", .takes = HS_TAKES_INPUT, .required = true,
                                      .help = "The scenario file"};

const hs_option hs_option_set = {"--set", .value = "PATH=VALUE", .repeats = true,
                                 .help = "Change a setting, as if typed in the scenario"};

const hs_option hs_option_json = {"--json", .takes = HS_TAKES_NOTHING,
                                  .help = "Print one JSON object, and nothing else, on standard output"};

const hs_option hs_option_units = {"--units",
                                   .value = "SYSTEM",
                                   .takes = HS_TAKES_CHOICE,
                                   .choices = HS_WORDS("si", "us"),
                                   .fallback = "si",
                                   .help = "Units for people (never for JSON or result files)"};

const hs_option hs_option_weather = {"--weather", .value = "FILE", .takes = HS_TAKES_INPUT,
                                     .help =
                                         "A weather file, or greensboro, miami, sand-point or hot-dry-day; "
                                         "by default the scenario's, or else greensboro for a year"};

const hs_option hs_option_threads = {"--threads",
                                     .alias = "-j",
                                     .value = "N",
                                     .takes = HS_TAKES_COUNT,
                                     .least = 1,
                                     .most = 1024,
                                     .help =
                                         "Threads to compute on; by default, one for each available core"};

const hs_option hs_option_result = {
    "--output", .alias = "-o", .value = "FILE.h5", .takes = HS_TAKES_OUTPUT,
    .help = "The result file; by default, named after the scenario, in the working folder"};

const hs_option hs_option_no_result = {"--no-output", .takes = HS_TAKES_NOTHING,
                                       .help = "Write no result file"};

const hs_option hs_option_report = {"--report", .value = "FILE.html", .takes = HS_TAKES_OUTPUT,
                                    .value_optional = true,
                                    .help = "Also write the report; by default, named after the result"};

const hs_option hs_option_column = {
    "--column", .value = "HEADING",
    .help = "The file's column of dry-bulb temperature, or what the headings of its power columns contain; "
            "any column may also be given by its position"};

const hs_option hs_option_time_column = {"--time-column", .value = "HEADING",
                                         .help = "The file's column of time"};

const hs_option hs_option_channel_column = {
    "--channel-column", .value = "HEADINGS",
    .help = "The columns that say whose each row is, parted by commas, or none"};

const hs_option hs_option_metric_column = {
    "--metric-column", .value = "HEADING",
    .help = "In a file with a row for each value, the column that says what is measured"};

const hs_option hs_option_value_column = {"--value-column", .value = "HEADING",
                                          .help = "In such a file, the column of values"};

const hs_option hs_option_wet_bulb_column = {"--wet-bulb-column", .value = "HEADING",
                                             .help = "The column of wet-bulb temperature, or none"};

const hs_option hs_option_dew_point_column = {"--dew-point-column", .value = "HEADING",
                                              .help = "The column of dew point, or none"};

const hs_option hs_option_humidity_column = {"--humidity-column", .value = "HEADING",
                                             .help = "The column of relative humidity, or none"};

const hs_option hs_option_pressure_column = {"--pressure-column", .value = "HEADING",
                                             .help = "The column of the station's pressure, or none"};

const hs_option hs_option_altitude = {"--altitude",
                                      .value = "LENGTH",
                                      .takes = HS_TAKES_QUANTITY,
                                      .quantity = HS_LENGTH,
                                      .least = -500,
                                      .most = 6000,
                                      .help =
                                          "The site's altitude, for weather without the station's pressure"};

const hs_option hs_option_time_zone = {
    "--time-zone", .value = "ZONE",
    .help = "The site's standard time, such as UTC-7, to which weather is moved"};

const hs_option hs_option_longest_gap = {
    "--longest-gap",
    .value = "DURATION",
    .takes = HS_TAKES_QUANTITY,
    .quantity = HS_DURATION,
    .least = 0.01,
    .most = HS_MOST_DAYS * 86400.0,
    .help = "The longest gap in weather that may be filled in; otherwise 6 h"};

const hs_option hs_option_time_unit = {
    "--time-unit", .value = "UNIT",
    .help = "The unit of the times, such as ms, mm:ss, hh:mm, or date for a spreadsheet's days"};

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
                                        .choices = HS_WORDS("dmy", "mdy", "ymd"),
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

const hs_option hs_option_quick = {
    .name = "--quick",
    .takes = HS_TAKES_NOTHING,
    .help = "Skip the further runs that find margins in seconds and try typical values"};
