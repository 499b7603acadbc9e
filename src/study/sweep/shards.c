#include "study/sweep/shards.h"

#include <stdlib.h>
#include <string.h>

#include "io/output_file.h"
#include "io/result/sweep_file.h"
#include "model/places.h"
#include "study/scoped.h"

enum { MOST_NAMED = 4 };

typedef struct {
    const char *path;
    hs_digest fingerprint;
    size_t shard;
    size_t shards;
} shard_file;

/* Gives the file's table too, unless `kept` is NULL. Close the result whatever the status. */
static hs_status open_shard(const char *path, hs_result *result, shard_file *file, hs_case_table *kept,
                            hs_error *error) {
    HS_SCOPED(hs_case_table_free) hs_case_table own = {0};
    hs_case_table *table = kept != NULL ? kept : &own;
    HS_TRY(hs_result_open(path, result, error));
    HS_TRY(hs_sweep_file_table(result, table, error));
    *file = (shard_file){path, table->fingerprint, table->shard, table->shards};
    return HS_OK;
}

static bool is_same_sweep(const shard_file *a, const shard_file *b) {
    return strcmp(a->fingerprint.text, b->fingerprint.text) == 0;
}

static bool belong_together(const shard_file *a, const shard_file *b) {
    return is_same_sweep(a, b) && a->shards == b->shards;
}

/* HS_NONE unless the file is of the same division of the table's sweep. Close the result either way. */
static size_t shard_at(const char *path, const hs_case_table *table, hs_result *result) {
    shard_file found;
    hs_error ignored;
    if (open_shard(path, result, &found, NULL, &ignored) != HS_OK) {
        return HS_NONE;
    }
    return table == NULL || belong_together(&found, &(shard_file){path, table->fingerprint, 0, table->shards})
               ? found.shard
               : HS_NONE;
}

bool hs_shard_is_at(const char *path, const hs_case_table *table) {
    HS_SCOPED(hs_result_close) hs_result result;
    const size_t found = shard_at(path, table, &result);
    return table != NULL ? found == table->shard : found != HS_NONE;
}

static hs_status keep_row(void *journal, hs_case_row *row, hs_error *error) {
    return hs_journal_has(journal, row->number) ? HS_OK : hs_journal_put(journal, row, error);
}

hs_status hs_shard_take_up(const char *path, hs_journal *journal, hs_error *error) {
    const hs_case_table *table = hs_journal_table(journal);
    HS_SCOPED(hs_result_close) hs_result result;
    const size_t found = shard_at(path, table, &result);
    if (found == table->shard) {
        return hs_sweep_file_visit(&result, table, keep_row, journal, error);
    }
    return found == HS_NONE
               ? HS_OK
               : HS_REFUSE(error, "%s holds shard %zu of this sweep; give each shard an output of its own",
                           path, found);
}

/* So that one stray file is the one that is blamed, even if it comes first. */
static const shard_file *of_the_majority(const shard_file *files, size_t count) {
    const shard_file *best = files;
    size_t most = 0;
    for (size_t i = 0; i < count && 2 * most <= count; i++) {
        size_t alike = 0;
        for (size_t k = 0; k < count; k++) {
            alike += belong_together(&files[i], &files[k]);
        }
        best = alike > most ? &files[i] : best;
        most = alike > most ? alike : most;
    }
    return best;
}

static void place(const shard_file *file, const shard_file *model, const char **paths, hs_notes *faults) {
    if (!is_same_sweep(file, model)) {
        hs_notes_add(
            faults,
            "foreign: %s is of a different sweep from %s; the scenario, a data file, an option or the "
            "program differs",
            file->path, model->path);
    } else if (file->shards != model->shards) {
        hs_notes_add(faults, "foreign: %s is one of %zu shards, not of %zu", file->path, file->shards,
                     model->shards);
    } else if (paths[file->shard] != NULL) {
        hs_notes_add(faults, "duplicate: %s and %s are both shard %zu", paths[file->shard], file->path,
                     file->shard);
    } else {
        paths[file->shard] = file->path;
    }
}

static hs_status check_set(const shard_file *files, size_t count, hs_error *error) {
    const shard_file *model = of_the_majority(files, count);
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    HS_SCOPED(hs_notes_free) hs_notes faults = {0};
    const char **paths = HS_NEW(&arena, const char *, model->shards); /* by shard */
    HS_TRY(paths != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    for (size_t i = 0; i < count; i++) {
        place(&files[i], model, paths, &faults);
    }
    char message[HS_MESSAGE_SIZE];
    hs_text text = hs_text_in(message, sizeof message);
    hs_index_writer missing = {.text = &text};
    for (size_t i = 0; i < model->shards; i++) {
        if (paths[i] == NULL) {
            hs_text_add(&text, "%s", text.length == 0 ? "\nmissing: shard " : "");
            hs_index_add(&missing, i);
        }
    }
    if (text.length > 0) {
        hs_index_finish(&missing);
        hs_text_add(&text, " of %zu, counting from 0", model->shards);
    }
    for (size_t i = 0; i < faults.count && i <= MOST_NAMED; i++) {
        hs_text_add(&text, "\n%s", i < MOST_NAMED ? faults.lines[i] : "and more");
    }
    return text.length == 0 ? HS_OK
                            : HS_REFUSE(error, "these files are not the shards of one sweep%s", message);
}

/* Opening a file checks its digest, which reads all of it. So each is opened once, and its cases are copied
   before it is known that the files make a set. */
typedef struct {
    hs_sweep_result *result;
    size_t count;
    shard_file *files;
    hs_result first; /* shard 0, kept open for the scenario that it names */
    bool resumed;    /* the journal held cases already */
    hs_status copied;
    hs_error trouble; /* in copying, which matters only if they do make a set */
} merger;

static hs_status copy_cases(merger *self, const hs_result *shard, const shard_file *file, hs_error *error) {
    hs_sweep_result *result = self->result;
    if (result->journal == NULL) {
        result->plan.table.shard = 0;
        result->plan.table.shards = 1;
        HS_TRY(hs_outcome_check_report(&result->outcome, NULL, error));
        HS_TRY(hs_journal_open(result->outcome.path, &result->plan.table, false, &result->journal, error));
        self->resumed = hs_journal_count(result->journal) > 0;
    }
    hs_case_table part = result->plan.table;
    part.shard = file->shard;
    part.shards = file->shards;
    return hs_sweep_file_visit(shard, &part, keep_row, result->journal, error);
}

static hs_status take_shard(merger *self, const char *path, shard_file *file, hs_error *error) {
    HS_TRY(hs_output_protect(self->result->outcome.path, path, error));
    hs_result shard;
    const hs_status status =
        open_shard(path, &shard, file, file == self->files ? &self->result->plan.table : NULL, error);
    if (status == HS_OK && self->copied == HS_OK && file->shards == self->count &&
        belong_together(file, self->files)) {
        self->copied = copy_cases(self, &shard, file, &self->trouble);
    }
    if (status == HS_OK && file->shard == 0 && self->first.path == NULL) {
        self->first = shard;
    } else {
        hs_result_close(&shard);
    }
    return status;
}

static hs_status merge(merger *self, const char *const *paths, const hs_run_control *control,
                       hs_error *error) {
    hs_begin_phase(control, (hs_phase){.name = "Merging"});
    for (size_t i = 0; i < self->count; i++) {
        HS_TRY(hs_check_interrupt(control, error));
        HS_TRY(take_shard(self, paths[i], &self->files[i], error));
        hs_report_progress(control, (double)(i + 1) / (double)self->count);
    }
    HS_TRY(check_set(self->files, self->count, error));
    if (self->copied != HS_OK) {
        *error = self->trouble;
        return self->copied;
    }
    hs_outcome *outcome = &self->result->outcome;
    outcome->title = hs_arena_text(&outcome->arena, self->first.title);
    hs_array_file *file = NULL;
    HS_TRY(hs_sweep_file_begin_like(outcome->path, &self->first, &file, error));
    return hs_sweep_result_commit(self->result, file, error);
}

hs_status hs_study_merge(const hs_merge_options *options, const hs_run_control *control,
                         hs_sweep_result *result, hs_error *error) {
    *result = (hs_sweep_result){0};
    merger self = {.result = result};
    while (options->shards != NULL && options->shards[self.count] != NULL) {
        self.count++;
    }
    if (self.count == 0 || options->output.path == NULL) {
        return HS_REFUSE(error, "a merge needs some shards, and a result file");
    }
    HS_TRY(hs_outcome_begin(&result->outcome, NULL, &options->output, error));
    self.files = calloc(self.count, sizeof *self.files);
    const hs_status status =
        self.files != NULL ? merge(&self, options->shards, control, error) : HS_OUT_OF_MEMORY(error);
    if (status == HS_BAD_INPUT) { /* which leaves nothing behind */
        hs_journal_close(result->journal, !self.resumed);
        result->journal = NULL;
    }
    hs_result_close(&self.first);
    free(self.files);
    return status;
}
