/* A loop's return on its way through the stages, in the step being tried. */
#ifndef HS_ENGINE_PLANT_PASSAGE_H
#define HS_ENGINE_PLANT_PASSAGE_H

#include "base/numeric.h"
#include "engine/actuator.h"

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

/* The same goes for any of a loop's controllers of temperature, given the water that leaves what it drives.
 */
static inline hs_measurement hs_stage_measurement(const hs_engine *engine, const hs_controller *controller,
                                                  double leaving_C) {
    const hs_loop_step *step = &engine->step.loops[controller->owner];
    const hs_loop_spec *spec = engine->model->loops[controller->owner].spec;
    const double load = hs_loop_it_share(engine, controller->owner);
    const double load_W = load * spec->design_load_W;
    return (hs_measurement){.reading = leaving_C,
                            .target = step->set_point_C,
                            .load = load,
                            .push = hs_ratio(load_W, step->pipes.capacity_rate_W_K, 0) - step->set_point_C,
                            .jolt = hs_jolt_K(spec->design_load_W, spec->design_load_W / spec->delta_t_K,
                                              step->pipes.capacity_rate_W_K),
                            .most = 1,
                            .held = step->pipes.capacity_rate_W_K <= 0};
}

/* What leaves a stage that takes `heat_W`. The water that recharges the tanks passes it too. */
static inline double hs_stage_leaving_C(const hs_engine *engine, size_t stage, double heat_W) {
    const hs_stage_step *step = &engine->step.stages[stage];
    return engine->step.loops[engine->model->stages[stage].loop].set_point_C +
           hs_ratio(step->wanted_W - heat_W, step->through_W_K, 0);
}

#endif
