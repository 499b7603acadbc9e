/* How a file was understood, for `inspect`. */
#ifndef HS_IO_DATA_FILE_FACTS_H
#define HS_IO_DATA_FILE_FACTS_H

#include "base/arena.h"
#include "io/table/roles.h"

typedef struct {
    const char *heading;
    size_t position; /* of a column, from 1; 0 for a name in a long table, or a series */
    hs_role role;
    hs_role_basis basis;
} hs_point_facts;

typedef struct {
    const char *format;
    size_t rows;            /* as read, before any gap is filled */
    hs_point_facts *points; /* none for a format whose fields go by position */
    size_t point_count;
    hs_traits traits;            /* of all that have a role */
    const char *pressure_source; /* of weather, in words */
    double time_shift_s;         /* by which weather was moved into the site's time */
    hs_arena arena;
} hs_file_facts;

hs_status hs_file_facts_add(hs_file_facts *facts, const hs_points *points, hs_error *error);
void hs_file_facts_free(hs_file_facts *facts);

#endif
