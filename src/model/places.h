/* Between physical equipment, which users and results name, and the classes that the engine solves. */
#ifndef HS_MODEL_PLACES_H
#define HS_MODEL_PLACES_H

#include "model/model.h"

/* The kind of the pod that holds physical pod, rack, node or GPU `index`. */
const hs_pod_kind *hs_place_kind(const hs_model *model, hs_owner owner, size_t index);

const hs_rack_kind *hs_place_rack_kind(const hs_model *model, size_t node);

/* The physical node that is, or holds, a node or a GPU. */
size_t hs_place_node(const hs_model *model, hs_owner owner, size_t index);

/* The class of a physical rack, node or GPU, or of a pod's first circuit. Any other index is its own class.
 */
size_t hs_place_class(const hs_model *model, hs_owner owner, size_t index);

size_t hs_place_class_count(const hs_model *model, hs_owner owner);

/* "warm", "warm.tank[1]", "main[3]", "train" or "main[3].rack[2].node[5].gpu[1]"; a tank layer gives its
 * loop. */
hs_path hs_place_name(const hs_model *model, hs_owner owner, size_t index);

/* Writes rising indices as "[0-2,5]", cutting a long list short with "...". */
typedef struct {
    hs_text *text;
    size_t spans;
    size_t first;
    size_t last;
} hs_index_writer;

void hs_index_add(hs_index_writer *writer, size_t index);
void hs_index_finish(hs_index_writer *writer);

/* These add the target that names a whole class, such as "pods.main[0-2,4].rack[1]". */
void hs_circuit_label(const hs_model *model, size_t circuit, hs_text *text);
void hs_cdu_label(const hs_model *model, size_t cdu, hs_text *text);
void hs_rack_label(const hs_model *model, size_t rack, hs_text *text);
void hs_node_label(const hs_model *model, size_t node, hs_text *text);

#endif
