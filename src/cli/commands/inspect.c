/* heatsoak inspect: what is in a data file, and how it was understood. */
#include "cli/commands/inspect.h"

#include <string.h>

#include "base/numeric.h"
#include "io/cluster/cluster_files.h"
#include "io/result/reader.h"

static bool is_result(const char *path, const hs_file_hints *hints __attribute__((unused))) {
    return hs_file_is_hdf5(path);
}

/* To add a kind, add a row. The first that recognises the file takes it; what none does is read as the last.
 */
#define KINDS(KIND)                                                                                          \
    KIND("result", is_result, hs_inspect_result)                                                             \
    KIND("gpu", hs_file_is_gpu_report, hs_inspect_gpu)                                                       \
    KIND("jobs", hs_file_is_job_log, hs_inspect_job_log)                                                     \
    KIND("map", hs_file_is_host_map, hs_inspect_map)                                                         \
    KIND("weather", hs_file_is_weather, hs_inspect_weather)                                                  \
    KIND("trace", NULL, hs_inspect_trace)

#define ROW(name, recognises, inspect) {name, recognises, inspect},
#define NAME(name, recognises, inspect) name,

static const struct {
    const char *name;
    bool (*recognises)(const char *path, const hs_file_hints *hints);
    hs_status (*inspect)(hs_call *call, const char *path, const hs_file_hints *hints, hs_error *error);
} kinds[] = {KINDS(ROW)};

static const char *const kind_names[] = {KINDS(NAME) NULL};

static hs_status run(hs_call *call, hs_error *error) {
    const char *path = hs_call_text(call, "FILE");
    const char *name = hs_call_text(call, "--as");
    const hs_file_hints hints = hs_call_file_hints(call);
    size_t kind = 0;
    while (kind + 1 < HS_COUNT_OF(kinds) &&
           !(name != NULL ? strcmp(name, kinds[kind].name) == 0 : kinds[kind].recognises(path, &hints))) {
        kind++;
    }
    return kinds[kind].inspect(call, path, &hints, error);
}

const hs_command hs_command_inspect = {
    .name = "inspect",
    .summary = "Say what is in a result, or in a data file such as weather or a job log",
    .description = "Lists the variables of a result. Reads weather, a power trace, a map of hosts, the "
                   "output of `nvidia-smi -q` "
                   "or a job log as a scenario would, shows the role of each column, and warns of guesses, "
                   "gaps and faults. The "
                   "options from --column on overrule it. In a scenario they are keys beside the file's "
                   "name: --date-order is "
                   "`date_order`.",
    .examples = HS_WORDS("inspect hall.h5", "inspect weather/greensboro.csv", "inspect smi.csv --channels 8",
                         "inspect trend.csv --column \"OA Temp\" --unit F --date-order mdy"),
    .options = HS_OPTIONS(
        HS_OPTION("FILE", .takes = HS_TAKES_INPUT, .required = true, .help = "The file to read"),
        HS_OPTION("--as", .value = "KIND", .takes = HS_TAKES_CHOICE, .choices = kind_names,
                  .help = "What the file is, if its headings do not show it"),
        HS_WEATHER_HINT_OPTIONS, &hs_option_channel_column, &hs_option_channels,
        HS_OPTION("--cdu-column", .value = "HEADING", .help = "In a map, the column of CDUs"),
        HS_OPTION("--rack-column", .value = "HEADING", .help = "The column of racks"),
        HS_OPTION("--host-column", .value = "HEADING", .help = "The column of hostnames"),
        HS_OPTION("--hosts", .value = "HOSTLIST", .help = "Only these hosts of a map; * matches anything"),
        &hs_option_json, &hs_option_units),
    .run = run,
};
