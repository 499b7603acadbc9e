/* The lab: one page, and the engine behind it.

     GET  /                the page, which carries the benches' descriptions
     POST /run/NAME        edits (see study/bench.h) to a run of that bench, as JSON
     POST /scenario/NAME   edits to the scenario with them, as text */
#ifndef HS_LAB_LAB_H
#define HS_LAB_LAB_H

#include "lab/http_server.h"
#include "lab/run.h"
#include "lab/scenario.h"

typedef struct {
    hs_bench_limits limits;
    hs_unit_system units;
    size_t bench_count;
    hs_bench *benches;
} hs_lab;

/* With `limits` and `units` filled in, sets up the lessons' benches. `own`, which may be NULL, is taken over
   and becomes the bench "own". Call hs_lab_close whatever the status. */
hs_status hs_lab_open(hs_lab *lab, hs_scenario *own, hs_error *error);
void hs_lab_close(hs_lab *lab);

/* Its context is the hs_lab. */
hs_http_handler hs_lab_answer;

#endif
