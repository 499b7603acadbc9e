/* A loop's return on its way through the stages, in the step being tried. */
#ifndef HS_ENGINE_PLANT_PASSAGE_H
#define HS_ENGINE_PLANT_PASSAGE_H

#include "engine/engine.h"

typedef struct {
    hs_engine *engine;
    size_t index; /* of the loop */
    const hs_loop *loop;
    const hs_loop_step *step;
    hs_cooling *cooling;
    double capacity_rate_W_K;
    double inlet_C;
    double water_C;  /* so far along */
    double need_W;   /* still to be taken to reach the set point */
    double charge_W; /* likewise, to recharge the tanks */
    double charge_C; /* what they are charged at, or the set point if that is colder */
} hs_passage;

/* What leaves the stages that have been passed. */
static inline double hs_passage_outlet_C(const hs_passage *at) {
    return at->capacity_rate_W_K > 0 ? at->inlet_C - at->cooling->rejected_W / at->capacity_rate_W_K -
                                           at->cooling->tank_W / at->capacity_rate_W_K
                                     : at->inlet_C;
}

#endif
