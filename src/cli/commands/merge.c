/* heatsoak merge: the shards of a sweep as one result. */
#include "study/sweep/merge.h"

#include "cli/commands/report.h"
#include "cli/commands/sweep_answer.h"
#include "io/result/sweep_file.h"

typedef struct {
    hs_call *call;
    const char *path;
    hs_shard_set shards;
    hs_journal *journal;
    const char *title;
    hs_sweep_result result;
    bool saved;
} merger;

static hs_status begin_like_first_shard(merger *self, hs_array_file **file, hs_error *error) {
    hs_result shard;
    HS_TRY(hs_result_open(self->shards.paths[0], &shard, error));
    self->title = hs_arena_text(&self->call->arena, shard.title);
    const hs_status status = hs_sweep_file_begin_like(self->path, &shard, file, error);
    hs_result_close(&shard);
    return status;
}

static hs_status carry_out(merger *self, hs_error *error) {
    const char **paths = hs_call_texts(self->call, "SHARD.h5");
    HS_TRY(paths != NULL ? hs_shards_gather(paths, &self->shards, error) : HS_OUT_OF_MEMORY(error));
    HS_TRY(hs_call_check_report(self->call, self->path, NULL, error));
    HS_TRY(hs_journal_open(self->path, &self->shards.table, false, &self->journal, error));
    HS_TRY(hs_shards_read(&self->shards, self->journal, error));
    HS_TRY(hs_sweep_sum_up(self->journal, &self->result, error));
    hs_array_file *file = NULL;
    HS_TRY(begin_like_first_shard(self, &file, error));
    HS_TRY(hs_sweep_result_write(&self->result, file, error));
    self->saved = true;
    return hs_call_answer_sweep(self->call, &self->result, self->title, self->path, error);
}

static hs_status run_merge(hs_call *call, hs_error *error) {
    merger self = {.call = call, .path = hs_call_text(call, "--output")};
    const hs_status status = carry_out(&self, error);
    hs_sweep_result_free(&self.result);
    hs_journal_close(self.journal, self.saved);
    hs_case_table_free(&self.shards.table);
    return status;
}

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
