/* What the slopes at the end of a least-squares fit say about its unknowns. */
#ifndef HS_STUDY_FIT_UNCERTAINTY_H
#define HS_STUDY_FIT_UNCERTAINTY_H

#include "study/fit/least_squares.h"

typedef struct {
    double deviation[HS_MOST_UNKNOWNS]; /* the standard error; infinite for an unknown that has no effect */
    double deviation_alone[HS_MOST_UNKNOWNS]; /* the same, were all the others known */
    double correlation[HS_MOST_UNKNOWNS][HS_MOST_UNKNOWNS];
} hs_uncertainty;

/* `slopes` has a row for each reading, divided by that reading's standard deviation. */
hs_uncertainty hs_uncertainty_of(const double *slopes, size_t readings, size_t unknowns);

/* Residuals that run in streaks, as those of an imperfect model do, say less than independent ones. This is
   the share of their number that they are worth, if each keeps a constant part of the one before. */
double hs_independent_share(const double *residuals, size_t count);

#endif
