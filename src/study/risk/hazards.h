/* What can befall a plant, how often, and for how long. */
#ifndef HS_STUDY_RISK_HAZARDS_H
#define HS_STUDY_RISK_HAZARDS_H

#include "study/edit.h"

#define HS_RISK_ORIGIN HS_SET_BY("risk")
#define HS_YEAR_S (8766 * 3600.0)

typedef enum {
    HS_BREAKDOWN,
    HS_DISTURBANCE, /* an outage or a sag of the utility */
    HS_MAINTENANCE,
    HS_ON_DEMAND /* which shows only when something else calls on the unit */
} hs_hazard_kind;

/* One stands for all the units that are alike. */
typedef struct {
    hs_hazard_kind kind;
    const char *cause; /* the same for all the units of a group: "loops.cold.chiller fails to start" */
    const char *target;
    hs_verb verb;
    double units;
    double rate;       /* of each, in a year; on demand, its chance */
    double length_s;   /* the median */
    double spread;     /* the lognormal factor; 1 for a fixed length */
    bool only_running; /* the rate is that of a unit which runs */
} hs_hazard;

typedef struct {
    size_t count;
    hs_hazard *items;
} hs_hazards;

/* Those of `model`, whose units may have been told apart by an event. Rates come from `given`, the scenario
   as it was written. `unrated` and `borrowed` may be NULL; they get the equipment that is taken never to
   fail, and that which took published figures. */
hs_status hs_hazards_list(const hs_model *given, const hs_model *model, hs_arena *arena, hs_hazards *hazards,
                          hs_notes *unrated, hs_notes *borrowed, hs_error *error);

/* The value of a unit's key, such as "cost": for a generator, that of `generator_cost`. NaN if it has none.
 */
double hs_upkeep_number(const hs_model *model, const hs_equipment *row, const char *key);

/* The length that this share of them stay under. */
double hs_hazard_length_s(const hs_hazard *hazard, double share);
double hs_hazard_mean_length_s(const hs_hazard *hazard);

#endif
