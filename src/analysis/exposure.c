#include "analysis/exposure.h"

#include "engine/pod/circuit.h"

/* A job that ends sooner than this after a fault has not put it to the test. */
static const hs_time TIME_TO_OVERHEAT = 30 * HS_SECOND;

/* For a target in a pod. A class's first member speaks for all. */
static bool is_fed_through(const hs_model *model, const hs_target *target, size_t gpu_class) {
    const hs_rack_class *rack = &model->racks[model->batches[model->gpu_classes.batch[gpu_class]].rack];
    const hs_circuit *circuit = &model->circuits[rack->circuit];
    const size_t per_node = rack->kind->spec->gpus_per_node;
    const size_t member = model->gpu_classes.member[gpu_class];
    bool named = !hs_kind_is_within(target->kind, HS_AT_CDU) &&
                 hs_target_names(target, (const size_t[]){hs_circuit_pod(circuit), rack->member,
                                                          member / per_node, member % per_node});
    for (size_t i = 0; hs_kind_is_within(target->kind, HS_AT_CDU) && i < circuit->kind->cdu_count; i++) {
        named =
            named || hs_target_takes(target, hs_circuit_pod(circuit), hs_circuit_cdu(circuit, i), HS_NONE);
    }
    return named && circuit->kind == &model->pod_kinds[target->owner];
}

bool hs_gpu_class_is_downstream(const hs_model *model, const hs_target *target, size_t gpu_class) {
    if (hs_target_is_in_pod(target)) {
        return is_fed_through(model, target, gpu_class);
    }
    const hs_pod_kind *pod = model->circuits[hs_gpu_class_circuit(model, gpu_class)].kind;
    const size_t loop = pod->to_air && model->room.simulated ? model->room.loop : pod->loop;
    if (target->kind == HS_AT_AIR_HANDLER) {
        return pod->to_air;
    }
    return target->kind < HS_AT_POD ||
           (loop != HS_NONE && (loop == target->owner || model->loops[loop].plant == target->owner));
}

static double gpus_downstream(const hs_model *model, const hs_event *event, size_t set) {
    const size_t gpu_class = model->batches[model->sets[set].batches.first].first_class;
    return event->target.kind == HS_AT_SETTING || hs_gpu_class_is_downstream(model, &event->target, gpu_class)
               ? model->sets[set].gpus
               : 0;
}

hs_exposure hs_exposure_to(const hs_engine *engine, const hs_event *event) {
    const hs_model *model = engine->model;
    const hs_time at = hs_time_from(event->spec->at_s);
    hs_exposure found = {0};
    for (size_t set = 0; set < model->set_count; set++) {
        found.gpus += model->sets[set].reserved ? gpus_downstream(model, event, set) : 0;
    }
    found.idle = found.gpus;
    for (size_t i = 0; i < model->row_count; i++) {
        const hs_job *job = &engine->state.jobs[i];
        const bool was_down = job->stopped_at > 0 && job->stopped_at < at && at < job->resumed_at;
        if (job->started_at <= at && at + TIME_TO_OVERHEAT < job->finished_at && !was_down) {
            HS_EACH_SET (set, model, model->rows[i].sets) {
                found.idle -= gpus_downstream(model, event, *set);
            }
        }
    }
    return found;
}
