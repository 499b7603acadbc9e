/* heatsoak sweep: what happens over many cases. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/report.h"
#include "cli/commands/sweep_answer.h"
#include "cli/commands/sweep_options.h"
#include "cli/commands/sweep_rerun.h"
#include "cli/commands/sweep_slurm.h"
#include "cli/load_scenario.h"
#include "cli/run_control.h"
#include "io/output_file.h"
#include "study/sweep/case.h"
#include "study/sweep/files.h"
#include "study/sweep/merge.h"

typedef struct {
    hs_call *call;
    hs_scenario *scenario;
    hs_sweep_plan plan;
    const char *path;
    const char *list_paths[2];
    hs_provenance provenance;
    hs_journal *journal;
    hs_sweep_result result;
    bool saved;
} sweep;

static hs_status choose_shard(const char *typed, hs_case_table *table, hs_error *error) {
    char *end = NULL;
    table->shard = strtoul(typed, &end, 10);
    const bool has_slash =
        isdigit((unsigned char)typed[0]) && end[0] == '/' && isdigit((unsigned char)end[1]);
    table->shards = has_slash ? strtoul(end + 1, &end, 10) : 0;
    if (*end != '\0' || table->shard >= table->shards) {
        return HS_REFUSE(error,
                         "--shard: \"%s\" is not a shard; write I/N, where I runs from 0 to N - 1, as in 0/4",
                         typed);
    }
    return table->shards <= table->total
               ? HS_OK
               : HS_REFUSE(error, "--shard: %zu cases cannot make %zu shards", table->total, table->shards);
}

static hs_status protect_file(void *call, const char *input, hs_error *error) {
    for (const char *const *option = HS_WORDS("--output", "--report"); *option != NULL; option++) {
        HS_TRY(hs_call_has(call, *option) ? hs_output_protect(hs_call_text(call, *option), input, error)
                                          : HS_OK);
    }
    return HS_OK;
}

static hs_status prepare_output(sweep *self, hs_error *error) {
    const hs_case_table *table = &self->plan.table;
    char ending[64] = ".sweep.h5";
    if (table->shards > 1) {
        (void)snprintf(ending, sizeof ending, ".sweep.%zuof%zu.h5", table->shard, table->shards);
    }
    self->path = hs_call_output_path(self->call, ending);
    if (self->path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    self->list_paths[0] = self->plan.list_path;
    self->provenance = hs_call_provenance(self->call, self->scenario, self->plan.model);
    self->provenance.other_inputs = self->list_paths;
    HS_TRY(hs_call_check_report(self->call, self->path, &self->provenance, error));
    return hs_result_file_check(self->path, &self->provenance, error);
}

static hs_status open_journal(sweep *self, hs_error *error) {
    const hs_case_table *table = &self->plan.table;
    const bool fresh = hs_call_has(self->call, "--fresh");
    HS_TRY(hs_journal_open(self->path, table, fresh, &self->journal, error));
    HS_TRY(table->shards > 1 && !fresh ? hs_shard_take_up(self->path, self->journal, error) : HS_OK);
    if (hs_journal_count(self->journal) > 0) {
        hs_terminal_line(&self->call->err, HS_FAINT, "Resuming: %zu of %zu cases are done",
                         hs_journal_count(self->journal), hs_case_table_count(table));
    }
    return HS_OK;
}

static hs_status work_and_save(sweep *self, hs_error *error) {
    hs_progress progress;
    const hs_run_control control = hs_call_run_control(self->call, "Sweeping", &progress);
    const hs_status status = hs_sweep_run(&self->plan, self->journal, &control, error);
    hs_progress_clear(&progress);
    HS_TRY(status);
    HS_TRY(hs_sweep_sum_up(self->journal, &self->result, error));
    hs_array_file *file = NULL;
    HS_TRY(hs_result_file_begin(self->path, "sweep", &self->provenance, &file, error));
    return hs_sweep_result_write(&self->result, file, error);
}

static hs_status say_what_is_kept(const sweep *self, hs_error *error) {
    const hs_error cause = *error;
    const size_t kept = hs_journal_count(self->journal);
    return kept == 0 ? cause.status
                     : HS_FAIL(error,
                               "%s; %zu of %zu cases are kept in %s" HS_JOURNAL_ENDING
                               ", and the same command resumes",
                               cause.message, kept, hs_case_table_count(&self->plan.table), self->path);
}

static hs_status sweep_here(sweep *self, hs_error *error) {
    hs_call_print_warnings(self->call);
    HS_TRY(open_journal(self, error));
    self->saved = work_and_save(self, error) == HS_OK;
    return self->saved ? hs_call_answer_sweep(self->call, &self->result, self->plan.model->scenario->title,
                                              self->path, error)
                       : say_what_is_kept(self, error);
}

static hs_status check_options(const hs_call *call, hs_error *error) {
    if (hs_call_has(call, "--case") + hs_call_has(call, "--shard") + hs_call_has(call, "--slurm") > 1) {
        return HS_REFUSE(error, "give only one of --case, --shard and --slurm");
    }
    return (hs_call_has(call, "--tasks") || hs_call_has(call, "--sbatch")) && !hs_call_has(call, "--slurm")
               ? HS_REFUSE(error, "--tasks and --sbatch go with --slurm")
               : HS_OK;
}

static hs_status make_plan(sweep *self, hs_error *error) {
    hs_call *call = self->call;
    HS_TRY(hs_call_load_scenario(call, &self->scenario, error));
    HS_TRY(hs_call_describe_sweep(call, self->scenario, error));
    HS_TRY(hs_sweep_plan_create(self->scenario, &self->plan, error));
    HS_TRY(hs_sweep_visit_files(&self->plan, protect_file, call, error));
    hs_notes_add_all(&call->warnings, &self->plan.warnings);
    const char *expected = hs_call_text(call, "--fingerprint");
    if (expected != NULL && strcmp(expected, self->plan.table.fingerprint.text) != 0) {
        return HS_REFUSE(error, "--fingerprint: this is a different sweep; the scenario, a data file, an "
                                "option or the program has changed");
    }
    return hs_call_has(call, "--shard")
               ? choose_shard(hs_call_text(call, "--shard"), &self->plan.table, error)
               : HS_OK;
}

static hs_status carry_out(sweep *self, hs_error *error) {
    hs_call *call = self->call;
    HS_TRY(check_options(call, error));
    HS_TRY(make_plan(self, error));
    if (hs_call_has(call, "--case")) {
        return hs_call_rerun_case(call, &self->plan, error);
    }
    HS_TRY(prepare_output(self, error));
    return hs_call_has(call, "--slurm") ? hs_call_submit_sweep(call, &self->plan.table, self->path, error)
                                        : sweep_here(self, error);
}

static hs_status run_sweep(hs_call *call, hs_error *error) {
    sweep self = {.call = call};
    const hs_status status = carry_out(&self, error);
    hs_sweep_result_free(&self.result);
    hs_journal_close(self.journal, self.saved);
    hs_sweep_plan_free(&self.plan);
    hs_scenario_free(self.scenario);
    return status;
}

#define FLAG(name, help_text) HS_OPTION(name, .takes = HS_TAKES_NOTHING, .help = (help_text))

const hs_command hs_command_sweep = {
    .name = "sweep",
    .summary = "Run a scenario over grids, lists, samples or failures",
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
                 "sweep plant.cfg --failures 2"),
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
                  .help = "1 trips each piece of equipment in turn, and 2 each pair as well"),
        HS_OPTION("--failures-of", .value = "TARGET", .repeats = true,
                  .help = "Trip only equipment within this, such as pods.main[0]"),
        HS_OPTION("--failure-at", .value = "TIME", .takes = HS_TAKES_QUANTITY, .quantity = HS_DURATION,
                  .help = "When it trips; by default, with the first event"),
        FLAG("--resize", "Size unsized equipment afresh for each case"),
        FLAG("--size", "Size each case's tanks, in place of running it"),
        HS_OPTION("--size-setting", .value = "PATH", .help = "Find the limit of this setting in each case"),
        HS_OPTION("--size-between", .value = "A B", .help = "The ends of that search"),
        FLAG("--worst-hour", "Size each case at the worst hour of its weather"),
        FLAG("--year", "Run each case for a year of weather"), &hs_option_weather,
        FLAG("--full", "Keep each case's events, and find its margins in seconds, which takes further runs"),
        HS_OPTION("--record", .value = "SIGNAL", .repeats = true, .help = "Keep this signal for every case"),
        HS_OPTION_OUTPUT("FILE.h5",
                         "The result file; by default, named after the scenario, in the working folder"),
        &hs_option_report, FLAG("--fresh", "Discard unfinished work, in place of resuming it"),
        HS_OPTION("--shard", .value = "I/N",
                  .help = "Do only part I, counting from 0, of N, for `merge` to join"),
        HS_OPTION("--case", .value = "N", .takes = HS_TAKES_COUNT,
                  .help = "Do only this case, in full detail, as `run`, `size` or `year` would"),
        FLAG("--slurm", "Submit the shards as a job array, and then their merge"),
        HS_OPTION("--tasks", .value = "N", .takes = HS_TAKES_COUNT, .least = 1, .most = 100000,
                  .help = "The shards in that array; by default 32, each with one core or --threads"),
        HS_OPTION("--sbatch", .value = "OPTION", .repeats = true,
                  .help = "An option for both jobs, without its dashes, such as time=30"),
        HS_OPTION("--fingerprint", .value = "DIGEST",
                  .help = "Refuse to go on unless the sweep still has this `fingerprint`"),
        &hs_option_set, &hs_option_threads, &hs_option_json, &hs_option_units),
    .run = run_sweep,
};
