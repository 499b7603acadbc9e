/* Cases listed in a CSV file: a setting's path over each column, and a case on each row. */
#ifndef HS_STUDY_SWEEP_CASE_LIST_H
#define HS_STUDY_SWEEP_CASE_LIST_H

#include "study/variable.h"

typedef struct {
    int line;
    const char *label;
    hs_value *values; /* a number that cannot be read stays text, for its case to refuse */
} hs_listed_case;

typedef struct {
    size_t variable_count;
    hs_variable *variables;
    bool labelled;
    size_t count;
    hs_listed_case *cases;
} hs_case_list;

/* `spec` is a compiled one. */
hs_status hs_case_list_read(const char *path, const hs_spec *spec, hs_arena *arena, hs_case_list *list,
                            hs_notes *warnings, hs_error *error);

#endif
