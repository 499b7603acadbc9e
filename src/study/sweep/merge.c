#include "study/sweep/merge.h"

#include <stdlib.h>
#include <string.h>

#include "io/result/sweep_file.h"
#include "model/places.h"

enum { MOST_NAMED = 4 };

typedef struct {
    const char *path;
    hs_digest fingerprint;
    size_t shard;
    size_t shards;
} shard_file;

static hs_status read_table(const char *path, hs_case_table *table, hs_error *error) {
    hs_result result;
    *table = (hs_case_table){0};
    HS_TRY(hs_result_open(path, &result, error));
    const hs_status status = hs_sweep_file_table(&result, table, error);
    hs_result_close(&result);
    return status;
}

static hs_status identify(const char *path, shard_file *file, hs_error *error) {
    hs_case_table table;
    const hs_status status = read_table(path, &table, error);
    *file = (shard_file){path, table.fingerprint, table.shard, table.shards};
    hs_case_table_free(&table);
    return status;
}

static bool is_same_sweep(const shard_file *a, const shard_file *b) {
    return strcmp(a->fingerprint.text, b->fingerprint.text) == 0;
}

static bool belong_together(const shard_file *a, const shard_file *b) {
    return is_same_sweep(a, b) && a->shards == b->shards;
}

bool hs_file_is_sweep(const char *path) {
    shard_file found;
    hs_error ignored;
    return hs_file_is_hdf5(path) && identify(path, &found, &ignored) == HS_OK;
}

/* HS_NONE unless the file is one of the same division of the same sweep. */
static size_t shard_at(const char *path, const hs_case_table *table) {
    shard_file found;
    hs_error ignored;
    const shard_file wanted = {path, table->fingerprint, table->shard, table->shards};
    return hs_file_is_hdf5(path) && identify(path, &found, &ignored) == HS_OK &&
                   belong_together(&found, &wanted)
               ? found.shard
               : HS_NONE;
}

bool hs_shard_is_at(const char *path, const hs_case_table *table) {
    return shard_at(path, table) == table->shard;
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

static void place(const shard_file *file, const shard_file *model, hs_shard_set *set, hs_notes *faults) {
    if (!is_same_sweep(file, model)) {
        hs_notes_add(
            faults,
            "foreign: %s is of a different sweep from %s; the scenario, a data file, an option or the "
            "program differs",
            file->path, model->path);
    } else if (file->shards != model->shards) {
        hs_notes_add(faults, "foreign: %s is one of %zu shards, not of %zu", file->path, file->shards,
                     model->shards);
    } else if (set->paths[file->shard] != NULL) {
        hs_notes_add(faults, "duplicate: %s and %s are both shard %zu", set->paths[file->shard], file->path,
                     file->shard);
    } else {
        set->paths[file->shard] = file->path;
    }
}

static hs_status check_complete(const hs_shard_set *set, const hs_notes *faults, hs_error *error) {
    char message[HS_MESSAGE_SIZE];
    hs_text text = hs_text_in(message, sizeof message);
    hs_index_writer missing = {.text = &text};
    for (size_t i = 0; i < set->count; i++) {
        if (set->paths[i] == NULL) {
            hs_text_add(&text, "%s", text.length == 0 ? "\nmissing: shard " : "");
            hs_index_add(&missing, i);
        }
    }
    if (text.length > 0) {
        hs_index_finish(&missing);
        hs_text_add(&text, " of %zu, counting from 0", set->count);
    }
    for (size_t i = 0; i < faults->count && i <= MOST_NAMED; i++) {
        hs_text_add(&text, "\n%s", i < MOST_NAMED ? faults->lines[i] : "and more");
    }
    return text.length == 0 ? HS_OK
                            : HS_REFUSE(error, "these files are not the shards of one sweep%s", message);
}

static hs_status gather(const char *const *paths, shard_file *files, size_t count, hs_shard_set *set,
                        hs_error *error) {
    for (size_t i = 0; i < count; i++) {
        HS_TRY(identify(paths[i], &files[i], error));
    }
    const shard_file *model = of_the_majority(files, count);
    HS_TRY(read_table(model->path, &set->table, error));
    set->count = model->shards;
    set->table.shard = 0;
    set->table.shards = 1;
    set->paths = HS_NEW(&set->table.arena, const char *, set->count);
    if (set->paths == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    hs_notes faults = {0};
    for (size_t i = 0; i < count; i++) {
        place(&files[i], model, set, &faults);
    }
    const hs_status status = check_complete(set, &faults, error);
    hs_notes_free(&faults);
    return status;
}

hs_status hs_shards_gather(const char *const *paths, hs_shard_set *set, hs_error *error) {
    *set = (hs_shard_set){0};
    size_t count = 0;
    while (paths[count] != NULL) {
        count++;
    }
    shard_file *files = calloc(count + 1, sizeof *files);
    const hs_status status =
        files != NULL ? gather(paths, files, count, set, error) : HS_OUT_OF_MEMORY(error);
    free(files);
    return status;
}

static hs_status keep_row(void *journal, hs_case_row *row, hs_error *error) {
    return hs_journal_has(journal, row->number) ? HS_OK : hs_journal_put(journal, row, error);
}

static hs_status read_shard(const char *path, const hs_case_table *part, hs_journal *journal,
                            hs_error *error) {
    hs_result result;
    HS_TRY(hs_result_open(path, &result, error));
    const hs_status status = hs_sweep_file_visit(&result, part, keep_row, journal, error);
    hs_result_close(&result);
    return status;
}

hs_status hs_shards_read(const hs_shard_set *set, hs_journal *journal, hs_error *error) {
    hs_case_table part = set->table;
    part.shards = set->count;
    for (part.shard = 0; part.shard < set->count; part.shard++) {
        HS_TRY(read_shard(set->paths[part.shard], &part, journal, error));
    }
    return HS_OK;
}

hs_status hs_shard_take_up(const char *path, hs_journal *journal, hs_error *error) {
    const hs_case_table *table = hs_journal_table(journal);
    const size_t found = shard_at(path, table);
    if (found == table->shard) {
        return read_shard(path, table, journal, error);
    }
    return found == HS_NONE
               ? HS_OK
               : HS_REFUSE(error, "%s holds shard %zu of this sweep; give each shard an output of its own",
                           path, found);
}
