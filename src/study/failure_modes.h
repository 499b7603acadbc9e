/* Every way in which a unit of a scenario can fail, and which of those ways are alike.

   Two are alike if a run with one would be the run with the other, but for the equipment's names. That is
   judged on all that the scenario holds, so the way to pairs is to add the first to the scenario and list
   them again. */
#ifndef HS_STUDY_FAILURE_MODES_H
#define HS_STUDY_FAILURE_MODES_H

#include "api/scenario.h"

/* Pumps and chillers are called in the order of their indices. So like ones are alike before the steady
   start, but not during the run, when some are on duty and others stand by. */
typedef enum { HS_BEFORE_START, HS_DURING_RUN } hs_onset;

typedef struct {
    const char *target; /* of one physical unit */
    hs_verb verb;
    size_t unit;        /* its row in the Model's table */
    bool is_out;        /* it, or what it is a part of, is out of service already */
    size_t first_alike; /* in the list; it may be this one */
} hs_failure_mode;

/* The trips come first: the plant's, and then pod by pod. Further events and outages change neither the count
   nor the order. */
typedef struct {
    size_t count;
    hs_failure_mode *items;
} hs_failure_modes;

hs_status hs_failure_modes_list(const hs_model *model, hs_onset onset, hs_arena *arena,
                                hs_failure_modes *modes, hs_error *error);

/* The target alone for a trip, and otherwise as in "loops.cold.tank (stick)". A map adds its name:
 * "pods.main[1].facility at CDU-2". */
void hs_failure_mode_name(const hs_model *model, const hs_failure_mode *mode, hs_text *text);

/* Adds it to the scenario's events, for good. */
hs_status hs_failure_mode_schedule(const hs_failure_mode *mode, double at_s, hs_scenario *scenario,
                                   hs_error *error);

/* Adds its unit to `out_of_service`. */
hs_status hs_failure_mode_take_out(const hs_failure_mode *mode, hs_scenario *scenario, hs_error *error);

#endif
