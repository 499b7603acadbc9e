/* The screening model of PUE: each overhead is a fixed share of the heat that it serves, and a chiller is
   either off or carries its whole loop. It leaves out humidity, part load, trimming and idle redundant
   equipment. */
#ifndef HS_STUDY_CALC_SCREENING_H
#define HS_STUDY_CALC_SCREENING_H

#include "base/notes.h"
#include "schema/file_hints.h"

typedef struct {
    double it_W;
    double design_it_W;
    double ups_efficiency;
    double distribution_loss; /* of the IT load */
    double capture;
    double pump_share;        /* of the heat to liquid */
    double fan_share;         /* of all heat */
    double air_handler_share; /* of the heat to air */
    double fixed_share;       /* of the design IT load */
    double cop;
    double supply_C;
    double approach_K;
    double economiser_limit_C; /* the dry-bulb above which the heat to air needs chillers */
} hs_screening;

/* The first of these three that is given. */
typedef struct {
    const char *bins; /* paths */
    const char *weather;
    double dry_bulb_C; /* for one hour */
    hs_file_hints hints;
} hs_screening_climate;

/* Powers are means over the hours, so the PUE is a ratio of summed energies. */
typedef struct {
    double hours;
    double liquid_chiller_hours;
    double air_chiller_hours;
    double electrical_loss_W;
    double liquid_heat_W;
    double air_heat_W;
    double pump_W;
    double fan_W;
    double air_handler_W;
    double chiller_W;
    double fixed_W;
    double overhead_W;
    double pue;
    double facility_J;
} hs_screening_result;

hs_status hs_screen_pue(const hs_screening *site, const hs_screening_climate *climate,
                        hs_screening_result *sum, hs_notes *warnings, hs_error *error);

#endif
