/* The changes to a scenario that the levers stand for. */
#ifndef HS_STUDY_YEAR_CHANGES_H
#define HS_STUDY_YEAR_CHANGES_H

#include "api/scenario.h"
#include "schema/year.h"

typedef enum {
    HS_WARMER_SUPPLY,
    HS_MORE_CAPTURE,
    HS_ECO_UPS,
    HS_CLOSER_APPROACH,
    HS_POWER_CAP,
    HS_PAUSE_WHEN_HOT,
    HS_PAUSE_WHEN_COOL,
    HS_CHANGE_KINDS
} hs_change_kind;

typedef struct {
    hs_change_kind kind;
    const char *loop;  /* whose supply is raised */
    double pause_at_s; /* when the first pause begins */
} hs_change;

/* `scenario` has its sizes kept, and `model` was compiled from it. `*applies` is false if the scenario has
   nothing that the change could act on. */
hs_status hs_change_make(hs_scenario *scenario, const hs_model *model, const hs_levers_spec *sizes,
                         const hs_change *change, bool *applies, hs_error *error);

#endif
