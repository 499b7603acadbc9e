/* Ride-through across the year: the scenario as `run` takes it, started at many hours of its weather. */
#ifndef HS_STUDY_YEAR_RIDE_H
#define HS_STUDY_YEAR_RIDE_H

#include "api/simulation.h"
#include "base/run_control.h"

/* One run. Each figure is that of the loop or pod where it is least, or NaN if none has one. */
typedef struct {
    double start_s; /* from the weather's first reading */
    hs_shown start; /* as `site.start` takes it */
    hs_air air;
    hs_verdict verdict;
    bool doomed;             /* a requirement was broken, or would be after its end */
    bool cut_short;          /* it ended with a loop still on its way to its limit */
    size_t loop;             /* the limiting one, or HS_NONE */
    double margin_s;         /* also NaN for a loop that would never reach its limit */
    double margin_unlimited; /* 1 if it is NaN for that reason, and otherwise 0 */
    double margin_K;
    double tank_charge_min;
    double gpu_margin_K;
} hs_ride;

enum { HS_CLOSEST_STARTS_S = 600 };

/* With no `starts` and no `every_s`, the worst hour is searched for. */
typedef struct {
    double every_s;
    const char *const *starts; /* each as `site.start`; NULL, or a list that ends in NULL */
} hs_ride_plan;

typedef struct {
    size_t count;
    hs_ride *rides; /* in order of time */
    size_t worst;
    size_t failed;
    size_t inconclusive;
} hs_rides;

/* The scenario names its weather. The caller frees `rides->rides`, whatever the status. */
hs_status hs_year_ride(const hs_scenario *scenario, const hs_ride_plan *plan, const hs_run_control *control,
                       hs_rides *rides, hs_error *error);

#endif
