/* The lab's request handler, which is behind the server and inside the page that needs none.

     GET  /                the page, which carries each scenario's controls
     POST /scenario/NAME   from edits (see lab/scenario.h) to the scenario with them, as text
     POST /run/NAME        from edits to a run, as JSON

   If the edits name a `step` of the scenario's lesson, from 0, the run is judged: see lab/lesson.h. */
#ifndef HS_LAB_LAB_H
#define HS_LAB_LAB_H

#include "lab/http_server.h"
#include "lab/lesson.h"
#include "lab/run.h"

typedef struct {
    double most_wall_s; /* for one run */
    hs_run_control control;
    const char *saved_as; /* as hs_spec_write's destination */
    char *page;           /* see lab/page.h */
    size_t scenario_count;
    hs_lab_scenario scenarios[1 + HS_LAB_LESSONS];
} hs_lab;

/* With the first three members filled in, opens the lessons' scenarios. `own`, which may be NULL, is copied
   and is named "own". Call hs_lab_close whatever the status. */
hs_status hs_lab_open(hs_lab *lab, const hs_scenario *own, hs_error *error);
void hs_lab_close(hs_lab *lab);

/* Its context is the hs_lab. */
hs_http_handler hs_lab_answer;

#endif
