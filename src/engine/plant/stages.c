#include "engine/plant/stages.h"

#include "base/numeric.h"
#include "engine/plant/chillers.h"
#include "engine/plant/rejection.h"
#include "engine/plant/tank.h"

/* A role that keeps nothing from step to step has no `change_K` or `commit`. */
static const struct {
    hs_time (*control)(hs_engine *engine, const hs_stage *stage);
    void (*solve)(hs_passage *at, const hs_stage *stage);
    double (*change_K)(const hs_engine *engine, const hs_stage *stage);
    void (*commit)(hs_engine *engine, const hs_stage *stage);
} roles[HS_STAGE_ROLES] = {
    [HS_REJECTS_HEAT] = {hs_rejection_control, hs_rejection_solve, NULL, NULL},
    [HS_CHILLS] = {hs_chillers_control, hs_chillers_solve, NULL, hs_chillers_commit},
    [HS_STORES] = {hs_tanks_control, hs_tanks_solve, hs_tanks_change_K, hs_tanks_commit},
};

static const hs_stage *first_of(const hs_engine *engine, size_t loop) {
    return engine->model->stages + engine->model->loops[loop].first_stage;
}

static const hs_stage *end_of(const hs_engine *engine, size_t loop) {
    return first_of(engine, loop) + engine->model->loops[loop].stage_count;
}

hs_time hs_stages_control(hs_engine *engine, size_t loop) {
    hs_time next = HS_NEVER;
    for (const hs_stage *stage = first_of(engine, loop), *end = end_of(engine, loop); stage < end; stage++) {
        next = hs_earlier(next, roles[stage->role].control(engine, stage));
    }
    return next;
}

void hs_stages_solve(hs_engine *engine, size_t loop, double inlet_C) {
    hs_loop_step *step = &engine->step.loops[loop];
    const double need_W = step->pipes.capacity_rate_W_K * hs_max(inlet_C - step->set_point_C, 0);
    step->cooling = (hs_cooling){.precooled_C = inlet_C, .need_W = need_W};
    hs_passage at = {.engine = engine,
                     .index = loop,
                     .loop = &engine->model->loops[loop],
                     .step = step,
                     .cooling = &step->cooling,
                     .capacity_rate_W_K = step->pipes.capacity_rate_W_K,
                     .inlet_C = inlet_C,
                     .water_C = inlet_C,
                     .need_W = need_W,
                     .charge_W = step->wanted_charge_W,
                     .charge_C = step->charge_C};
    for (const hs_stage *stage = first_of(engine, loop), *end = end_of(engine, loop); stage < end; stage++) {
        roles[stage->role].solve(&at, stage);
    }
    step->cooling.outlet_C = hs_passage_outlet_C(&at);
}

double hs_stages_change_K(const hs_engine *engine, size_t loop) {
    double change_K = 0;
    for (const hs_stage *stage = first_of(engine, loop), *end = end_of(engine, loop); stage < end; stage++) {
        change_K = roles[stage->role].change_K != NULL
                       ? hs_max(change_K, roles[stage->role].change_K(engine, stage))
                       : change_K;
    }
    return change_K;
}

void hs_stages_commit(hs_engine *engine, size_t loop) {
    for (const hs_stage *stage = first_of(engine, loop), *end = end_of(engine, loop); stage < end; stage++) {
        if (roles[stage->role].commit != NULL && !engine->settling) {
            roles[stage->role].commit(engine, stage);
        }
    }
}
