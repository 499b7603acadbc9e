/* Independent pieces of work on several threads, with their results taken in order, so that the number of
   threads changes nothing but the time. */
#ifndef HS_STUDY_PARALLEL_H
#define HS_STUDY_PARALLEL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* How a long study may run. Zeroed, it means one thread, no progress and no interruption. */
typedef struct {
    size_t threads;
    const atomic_bool *interrupted;
    void (*progress)(void *context, double share); /* from 0 to 1; one call at a time, on any thread */
    void *context;
} hs_run_control;

static inline bool hs_is_interrupted(const hs_run_control *control) {
    return control->interrupted != NULL && atomic_load(control->interrupted);
}

/* Fails with "interrupted" once the flag is set. */
hs_status hs_check_interrupt(const hs_run_control *control, hs_error *error);

typedef hs_status hs_piece_function(void *context, size_t index, void *result, hs_error *error);

typedef struct {
    size_t count;
    size_t result_size; /* of the zeroed room that each piece gets; may be 0 */
    void *context;
    hs_piece_function *work;       /* several at once, in any order */
    hs_piece_function *gather;     /* optional; one at a time, in order of index, on any thread */
    void (*release)(void *result); /* optional; for every piece that was worked on, gathered or not */
} hs_map;

/* Stops at the first failure in order of index, or when interrupted; every piece before that point has been
   gathered. Only a few hundred results for each thread wait in memory. The caller's is one of the threads. */
hs_status hs_parallel_map(const hs_map *map, const hs_run_control *control, hs_error *error);

#endif
