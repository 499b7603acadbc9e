/* Independent pieces of work on several threads, with their results taken in order, so that the number of
   threads changes nothing but the time. */
#ifndef HS_STUDY_PARALLEL_H
#define HS_STUDY_PARALLEL_H

#include "base/run_control.h"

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
