/* The values of a job. */
#ifndef HS_SCHEMA_JOB_H
#define HS_SCHEMA_JOB_H

#include "schema/file_hints.h"
#include "schema/scenario.h"

typedef enum { HS_TRAINING, HS_INFERENCE } hs_job_kind;
typedef enum {
    HS_TRACE_PER_GPU,
    HS_TRACE_PER_NODE,
    HS_TRACE_PER_RACK,
    HS_TRACE_PER_POD,
    HS_TRACE_MEAN
} hs_trace_level;

/* A pause that comes round as the job makes progress. */
typedef struct {
    double every_s;
    double time_s;
    double power;
} hs_pause_spec;

typedef enum { HS_AS_LOGGED, HS_FIRST_FIT } hs_placement;

typedef struct {
    hs_texts on;
    hs_job_kind kind;
    double start_s;
    double length_s;
    double step_s;
    double compute_fraction;
    double comm_power;
    double jitter;
    double load;
    double power_cap;
    double power_floor;
    hs_pause_spec checkpoint;
    hs_pause_spec evaluation;
    double crash_every_s;
    double restart_s;
    double restart_ramp_s;
    hs_texts spares;
    double replace_s;
    size_t shrink_by;
    size_t min_nodes;
    bool regrow;
    double price;
    const char *log;
    const char *log_start;
    hs_placement placement;
    double processors_per_node;
    const char *trace;
    hs_trace_level trace_per;
    double trace_full_power_W;
    bool trace_loop;
    double trace_shift_s;
    hs_file_hints hints;
} hs_job_spec;

extern const hs_section hs_job_section;

#endif
