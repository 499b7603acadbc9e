/* heatsoak sweep and merge: what happens over many cases, worked here or in shards. */
#include <ctype.h>
#include <stdlib.h>

#include "base/file_path.h"
#include "base/numeric.h"
#include "cli/answer.h"
#include "cli/shell.h"
#include "cli/slurm.h"
#include "cli/study_input.h"
#include "present/report/report.h"
#include "study/sweep/shards.h"

/* An option that stands for a setting of the scenario, and takes its place. */
typedef struct {
    const char *option;
    const char *path;
    const char *value; /* NULL for what was typed */
    bool is_list;
} setting_option;

static const setting_option SETTINGS[] = {
    {"--vary", "sweep.vary", .is_list = true},
    {"--cases", .path = "sweep.cases"},
    {"--samples", .path = "sweep.samples"},
    {"--sampling", .path = "sweep.sampling"},
    {"--failures", .path = "sweep.failures"},
    {"--maintenance", .path = "sweep.maintenance"},
    {"--each", "sweep.each", .value = "true"},
    {"--failures-of", "sweep.failures_of", .is_list = true},
    {"--failure-at", .path = "sweep.failure_at"},
    {"--resize", "sweep.resize", .value = "true"},
    {"--size", "sweep.study", .value = "size"},
    {"--size-setting", "sweep.study", .value = "size"},
    {"--size-setting", .path = "sweep.size_setting"},
    {"--size-between", "sweep.size_between", .is_list = true},
    {"--worst-hour", "sweep.worst_hour", .value = "true"},
    {"--year", "sweep.study", .value = "year"},
    {"--risk", "sweep.study", .value = "risk"},
    {"--weather", .path = "site.weather"},
    {"--full", "sweep.full", .value = "true"},
    {"--record", "sweep.record", .is_list = true},
    {"--show", "sweep.show", .is_list = true},
};

static hs_status apply(const hs_call *call, const setting_option *given, hs_error *error) {
    hs_text text = {0};
    if (given->is_list) {
        const hs_argument *item = NULL;
        for (size_t i = 0; (item = hs_call_value(call, given->option, i)) != NULL; i++) {
            hs_text_add(&text, "%s", i == 0 ? "(" : ", ");
            hs_text_add_quoted(&text, item->text);
        }
        hs_text_add(&text, ")");
    } else {
        hs_text_add(&text, "%s", given->value != NULL ? given->value : hs_call_text(call, given->option));
    }
    const hs_status status = text.cut ? HS_OUT_OF_MEMORY(error)
                                      : hs_scenario_override(call->scenario, given->path, text.data,
                                                             HS_SET_BY(given->option), error);
    free(text.data);
    return status;
}

static hs_status prepare(hs_call *call, const char *ending, hs_study_output *output, hs_error *error) {
    HS_TRY(hs_call_prepare_study(call, ending, output, error));
    for (size_t i = 0; i < HS_COUNT_OF(SETTINGS); i++) {
        HS_TRY(hs_call_has(call, SETTINGS[i].option) ? apply(call, &SETTINGS[i], error) : HS_OK);
    }
    return HS_OK;
}

static hs_status read_shard(const char *typed, hs_sweep_options *options, hs_error *error) {
    char *end = NULL;
    options->shard = strtoul(typed, &end, 10);
    const bool has_slash =
        isdigit((unsigned char)typed[0]) && end[0] == '/' && isdigit((unsigned char)end[1]);
    options->shards = has_slash ? strtoul(end + 1, &end, 10) : 0;
    if (*end != '\0' || options->shard >= options->shards) {
        return HS_REFUSE(error,
                         "--shard: \"%s\" is not a shard; write I/N, where I runs from 0 to N - 1, as in 0/4",
                         typed);
    }
    return HS_OK;
}

typedef struct {
    const char *names[HS_COUNT_OF(SETTINGS) + 1];
} option_list;

static option_list setting_options(void) {
    option_list list = {{NULL}};
    for (size_t i = 0; i < HS_COUNT_OF(SETTINGS); i++) {
        list.names[i] = SETTINGS[i].option;
    }
    return list;
}

/* All of the call that decides its cases. NULL when memory runs out. */
static const char *command_of(hs_call *call) {
    const option_list options = setting_options();
    hs_text command = {0};
    hs_text_add(&command, "%s", call->name);
    hs_shell_add_word(&command, NULL, hs_call_text(call, "SCENARIO"));
    hs_shell_pass_on(&command, call, HS_WORDS("--set"));
    hs_shell_pass_on(&command, call, options.names);
    const char *kept = command.cut ? NULL : hs_arena_mended(&call->arena, command.data);
    free(command.data);
    return kept;
}

static hs_status sweep_cases(hs_call *call, hs_error *error) {
    hs_sweep_options options = {.fresh = hs_call_has(call, "--fresh"),
                                .plan_only = hs_call_has(call, "--slurm"),
                                .fingerprint = hs_call_text(call, "--fingerprint"),
                                .command = command_of(call)};
    HS_TRY(hs_call_has(call, "--shard") ? read_shard(hs_call_text(call, "--shard"), &options, error) : HS_OK);
    char ending[64] = ".sweep.h5";
    if (options.shards > 1) {
        (void)snprintf(ending, sizeof ending, ".sweep.%zuof%zu.h5", options.shard, options.shards);
    }
    HS_TRY(prepare(call, ending, &options.output, error));
    const hs_run_control control = options.plan_only ? (hs_run_control){0} : hs_call_run_control(call);
    HS_SCOPED(hs_sweep_result_free) hs_sweep_result result;
    const hs_status status = hs_study_sweep(call->scenario, &options, &control, &result, error);
    HS_TRY(hs_call_answer_sweep(call, &result, status, error));
    const option_list passed_on = setting_options();
    return options.plan_only
               ? hs_slurm_submit(call, &result.plan.table, passed_on.names, result.outcome.path, error)
               : HS_OK;
}

static hs_status rerun_case(hs_call *call, hs_error *error) {
    hs_case_options options = {(size_t)hs_call_number(call, "--case"), call->out.units,
                               .fingerprint = hs_call_text(call, "--fingerprint")};
    char ending[64];
    (void)snprintf(ending, sizeof ending, ".case%zu.h5", options.number);
    HS_TRY(prepare(call, ending, &options.output, error));
    const char *page = options.output.report;
    if (page != NULL && hs_report_is_of_sweep(page)) {
        options.output.report = hs_arena_format(&call->arena, "%.*s.case%zu.html", (int)hs_stem_length(page),
                                                page, options.number);
    }
    const hs_run_control control = hs_call_run_control(call);
    HS_SCOPED(hs_case_result_free) hs_case_result result;
    const hs_status status = hs_study_case(call->scenario, &options, &control, &result, error);
    hs_notes_add_all(&call->warnings, &result.warnings);
    if (result.study == HS_STUDY_SIZE) {
        return hs_call_answer_size(call, &result.size, status, error);
    }
    if (result.study == HS_STUDY_RISK) {
        return hs_call_answer_risk(call, &result.risk, status, error);
    }
    return result.study == HS_STUDY_YEAR ? hs_call_answer_year(call, &result.year, status, error)
                                         : hs_call_answer_run(call, &result.run, status, error);
}

static hs_status run_sweep(hs_call *call, hs_error *error) {
    if (hs_call_has(call, "--case") + hs_call_has(call, "--shard") + hs_call_has(call, "--slurm") > 1) {
        return HS_REFUSE(error, "give only one of --case, --shard and --slurm");
    }
    if ((hs_call_has(call, "--tasks") || hs_call_has(call, "--tasks-at-once") ||
         hs_call_has(call, "--sbatch")) &&
        !hs_call_has(call, "--slurm")) {
        return HS_REFUSE(error, "--tasks, --tasks-at-once and --sbatch go with --slurm");
    }
    if (hs_call_has(call, "--year") + hs_call_has(call, "--risk") +
            (hs_call_has(call, "--size") || hs_call_has(call, "--size-setting")) >
        1) {
        return HS_REFUSE(error,
                         "each case is sized, run for a year or judged for risk; give one of --size, --year and --risk");
    }
    return hs_call_has(call, "--case") ? rerun_case(call, error) : sweep_cases(call, error);
}

static hs_status run_merge(hs_call *call, hs_error *error) {
    const hs_merge_options options = {
        hs_call_texts(call, "SHARD.h5"),
        {hs_call_text(call, "--output"), hs_call_text(call, "--report"), .warnings = &call->warnings}};
    HS_TRY(options.shards != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    HS_SCOPED(hs_sweep_result_free) hs_sweep_result result;
    const hs_status status = hs_study_merge(&options, &(hs_run_control){0}, &result, error);
    return hs_call_answer_sweep(call, &result, status, error);
}

const hs_command hs_command_sweep = {
    .name = "sweep",
    .summary = "Run a scenario over grids, lists, samples, failures or maintenance",
    .description =
        "The cases are every combination of what is given here or in the scenario's `sweep` group, up to 10 "
        "million. "
        "Equipment keeps the sizes of the scenario as written. After an interruption the same command "
        "resumes. "
        "The exit status is 0 whatever the verdicts, and 1 if a case was invalid or could not finish.",
    .examples =
        HS_WORDS("sweep pod.cfg --vary pods.main.cdu.pump.changeover=2s:30s:15",
                 "sweep plant.cfg --vary loops.cold.chiller.restart=2min,5min,10min --size",
                 "sweep plant.cfg --vary \"loops.cold.chiller.restart=uniform(2min,15min)\" --samples 1024",
                 "sweep plant.cfg --failures 2", "sweep hall.cfg --maintenance 1 --failures 1"),
    .options = HS_OPTIONS(
        &hs_option_scenario,
        HS_OPTION(
            "--vary", .value = "PATH=VALUES", .repeats = true,
            .help = "A,B,C; FROM:TO:COUNT; FROM:TO:COUNT:log; or uniform(LOW,HIGH), normal(MEAN,DEVIATION), "
                    "lognormal(MEDIAN,FACTOR), triangular(LOW,MODE,HIGH) or choice(A,B,C). The last changes "
                    "fastest"),
        HS_OPTION("--cases", .value = "FILE.csv", .takes = HS_TAKES_INPUT,
                  .help = "A row for each case, and a setting's path over each column"),
        HS_OPTION("--samples", .value = "N", .takes = HS_TAKES_COUNT, .least = 1, .most = HS_MOST_SAMPLES,
                  .help = "Draw this many times from the distributions, each time with a new seed"),
        HS_OPTION("--sampling", .value = "METHOD", .takes = HS_TAKES_CHOICE, .choices = hs_sampling_names,
                  .help = "How samples are drawn, by default at Sobol's points"),
        HS_OPTION("--failures", .value = "N", .takes = HS_TAKES_COUNT, .most = 2,
                  .help = "1 fails each piece of equipment in turn, and 2 each pair as well"),
        HS_OPTION("--maintenance", .value = "N", .takes = HS_TAKES_COUNT, .most = 2,
                  .help =
                      "Make a Tier review, with up to this many units out of service from before the start"),
        HS_FLAG("--each",
                "In a Tier review, run each of the units that are alike, in place of counting them"),
        HS_OPTION("--failures-of", .value = "TARGET", .repeats = true,
                  .help = "Fail and maintain only equipment within this, such as pods.main[0]"),
        HS_OPTION("--failure-at", .value = "TIME", .takes = HS_TAKES_QUANTITY, .quantity = HS_DURATION,
                  .help = "When it fails; by default, with the first event"),
        HS_FLAG("--resize", "Size unsized equipment afresh for each case"),
        HS_FLAG("--size", "Size each case's tanks, in place of running it"),
        HS_OPTION("--size-setting", .value = "PATH", .help = "Find the limit of this setting in each case"),
        HS_OPTION("--size-between", .value = "A B", .help = "The ends of that search"),
        HS_FLAG("--worst-hour", "Size each case at the worst hour of its weather"),
        HS_FLAG("--year", "Run each case for a year of weather"),
        HS_FLAG("--risk", "Find each case's yearly loss and cost, and compare them"), &hs_option_weather,
        HS_FLAG("--full",
                "Keep each case's events, and find its margins in seconds, which takes further runs"),
        HS_OPTION("--record", .value = "SIGNAL", .repeats = true, .help = "Keep this signal for every case"),
        HS_OPTION("--show", .value = "RESULT", .repeats = true,
                  .help = "Add this result to the table and the percentiles, such as jobs.train.steps"),
        &hs_option_result, &hs_option_report,
        HS_FLAG("--fresh", "Discard unfinished work, in place of resuming it"),
        HS_OPTION("--shard", .value = "I/N",
                  .help = "Do only part I, counting from 0, of N, for `merge` to join"),
        HS_OPTION("--case", .value = "N", .takes = HS_TAKES_COUNT,
                  .help = "Do only this case, in full detail, as `run`, `size` or `year` would"),
        HS_FLAG("--slurm", "Submit the shards as a job array, and then their merge"),
        HS_OPTION("--tasks", .value = "N", .takes = HS_TAKES_COUNT, .least = 1, .most = 100000,
                  .help = "The shards in that array; by default 32, each with one core or --threads"),
        HS_OPTION("--tasks-at-once", .value = "N", .takes = HS_TAKES_COUNT, .least = 1, .most = 100000,
                  .help = "With --slurm, the most tasks of the array that may run at the same time"),
        HS_OPTION("--sbatch", .value = "OPTION", .repeats = true,
                  .help = "An option for both jobs, without its dashes, such as time=30"),
        HS_OPTION("--fingerprint", .value = "DIGEST",
                  .help = "Refuse to go on unless the sweep still has this `fingerprint`"),
        &hs_option_set, &hs_option_threads, &hs_option_json, &hs_option_units),
    .run = run_sweep,
};

const hs_command hs_command_merge = {
    .name = "merge",
    .summary = "Join the shards of a sweep",
    .description = "Gives the result that the whole sweep would have given. The files may come in any order; "
                   "any that are "
                   "missing, duplicate or of another sweep are named, and nothing is written.",
    .examples = HS_WORDS("merge hall.sweep.*of4.h5 -o hall.sweep.h5"),
    .options = HS_OPTIONS(HS_OPTION("SHARD.h5", .takes = HS_TAKES_INPUT, .required = true, .repeats = true,
                                    .help = "The result of `sweep --shard`"),
                          HS_OPTION("--output", .alias = "-o", .value = "FILE.h5", .takes = HS_TAKES_OUTPUT,
                                    .required = true, .help = "The result file"),
                          &hs_option_report, &hs_option_threads, &hs_option_json, &hs_option_units),
    .run = run_merge,
};
