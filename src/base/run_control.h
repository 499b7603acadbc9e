/* What the caller of a study says about how it runs: its threads, its progress, and when to stop. */
#ifndef HS_BASE_RUN_CONTROL_H
#define HS_BASE_RUN_CONTROL_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/notes.h"

/* A part of a study that has a progress of its own. */
typedef struct {
    const char *name;         /* for people: "Sizing" */
    const hs_notes *warnings; /* those that are worth reading before long work; may be NULL */
    size_t resumed;           /* of `cases`, by an earlier call */
    size_t cases;
} hs_phase;

/* Zeroed, it means one thread, no progress and no interruption. */
typedef struct {
    size_t threads;
    const atomic_bool *interrupted;
    void (*phase)(void *context, const hs_phase *phase);
    void (*progress)(void *context, double share); /* from 0 to 1; one call at a time, on any thread */
    void *context;
} hs_run_control;

/* For one of a study's many runs, which has a single thread and no progress of its own. */
#define HS_INNER_CONTROL(control) (&(const hs_run_control){.interrupted = (control)->interrupted})

static inline bool hs_is_interrupted(const hs_run_control *control) {
    return control->interrupted != NULL && atomic_load(control->interrupted);
}

static inline hs_status hs_check_interrupt(const hs_run_control *control, hs_error *error) {
    return hs_is_interrupted(control) ? HS_FAIL(error, "interrupted") : HS_OK;
}

static inline void hs_begin_phase(const hs_run_control *control, hs_phase phase) {
    if (control->phase != NULL) {
        control->phase(control->context, &phase);
    }
}

static inline void hs_report_progress(const hs_run_control *control, double share) {
    if (control->progress != NULL) {
        control->progress(control->context, share);
    }
}

#endif
