/* Names of physical equipment, such as pods.main[0-3].cdu[0].pump[*]. */
#ifndef HS_MODEL_TARGET_H
#define HS_MODEL_TARGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"
#include "equipment/kinds.h"

typedef struct {
    size_t first;
    size_t last;
} hs_span;

/* No spans stands for all. */
typedef struct {
    size_t count;
    const hs_span *spans;
} hs_indices;

/* The owner of `utility`, `generator` and `ups`, which reach every board. */
#define HS_EVERY_SOURCE SIZE_MAX

typedef struct {
    hs_kind kind;
    size_t owner; /* the kind of pod, the loop, the power source, the job or the input */
    hs_indices level[HS_LEVELS];

    /* A list of a map's names need not take in all that its levels do. NULL for any other target. */
    const uint64_t *members; /* rising values of hs_member_key */
    size_t member_count;
    size_t member_level; /* the deepest that they give */
} hs_target;

static inline uint64_t hs_member_key(size_t pod, size_t unit, size_t part) {
    return (uint64_t)pod << 44U | (uint64_t)unit << 16U | part;
}

static inline bool hs_target_is_in_pod(const hs_target *target) {
    return hs_kind_is_within(target->kind, HS_AT_POD);
}

static inline bool hs_target_is_of(const hs_target *target, size_t owner) {
    return target->owner == owner || target->owner == HS_EVERY_SOURCE;
}

bool hs_target_has(const hs_target *target, size_t level, size_t index);

/* Whether it takes in a pod's CDU or rack, and that one's pump or node; with SIZE_MAX, any pump. */
bool hs_target_takes(const hs_target *target, size_t pod, size_t unit, size_t part);

/* Whether it takes in these indices, at every level. */
bool hs_target_names(const hs_target *target, const size_t at[HS_LEVELS]);

/* Whether all that `inner` names is named by `outer`, or is restored with that. */
bool hs_target_within(const hs_target *inner, const hs_target *outer);

/* Whether they name any equipment in common, or one names a part of something that the other does. */
bool hs_targets_overlap(const hs_target *one, const hs_target *other);

struct hs_model;

/* A refusal does not say where the text stood. */
hs_status hs_target_parse(const struct hs_model *model, hs_arena *arena, const char *text, hs_target *target,
                          hs_error *error);

#endif
