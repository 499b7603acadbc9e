/* The closed table of units behind units.h. */
#ifndef HS_BASE_UNIT_TABLE_H
#define HS_BASE_UNIT_TABLE_H

#include <stddef.h>

#include "base/units.h"

enum { HS_SHOWN_SI = 1 << HS_UNITS_SI, HS_SHOWN_US = 1 << HS_UNITS_US, HS_MOST_SPELLINGS = 5 };

/* value in SI = (number - zero) x times / per. Dividing last makes 86 F exactly 30 C, and 85 % exactly 0.85.
 */
typedef struct {
    const char *spellings[HS_MOST_SPELLINGS]; /* the first is the one printed */
    double times;
    double per;
    double zero;
    unsigned shown;    /* the systems that print values in this unit */
    double shown_from; /* in SI; the highest threshold that a value reaches picks its unit */
} hs_unit;

typedef struct {
    const char *name;
    const char *stored;   /* as result files spell the SI unit */
    const hs_unit *units; /* the SI unit first */
    size_t unit_count;
} hs_unit_table;

const hs_unit_table *hs_unit_table_of(hs_quantity kind);

#endif
