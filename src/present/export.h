/* One table of a result file as CSV. */
#ifndef HS_PRESENT_EXPORT_H
#define HS_PRESENT_EXPORT_H

#include <stdio.h>

#include "base/notes.h"
#include "base/units.h"
#include "io/result/reader.h"

/* "signals", "events" and so on; ends in NULL. */
extern const char *const hs_export_tables[];

typedef struct {
    const char *table;          /* NULL for the one that holds the columns, or else the result's main one */
    const char *const *columns; /* "NAME" or "NAME:ITEM", where * stands for anything; ends in NULL */
    hs_unit_system units;
    bool decimal_comma; /* and semicolons between cells */
    bool byte_order_mark;
    bool to_terminal; /* where users' text must not hold control characters */
} hs_export;

/* Writes nothing if the request is refused. Errors of the stream are left for the caller to find. */
hs_status hs_export_write(const hs_result *result, const hs_export *request, FILE *stream, hs_notes *warnings,
                          hs_error *error);

#endif
