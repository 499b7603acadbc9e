/* The shape of a sweep's results: a row for each case, and a column for each input and result. It says all
   that is needed to sum the cases up, so shards can be merged without the scenario. */
#ifndef HS_IO_RESULT_CASE_TABLE_H
#define HS_IO_RESULT_CASE_TABLE_H

#include <jansson.h>
#include <stdint.h>

#include "base/arena.h"
#include "io/result/digest.h"
#include "schema/signal.h"
#include "schema/sweep.h"

#define HS_NO_SUCH_COLUMN SIZE_MAX

typedef enum {
    HS_CELL_REAL,
    HS_CELL_WHOLE,
    HS_CELL_FLAG,
    HS_CELL_TEXT,
    HS_CELL_LINES,   /* a list of sentences */
    HS_CELL_DETAILS, /* further members of the summary, as JSON */
    HS_CELL_TYPES
} hs_cell_type;

typedef enum {
    HS_ROLE_GRID,
    HS_ROLE_LIST,
    HS_ROLE_FAILURE,
    HS_ROLE_SAMPLED,
    HS_ROLE_DRAW, /* a sample's number or seed */
    HS_ROLE_RESULT,
    HS_ROLE_HEADLINE,
    HS_ROLE_ASKED_FOR, /* a headline that the user named */
    HS_ROLES
} hs_case_role;

/* A result is named by its place in the summary: "verdict", "loops.cold.supply_peak_C". */
typedef struct {
    const char *name;
    const char *description;
    hs_case_role role;
    hs_cell_type type;
    hs_quantity quantity;
    const char *unit;
    double unit_size;         /* in SI */
    size_t count;             /* of the values that an input takes, unless it is sampled */
    const char *distribution; /* as typed */

    const char *part; /* these three are worked out from a result's name; the first two may be NULL */
    const char *member;
    const char *key;
} hs_case_column;

typedef struct {
    hs_signal_id signal;
    size_t width;
    size_t offset; /* among a row's traces */
} hs_case_trace;

typedef struct {
    hs_arena arena;
    hs_digest fingerprint; /* of everything that decides the results */
    hs_study_kind study;
    size_t total; /* cases in the whole sweep */
    size_t samples;
    size_t shard;
    size_t shards;

    size_t column_count;
    hs_case_column *columns;

    double interval_s; /* these three are the times of the traces */
    double duration_s;
    size_t time_count;
    size_t trace_count;
    hs_case_trace traces[HS_SIGNAL_COUNT];
    size_t trace_length;      /* of all of a row's traces together */
    json_t *names[HS_OWNERS]; /* of the loops, pods and jobs that are traced */
} hs_case_table;

/* Copies the column and its text. An input gives way to a result of the same name. */
hs_status hs_case_table_add(hs_case_table *table, hs_case_column column, hs_error *error);

/* After the times have been set. */
void hs_case_table_add_trace(hs_case_table *table, hs_signal_id signal, size_t width);

void hs_case_table_free(hs_case_table *table);

size_t hs_case_table_find(const hs_case_table *table, const char *name);

/* The shard's cases are consecutive. */
size_t hs_case_table_first(const hs_case_table *table);
size_t hs_case_table_count(const hs_case_table *table);

double hs_case_table_time_s(const hs_case_table *table, size_t index);

json_t *hs_case_table_json(const hs_case_table *table);

/* Refuses whatever hs_case_table_json could not have written. The table is to be freed either way. */
hs_status hs_case_table_from_json(json_t *json, hs_case_table *table, hs_error *error);

static inline bool hs_column_is_text(const hs_case_column *column) {
    return column->type >= HS_CELL_TEXT;
}

static inline bool hs_column_is_input(const hs_case_column *column) {
    return column->role < HS_ROLE_RESULT;
}

#endif
