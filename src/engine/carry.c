/* Carrying a run over to a Model with more events, whose classes may be finer. Each new class takes the State
   of the old class that held its first member. */
#include <string.h>

#include "engine/stages.h"

#define CARRY(engine, original, array, count)                                                                \
    memcpy((engine)->array, (original)->array, (count) * sizeof *(engine)->array)

static void carry_batch(hs_engine *engine, const hs_engine *original, size_t index,
                        const hs_rack_class *old_rack) {
    const hs_batch *batch = &engine->model->batches[index];
    const hs_gpu_classes *classes = &engine->model->gpu_classes;
    hs_batch_state *state = &engine->state.batches[index];
    *state = original->state.batches[original->model->gpu_classes
                                         .batch[old_rack->gpu_class_of[classes->member[batch->first_class]]]];
    for (size_t i = batch->first_class; i < batch->first_class + batch->class_count; i++) {
        engine->state.plate_C[i] = original->state.plate_C[old_rack->gpu_class_of[classes->member[i]]];
        engine->state.die_C[i] = original->state.die_C[old_rack->gpu_class_of[classes->member[i]]];
        engine->state.gpu_classes[i] =
            original->state.gpu_classes[old_rack->gpu_class_of[classes->member[i]]];
    }
}

static void carry_rack(hs_engine *engine, const hs_engine *original, size_t index) {
    const hs_rack_class *rack = &engine->model->racks[index];
    const hs_circuit *circuit = &engine->model->circuits[rack->circuit];
    const size_t old =
        original->model->rack_of[circuit->kind->first_rack + hs_circuit_pod(circuit) * circuit->kind->racks +
                                 rack->member];
    const hs_rack_class *old_rack = &original->model->racks[old];
    engine->state.racks[index] = original->state.racks[old];
    for (size_t i = rack->first_node; i < rack->first_node + rack->node_count; i++) {
        engine->state.nodes[i] = original->state.nodes[old_rack->node_of[engine->model->nodes[i].member]];
    }
    for (size_t b = rack->first_batch; b < rack->first_batch + rack->batch_count; b++) {
        carry_batch(engine, original, b, old_rack);
    }
}

static size_t old_circuit(const hs_engine *engine, const hs_engine *original, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    return original->model->circuit_of[circuit->kind->first_circuit + circuit->member];
}

static void carry_circuit(hs_engine *engine, const hs_engine *original, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const size_t old = old_circuit(engine, original, index);
    const hs_circuit *before = &original->model->circuits[old];
    engine->state.circuits[index] = original->state.circuits[old];
    engine->work.circuits[index].flow = original->work.circuits[old].flow;
    memcpy(engine->state.cdus + circuit->first_cdu, original->state.cdus + before->first_cdu,
           circuit->kind->cdu_count * sizeof(hs_cdu_state));
    memcpy(engine->state.pumps + circuit->first_pump, original->state.pumps + before->first_pump,
           circuit->kind->pump_count * sizeof(hs_pump));
}

static void carry_rules(hs_engine *engine, const hs_engine *original) {
    for (size_t r = 0; r < engine->model->rule_count; r++) {
        const hs_rule *rule = &engine->model->rules[r];
        for (size_t i = 0; i < rule->instance_count; i++) {
            const size_t old = rule->judged_for == HS_OF_POD ? old_circuit(engine, original, i) : i;
            engine->state.rules[rule->first_instance + i] =
                original->state.rules[original->model->rules[r].first_instance + old];
        }
    }
}

void hs_engine_carry(hs_engine *engine, const hs_engine *original) {
    const hs_model *model = engine->model;
    CARRY(engine, original, state.site, 1);
    engine->state.site->classes_exchanged = false;
    CARRY(engine, original, state.inputs, model->input_count);
    CARRY(engine, original, state.events, original->model->event_count);
    CARRY(engine, original, state.pumps,
          model->circuit_count > 0 ? model->circuits[0].first_pump : model->pump_count);
    CARRY(engine, original, state.loops, model->loop_count);
    CARRY(engine, original, state.chillers, model->chiller_count);
    CARRY(engine, original, state.fans, model->fan_count);
    CARRY(engine, original, state.tank_cells, model->tank_cell_count);
    CARRY(engine, original, state.jobs, model->job_count);
    CARRY(engine, original, work.site, 1);
    CARRY(engine, original, work.inputs, model->input_count);
    CARRY(engine, original, work.loops, model->loop_count);
    CARRY(engine, original, work.jobs, model->job_count);
    for (size_t i = 0; i < model->circuit_count; i++) {
        carry_circuit(engine, original, i);
    }
    for (size_t i = 0; i < model->rack_count; i++) {
        carry_rack(engine, original, i);
    }
    carry_rules(engine, original);
    hs_events_begin(engine, original->model->event_count);
    hs_flows_expire(engine);
    hs_step_preview(engine);
}
