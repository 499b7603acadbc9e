/* A year of weather: its energy and water, what would save some, and ride-through by the hour. */
#ifndef HS_STUDY_YEAR_YEAR_H
#define HS_STUDY_YEAR_YEAR_H

#include "study/outcome.h"
#include "study/year/levers.h"
#include "study/year/ride.h"

typedef struct {
    bool levers;
    hs_unit_system units; /* of the levers' descriptions */
    bool worst_hour;      /* search for the hour that is hardest to ride through */
    hs_ride_plan rides;   /* or else ride through these */
    hs_study_output output;
} hs_year_options;

typedef struct {
    hs_outcome outcome;
    hs_year year;
    bool ranked;
    hs_levers levers;
    hs_rides rides; /* empty unless they were asked for */
} hs_year_result;

/* A scenario without weather gets the default. An interruption loses only the phase in hand. */
hs_status hs_study_year(const hs_scenario *scenario, const hs_year_options *options,
                        const hs_run_control *control, hs_year_result *result, hs_error *error);
void hs_year_result_free(hs_year_result *result);

#endif
