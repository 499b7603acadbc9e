/* A list of warnings for the user. `hs_notes notes = {0}` is an empty one. */
#ifndef HS_BASE_NOTES_H
#define HS_BASE_NOTES_H

#include <stddef.h>

#include "base/error.h"

typedef struct {
    char **lines;
    size_t count;
} hs_notes;

/* Repeats are dropped, as is everything when `notes` is NULL. The last of 200 notes says that more were left
 * out. */
HS_PRINTF(2) void hs_notes_add(hs_notes *notes, const char *format, ...);
void hs_notes_add_all(hs_notes *notes, const hs_notes *more);
bool hs_notes_hold(const hs_notes *notes, const char *line);
void hs_notes_free(hs_notes *notes);

#endif
