/* A calculation with its working: named values, each given or worked out from earlier ones. People see every
   formula with its numbers put in, and programs get the same values as JSON. */
#ifndef HS_PRESENT_TERMINAL_WORKSHEET_H
#define HS_PRESENT_TERMINAL_WORKSHEET_H

#include <jansson.h>

#include "present/terminal/terminal.h"

enum { HS_WORKSHEET_MOST_VALUES = 64 };

typedef struct {
    char name[32];
    hs_quantity kind;
    double value;
    bool is_count;
    const char *formula; /* NULL for a given value */
    const char *remark;
} hs_worksheet_value;

/* `hs_worksheet sheet = {0}` is an empty one. Formulas and remarks are not copied. */
typedef struct {
    hs_worksheet_value values[HS_WORKSHEET_MOST_VALUES];
    size_t count;
} hs_worksheet;

/* `name`, with the unit of its kind, is the value's JSON key: "flow" becomes "flow_L_min". */
hs_worksheet_value *hs_worksheet_given(hs_worksheet *sheet, const char *name, hs_quantity kind, double value,
                                       const char *remark);

/* `formula` refers to earlier values by name: "load / (density * specific_heat * delta_t)". */
hs_worksheet_value *hs_worksheet_step(hs_worksheet *sheet, const char *name, hs_quantity kind, double value,
                                      const char *formula);

/* Refuses a sheet whose numbers have overflowed. */
hs_status hs_worksheet_check(const hs_worksheet *sheet, hs_error *error);

void hs_worksheet_print(const hs_worksheet *sheet, const hs_terminal *terminal);
json_t *hs_worksheet_json(const hs_worksheet *sheet);

#endif
