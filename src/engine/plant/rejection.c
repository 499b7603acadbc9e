#include "engine/plant/rejection.h"

#include <string.h>

#include "base/numeric.h"
#include "engine/bank.h"
#include "model/equipment.h"

hs_time hs_rejection_control(hs_engine *engine, const hs_stage *stage) {
    if (!isnan(stage->restart_s)) {
        return hs_bank_control(engine, &(hs_bank){stage->units, stage->restart_s, stage->rejection->stop,
                                                  stage->rejection->start});
    }
    /* Coils within chillers go by those. */
    for (size_t i = stage->units.first;
         stage->kind != HS_AT_CHILLER && i < stage->units.first + stage->units.count; i++) {
        engine->state.units[i].running = !hs_has_fault(engine, i, HS_DO_TRIP);
    }
    return HS_NEVER;
}

typedef union {
    max_align_t alignment;
    char bytes[HS_MOST_STAGE_SPEC_BYTES];
} spec_room;

/* Packaged chillers that are not isolated share the water by their capacity. A stage's law is of all its
   units, so this is the share that they would pass if each had as much as an open one. */
static double coils_flow_share(const hs_engine *engine, const hs_stage *own) {
    const hs_model *model = engine->model;
    double own_W = 0;
    double open_W = 0;
    for (const hs_stage *stage = model->stages + model->loops[own->loop].first_stage;
         stage->role != HS_CHILLS; stage++) {
        for (size_t i = 0; hs_stage_is_coils(stage) && i < stage->units.count; i++) {
            const size_t chiller = model->units[stage->units.first + i].index;
            own_W += stage == own ? model->chillers[chiller]->capacity_W : 0;
            open_W += engine->state.chillers[chiller].tripped ? 0 : model->chillers[chiller]->capacity_W;
        }
    }
    return hs_ratio(own_W, open_W, 1);
}

static hs_rejection_duty duty_of(const hs_engine *engine, const hs_stage *stage, double entering_C,
                                 spec_room *spec) {
    const hs_model *model = engine->model;
    const hs_loop_step *loop = &engine->step.loops[stage->loop];
    const size_t plant = model->loops[stage->loop].plant;
    memcpy(spec->bytes, stage->group->values, stage->group->section->size);
    for (hs_input i = stage->first_input; i < stage->first_input + stage->input_count; i++) {
        memcpy(spec->bytes + model->inputs[i].parameter->offset, &engine->step.inputs[i], sizeof(double));
    }
    return (hs_rejection_duty){
        .spec = spec->bytes,
        .rating = stage->rating,
        .running = hs_bank_running_share(engine, stage->units),
        .drive = 1,
        .entering_C = entering_C,
        .capacity_rate_W_K =
            loop->pipes.capacity_rate_W_K * (hs_stage_is_coils(stage) ? coils_flow_share(engine, stage) : 1),
        .air = engine->step.site->air,
        .plant_C = loop->plant_C,
        .plant_flow_share = plant != HS_NONE ? engine->step.loops[plant].availability : 0};
}

static hs_measurement measure(const hs_engine *engine, const hs_controller *controller) {
    hs_measurement seen = hs_stage_measurement(
        engine, controller,
        hs_stage_leaving_C(engine, controller->stage, engine->step.stages[controller->stage].heat_W));
    seen.held =
        seen.held || hs_bank_running_share(engine, engine->model->stages[controller->stage].units) == 0;
    return seen;
}

static double heat_at_W(const hs_engine *engine, size_t stage, double drive) {
    spec_room spec;
    hs_rejection_duty duty =
        duty_of(engine, &engine->model->stages[stage], engine->step.stages[stage].entering_C, &spec);
    duty.drive = drive;
    return duty.capacity_rate_W_K > 0 ? engine->model->stages[stage].rejection->most_W(&duty) : 0;
}

static double reading_at(hs_engine *engine, const hs_controller *controller, double output) {
    return hs_stage_leaving_C(engine, controller->stage, heat_at_W(engine, controller->stage, output));
}

const hs_actuator_law hs_fans_law = {measure, reading_at};

/* A stage that could take `most_W` helps the tanks only with what leaves the water colder than their charge.
 */
static double help_for_tanks_W(const hs_passage *at, double most_W) {
    const double below_W =
        at->capacity_rate_W_K * hs_max(hs_min(at->water_C, at->step->set_point_C) - at->charge_C, 0);
    return hs_clamp(most_W - at->need_W - below_W, 0, at->charge_W);
}

/* Stages that stand abreast are solved with the first, and share its heat by what each could take. */
void hs_rejection_solve(hs_passage *at, const hs_stage *stage) {
    const size_t index = (size_t)(stage - at->engine->model->stages);
    hs_stage_step *step = &at->engine->step.stages[index];
    hs_cooling *cooling = at->cooling;
    const size_t abreast = hs_stages_abreast(at->engine->model, stage);
    double most_W = 0;
    for (size_t i = 0; i < abreast; i++) {
        step[i] = (hs_stage_step){.entering_C = at->water_C, .through_W_K = at->capacity_rate_W_K};
        step[i].most_W = at->capacity_rate_W_K > 0 ? heat_at_W(at->engine, index + i, 1) : 0;
        most_W += step[i].most_W;
    }
    if (abreast == 0 || at->capacity_rate_W_K <= 0) {
        return;
    }
    const hs_sink sink = stage->rejection->sink;
    double needed_W = hs_clamp(most_W, 0, at->need_W);
    double spare_W = sink == HS_TO_TAKER ? 0 : help_for_tanks_W(at, most_W);
    double overcooled_W = 0;
    step->wanted_W = at->capacity_rate_W_K * (at->water_C - at->step->set_point_C) + spare_W;
    const double output = hs_controller_output(at->engine, stage->controller, &hs_fans_law);
    if (!isnan(output)) {
        const double heat_W = hs_max(heat_at_W(at->engine, index, output), 0);
        cooling->withheld_W += hs_max(needed_W - heat_W, 0);
        needed_W = hs_min(needed_W, heat_W);
        spare_W = hs_min(spare_W, heat_W - needed_W);
        overcooled_W = heat_W - needed_W - spare_W;
    }
    step->heat_W = needed_W + spare_W + overcooled_W;
    at->need_W -= needed_W;
    at->charge_W -= spare_W;
    at->water_C -= (needed_W + overcooled_W) / at->capacity_rate_W_K;
    *(sink == HS_TO_TAKER ? &cooling->exported_W : &cooling->free_W) += step->heat_W;
    cooling->to_plant_W += sink == HS_TO_PLANT ? step->heat_W : 0;
    cooling->overcooled_W += overcooled_W;
    cooling->rejected_W += step->heat_W;
    cooling->precooled_C = at->water_C;
    const double used = hs_ratio(step->heat_W, most_W, 0);
    for (size_t i = 0; abreast > 1 && i < abreast; i++) {
        step[i].heat_W = used * step[i].most_W;
    }
}

void hs_rejection_meter(hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    hs_loop_step *sums = &engine->step.loops[loop];
    sums->fan_W = 0;
    sums->fan_speed = 0;
    sums->water_m3_s = 0;
    for (size_t i = design->first_stage; i < design->first_stage + design->stage_count; i++) {
        const hs_stage *stage = &engine->model->stages[i];
        hs_stage_step *step = &engine->step.stages[i];
        if (stage->rejection != NULL && step->heat_W > 0 && stage->rejection->use != NULL) {
            spec_room spec;
            const hs_rejection_duty duty = duty_of(engine, stage, step->entering_C, &spec);
            const hs_rejection_use use =
                stage->rejection->use(&duty, step->heat_W, step->heat_W >= step->most_W);
            step->power_W = use.power_W;
            sums->fan_W += use.power_W;
            sums->fan_speed = hs_max(sums->fan_speed, use.drive);
            sums->water_m3_s += use.water_m3_s;
        }
    }
}
