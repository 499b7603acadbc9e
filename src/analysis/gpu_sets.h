/* Naming a set of GPU classes by the physical equipment that holds them. */
#ifndef HS_ANALYSIS_GPU_SETS_H
#define HS_ANALYSIS_GPU_SETS_H

#include "model/model.h"

/* For each kind of pod, the pods, racks, nodes and GPUs that have any of them, as "pods.main[0-3].rack[2]". A
   level at which all have some is left out. NULL when memory runs out. */
const char *hs_gpu_set_label(const hs_model *model, const size_t *classes, size_t count, hs_arena *arena);

/* The hosts that have any of them, as a hostlist; NULL if a map names none. Returns false when memory runs
 * out. */
bool hs_gpu_set_hosts(const hs_model *model, const size_t *classes, size_t count, hs_arena *arena,
                      const char **hosts);

#endif
