/* The cases of a sweep, any of which can be made from its number alone.

   They are every combination of a failure, a listed case, a value of each grid axis and a sample, with the
   failure changing slowest. Each combination of the others meets the same samples. */
#ifndef HS_STUDY_SWEEP_PLAN_H
#define HS_STUDY_SWEEP_PLAN_H

#include "io/result/case_row.h"
#include "study/size/sizing.h"
#include "study/sweep/axis.h"
#include "study/sweep/case_list.h"
#include "study/sweep/failures.h"

typedef struct {
    hs_arena arena;
    hs_scenario *base; /* without its sweep, and unless that says `resize`, with its sizes fixed */
    hs_model *model;   /* of the scenario as given */
    const hs_group *group;
    const hs_sweep_spec *spec;
    hs_notes warnings;

    hs_failures failures;
    const char *list_path; /* NULL if there is no list */
    hs_case_list list;
    size_t axis_count;
    hs_axis *axes;
    hs_sampler sampler;
    bool draws_seeds;
    hs_size_question question;

    hs_case_table table; /* of the whole sweep, until the caller names a shard */
} hs_sweep_plan;

/* From the scenario's `sweep` group. The plan is to be freed either way, and stays where it is. */
hs_status hs_sweep_plan_create(const hs_scenario *scenario, hs_sweep_plan *plan, hs_error *error);
void hs_sweep_plan_free(hs_sweep_plan *plan);

typedef hs_status hs_path_visitor(void *context, const char *path, hs_error *error);

/* The data files that the cases read: those of the scenario, the list of cases, and any that are values of a
   varied setting. They need not exist. */
hs_status hs_sweep_visit_files(const hs_sweep_plan *plan, hs_path_visitor *visit, void *context,
                               hs_error *error);

#endif
