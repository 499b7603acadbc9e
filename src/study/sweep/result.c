#include "study/sweep/result.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "io/json/json.h"
#include "io/result/sweep_file.h"
#include "study/parallel.h"
#include "study/scoped.h"
#include "study/sweep/designs.h"
#include "study/sweep/idle_inputs.h"
#include "study/sweep/ranking.h"
#include "study/sweep/statistics.h"
#include "study/sweep/tier.h"

static const char *const OUTCOMES[] = {"pass", "fail", "inconclusive", "none", "invalid", "unfinished"};

enum { SETBACKS_QUOTED = 3, WARNINGS_QUOTED = 3 };

typedef struct {
    hs_notes *warnings;
    size_t setbacks; /* cases that are invalid or unfinished */
    size_t counts[HS_COUNT_OF(OUTCOMES)];
    size_t given_counts[HS_COUNT_OF(OUTCOMES)]; /* of sizings, by the values that they have */
    size_t warned;
    hs_notes kinds; /* of the warnings quoted so far */
} tally;

/* A warning that differs from an earlier one only in its figures adds nothing. */
static bool is_news(tally *self, const char *warning, size_t length) {
    char kind[HS_MESSAGE_SIZE];
    size_t kept = 0;
    for (size_t i = 0; i < length && kept + 1 < sizeof kind; i++) {
        kind[kept] = warning[i];
        kept += strchr("0123456789.-", warning[i]) == NULL;
    }
    const size_t known = self->kinds.count;
    hs_notes_add(&self->kinds, "%.*s", (int)kept, kind);
    return self->kinds.count > known;
}

static void quote_warnings(tally *self, const hs_case_row *row) {
    const char *warning = hs_case_row_text(row, "warnings");
    /* The first case of a review carries the doubts about all of it. */
    const bool is_design =
        row->number == 0 && hs_case_table_find(row->table, "maintenance") != HS_NO_SUCH_COLUMN;
    self->warned += warning[0] != '\0';
    while (warning[0] != '\0' && (self->kinds.count < WARNINGS_QUOTED || is_design)) {
        const size_t length = strcspn(warning, "\n");
        if (is_news(self, warning, length)) {
            hs_notes_add(self->warnings, "case %zu: %.*s", row->number, (int)length, warning);
        }
        warning += length + (warning[length] != '\0');
    }
}

static hs_status count_row(void *context, hs_case_row *row, hs_error *error) {
    (void)error;
    tally *self = context;
    const char *outcome = hs_case_row_outcome(row);
    for (size_t i = 0; i < HS_COUNT_OF(OUTCOMES); i++) {
        self->counts[i] += strcmp(outcome, OUTCOMES[i]) == 0;
        self->given_counts[i] +=
            strcmp(hs_case_row_is_done(row) ? hs_case_row_text(row, "given_verdict") : outcome,
                   OUTCOMES[i]) == 0;
    }
    if (!hs_case_row_is_done(row) && self->setbacks++ < SETBACKS_QUOTED) {
        hs_notes_add(self->warnings, "case %zu is %s: %s", row->number, outcome,
                     hs_case_row_text(row, "reason"));
    }
    quote_warnings(self, row);
    return HS_OK;
}

static json_t *counts_json(const size_t *counts) {
    json_t *json = json_object();
    for (size_t i = 0; i < HS_COUNT_OF(OUTCOMES); i++) {
        hs_json_set_count(json, OUTCOMES[i], counts[i]);
    }
    return json;
}

static hs_status add_counts(hs_sweep_result *result, json_t *summary, hs_notes *warnings, hs_error *error) {
    tally self = {.warnings = warnings};
    const hs_status status = hs_journal_visit(result->journal, count_row, &self, error);
    hs_notes_free(&self.kinds);
    hs_json_set(summary, "counts", counts_json(self.counts));
    if (hs_case_table_find(&result->plan.table, "given_verdict") != HS_NO_SUCH_COLUMN) {
        hs_json_set(summary, "given_counts", counts_json(self.given_counts));
    }
    if (self.setbacks > SETBACKS_QUOTED) {
        hs_notes_add(warnings, "%zu cases did not run to their end; the `reason` column says why",
                     self.setbacks);
    }
    if (self.warned > 1) {
        hs_notes_add(warnings, "%zu cases gave warnings; the `warnings` column has them all", self.warned);
    }
    result->outcome.unmet = self.setbacks > 0;
    return status;
}

static json_t *input_json(const hs_case_column *column) {
    static const char *const kinds[] = {[HS_ROLE_GRID] = "grid",
                                        [HS_ROLE_LIST] = "list",
                                        [HS_ROLE_FAILURE] = "failure",
                                        [HS_ROLE_SAMPLED] = "sampled"};
    json_t *json = json_object();
    hs_json_set_text(json, "column", column->name);
    hs_json_set_text(json, "unit", column->unit);
    hs_json_set_text(json, "kind", kinds[column->role]);
    if (column->role == HS_ROLE_SAMPLED) {
        hs_json_set_text(json, "distribution", column->distribution);
    } else {
        hs_json_set_count(json, "count", column->count);
    }
    return json;
}

static json_t *describe(const hs_case_table *table) {
    json_t *inputs = json_array();
    json_t *headlines = json_array();
    for (const hs_case_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        if (column->role < HS_ROLE_DRAW) {
            (void)json_array_append_new(inputs, input_json(column));
        } else if (column->role >= HS_ROLE_HEADLINE) {
            (void)json_array_append_new(headlines, hs_json_text(column->name));
        }
    }
    json_t *json = json_object();
    hs_json_set_text(json, "study", hs_study_names[table->study]);
    hs_json_set_text(json, "fingerprint", table->fingerprint.text);
    hs_json_set_count(json, "case_count", hs_case_table_count(table));
    hs_json_set_count(json, "first_case", hs_case_table_first(table));
    hs_json_set_count(json, "shard", table->shard);
    hs_json_set_count(json, "shards", table->shards);
    hs_json_set(json, "inputs", inputs);
    hs_json_set(json, "headlines", headlines);
    return json;
}

static hs_status sum_up(hs_sweep_result *result, json_t *summary, hs_notes *warnings, hs_error *error) {
    const hs_case_table *table = &result->plan.table;
    const bool ranked = table->shards == 1 && hs_case_table_find(table, "harm_rank") != HS_NO_SUCH_COLUMN;
    const bool sampled = table->shards == 1 && table->samples > 0;
    result->harm_ranks = ranked ? calloc(table->total, sizeof(uint32_t)) : NULL;
    if (summary == NULL || (ranked && result->harm_ranks == NULL)) {
        return HS_OUT_OF_MEMORY(error);
    }
    HS_TRY(add_counts(result, summary, warnings, error));
    HS_TRY(hs_warn_of_idle_grid(result->journal, warnings, error));
    HS_TRY(hs_sweep_judge_tier(result->journal, summary, error));
    HS_TRY(table->study == HS_STUDY_RISK && table->shards == 1
               ? hs_sweep_compare_designs(result->journal, summary, error)
               : HS_OK);
    hs_json_set(summary, "ranking", ranked ? json_array() : json_null());
    hs_json_set(summary, "statistics", sampled ? json_array() : json_null());
    hs_json_set(summary, "warnings", hs_json_notes(warnings));
    HS_TRY(ranked ? hs_sweep_rank(result->journal, result->harm_ranks, summary, error) : HS_OK);
    return sampled ? hs_sweep_statistics(result->journal, json_object_get(summary, "statistics"), error)
                   : HS_OK;
}

static hs_status add_rank(void *context, hs_case_row *row, hs_error *error) {
    (void)error;
    const hs_sweep_result *result = context;
    if (result->harm_ranks != NULL && result->harm_ranks[row->number] > 0) {
        row->numbers[hs_case_table_find(row->table, "harm_rank")] = result->harm_ranks[row->number];
    }
    return HS_OK;
}

/* The file holds only the cases' warnings, which a merge knows too. */
hs_status hs_sweep_result_commit(hs_sweep_result *result, hs_array_file *file, hs_error *error) {
    hs_outcome *outcome = &result->outcome;
    json_t *summary = describe(&result->plan.table);
    HS_SCOPED(hs_notes_free) hs_notes warnings = {0};
    if (sum_up(result, summary, &warnings, error) != HS_OK ||
        hs_sweep_file_write(file, result->journal, add_rank, result, error) != HS_OK) {
        hs_array_file_abandon(file);
        json_decref(summary);
        return error->status;
    }
    HS_TRY(hs_outcome_commit(outcome, file, summary, true, error));
    hs_notes_add_all(&outcome->warnings, &warnings);
    hs_json_set(outcome->json, "warnings", hs_json_notes(&outcome->warnings));
    return HS_OK;
}

void hs_sweep_result_free(hs_sweep_result *result) {
    hs_journal_close(result->journal, result->outcome.json != NULL);
    hs_outcome_free(&result->outcome);
    hs_sweep_plan_free(&result->plan);
    free(result->harm_ranks);
}

typedef struct {
    hs_sweep_result *result;
    FILE *stream;
} streamer;

/* Finding the shortest digits of some seventy numbers is a good part of a quick case, so it is shared out
 * too. */
static hs_status format_case(void *context, size_t index, void *line, hs_error *error) {
    hs_sweep_result *result = ((const streamer *)context)->result;
    HS_SCOPED(hs_case_row_free) hs_case_row row;
    HS_TRY(hs_journal_get(result->journal, hs_case_table_first(&result->plan.table) + index, &row, error));
    (void)add_rank(result, &row, error);
    json_t *json = hs_case_row_json(&row);
    *(char **)line = hs_json_write(json, JSON_ENSURE_ASCII);
    json_decref(json);
    return *(char **)line != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status print_case(void *context, size_t index, void *line, hs_error *error) {
    const streamer *self = context;
    return fprintf(self->stream, "%s\n    %s", index > 0 ? "," : "", *(char **)line) > 0
               ? HS_OK
               : HS_FAIL(error, "cannot write the cases' JSON");
}

static void free_line(void *line) {
    free(*(char **)line);
}

hs_status hs_sweep_result_stream(hs_sweep_result *result, size_t threads, FILE *stream, hs_error *error) {
    char *head = hs_json_write(result->outcome.json, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    if (head == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    (void)fprintf(stream, "%.*s,\n  \"cases\": [", (int)(strlen(head) - strlen("\n}")), head);
    free(head);
    const hs_map map = {hs_case_table_count(&result->plan.table),
                        sizeof(char *),
                        &(streamer){result, stream},
                        format_case,
                        print_case,
                        free_line};
    HS_TRY(hs_parallel_map(&map, &(hs_run_control){.threads = threads}, error));
    (void)fputs("\n  ]\n}\n", stream);
    return HS_OK;
}
