/* Least squares over the unit cube, for a model that is costly and slightly rough. */
#ifndef HS_STUDY_FIT_LEAST_SQUARES_H
#define HS_STUDY_FIT_LEAST_SQUARES_H

#include "base/limits.h"
#include "study/parallel.h"

typedef struct {
    double at[HS_MOST_UNKNOWNS]; /* each from 0 to 1 */
} hs_position;

typedef struct {
    size_t unknowns;
    size_t readings; /* more than there are unknowns */
    /* Called on several threads at once. HS_BAD_INPUT marks a position at which there is no model. */
    hs_status (*residuals)(void *context, const hs_position *position, double *residuals, hs_error *error);
    void *context;
    hs_run_control control;
} hs_squares;

/* Levenberg-Marquardt from `position`, until further steps gain far less than the residuals' scatter. */
hs_status hs_squares_descend(const hs_squares *problem, hs_position *position, bool *converged,
                             hs_error *error);

/* Descends both from `position` and from the best of a few that are spread over the cube, and keeps the lower
   end. Either start alone can lie on the side of the wrong hollow. */
hs_status hs_squares_search(const hs_squares *problem, hs_position *position, bool *converged,
                            hs_error *error);

/* The slope of each residual along each unknown, a row for each reading. */
hs_status hs_squares_slopes(const hs_squares *problem, const hs_position *position, double *slopes,
                            hs_error *error);

/* What the slopes at the end of a fit say about its unknowns. */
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
