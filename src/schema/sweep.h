/* The values of a sweep that is written in the scenario. The options of `sweep` set the same ones. */
#ifndef HS_SCHEMA_SWEEP_H
#define HS_SCHEMA_SWEEP_H

#include "base/limits.h"
#include "schema/section.h"

typedef enum { HS_STUDY_RUN, HS_STUDY_SIZE, HS_STUDY_YEAR, HS_STUDY_RISK } hs_study_kind;
typedef enum { HS_SAMPLE_SOBOL, HS_SAMPLE_RANDOM } hs_sampling;

typedef struct {
    hs_texts vary;
    const char *cases;
    size_t samples;
    hs_sampling sampling;
    size_t failures;
    size_t maintenance;
    bool each;
    hs_texts failures_of;
    double failure_at_s;
    bool resize;
    hs_study_kind study;
    const char *size_setting;
    hs_texts size_between;
    bool worst_hour;
    bool full;
    hs_texts record;
    hs_texts show;
} hs_sweep_spec;

extern const char *const hs_study_names[];
extern const char *const hs_sampling_names[];
extern const hs_section hs_sweep_section;

#endif
