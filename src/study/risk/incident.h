/* One event or two, simulated until the plant and the jobs have recovered. */
#ifndef HS_STUDY_RISK_INCIDENT_H
#define HS_STUDY_RISK_INCIDENT_H

#include "analysis/requirements.h"
#include "base/run_control.h"
#include "study/risk/hazards.h"

typedef struct {
    const hs_hazard *hazard;
    double at_s;
    double length_s;
} hs_mishap;

typedef struct {
    double start_s; /* in the weather; NaN without any */
    size_t count;
    hs_mishap mishaps[2];
} hs_incident;

/* The first two are amounts, and the rest count incidents. */
enum {
    HS_GPU_HOURS,
    HS_MONEY,
    HS_THROTTLINGS,
    HS_SHUTDOWNS,
    HS_BREACHES,
    HS_FIRST_REQUIREMENT,
    HS_MEASURES = HS_FIRST_REQUIREMENT + HS_REQUIREMENT_COUNT
};

typedef struct {
    double of[HS_MEASURES];
} hs_harm;

static inline bool hs_is_harmless(const hs_harm *harm) {
    bool harmless = true;
    for (size_t i = 0; i < HS_MEASURES; i++) {
        harmless = harmless && harm->of[i] == 0;
    }
    return harmless;
}

typedef struct {
    hs_harm harm;
    bool struck_idle;  /* a rate of running units fell on one that stood, so the incident cannot happen */
    bool start_failed; /* a unit that was to fail on demand was called on */
    bool unrecovered;  /* a day after the last repair */
    double end_s;
    double cooling_back_s; /* when a plant last carried its load again; 0 if none ceased to */
} hs_aftermath;

/* `base` has no events. Without an `end_s`, which is then NaN, the scenario leaves room for the longest
 * recovery. */
hs_status hs_incident_write(const hs_scenario *base, const hs_incident *incident, double end_s,
                            hs_scenario **scenario, hs_error *error);

/* Until `end_s`, or if that is NaN until all has recovered. */
hs_status hs_incident_run(const hs_scenario *base, const hs_incident *incident, double end_s,
                          const hs_run_control *control, hs_aftermath *aftermath, hs_error *error);

/* The time for which nothing has happened when an incident is taken to be over. */
#define HS_QUIET_S 300.0

#endif
