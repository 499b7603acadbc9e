#include "schema/sweep.h"

#include "schema/declare.h"

const char *const hs_study_names[] = {"run", "size", "year", "risk", NULL};
const char *const hs_sampling_names[] = {"sobol", "random", NULL};

// clang-format off
#define SPEC hs_sweep_spec
static const hs_parameter sweep_parameters[] = {
    {FIELD("vary", vary, HS_TYPE_TEXTS), UNSET,
     .help = "Settings and their values: \"PATH=A,B,C\", \"PATH=FROM:TO:COUNT\" or a distribution such as \"PATH=uniform(A,B)\"."},
    {FIELD("cases", cases, HS_TYPE_FILE), UNSET, .help = "A CSV file with a row for each case and a setting's path over each column."},
    {COUNT("samples", samples, 0, HS_MOST_SAMPLES), NEUTRAL("0"), .help = "How many times to draw from the distributions, each time with a new `seed`."},
    {CHOICE("sampling", sampling, hs_sampling_names), NEUTRAL("sobol"), .help = "Sobol points cover the distributions more evenly than random ones."},
    {COUNT("failures", failures, 0, 2), NEUTRAL("0"), .help = "1 fails each piece of equipment in turn, and 2 each pair as well."},
    {COUNT("maintenance", maintenance, 0, 2), UNSET,
     .help = "Makes the sweep a Tier review. 1 takes each unit out of service in turn, 2 each pair as well, and 0 none."},
    {FLAG("each", each), NEUTRAL("false"), .help = "In a Tier review, run each of the units that are alike, in place of counting them."},
    {FIELD("failures_of", failures_of, HS_TYPE_TEXTS), UNSET, .help = "Fails and maintains only equipment within these, such as \"loops.cold\" or \"pods.main[0]\"."},
    {DELAY("failure_at", failure_at_s), .automatic = "with the first event, or else a tenth of the way through the run", .basis = HS_NEUTRAL,
     .help = "When that equipment fails."},
    {FLAG("resize", resize), NEUTRAL("false"), .help = "Size unsized equipment afresh for each case, in place of keeping the sizes of the scenario as written."},
    {CHOICE("study", study, hs_study_names), NEUTRAL("run"), .help = "What is done with each case."},
    {TEXT("size_setting", size_setting), UNSET, .help = "For size: the setting whose limit is sought, in place of the tanks."},
    {FIELD("size_between", size_between, HS_TYPE_TEXTS), UNSET, .help = "For size: the two ends of that search."},
    {FLAG("worst_hour", worst_hour), NEUTRAL("false"), .help = "For size: start each case at the worst hour of its weather file."},
    {FLAG("full", full), NEUTRAL("false"), .help = "For run: keep each case's events and throttling, and find its margins in seconds, which takes further runs."},
    {FIELD("record", record, HS_TYPE_TEXTS), UNSET, .help = "For run: signals to keep for every case, at `output.interval`."},
    {FIELD("show", show, HS_TYPE_TEXTS), UNSET,
     .help = "Results to add to the table and the percentiles, such as \"jobs.train.steps\", or \"steps\" for every job's."},
};
const hs_section hs_sweep_section = {"sweep", "The cases that the `sweep` command goes through. Other commands pass over it.", PARAMETERS(sweep_parameters)};
// clang-format on
