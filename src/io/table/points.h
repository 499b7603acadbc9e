/* Finding a logged point by name. It has a column of its own or, in a long table, the rows that bear its
 * name. */
#ifndef HS_IO_TABLE_POINTS_H
#define HS_IO_TABLE_POINTS_H

#include "io/table/table.h"

typedef struct {
    const char *heading; /* in a long table, the label and any unit beside it, as "CHW supply [degF]" */
    size_t column;
    size_t label_column; /* HS_NO_COLUMN unless the table is long */
    const char *label;
} hs_logged_point;

/* Each column of numbers or, if the table is long, each label. The list lasts as long as the table. Call
   these two before reading rows, since they may take a pass through the file. */
hs_status hs_table_points(hs_table *table, const hs_logged_point **points, size_t *count, hs_error *error);

/* Case, punctuation and the unit are free, as for hs_table_find. The refusal lists what there is. */
hs_status hs_table_find_point(hs_table *table, const char *name, hs_logged_point *point, hs_error *error);

/* Whether the current row speaks of this point. */
bool hs_table_row_is_of(const hs_table *table, const hs_logged_point *point);

#endif
