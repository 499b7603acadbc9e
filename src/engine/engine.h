/* The engine: a Model and all that changes as it runs. Nothing here allocates after hs_engine_create. */
#ifndef HS_ENGINE_ENGINE_H
#define HS_ENGINE_ENGINE_H

#include <stdatomic.h>

#include "base/threads.h"
#include "engine/state.h"
#include "engine/step_record.h"

typedef enum {
    HS_ABOUT_UNIT,
    HS_ABOUT_BANK,  /* the unit, and the others of its kind beside it */
    HS_ABOUT_EVENT, /* one of the scenario's */
    HS_ABOUT_GPUS,  /* a GPU class; `part` is an hs_breadth */
    HS_ABOUT_JOB,   /* a row; `part` is any number of nodes that the event tells of */
    HS_ABOUT_DRIVE,
    HS_ABOUT_RULE /* `part` is the instance */
} hs_subject_kind;

/* The least equipment that holds a GPU class and those that crossed a threshold at the same moment. */
typedef enum { HS_ITS_NODES, HS_ITS_RACKS, HS_ITS_CIRCUITS } hs_breadth;

typedef struct {
    hs_subject_kind kind;
    size_t index;
    size_t part;
} hs_subject;

typedef struct {
    hs_time time;
    hs_event_kind event_kind;
    hs_subject subject;
} hs_log_entry;

/* What happened in one step. */
typedef struct {
    hs_log_entry *entries;
    size_t count;
    size_t room;
} hs_step_log;

/* Adds an entry for each kind in the set. */
void hs_step_log_add(hs_step_log *log, hs_time time, hs_event_kinds happened, hs_subject subject);

/* A synchronous job repeats a few step lengths, so each batch keeps its coefficients for that many. */
enum { HS_CACHED_STEPS = 4 };

typedef struct {
    double step_s;
    double slope_W_K; /* of the batch's heat against the supply */
    size_t used_at;
} hs_step_cache;

typedef struct {
    uint64_t flow_version; /* of its circuit, for which all this holds */
    hs_step_cache cached[HS_CACHED_STEPS];
    size_t slot;
} hs_batch_cache;

/* Work: what can be found again from State, to the same bits. It may be wiped between any two steps. */
typedef struct {
    hs_batch_cache *batches;
    double *conductance_W_K; /* of each GPU class's plate */
    hs_plate_responses responses[HS_CACHED_STEPS];
    double *rise_K_W; /* these four only for plates in series: of the coolant through each */
    double *inlet_C;
    double *outlet_C;
    double *inlet_slopes[HS_CACHED_STEPS]; /* against the supply */
    hs_step_log log;
} hs_work;

/* How closely the plant is followed. It is the scenario's `solver`, but for looking ahead past a run's end.
 */
typedef struct {
    double tolerance_K;
    hs_time max_step;
    bool averaged; /* jobs draw their mean power */
    bool settled;  /* the fast controls go straight to where they would end up */
} hs_fidelity;

hs_fidelity hs_fidelity_of(const hs_model *model);

/* With fewer GPU classes than this, a thread would spend longer waiting than working. */
enum { HS_GPU_CLASSES_FOR_A_THREAD = 8192 };

typedef struct hs_engine {
    const hs_model *model;
    hs_state state;
    hs_step step;
    hs_block snapshot; /* holds those two */
    hs_work work;
    hs_block work_block;
    const atomic_bool *interrupted; /* may be NULL. Whatever goes on from this run stops once it is set */
    size_t threads;                 /* that it was given */
    hs_team *team;                  /* of as many as pay */
    bool settling;                  /* looking for the steady start */
    hs_fidelity fidelity;
} hs_engine;

/* With all its memory zero; follow with the steady start, hs_engine_restore or hs_engine_carry. Free it
   whatever the status. */
hs_status hs_engine_create(const hs_model *model, hs_engine *engine, hs_error *error);
void hs_engine_free(hs_engine *engine);

void hs_engine_use_threads(hs_engine *engine, size_t threads);

/* From a copy of `snapshot.bytes`, of this engine or another with the same Model. */
void hs_engine_restore(hs_engine *engine, const void *snapshot);

/* The Model is the original's with more events. */
hs_status hs_engine_carry(hs_engine *engine, const hs_engine *original, hs_error *error);

void hs_engine_swap_temperatures(hs_engine *engine);

/* Calls `visit` for each circuit, on several threads if that pays. It may write only what is the circuit's
 * own. */
void hs_each_circuit(const hs_engine *engine, void (*visit)(void *context, size_t circuit), void *context);

/* Has every pump's command and flow found afresh. */
void hs_flows_expire(hs_engine *engine);

static inline hs_time hs_now(const hs_engine *engine) {
    return engine->state.site->now;
}

static inline bool hs_engine_is_interrupted(const hs_engine *engine) {
    return engine->interrupted != NULL && atomic_load_explicit(engine->interrupted, memory_order_relaxed);
}

static inline double hs_input_value(const hs_engine *engine, hs_input input) {
    return engine->step.inputs[input];
}

/* The same for a setting of a kind of pod, which may be driven pod by pod. */
static inline double hs_pod_input_value(const hs_engine *engine, const hs_circuit *circuit, hs_input input) {
    return engine->step.inputs[circuit->own_inputs != NULL ? circuit->own_inputs[input] : input];
}

static inline const hs_faults *hs_faults_of(const hs_engine *engine, size_t unit) {
    return &engine->state.units[unit].faults;
}

static inline bool hs_has_fault(const hs_engine *engine, size_t unit, hs_verb verb) {
    return engine->state.units[unit].faults.count[verb] > 0;
}

/* Whether the fast controls are taken to have settled. */
static inline bool hs_controls_settled(const hs_engine *engine) {
    return engine->settling || engine->fidelity.settled;
}

/* Logs what a unit has just done. */
static inline void hs_engine_log(hs_engine *engine, hs_event_kinds happened, size_t unit) {
    if (happened != 0) {
        hs_step_log_add(&engine->work.log, hs_now(engine), happened, (hs_subject){HS_ABOUT_UNIT, unit, 0});
    }
}

#endif
