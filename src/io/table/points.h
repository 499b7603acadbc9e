/* The points of a table. A long table has a row for each value, and a column that names what it is of. */
#ifndef HS_IO_TABLE_POINTS_H
#define HS_IO_TABLE_POINTS_H

#include "io/table/table.h"

/* The names in the table if it is long, and otherwise its columns. The list lasts as long as the table. Call
   this and the next before reading rows, since they may take a pass through the file. */
hs_status hs_table_points(hs_table *table, hs_points **points, hs_error *error);

/* A column or a name, as hs_points_find takes them. The refusal lists what there is. */
hs_status hs_table_find_point(hs_table *table, const char *name, hs_logged_point **point, hs_error *error);

/* A column without a role whose few values take turns among rows that are otherwise of one thing, and so says
   whose each row is; or NULL. */
hs_logged_point *hs_table_find_turns(const hs_table *table);

/* Warns of such a column, for a caller that reads all the rows of a wide table as one thing's. */
void hs_table_doubt_turns(const hs_table *table);

/* Whether the current row speaks of this point. */
bool hs_table_row_is_of(const hs_table *table, const hs_logged_point *point);

/* The point that the current row of a long table speaks of, or NULL. */
const hs_logged_point *hs_table_row_point(const hs_table *table);

#endif
