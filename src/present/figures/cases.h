/* The columns of a sweep, for people. A case is an object with a key for each column. */
#ifndef HS_PRESENT_FIGURES_CASES_H
#define HS_PRESENT_FIGURES_CASES_H

#include "io/result/case_table.h"
#include "present/figures/sheet.h"

/* The terminal lists no more cases than this. A page lists more, but folded away and worst first. */
enum { HS_MOST_CASES_IN_ORDER = 64 };

/* How to name and show each column, which has its `name`. A stored value times `size` is in `unit`. Its
   `label` is "Supply peak, loop cold" for loops.cold.supply_peak_C, or where room is short, its `owner`
   "cold" and the `words` "supply peak". An input keeps its path. */
json_t *hs_case_labels(const hs_case_table *table);

/* A JSON string. `label` is the column's, and `value` a stored number, a text, or neither. */
json_t *hs_case_text(const hs_sheet *sheet, const json_t *label, json_t *value);

/* A table of the inputs, the verdict, and the headline results that any of the cases has. Ranked cases have
   their number of `alike`, and on a page a row of words above their figures. */
void hs_describe_cases(hs_sheet *sheet, json_t *labels, json_t *cases, size_t most);

/* A pattern for what a case had out of service and what failed, and the keys that it needs. */
#define HS_FAULTS "[{failed:code}, with {out:code} out|{out:code} out|{failed:code}]"
void hs_name_faults(json_t *item);

#endif
