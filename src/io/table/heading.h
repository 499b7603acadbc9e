/* What a column's heading says. Lists of names are lower-case letters and digits, parted by spaces. */
#ifndef HS_IO_TABLE_HEADING_H
#define HS_IO_TABLE_HEADING_H

#include <stdbool.h>

#include "base/units.h"

typedef struct {
    char text[192];
} hs_heading_key;

/* Lower case, without punctuation: "Dry-bulb (C)" gives "drybulbc". */
hs_heading_key hs_heading_squeeze(const char *heading);

/* The same, with each place marked at which a word or a number starts, and the end. Both arrays are zeroed
   and as long as a key. Returns the length. */
size_t hs_heading_split(const char *text, size_t length, hs_heading_key *letters, bool *word_starts);

/* The heading without Prometheus labels: `watts{gpu="0"}` and `{__name__="watts"}` give "watts". */
hs_heading_key hs_heading_metric(const char *heading);

/* Squeezed, and without a unit at the end: "drybulb". */
hs_heading_key hs_heading_name(const char *heading);

/* Whether the heading's name is in the list. */
bool hs_heading_is(const char *heading, const char *names);

/* Whether the squeezed heading has one of `parts` anywhere in it. */
bool hs_heading_has(const char *heading, const char *parts);

/* Whether one of `words` stands by itself in the heading. */
bool hs_heading_has_word(const char *heading, const char *words);

/* hs_unit_find, with the further units that only loggers use. */
bool hs_logged_unit_find(hs_quantity kind, const char *unit, hs_conversion *conversion);

/* Finds the unit in "Flow [gpm]", "Flow (gpm)", "Flow gpm" or "flow_L_s". */
bool hs_heading_unit(const char *heading, hs_quantity kind, hs_conversion *conversion);

/* Whether the heading ends in a unit of any kind, or in words within brackets. */
bool hs_heading_has_any_unit(const char *heading);

/* Whether a cell is a unit alone, as in a row of units. */
bool hs_is_unit(const char *cell);

#endif
