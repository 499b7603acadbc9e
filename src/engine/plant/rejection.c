#include "engine/plant/rejection.h"

#include <string.h>

#include "base/numeric.h"
#include "engine/bank.h"

hs_time hs_rejection_control(hs_engine *engine, const hs_stage *stage) {
    if (!isnan(stage->restart_s)) {
        return hs_bank_control(engine, &(hs_bank){stage->units, stage->restart_s, stage->rejection->stop,
                                                  stage->rejection->start});
    }
    for (size_t i = stage->units.first; i < stage->units.first + stage->units.count; i++) {
        engine->state.units[i].running = !hs_has_fault(engine, i, HS_DO_TRIP);
    }
    return HS_NEVER;
}

typedef union {
    max_align_t alignment;
    char bytes[HS_MOST_STAGE_SPEC_BYTES];
} spec_room;

static hs_rejection_duty duty_of(const hs_engine *engine, const hs_stage *stage, double entering_C,
                                 spec_room *spec) {
    const hs_model *model = engine->model;
    const hs_loop_step *loop = &engine->step.loops[stage->loop];
    const size_t plant = model->loops[stage->loop].plant;
    memcpy(spec->bytes, stage->group->values, stage->group->section->size);
    for (hs_input i = stage->first_input; i < stage->first_input + stage->input_count; i++) {
        memcpy(spec->bytes + model->inputs[i].parameter->offset, &engine->step.inputs[i], sizeof(double));
    }
    return (hs_rejection_duty){.spec = spec->bytes,
                               .rating = stage->rating,
                               .running = hs_bank_running_share(engine, stage->units),
                               .entering_C = entering_C,
                               .capacity_rate_W_K = loop->pipes.capacity_rate_W_K,
                               .air = engine->step.site->air,
                               .plant_C = loop->plant_C,
                               .plant_flow_share =
                                   plant != HS_NONE ? engine->step.loops[plant].availability : 0};
}

/* A stage that could take `most_W` helps the tanks only with what leaves the water colder than their charge.
 */
static double take(hs_passage *at, double most_W) {
    const double needed_W = hs_clamp(most_W, 0, at->need_W);
    const double below_W =
        at->capacity_rate_W_K * hs_max(hs_min(at->water_C, at->step->set_point_C) - at->charge_C, 0);
    const double spare_W = hs_clamp(most_W - at->need_W - below_W, 0, at->charge_W);
    at->need_W -= needed_W;
    at->charge_W -= spare_W;
    at->water_C -= needed_W / at->capacity_rate_W_K;
    return needed_W + spare_W;
}

void hs_rejection_solve(hs_passage *at, const hs_stage *stage) {
    hs_stage_step *step = &at->engine->step.stages[stage - at->engine->model->stages];
    *step = (hs_stage_step){.entering_C = at->water_C};
    if (at->capacity_rate_W_K <= 0) {
        return;
    }
    spec_room spec;
    const hs_rejection_duty duty = duty_of(at->engine, stage, at->water_C, &spec);
    const hs_sink sink = stage->rejection->sink;
    const double most_W = stage->rejection->most_W(&duty);
    step->heat_W = take(at, sink == HS_TO_TAKER ? hs_min(most_W, at->need_W) : most_W);
    step->most_W = most_W;
    *(sink == HS_TO_TAKER ? &at->cooling->exported_W : &at->cooling->free_W) += step->heat_W;
    at->cooling->to_plant_W += sink == HS_TO_PLANT ? step->heat_W : 0;
    at->cooling->rejected_W += step->heat_W;
    at->cooling->precooled_C = at->water_C;
}

void hs_rejection_meter(hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    hs_loop_step *sums = &engine->step.loops[loop];
    sums->fan_W = 0;
    sums->water_m3_s = 0;
    for (size_t i = design->first_stage; i < design->first_stage + design->stage_count; i++) {
        const hs_stage *stage = &engine->model->stages[i];
        const hs_stage_step *step = &engine->step.stages[i];
        if (step->heat_W > 0 && stage->rejection->use != NULL) {
            spec_room spec;
            const hs_rejection_duty duty = duty_of(engine, stage, step->entering_C, &spec);
            const hs_rejection_use use =
                stage->rejection->use(&duty, step->heat_W, step->heat_W >= step->most_W);
            sums->fan_W += use.power_W;
            sums->water_m3_s += use.water_m3_s;
        }
    }
}
