/* A text file split into rows of cells, with no notion of a header. */
#ifndef HS_IO_TABLE_RECORDS_H
#define HS_IO_TABLE_RECORDS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct {
    size_t line;  /* on which it starts, from 1 */
    size_t count; /* up to the last cell that is not empty; 0 at the end of the file */
    const char **cells;
    bool comment;      /* it began with "#", which is left out of the cells */
    size_t width;      /* with the empty cells at its end */
    const char *label; /* a comment's first cell with its "#", in case it is a row after all */
} hs_record;

static inline const char *hs_record_cell(const hs_record *record, size_t column) {
    return column < record->count ? record->cells[column] : "";
}

typedef struct hs_records hs_records;

/* The delimiter that splits the most lines in a row alike: a tab, ';', '|', ',', or ' ' for runs of spaces.
 */
hs_status hs_delimiter_find(const char *path, char *delimiter, hs_error *error);

hs_status hs_records_open(const char *path, char delimiter, hs_records **records, hs_error *error);

/* Cuts each further line, whatever the delimiter, into the columns that a ruler such as "---- ------" marks.
   `ruler` must outlive the reading. */
void hs_records_follow_ruler(hs_records *records, const char *ruler);

/* The next record that holds anything, valid until the next call. */
hs_status hs_records_next(hs_records *records, hs_record *record, hs_error *error);

void hs_records_close(hs_records *records);

#endif
