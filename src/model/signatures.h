/* What tells physical equipment apart. Each circuit, rack and node gets a 64-bit signature that sums up
   everything aimed at it or at its parts; equipment with equal signatures behaves alike. */
#ifndef HS_MODEL_SIGNATURES_H
#define HS_MODEL_SIGNATURES_H

#include "model/compile.h"
#include "model/rack_place.h"

/* Bits of `node_uses`. */
enum {
    HS_NODE_PICKED = 1,     /* spares, shrinking or a rule may treat its class unlike the rest of its rack */
    HS_NODE_SINGLE = 2,     /* or unlike any other node, so that it is a class by itself */
    HS_NODE_EXPENDABLE = 4, /* as a set is */
    HS_NODE_SHARED = 8      /* jobs have some of its GPUs each */
};

/* For one kind of pod, indexed through all its pods. */
typedef struct {
    uint64_t *circuit;
    uint64_t *rack;
    uint64_t *node;
    uint64_t *node_jobs; /* the members of `jobs` that name it */
    uint64_t *node_rows; /* the jobs of logs that run on it */
    uint8_t *node_uses;
    uint64_t *cohort; /* of a node: only what is aimed at it */
    bool gpus_differ; /* within a node */
} hs_signatures;

/* The signatures live in `scratch`. */
hs_status hs_signatures_make(const hs_compiler *compiler, hs_arena *scratch, const hs_pod_kind *pod,
                             hs_signatures *signatures);

/* Numbers equal signatures alike, in order of first appearance, and returns how many classes there are; 0 if
 * memory runs out. */
size_t hs_signatures_classify(hs_arena *scratch, const uint64_t *signatures, size_t count,
                              uint32_t *class_of);

/* The key of a circuit's random draws. `member` counts through the kind's pods. */
uint64_t hs_circuit_key(const hs_model *model, const hs_pod_kind *pod, size_t member);

/* Tells apart places that a job's trace gives different channels; 0 where no trace has any. */
uint64_t hs_channel_signature(const hs_model *model, const size_t place[HS_TRACE_MEAN]);

#endif
