#include "model/signatures.h"

#include "base/numeric.h"
#include "base/random.h"
#include "control/pump_set.h"
#include "model/cluster/nodes.h"
#include "model/wiring.h"

uint64_t hs_circuit_key(const hs_model *model, const hs_pod_kind *pod, size_t member) {
    return hs_key(hs_key_text(hs_key(model->scenario->seed, 'c'), pod->group->name), member);
}

static bool has_channels(const hs_job_design *job) {
    return job->trace != NULL && job->plan.spec->trace_per != HS_TRACE_MEAN;
}

uint64_t hs_channel_signature(const hs_model *model, const size_t place[HS_TRACE_MEAN]) {
    uint64_t signature = 0;
    for (const hs_job_design *job = model->jobs; job < model->jobs + model->job_count; job++) {
        if (has_channels(job) && (hs_nodes_have(job->on, place[HS_TRACE_PER_NODE]) ||
                                  hs_nodes_have(job->spares, place[HS_TRACE_PER_NODE]))) {
            signature = hs_key(signature, place[job->plan.spec->trace_per] % job->trace->channel_count);
        }
    }
    return signature;
}

static void sign_circuits(const hs_pod_kind *pod, const hs_target *target, size_t pod_index,
                          uint64_t signature, hs_signatures *signatures) {
    for (size_t cdu = 0; cdu < pod->circuits * pod->cdu_count; cdu++) {
        if (hs_target_takes(target, pod_index, cdu, HS_NONE)) {
            signatures->circuit[pod_index * pod->circuits + cdu / pod->cdu_count] +=
                hs_key(signature, cdu % pod->cdu_count);
        }
    }
}

static void sign_nodes(const hs_pod_kind *pod, const hs_target *target, size_t pod_index, uint64_t signature,
                       uint64_t *nodes) {
    for (size_t index = 0; index < pod->racks; index++) {
        if (!hs_target_has(target, HS_UNIT_LEVEL, index)) {
            continue;
        }
        const hs_rack_place rack = hs_rack_place_of(pod, pod_index, index);
        uint64_t *first = nodes + hs_rack_first_node(&rack);
        for (size_t node = 0; node < rack.kind->spec->nodes; node++) {
            if (hs_target_takes(target, pod_index, index, node)) {
                first[node] += signature;
            }
        }
    }
}

static void sign_target(const hs_model *model, const hs_pod_kind *pod, const hs_target *target,
                        uint64_t signature, hs_signatures *signatures) {
    if (!hs_target_is_in_pod(target) || &model->pod_kinds[target->owner] != pod) {
        return;
    }
    signatures->gpus_differ = signatures->gpus_differ || target->kind == HS_AT_GPU;
    for (size_t pod_index = 0; pod_index < pod->spec->count; pod_index++) {
        if (!hs_target_has(target, HS_POD_LEVEL, pod_index)) {
            continue;
        }
        if (target->kind >= HS_AT_RACK) {
            sign_nodes(pod, target, pod_index, signature, signatures->node);
        } else {
            sign_circuits(pod, target, pod_index, signature, signatures);
        }
    }
}

static void sign_all_targets(const hs_model *model, const hs_pod_kind *pod, hs_signatures *signatures) {
    for (size_t i = 0; i < model->event_count; i++) {
        sign_target(model, pod, &model->events[i].target, hs_key('e', i), signatures);
    }
    for (size_t i = 0; i < model->drive_count; i++) {
        sign_target(model, pod, &model->drives[i].target, hs_key('d', i), signatures);
    }
    for (size_t i = 0; i < model->outage_count; i++) {
        sign_target(model, pod, &model->outages[i].target, hs_key('o', i), signatures);
    }
    for (size_t i = 0; i < model->rule_count; i++) {
        for (size_t k = 0; k < model->rules[i].target_count; k++) {
            sign_target(model, pod, &model->rules[i].targets[k], hs_key('r', i), signatures);
        }
    }
}

/* Adds to the signature and the uses of those of the nodes that are in the kind of pod. */
static void sign_spans(const hs_pod_kind *pod, hs_nodes nodes, uint64_t signature, uint64_t *sums,
                       unsigned uses, hs_signatures *signatures) {
    for (size_t i = 0; i < nodes.count; i++) {
        const size_t first = hs_max_size(nodes.spans[i].first, pod->first_node);
        const size_t end =
            hs_min_size(nodes.spans[i].last + 1, pod->first_node + pod->spec->count * pod->nodes);
        for (size_t node = first; node < end; node++) {
            sums[node - pod->first_node] += signature;
            signatures->node_uses[node - pod->first_node] |= (uint8_t)uses;
        }
    }
}

static bool is_in(const hs_pod_kind *pod, size_t node) {
    return node >= pod->first_node && node < pod->first_node + pod->spec->count * pod->nodes;
}

/* A job that shrinks leaves fewer than `shrink_by` sound nodes idle. They are among its first or last, so
 * that the rest can stay one class. */
static void sign_expendables(const hs_pod_kind *pod, const hs_job_design *job, hs_signatures *signatures) {
    const size_t count = hs_nodes_count(job->on);
    const size_t surplus = job->plan.spec->shrink_by - 1;
    size_t place = 0;
    HS_EACH_NODE (node, job->on) {
        if (is_in(pod, node) && (job->log != NULL || place < surplus || place + surplus >= count)) {
            signatures->node_uses[node - pod->first_node] |= HS_NODE_SINGLE | HS_NODE_EXPENDABLE;
        }
        place++;
    }
}

static void sign_shares(const hs_pod_kind *pod, const hs_job_row *row, uint64_t signature,
                        hs_signatures *signatures) {
    const uint64_t *share = row->shares;
    HS_EACH_NODE (node, row->nodes) {
        if (is_in(pod, node)) {
            signatures->node_rows[node - pod->first_node] += hs_key(signature, *share);
            signatures->node_uses[node - pod->first_node] |= HS_NODE_SHARED | HS_NODE_PICKED;
            signatures->gpus_differ = true;
        }
        share++;
    }
}

static void sign_jobs(const hs_model *model, const hs_pod_kind *pod, hs_signatures *signatures) {
    for (size_t i = 0; i < model->job_count; i++) {
        const hs_job_design *job = &model->jobs[i];
        sign_spans(pod, job->on, hs_key('j', i), signatures->node_jobs, job->flexible ? HS_NODE_PICKED : 0,
                   signatures);
        sign_spans(pod, job->spares, hs_key('s', i), signatures->node_jobs, HS_NODE_PICKED | HS_NODE_SINGLE,
                   signatures);
        if (job->plan.spec->shrink_by > 1) {
            sign_expendables(pod, job, signatures);
        }
        signatures->gpus_differ =
            signatures->gpus_differ || (has_channels(job) && job->trace->channel_count > 1 &&
                                        job->plan.spec->trace_per == HS_TRACE_PER_GPU &&
                                        (hs_nodes_reach(job->on, pod) || hs_nodes_reach(job->spares, pod)));
    }
    for (size_t i = 0; i < model->row_count; i++) {
        const hs_job_row *row = &model->rows[i];
        if (row->shares != NULL) {
            sign_shares(pod, row, hs_key('l', i), signatures);
        } else if (row->logged != NULL) {
            sign_spans(pod, row->nodes, hs_key('l', i), signatures->node_rows, 0, signatures);
        }
    }
}

/* Takes in its nodes' signatures, in order, and completes them on the way. */
static uint64_t sign_rack(const hs_model *model, const hs_rack_place *rack, bool has_traces, bool all_differ,
                          hs_signatures *signatures) {
    const hs_rack_spec *spec = rack->kind->spec;
    const size_t first = hs_rack_first_node(rack);
    const bool by_position = spec->manifold_loss > 0 || spec->loss_spread > 0;
    uint64_t rack_signature =
        hs_key('k', rack->kind->first_rack) +
        hs_wiring_signature(rack->kind->group, hs_rack_turn(rack->kind, rack->pod_index, rack->index));
    for (size_t node = first; node < first + spec->nodes; node++) {
        const bool single = all_differ || (signatures->node_uses[node] & HS_NODE_SINGLE) != 0;
        uint64_t jobs_signature = signatures->node_jobs[node] + signatures->node_rows[node];
        signatures->cohort[node] = signatures->node[node] + signatures->node_jobs[node];
        if (has_traces) {
            size_t place[HS_TRACE_MEAN];
            hs_rack_locate(rack, (node - first) * spec->gpus_per_node, place);
            jobs_signature += hs_channel_signature(model, place);
        }
        signatures->node[node] =
            hs_key(signatures->node[node] + (single ? HS_MOST_NODES + node : by_position * (node - first)),
                   jobs_signature);
        rack_signature = (rack_signature << 7U | rack_signature >> 57U) * UINT64_C(0x9E3779B97F4A7C15) +
                         signatures->node[node];
    }
    return rack_signature;
}

static uint64_t draws_signature(const hs_model *model, const hs_pod_kind *pod, size_t member) {
    const uint64_t key = hs_circuit_key(model, pod, member);
    uint64_t signature = pod->sensor->noise_K > 0 || pod->sensor->flow_noise > 0 ? key : 0;
    for (size_t cdu = 0; cdu < pod->cdu_count; cdu++) {
        const hs_pump_spec *spec = pod->cdu[cdu]->pumps.spec;
        for (size_t pump = spec->duty; pump < hs_pump_count(spec); pump++) {
            signature = hs_key(signature, hs_pump_is_doomed(spec, hs_key(key, cdu), pump));
        }
    }
    return signature;
}

static uint64_t wiring_signature(const hs_pod_kind *pod, size_t member) {
    uint64_t signature = 0;
    for (size_t cdu = 0; cdu < pod->cdu_count; cdu++) {
        const hs_group *pumps = hs_group_child(pod->cdu[cdu]->group, "pump");
        const size_t count = pod->cdu[cdu]->pumps.count;
        signature = hs_key(signature, hs_wiring_signature(hs_group_child(pod->cdu[cdu]->group, "valve"),
                                                          hs_cdu_turn(pod, member, cdu, 1)));
        for (size_t i = 0; i < count; i++) {
            signature =
                hs_key(signature, hs_wiring_signature(pumps, hs_cdu_turn(pod, member, cdu, count) + i));
        }
    }
    return signature;
}

hs_status hs_signatures_make(const hs_compiler *compiler, hs_arena *scratch, const hs_pod_kind *pod,
                             hs_signatures *signatures) {
    const hs_model *model = compiler->model;
    const size_t pods = pod->spec->count;
    const bool all_differ = !model->solver->symmetry || pod->gpu->scatter > 0 || pod->plate->scatter > 0;
    *signatures = (hs_signatures){
        HS_NEW(scratch, uint64_t, pods * pod->circuits), HS_NEW(scratch, uint64_t, pods * pod->racks),
        HS_NEW(scratch, uint64_t, pods * pod->nodes),    HS_NEW(scratch, uint64_t, pods * pod->nodes),
        HS_NEW(scratch, uint64_t, pods * pod->nodes),    HS_NEW(scratch, uint8_t, pods * pod->nodes),
        HS_NEW(scratch, uint64_t, pods * pod->nodes),    all_differ};
    if (signatures->circuit == NULL || signatures->rack == NULL || signatures->node == NULL ||
        signatures->node_jobs == NULL || signatures->node_rows == NULL || signatures->node_uses == NULL ||
        signatures->cohort == NULL) {
        return HS_OUT_OF_MEMORY(compiler->error);
    }
    sign_all_targets(model, pod, signatures);
    sign_jobs(model, pod, signatures);
    bool has_traces = false;
    for (size_t i = 0; i < model->job_count; i++) {
        has_traces = has_traces || model->jobs[i].trace != NULL;
    }
    for (size_t i = 0; i < pods * pod->racks; i++) {
        const hs_rack_place rack = hs_rack_place_of(pod, i / pod->racks, i % pod->racks);
        signatures->rack[i] = sign_rack(model, &rack, has_traces, all_differ, signatures);
        uint64_t *circuit = &signatures->circuit[pod->circuits > 1 ? i : rack.pod_index];
        *circuit = hs_key(*circuit, signatures->rack[i]);
    }
    for (size_t i = 0; i < pods * pod->circuits; i++) {
        signatures->circuit[i] +=
            draws_signature(model, pod, i) + (model->source_count > 1 ? wiring_signature(pod, i) : 0);
    }
    return HS_OK;
}

size_t hs_signatures_classify(hs_arena *scratch, const uint64_t *signatures, size_t count,
                              uint32_t *class_of) {
    size_t slots = 2;
    while (slots < 2 * count) {
        slots *= 2;
    }
    uint32_t *firsts = HS_NEW(scratch, uint32_t, slots); /* one more than the first item with a signature */
    size_t classes = 0;
    for (size_t i = 0; firsts != NULL && i < count; i++) {
        size_t slot = hs_key(signatures[i], 0) & (slots - 1);
        while (firsts[slot] != 0 && signatures[firsts[slot] - 1] != signatures[i]) {
            slot = (slot + 1) & (slots - 1);
        }
        class_of[i] = firsts[slot] != 0 ? class_of[firsts[slot] - 1] : (uint32_t)classes++;
        firsts[slot] = firsts[slot] != 0 ? firsts[slot] : (uint32_t)i + 1;
    }
    return classes;
}
