#include "cli/slurm.h"

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/numeric.h"
#include "cli/shell.h"
#include "io/json/json.h"
#include "io/output_file.h"
#include "present/figures/pattern.h"
#include "study/sweep/shards.h"

extern char **environ; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): POSIX's own */

/* Returns an errno, or 0. */
static int start(char *const *words, const int ends[2], pid_t *child) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause != 0) {
        return cause;
    }
    cause = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    cause = cause != 0 ? cause : posix_spawn_file_actions_addclose(&actions, ends[0]);
    cause = cause != 0 ? cause : posix_spawnp(child, words[0], &actions, NULL, words, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    return cause;
}

typedef struct {
    unsigned long number; /* 0 for none */
    char cluster[256];    /* empty unless Slurm chose among several */
} slurm_job;

/* The last line like "17" or "17;cluster", since a site's wrapper may print a banner too. Closes `output`. */
static slurm_job read_job(int output) {
    slurm_job job = {0};
    FILE *stream = fdopen(output, "r");
    if (stream == NULL) {
        (void)close(output);
        return job;
    }
    char line[1024];
    while (fgets(line, sizeof line, stream) != NULL) {
        char *end = NULL;
        const unsigned long number = strtoul(line, &end, 10);
        if (end != line && strchr(";\n", *end) != NULL) {
            end += *end == ';';
            job.number = number;
            (void)snprintf(job.cluster, sizeof job.cluster, "%.*s", (int)strcspn(end, "\r\n"), end);
        }
    }
    (void)fclose(stream);
    return job;
}

/* `words` are the whole command, "sbatch --parsable ...", and end in NULL. No shell sees them, and sbatch's
   own complaints go to standard error. */
static hs_status run_sbatch(char *const *words, slurm_job *job, hs_error *error) {
    int ends[2];
    if (pipe(ends) != 0) {
        return HS_FAIL(error, "cannot run sbatch: %s", strerror(errno));
    }
    pid_t child = 0;
    const int cause = start(words, ends, &child);
    (void)close(ends[1]);
    *job = read_job(ends[0]);
    if (cause != 0) {
        return cause == ENOENT
                   ? HS_FAIL(error, "there is no sbatch on the PATH; without Slurm, use --shard and merge")
                   : HS_FAIL(error, "cannot run sbatch: %s", strerror(cause));
    }
    int outcome = 0;
    const bool succeeded =
        waitpid(child, &outcome, 0) == child && WIFEXITED(outcome) && WEXITSTATUS(outcome) == 0;
    return succeeded && job->number > 0 ? HS_OK : HS_FAIL(error, "sbatch did not take the job");
}

enum { USUAL_TASKS = 32 };

typedef struct {
    hs_call *call;
    hs_case_table table;
    const char *const *passed_on;
    const char *output;
    const char *folder; /* of the scripts, logs and shards */
    char log_folder[2 * PATH_MAX];
    char program[PATH_MAX];
    char working_folder[PATH_MAX];
    hs_text indices; /* of the shards that are not finished, as --array takes them */
    size_t tasks;
    slurm_job array_job; /* none if no shard was left */
    slurm_job merge_job;
} submission;

/* Named after the sweep, so that the shards of a changed one never meet those of the old. */
static hs_status make_folder(submission *self, hs_error *error) {
    if (realpath("/proc/self/exe", self->program) == NULL ||
        getcwd(self->working_folder, sizeof self->working_folder) == NULL) {
        return HS_FAIL(error, "cannot find where this program or the working folder is: %s", strerror(errno));
    }
    self->folder = hs_arena_format(&self->call->arena, "%s%s.slurm-%.8s", self->output[0] == '-' ? "./" : "",
                                   self->output, self->table.fingerprint.text);
    if (self->folder == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    return mkdir(self->folder, 0777) == 0 || errno == EEXIST
               ? HS_OK
               : HS_FAIL(error, "cannot make %s: %s", self->folder, strerror(errno));
}

/* Slurm reads % in a log's path as a pattern, even in the working folder's part, and drops every backslash.
 */
static hs_status name_log_folder(submission *self, hs_error *error) {
    char whole[PATH_MAX];
    if (realpath(self->folder, whole) == NULL) {
        return HS_FAIL(error, "cannot find %s: %s", self->folder, strerror(errno));
    }
    hs_text text = hs_text_in(self->log_folder, sizeof self->log_folder);
    for (const char *letter = whole; *letter != '\0'; letter++) {
        hs_text_add(&text, *letter == '%' ? "%%%c" : "%c", *letter);
    }
    return strchr(whole, '\\') == NULL
               ? HS_OK
               : HS_REFUSE(error, "Slurm cannot write logs under %s, which holds a backslash", whole);
}

static bool is_finished(const submission *self, size_t shard) {
    hs_case_table part = self->table;
    part.shard = shard;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%zuof%zu.h5", self->folder, shard, part.shards);
    if (!hs_call_has(self->call, "--fresh")) {
        return hs_shard_is_at(path, &part);
    }
    /* Here and not in the task, which would start afresh whenever Slurm requeued it. */
    (void)unlink(path);
    (void)snprintf(path, sizeof path, "%s/%zuof%zu.h5" HS_JOURNAL_ENDING, self->folder, shard, part.shards);
    (void)unlink(path);
    return false;
}

static void list_tasks(submission *self) {
    for (size_t first = 0, end = 0; first < self->table.shards; first = ++end) {
        while (end < self->table.shards && !is_finished(self, end)) {
            end++;
        }
        if (end > first) {
            hs_text_add(&self->indices, "%s%zu-%zu", self->tasks > 0 ? "," : "", first, end - 1);
            self->tasks += end - first;
        }
    }
}

static hs_text begin_script(const submission *self, const char *command) {
    hs_text script = {0};
    hs_text_add(&script, "#!/bin/sh\ncd");
    hs_shell_add_word(&script, NULL, self->working_folder);
    hs_text_add(&script, " || exit 3\nexec");
    hs_shell_add_word(&script, NULL, self->program);
    hs_text_add(&script, " %s --threads \"${SLURM_CPUS_PER_TASK:-1}\"", command);
    return script;
}

static hs_text shard_script(const submission *self) {
    hs_text script = begin_script(self, "sweep");
    hs_shell_pass_on(&script, self->call, HS_WORDS("--set"));
    hs_shell_pass_on(&script, self->call, self->passed_on);
    hs_text_add(&script, " --fingerprint %s --shard \"$SLURM_ARRAY_TASK_ID/%zu\" --output",
                self->table.fingerprint.text, self->table.shards);
    hs_shell_add_word(&script, NULL, self->folder);
    hs_text_add(&script, "/\"$SLURM_ARRAY_TASK_ID\"of%zu.h5 --", self->table.shards);
    hs_shell_add_word(&script, NULL, hs_call_text(self->call, hs_option_scenario.name));
    hs_text_add(&script, "\n");
    return script;
}

static hs_text merge_script(const submission *self) {
    hs_text script = begin_script(self, "merge");
    hs_shell_add_word(&script, "--output", self->output);
    hs_shell_pass_on(&script, self->call, HS_WORDS("--report", "--units"));
    hs_shell_add_word(&script, NULL, self->folder);
    hs_text_add(&script, "/*of%zu.h5\n", self->table.shards);
    return script;
}

/* Frees the script. The user's options come after those that they may replace, and before those that the jobs
   depend on. */
static hs_status submit(const submission *self, bool merges, hs_text script, slurm_job *job,
                        hs_error *error) {
    enum { MOST_OWN_WORDS = 8 };
    const hs_call *call = self->call;
    hs_arena *arena = &self->call->arena;
    const char *name = merges ? "merge" : "sweep";
    char *path = hs_arena_format(arena, "%s/%s.sh", self->folder, name);
    char **words = HS_NEW(arena, char *, MOST_OWN_WORDS + hs_call_count(call, "--sbatch") + 1);
    const hs_status status = script.cut || self->indices.cut || path == NULL || words == NULL
                                 ? HS_OUT_OF_MEMORY(error)
                                 : hs_output_write(path, script.data, script.length, error);
    free(script.data);
    HS_TRY(status);
    size_t count = 0;
    words[count++] = hs_arena_text(arena, "sbatch");
    words[count++] = hs_arena_format(arena, "--job-name=heatsoak-%s", name);
    words[count++] = hs_arena_format(arena, "--cpus-per-task=%zu",
                                     hs_call_has(call, "--threads") ? hs_call_threads(call) : 1);
    const hs_argument *option = NULL;
    for (size_t i = 0; (option = hs_call_value(call, "--sbatch", i)) != NULL; i++) {
        words[count++] = hs_arena_format(arena, "%s%s", option->text[0] == '-' ? "" : "--", option->text);
    }
    words[count++] = hs_arena_text(arena, "--parsable");
    words[count++] = hs_arena_format(arena, "--output=%s/%s.log", self->log_folder, merges ? name : "%a");
    if (!merges) {
        words[count++] = hs_call_has(call, "--tasks-at-once")
                             ? hs_arena_format(arena, "--array=%s%%%.0f", self->indices.data,
                                               hs_call_number(call, "--tasks-at-once"))
                             : hs_arena_format(arena, "--array=%s", self->indices.data);
    } else if (self->array_job.number > 0) {
        /* However the shards end, so that its log names any that are missing. */
        words[count++] = hs_arena_format(arena, "--dependency=afterany:%lu", self->array_job.number);
    }
    if (merges && self->array_job.cluster[0] != '\0') { /* a dependency holds only within one */
        words[count++] = hs_arena_format(arena, "--clusters=%s", self->array_job.cluster);
    }
    words[count++] = path;
    while (count > 0) {
        HS_TRY(words[--count] != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    }
    return run_sbatch(words, job, error);
}

static hs_status print(const submission *self, hs_error *error) {
    const hs_call *call = self->call;
    if (call->json) {
        json_t *json = json_object();
        hs_json_set_count(json, "case_count", self->table.total);
        hs_json_set_count(json, "shards", self->table.shards);
        hs_json_set_count(json, "shards_submitted", self->tasks);
        hs_json_set(json, "array_job",
                    self->array_job.number > 0 ? json_integer((json_int_t)self->array_job.number)
                                               : json_null());
        hs_json_set_count(json, "merge_job", self->merge_job.number);
        hs_json_set_text(json, "cluster",
                         self->merge_job.cluster[0] != '\0' ? self->merge_job.cluster : NULL);
        hs_json_set_text(json, "folder", self->folder);
        hs_json_set_text(json, "output", self->output);
        return hs_call_print_json(call, json, error);
    }
    if (self->tasks < self->table.shards) {
        hs_terminal_line(&call->out, HS_NORMAL, "%zu of %zu shards are finished already",
                         self->table.shards - self->tasks, self->table.shards);
    }
    if (self->tasks > 0) {
        hs_terminal_line(&call->out, HS_NORMAL, "Job %lu runs %zu of the %zu shards of %s cases",
                         self->array_job.number, self->tasks, self->table.shards,
                         hs_show_count((double)self->table.total).text);
    }
    hs_terminal_line(&call->out, HS_NORMAL, "Job %lu%s%s will merge them into %s", self->merge_job.number,
                     self->merge_job.cluster[0] != '\0' ? " on cluster " : "", self->merge_job.cluster,
                     self->output);
    hs_terminal_line(&call->out, HS_FAINT, "Its summary will be in %s/merge.log", self->folder);
    return HS_OK;
}

static hs_status carry_out(submission *self, hs_error *error) {
    const hs_argument *option = NULL;
    for (size_t i = 0; (option = hs_call_value(self->call, "--sbatch", i)) != NULL; i++) {
        if (strncmp(option->text + strspn(option->text, "-"), "array", strlen("array")) == 0) {
            return HS_REFUSE(error, "the array is set by --tasks and --tasks-at-once, not by --sbatch");
        }
    }
    HS_TRY(make_folder(self, error));
    HS_TRY(name_log_folder(self, error));
    list_tasks(self);
    HS_TRY(self->tasks > 0 ? submit(self, false, shard_script(self), &self->array_job, error) : HS_OK);
    if (submit(self, true, merge_script(self), &self->merge_job, error) != HS_OK) {
        return self->array_job.number == 0
                   ? error->status
                   : hs_error_prefix(error, "the shards are job %lu, but they will not be merged: ",
                                     self->array_job.number);
    }
    return print(self, error);
}

hs_status hs_slurm_submit(hs_call *call, const hs_case_table *table, const char *const *passed_on,
                          const char *output, hs_error *error) {
    submission self = {.call = call, .table = *table, .passed_on = passed_on, .output = output};
    const size_t tasks = hs_call_has(call, "--tasks") ? (size_t)hs_call_number(call, "--tasks") : USUAL_TASKS;
    self.table.shards = hs_min_size(tasks, table->total);
    const hs_status status = carry_out(&self, error);
    free(self.indices.data);
    return status;
}
