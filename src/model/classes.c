/* Putting circuits, racks and nodes that nothing tells apart into classes. */
#include "base/numeric.h"
#include "model/gpu_classes.h"
#include "model/places.h"

typedef struct {
    hs_compiler *compiler;
    hs_arena scratch;
    hs_signatures *signatures; /* for each kind of pod */
} sorter;

static size_t first_rack_signature(const hs_circuit *circuit) {
    return circuit->kind->circuits > 1 ? circuit->member : circuit->member * circuit->kind->racks;
}

static size_t racks_in(const hs_pod_kind *pod) {
    return pod->racks / pod->circuits;
}

static const hs_signatures *signatures_of(const sorter *sorting, const hs_pod_kind *pod) {
    return &sorting->signatures[pod - sorting->compiler->model->pod_kinds];
}

static hs_status classify(sorter *sorting, const uint64_t *signatures, size_t count, uint32_t *class_of,
                          size_t *total) {
    hs_arena scratch = {0};
    const size_t classes = hs_signatures_classify(&scratch, signatures, count, class_of);
    hs_arena_free(&scratch);
    for (size_t i = 0; i < count; i++) {
        class_of[i] += (uint32_t)*total;
    }
    *total += classes;
    return classes > 0 ? HS_OK : HS_OUT_OF_MEMORY(sorting->compiler->error);
}

static hs_status sort_circuits(sorter *sorting) {
    hs_model *model = sorting->compiler->model;
    for (size_t k = 0; k < model->pod_kind_count; k++) {
        const hs_pod_kind *pod = &model->pod_kinds[k];
        HS_TRY(hs_signatures_make(sorting->compiler, &sorting->scratch, pod, &sorting->signatures[k]));
        HS_TRY(classify(sorting, sorting->signatures[k].circuit, pod->spec->count * pod->circuits,
                        model->circuit_of + pod->first_circuit, &model->circuit_count));
    }
    HS_ALLOCATE(sorting->compiler, model->circuits, model->circuit_count);
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        for (size_t member = 0; member < pod->spec->count * pod->circuits; member++) {
            hs_circuit *circuit = &model->circuits[model->circuit_of[pod->first_circuit + member]];
            if (circuit->count == 0) {
                *circuit = (hs_circuit){.kind = pod,
                                        .member = member,
                                        .key = hs_circuit_key(model, pod, member),
                                        .first_cdu = model->cdu_count};
                model->cdu_count += pod->cdu_count;
            }
            circuit->count++;
            circuit->last_member = member;
        }
    }
    return HS_OK;
}

/* Every member of a circuit's class has the same racks in the same places. */
static void copy_rack_classes(hs_model *model, const hs_pod_kind *pod) {
    uint32_t *rack_of = model->rack_of + pod->first_rack;
    for (size_t i = 0; i < pod->spec->count * pod->racks; i++) {
        const hs_circuit *circuit =
            &model->circuits[model->circuit_of[pod->first_circuit + i / racks_in(pod)]];
        rack_of[i] = rack_of[first_rack_signature(circuit) + i % racks_in(pod)];
    }
}

static void fill_racks(hs_model *model, size_t circuit_index) {
    hs_circuit *circuit = &model->circuits[circuit_index];
    const hs_pod_kind *pod = circuit->kind;
    for (size_t i = first_rack_signature(circuit); i < first_rack_signature(circuit) + racks_in(pod); i++) {
        hs_rack_class *rack = &model->racks[model->rack_of[pod->first_rack + i]];
        if (rack->count == 0) {
            *rack = (hs_rack_class){.kind = hs_rack_place_of(pod, 0, i % pod->racks).kind,
                                    .circuit = circuit_index,
                                    .member = i % pod->racks};
        }
        rack->count++;
        circuit->share += rack->kind->liquid_W / pod->liquid_W;
        circuit->flow_m3_s += rack->kind->spec->flow_m3_s;
        circuit->gpus += (double)rack->kind->gpus;
    }
}

static hs_status sort_racks(sorter *sorting) {
    hs_model *model = sorting->compiler->model;
    for (hs_circuit *circuit = model->circuits; circuit < model->circuits + model->circuit_count; circuit++) {
        const size_t first = first_rack_signature(circuit);
        circuit->first_rack = model->rack_count;
        HS_TRY(classify(sorting, signatures_of(sorting, circuit->kind)->rack + first, racks_in(circuit->kind),
                        model->rack_of + circuit->kind->first_rack + first, &model->rack_count));
        circuit->rack_count = model->rack_count - circuit->first_rack;
    }
    for (size_t k = 0; k < model->pod_kind_count; k++) {
        copy_rack_classes(model, &model->pod_kinds[k]);
    }
    HS_ALLOCATE(sorting->compiler, model->racks, model->rack_count);
    for (size_t i = 0; i < model->circuit_count; i++) {
        fill_racks(model, i);
    }
    return HS_OK;
}

static hs_status sort_nodes(sorter *sorting) {
    hs_model *model = sorting->compiler->model;
    for (hs_rack_class *rack = model->racks; rack < model->racks + model->rack_count; rack++) {
        const hs_rack_place place = hs_rack_class_place(model, rack);
        HS_ALLOCATE(sorting->compiler, rack->node_of, rack->kind->spec->nodes);
        rack->first_node = model->node_count;
        HS_TRY(classify(sorting, signatures_of(sorting, place.pod)->node + hs_rack_first_node(&place),
                        rack->kind->spec->nodes, rack->node_of, &model->node_count));
        rack->node_count = model->node_count - rack->first_node;
    }
    HS_ALLOCATE(sorting->compiler, model->nodes, model->node_count);
    for (const hs_rack_class *rack = model->racks; rack < model->racks + model->rack_count; rack++) {
        const hs_rack_place place = hs_rack_class_place(model, rack);
        const uint64_t *cohorts = signatures_of(sorting, place.pod)->cohort + hs_rack_first_node(&place);
        for (size_t i = rack->kind->spec->nodes; i-- > 0;) {
            model->nodes[rack->node_of[i]].cohort = cohorts[i];
            model->cohort_count += i == 0 || cohorts[i] != cohorts[i - 1];
            model->nodes[rack->node_of[i]].count++;
            model->nodes[rack->node_of[i]].member = i;
            model->nodes[rack->node_of[i]].rack = (size_t)(rack - model->racks);
        }
    }
    return HS_OK;
}

static hs_status sort_gpus(sorter *sorting) {
    return hs_compile_gpu_classes(sorting->compiler, sorting->signatures);
}

static hs_status count_rule_instances(sorter *sorting) {
    hs_model *model = sorting->compiler->model;
    for (hs_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++) {
        rule->first_instance = model->rule_instance_count;
        rule->instance_count = hs_place_class_count(model, rule->judged_for);
        model->rule_instance_count += rule->instance_count;
    }
    return HS_OK;
}

hs_status hs_compile_classes(hs_compiler *compiler) {
    static hs_status (*const passes[])(sorter *) = {sort_circuits, sort_racks, sort_nodes, sort_gpus,
                                                    count_rule_instances};
    sorter sorting = {.compiler = compiler};
    HS_ALLOCATE(compiler, sorting.signatures, compiler->model->pod_kind_count);
    hs_status status = HS_OK;
    for (size_t i = 0; i < HS_COUNT_OF(passes) && status == HS_OK; i++) {
        status = passes[i](&sorting);
    }
    hs_arena_free(&sorting.scratch);
    return status;
}
