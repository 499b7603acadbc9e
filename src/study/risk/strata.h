/* A year's harm as a sum over single events and pairs, each sampled only within itself.

   A pair counts for what it adds to its two events taken alone. Each stratum is first tried at its worst, and
   sampled only if that does harm. */
#ifndef HS_STUDY_RISK_STRATA_H
#define HS_STUDY_RISK_STRATA_H

#include "study/risk/incident.h"

typedef struct {
    double weight;
    hs_harm added;
} hs_sample;

typedef struct {
    const hs_hazard *first;
    const hs_hazard *second; /* NULL for a single event */
    double rate;             /* in a year, of all the units that it stands for */
    double recovery_s;       /* after the first's end, in which the plant is still exposed */
    double weakest_s; /* from the first's start until its cooling is back, and the tanks are lowest; 0 if it
                         loses none */
    double third_chance; /* a bound on that of a further event */
    bool probed;
    bool occurs;      /* in some probe no idle unit was struck, and one that fails on demand was called on */
    hs_harm at_worst; /* the most that a probe added, either way */
    size_t count;
    hs_sample *samples;
    hs_incident example; /* the one that did most harm, of those that added some */
    hs_harm example_harm;
    double example_end_s;
} hs_stratum;

typedef struct {
    hs_arena arena;
    const hs_model *given;
    const hs_scenario *base;
    const hs_model *model; /* of that */
    size_t count;
    hs_stratum *items; /* the singles, and then the pairs from the most frequent */
    size_t runs;
    size_t unrecovered;
    bool harm_without_faults;
    bool precise;
    const char *unrecovered_from; /* the first such cause */
    double worst_gpu_hours;       /* of any incident */
    hs_notes unrated;
    hs_notes borrowed;
} hs_strata;

/* `strata` has its `given`, `base` and `model`, and is otherwise zeroed. */
hs_status hs_strata_sample(hs_strata *strata, const hs_run_control *control, hs_error *error);
void hs_strata_free(hs_strata *strata);

typedef struct {
    double mean;
    double variance;
} hs_estimate;

/* Both in a year. */
hs_estimate hs_stratum_estimate(const hs_stratum *stratum, size_t measure);
hs_estimate hs_strata_estimate(const hs_strata *strata, size_t measure);

/* The rate of the pairs that were never tried. */
double hs_strata_untried_rate(const hs_strata *strata);

/* A bound on that of three events at once. */
double hs_strata_triples_rate(const hs_strata *strata);

/* Half the width of a 95 % interval. */
static inline double hs_estimate_margin(hs_estimate estimate) {
    const double margin = 1.96 * sqrt(estimate.variance);
    return margin < 1e-9 * fabs(estimate.mean) ? 0 : margin;
}

#endif
