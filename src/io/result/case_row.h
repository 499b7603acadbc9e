/* One case of a sweep, as a row of its table. */
#ifndef HS_IO_RESULT_CASE_ROW_H
#define HS_IO_RESULT_CASE_ROW_H

#include "io/result/case_table.h"

/* A column uses its number or its text. NaN and "" stand for no value. */
typedef struct {
    const hs_case_table *table;
    hs_arena arena;
    size_t number; /* in the whole sweep */
    double *numbers;
    const char **texts;
    float *traces; /* each by time, then by equipment */
} hs_case_row;

typedef hs_status hs_row_visitor(void *context, hs_case_row *row, hs_error *error);

/* A row without values. It is to be freed even after a failure. */
hs_status hs_case_row_create(const hs_case_table *table, size_t number, hs_case_row *row, hs_error *error);
void hs_case_row_free(hs_case_row *row);

/* NaN or "" if the table has no such column. */
double hs_case_row_number(const hs_case_row *row, const char *column);
const char *hs_case_row_text(const hs_case_row *row, const char *column);

/* Rather than invalid or unfinished. */
bool hs_case_row_is_done(const hs_case_row *row);

/* The verdict of a case that is done, and otherwise its status. */
const char *hs_case_row_outcome(const hs_case_row *row);

/* Fills each result from its place in `summary`. */
hs_status hs_case_row_fill(hs_case_row *row, json_t *summary, hs_error *error);

/* The cells, by column name, whose role lies from `first` to `last`. */
json_t *hs_case_cells_json(const hs_case_row *row, hs_case_role first, hs_case_role last);

/* The summary again, after `case` and `inputs`. */
json_t *hs_case_row_json(const hs_case_row *row);

#endif
