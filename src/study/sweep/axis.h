/* One "PATH=VALUES" of a sweep. */
#ifndef HS_STUDY_SWEEP_AXIS_H
#define HS_STUDY_SWEEP_AXIS_H

#include "study/sampling.h"
#include "study/variable.h"

typedef struct {
    hs_variable variable;
    const char *typed; /* what follows the "=" */
    bool sampled;
    size_t count;     /* 0 for a distribution other than a choice */
    hs_value *values; /* of a list or a choice; NULL for a range */
    double from;
    double to;
    bool logarithmic;
    hs_distribution distribution;
} hs_axis;

/* Reads "PATH=A,B,C", "PATH=FROM:TO:COUNT", "PATH=FROM:TO:COUNT:log" or "PATH=uniform(A,B)". A value that is
   only out of range is left for its case to refuse. */
hs_status hs_axis_read(const hs_spec *spec, const char *text, hs_origin origin, hs_arena *arena,
                       hs_axis *axis, hs_error *error);

hs_value hs_axis_value(const hs_axis *axis, size_t index);

/* For an axis that is sampled; `share` lies strictly between 0 and 1. */
hs_value hs_axis_draw(const hs_axis *axis, double share);

#endif
