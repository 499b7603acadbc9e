#include "present/reference/reference.h"

#include "base/limits.h"
#include "base/numeric.h"
#include "present/figures/pattern.h"

enum { MEBIBYTE = 1 << 20 };

typedef struct {
    const char *what;
    int most;
    const char *unit; /* NULL for a count */
} limit;

static const limit of_simulation[] = {
    {"GPUs, and likewise nodes", HS_MOST_GPUS, NULL},
    {"Nodes in a rack", HS_MOST_NODES, NULL},
    {"CDUs on one header", HS_MOST_CDUS, NULL},
    {"Loops and plants", HS_MOST_LOOPS, NULL},
    {"Chillers on one loop", HS_MOST_CHILLERS, NULL},
    {"Tanks on one loop", HS_MOST_TANKS, NULL},
    {"Rows of a capacity table", HS_MOST_CAPACITY_ROWS, NULL},
    {"Boards", HS_MOST_BOARDS, NULL},
    {"Rows of a clock curve", HS_MOST_CLOCK_ROWS, NULL},
    {"Jobs in a run, those of logs included", HS_MOST_JOBS, NULL},
    {"Nodes of those jobs, added up", HS_MOST_CLAIMS, NULL},
    {"Events", HS_MOST_EVENTS, NULL},
    {"Repeats of one event", HS_MOST_REPEATS, NULL},
    {"Conditions of one rule", HS_MOST_CONDITIONS, NULL},
    {"Duration", HS_MOST_DAYS, "days"},
};

static const limit of_text[] = {
    {"Text", HS_MOST_SCENARIO_BYTES / MEBIBYTE, "MiB"},
    {"Groups", HS_MOST_SCENARIO_GROUPS, NULL},
    {"Names in one group", HS_MOST_KEYS_IN_GROUP, NULL},
    {"Characters in a key", HS_LONGEST_KEY, NULL},
    {"Brackets within brackets, in one file", HS_MOST_NESTING, NULL},
    {"Files within files", HS_MOST_FILE_NESTING, NULL},
    {"Includes and bases, counting repeats", HS_MOST_SCENARIO_FILES, NULL},
};

static const limit of_data[] = {
    {"One line", HS_MOST_LINE_BYTES / MEBIBYTE, "MiB"},
    {"Cells in a row", HS_MOST_CELLS, NULL},
    {"Rows of weather", HS_MOST_WEATHER_ROWS, NULL},
    {"Readings of weather, once gaps are filled", HS_MOST_WEATHER_READINGS, NULL},
    {"Jobs in a log", HS_MOST_LOGGED_JOBS, NULL},
    {"Temperature bins", HS_MOST_BINS, NULL},
    {"Readings in one column of a log", HS_MOST_COLUMN_READINGS, NULL},
    {"Channels of a trace", HS_MOST_TRACE_CHANNELS, NULL},
    {"Values of a trace, as channels times readings", HS_MOST_TRACE_VALUES, NULL},
    {"A trace as Prometheus JSON", HS_MOST_PROMETHEUS_BYTES / MEBIBYTE, "MiB"},
};

static const limit of_output[] = {
    {"Cases of a sweep", HS_MOST_CASES, NULL},
    {"Samples", HS_MOST_SAMPLES, NULL},
    {"Combinations of other inputs that meet the samples", HS_MOST_SAMPLED_GROUPS, NULL},
    {"Values that `--record` keeps for one case", HS_MOST_TRACED_VALUES, NULL},
    {"Settings that `fit` varies", HS_MOST_UNKNOWNS, NULL},
    {"Runs overlaid in one report", HS_MOST_OVERLAID, NULL},
    {"A result file, before compression", HS_MOST_RESULT_GB, "GB"},
};

static void add_table(hs_text *page, const char *heading, const limit *limits, size_t count) {
    hs_text_add(page, "\n| %s | At most |\n|---|---|\n", heading);
    for (const limit *each = limits; each < limits + count; each++) {
        hs_text_add(page, "| %s | %s", each->what, hs_show_count(each->most).text);
        hs_text_add(page, "%s%s |\n", each->unit != NULL ? " " : "", each->unit != NULL ? each->unit : "");
    }
}

void hs_reference_limits(hs_text *page) {
    hs_reference_begin(page, "Limits");
    hs_text_add(page,
                "Beyond a limit the program names it and exits with status 2, before it simulates or writes "
                "anything.\nA data file is refused at the row that passes its limit. "
                "[Settings](reference/settings.md) has the range of each setting.\n");
    add_table(page, "What is simulated", of_simulation, HS_COUNT_OF(of_simulation));
    add_table(page, "A scenario and all that it includes", of_text, HS_COUNT_OF(of_text));
    add_table(page, "A data file", of_data, HS_COUNT_OF(of_data));
    add_table(page, "Studies and output", of_output, HS_COUNT_OF(of_output));
    hs_text_add(page,
                "\nA run's timeline keeps its first %s entries, and the run goes on with a warning.\n"
                "Within these limits, work that needs more memory than there is ends with status 3.\n",
                hs_show_count(HS_MOST_LOGGED).text);
}
