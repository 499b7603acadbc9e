/* Names of physical equipment, such as pods.main[0-3].cdu[0].pump[*]. */
#ifndef HS_MODEL_TARGET_H
#define HS_MODEL_TARGET_H

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"
#include "base/error.h"

typedef enum {
    HS_AT_UTILITY,
    HS_AT_GENERATOR,
    HS_AT_UPS,
    HS_AT_POD,
    HS_AT_FACILITY,
    HS_AT_SENSOR,
    HS_AT_CDU,
    HS_AT_CDU_POWER,
    HS_AT_CDU_VALVE,
    HS_AT_CDU_PUMP,
    HS_AT_RACK,
    HS_AT_NODE,
    HS_AT_GPU,
    HS_AT_LOOP,
    HS_AT_LOOP_PUMP,
    HS_AT_CHILLER,
    HS_AT_DRY_COOLER,
    HS_AT_TOWER,
    HS_AT_TANK,
    HS_AT_ROOM,
    HS_AT_AIR_HANDLER,
    HS_AT_JOB,
    HS_AT_SETTING,
    HS_TARGET_KINDS
} hs_target_kind;

typedef struct {
    size_t first;
    size_t last;
} hs_span;

/* No spans stands for all. */
typedef struct {
    size_t count;
    const hs_span *spans;
} hs_indices;

/* The levels of a target's indices. A loop's or the room's units are at level 1. */
enum { HS_POD_LEVEL, HS_UNIT_LEVEL, HS_PART_LEVEL, HS_GPU_LEVEL, HS_LEVELS };

typedef struct {
    hs_target_kind kind;
    size_t owner; /* the kind of pod, the loop, the job or the live setting */
    hs_indices level[HS_LEVELS];
} hs_target;

static inline bool hs_target_is_in_pod(const hs_target *target) {
    return target->kind >= HS_AT_POD && target->kind <= HS_AT_GPU;
}

bool hs_target_has(const hs_target *target, size_t level, size_t index);

/* Whether equipment of kind `inner` is of kind `outer`, or a part of it. */
bool hs_target_kind_within(hs_target_kind inner, hs_target_kind outer);

/* Whether all that `inner` names is named by `outer`, or is a part of that. */
bool hs_target_within(const hs_target *inner, const hs_target *outer);

struct hs_model;

/* A refusal does not say where the text stood. */
hs_status hs_target_parse(const struct hs_model *model, hs_arena *arena, const char *text, hs_target *target,
                          hs_error *error);

/* "a CDU's pump", for messages. */
const char *hs_target_words(hs_target_kind kind);

#endif
