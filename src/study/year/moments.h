/* The moments at which a year came nearest to each kind of limit. */
#ifndef HS_STUDY_YEAR_MOMENTS_H
#define HS_STUDY_YEAR_MOMENTS_H

#include "analysis/headroom.h"
#include "api/simulation.h"

typedef struct {
    double headroom_K; /* infinite if nothing of its kind is required */
    double time_s;
    double *inputs; /* the value of each setting that may change */
} hs_tight_moment;

typedef struct {
    hs_tight_moment of[HS_READING_KINDS];
    size_t count;
    hs_reading *readings;
} hs_tight_moments;

hs_status hs_tight_moments_begin(const hs_model *model, hs_arena *arena, hs_tight_moments *moments,
                                 hs_error *error);

/* As hs_simulation_advance_to, noting each step. */
hs_status hs_tight_moments_advance(hs_tight_moments *moments, hs_simulation *simulation, double time_s,
                                   hs_error *error);

#endif
