/* The engine: a Model, its State and its Work. Nothing here allocates after hs_engine_create. */
#ifndef HS_ENGINE_ENGINE_H
#define HS_ENGINE_ENGINE_H

#include "engine/work.h"

/* For asking what would have happened had a loop's cooling come back at another time. */
typedef struct {
    size_t loop;      /* HS_NONE in an ordinary run */
    bool of_chillers; /* or else of fans */
    hs_time lateness; /* of every start */
} hs_what_if;

/* With fewer GPU classes than this, a thread would spend longer waiting than working. */
enum { HS_GPU_CLASSES_FOR_A_THREAD = 8192 };

typedef struct hs_engine {
    const hs_model *model;
    hs_state state;
    hs_work work;
    void *memory; /* State, then Work */
    size_t bytes;
    size_t threads; /* that a step may use */
    bool settling;  /* looking for the steady start */
    hs_what_if what_if;
} hs_engine;

/* With all its memory zero; follow with hs_engine_start, hs_engine_copy or hs_engine_carry. */
hs_status hs_engine_create(const hs_model *model, hs_engine *engine, hs_error *error);
void hs_engine_free(hs_engine *engine);

/* The steady state at time zero. Adds to `faults` each way in which it falls short of the design. */
void hs_engine_start(hs_engine *engine, hs_notes *faults);

/* Both engines have the same Model. */
void hs_engine_copy(hs_engine *engine, const hs_engine *original);

/* The Model is the original's with more events, and so perhaps finer classes. */
void hs_engine_carry(hs_engine *engine, const hs_engine *original);

/* One step, which ends at `until` at the latest. What happened in it is in work.reports. */
hs_status hs_engine_step(hs_engine *engine, hs_time until, hs_error *error);

/* |heat in - heat out - change in stored heat| / heat in, or a thousandth of the stored heat if that is more.
 */
double hs_engine_energy_residual(const hs_engine *engine);

/* A signal of one class, a share of the way through the latest step. */
double hs_engine_read(const hs_engine *engine, hs_signal_id signal, size_t class_index, double share);

/* The same for every class in turn. */
void hs_engine_read_all(const hs_engine *engine, hs_signal_id signal, double share, double *values);

static inline hs_time hs_now(const hs_engine *engine) {
    return engine->state.site->now;
}

static inline double hs_input_value(const hs_engine *engine, hs_input input) {
    return engine->work.inputs[input];
}

/* Whether the fast controls are taken to have settled. */
static inline bool hs_controls_settled(const hs_engine *engine) {
    return engine->settling || engine->model->solver->average_swings;
}

/* Those of the loop that is asked about, and of its plant. */
static inline bool hs_what_if_delays_fans(const hs_engine *engine, size_t loop) {
    const hs_what_if *what_if = &engine->what_if;
    return what_if->loop != HS_NONE && !what_if->of_chillers &&
           (loop == what_if->loop || loop == engine->model->loops[what_if->loop].plant);
}

/* Notes each happening of the set. */
void hs_engine_log(hs_engine *engine, hs_time time, hs_event_kinds happened, hs_subject subject);

#endif
