/* HS_SCOPED for the objects that are held by a pointer. */
#ifndef HS_STUDY_SCOPED_H
#define HS_STUDY_SCOPED_H

#include "api/simulation.h"

/* HS_SCOPED_SCENARIO *copy = NULL; */
#define HS_SCOPED_SCENARIO HS_SCOPED(hs_scenario_free_at) hs_scenario
#define HS_SCOPED_MODEL HS_SCOPED(hs_model_free_at) hs_model
#define HS_SCOPED_SIMULATION HS_SCOPED(hs_simulation_free_at) hs_simulation

static inline void hs_scenario_free_at(hs_scenario **scenario) {
    hs_scenario_free(*scenario);
}

static inline void hs_model_free_at(hs_model **model) {
    hs_model_free(*model);
}

static inline void hs_simulation_free_at(hs_simulation **simulation) {
    hs_simulation_free(*simulation);
}

#endif
