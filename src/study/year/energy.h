/* A scenario's energy and water through a weather file: the ordinary engine, with long steps and no faults.
   A figure that does not apply is NaN. */
#ifndef HS_STUDY_YEAR_ENERGY_H
#define HS_STUDY_YEAR_ENERGY_H

#include "api/simulation.h"
#include "base/run_control.h"
#include "study/year/moments.h"

enum { HS_MONTHS = 12 };

#define HS_KWH_J 3.6e6

/* A record longer than a year adds each January to the first. */
typedef struct {
    double length_s;
    double energy_J[HS_END_USES];
    double it_J;
    double facility_J;
    double pue;
    double peak_demand_W; /* the highest hour */
    double water_m3;
    double cost;
} hs_year_month;

/* Rows as a run records them, an hour apart. */
typedef struct {
    size_t count;
    double *time_s;
    double *values[HS_SIGNAL_COUNT]; /* row after row; NULL for a signal that is not kept */
} hs_year_hours;

typedef struct {
    double pue;
    double ere;
    double itue;
    double tue;
    double wue_L_kWh;
    double water_m3;
    double exported_J;
    double peak_demand_W;
    double energy_cost;
    double demand_cost;
    double water_cost;
    double cost;

    hs_summary summary; /* brief */
    hs_year_month months[HS_MONTHS];
    hs_year_hours hours;
    hs_tight_moments tightest;
    hs_simulation *simulation; /* at its end */
    hs_arena arena;
} hs_year;

/* Several threads may do this with one scenario. An interruption gives the hours so far, with an incomplete
 * summary. Free the year whatever the status. */
hs_status hs_year_run(const hs_scenario *scenario, const hs_run_control *control, hs_year *year,
                      hs_error *error);

/* Marks it as interrupted, which is never a pass. */
void hs_year_cut_short(hs_year *year);

void hs_year_free(hs_year *year);

/* The calendar date and time of day at a simulation time. */
hs_date hs_year_date(const hs_year *year, double time_s);

/* The energy of the whole facility for each step of a job, shared among jobs as their GPUs' energy is. */
double hs_year_energy_per_step_J(const hs_year *year, size_t job);

#endif
