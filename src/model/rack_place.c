#include "model/rack_place.h"

hs_rack_place hs_rack_place_of(const hs_pod_kind *pod, size_t pod_index, size_t index) {
    const hs_rack_kind *kind = pod->rack_kinds;
    while (index >= kind->first_rack + kind->spec->count) {
        kind++;
    }
    return (hs_rack_place){pod, kind, pod_index, index};
}

size_t hs_rack_first_node(const hs_rack_place *rack) {
    return rack->pod_index * rack->pod->nodes + rack->kind->first_node +
           (rack->index - rack->kind->first_rack) * rack->kind->spec->nodes;
}

void hs_rack_locate(const hs_rack_place *rack, size_t gpu, size_t place[HS_TRACE_MEAN]) {
    const hs_pod_kind *pod = rack->pod;
    const hs_rack_kind *kind = rack->kind;
    place[HS_TRACE_PER_GPU] = pod->first_gpu + rack->pod_index * pod->gpus + kind->first_gpu +
                              (rack->index - kind->first_rack) * kind->gpus + gpu;
    place[HS_TRACE_PER_NODE] =
        pod->first_node + hs_rack_first_node(rack) + (gpu > 0 ? gpu / kind->spec->gpus_per_node : 0);
    place[HS_TRACE_PER_RACK] = pod->first_rack + rack->pod_index * pod->racks + rack->index;
    place[HS_TRACE_PER_POD] = pod->first_pod + rack->pod_index;
}
