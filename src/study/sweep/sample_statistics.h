/* What can be said from samples. */
#ifndef HS_STUDY_SWEEP_SAMPLE_STATISTICS_H
#define HS_STUDY_SWEEP_SAMPLE_STATISTICS_H

#include "base/error.h"
#include "schema/section.h"

/* Wilson's score interval at 95 %, which stays honest when an outcome is seen never or always. */
hs_range hs_probability_interval(size_t count, size_t samples);

typedef struct {
    /* The share of the output's variance that knowing the input alone would remove: the first-order Sobol
       index, estimated from the means of bins of the input. */
    double variance_share;
    double rank_correlation; /* Spearman's */
} hs_influence;

/* Leaves out samples with a NaN. Both figures are NaN if too few are left, or either side never varies. */
hs_status hs_influence_of(const double *inputs, const double *outputs, size_t count, hs_influence *influence,
                          hs_error *error);

#endif
