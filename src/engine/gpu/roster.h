/* The nodes that a job with spares, or one that may shrink, is to run on. Its own come first, then the spares
   that it has, then free ones. */
#ifndef HS_ENGINE_GPU_ROSTER_H
#define HS_ENGINE_GPU_ROSTER_H

#include "engine/engine.h"

typedef struct {
    size_t job;
    bool takes_shunned;  /* of its own nodes, for want of better */
    double gpus;         /* that it would work with; 0 if it cannot have enough */
    double own_gpus;     /* that are sound, which may be more */
    double joining_gpus; /* of spares that it does not have yet */
} hs_roster;

hs_roster hs_roster_plan(const hs_engine *engine, size_t job, bool takes_shunned);

/* Gives the job those nodes, and frees any others that it has. */
void hs_roster_take(hs_engine *engine, const hs_roster *roster);

#endif
