/* Collections of physical nodes. */
#ifndef HS_MODEL_CLUSTER_NODES_H
#define HS_MODEL_CLUSTER_NODES_H

#include "model/compile.h"

/* The nodes with GPUs that a group's `key` names. With no `names` they are all that have power. */
hs_status hs_nodes_read(const hs_compiler *compiler, const hs_group *group, const char *key, hs_texts names,
                        hs_nodes *nodes);

/* Takes some out. */
hs_status hs_nodes_remove(const hs_compiler *compiler, hs_nodes *nodes, hs_nodes removed);

bool hs_nodes_have(hs_nodes nodes, size_t node);
size_t hs_nodes_count(hs_nodes nodes);

/* Whether any of them is in a pod of this kind. */
bool hs_nodes_reach(hs_nodes nodes, const hs_pod_kind *pod);

/* NOLINTBEGIN(bugprone-macro-parentheses): `node` is declared here */
#define HS_EACH_NODE(node, nodes)                                                                            \
    for (const hs_span *node##_span = (nodes).spans;                                                         \
         node##_span != NULL && node##_span < (nodes).spans + (nodes).count; node##_span++)                  \
        for (size_t node = node##_span->first; node <= node##_span->last; node++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
