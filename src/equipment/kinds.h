/* The kinds of equipment, each described once. Targets, events, the timeline, the list of failures and the
   drawing of the plant all go by these descriptors. */
#ifndef HS_EQUIPMENT_KINDS_H
#define HS_EQUIPMENT_KINDS_H

#include "equipment/rejection.h"
#include "schema/event.h"
#include "schema/rejection.h"
#include "schema/scenario.h"

#define HS_AS_KIND(key) HS_AT_##key,

/* A part follows the kind that it is within, and equipment is listed in this order. */
typedef enum {
    HS_AT_SITE,
    HS_AT_BOARD,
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
    HS_REJECTION_KINDS(HS_AS_KIND, HS_AS_KIND) HS_AT_TANK,
    HS_AT_ROOM,
    HS_AT_AIR_HANDLER,
    HS_AT_JOB,
    HS_AT_SETTING,
    HS_KINDS
} hs_kind;

/* The indices of a target, as in pods.main[0].rack[1].node[2].gpu[3]. A loop's or the room's units are at the
   second level. */
typedef enum { HS_POD_LEVEL, HS_UNIT_LEVEL, HS_PART_LEVEL, HS_GPU_LEVEL, HS_LEVELS } hs_level;

/* What a kind does to a loop's water, if it is a stage of a loop. */
typedef enum { HS_NO_STAGE, HS_REJECTS_HEAT, HS_CHILLS, HS_STORES, HS_STAGE_ROLES } hs_stage_role;

#define HS_VERB(name) (1U << (unsigned)HS_DO_##name)

typedef struct {
    const char *key;   /* in scenarios and targets: "dry_cooler" */
    const char *noun;  /* in messages: "a dry cooler" */
    const char *label; /* of a stage, in the drawing: "Dry coolers" */
    hs_kind within;
    bool indexed;         /* a target may pick some of them, as in chiller[2] */
    unsigned verbs;       /* the events that it takes, besides `restore` */
    bool fails;           /* `sweep --failures` trips, sticks or silences it, as far as it takes those */
    bool is_pipework;     /* which the model cannot double, so a Tier review leaves it out */
    bool called_in_order; /* of their indices, so that like units may have different duties */
    hs_feed feed;         /* unless its settings have a `feed` */
    hs_stage_role role;
    const hs_rejection *rejection; /* under HS_REJECTS_HEAT */
} hs_kind_descriptor;

#define HS_AS_KIND_DESCRIPTOR(key) extern const hs_kind_descriptor hs_##key##_kind;
HS_REJECTION_KINDS(HS_AS_KIND_DESCRIPTOR, HS_AS_KIND_DESCRIPTOR)

const hs_kind_descriptor *hs_describe(hs_kind kind);

/* The kind that `key` names within another; HS_KINDS if there is none. */
hs_kind hs_kind_find(hs_kind within, const char *key);

/* The law of a group of a loop's settings; NULL if it is no rejection stage. */
const hs_rejection *hs_rejection_of(const hs_group *group);

/* Whether `inner` is `outer`, or a part of it. */
bool hs_kind_is_within(hs_kind inner, hs_kind outer);

/* A `restore` reaches its target's parts, but mending a board does not end an outage of its utility. */
bool hs_kind_is_restored_with(hs_kind kind, hs_kind restored);

/* Of an indexed kind. */
hs_level hs_kind_level(hs_kind kind);

bool hs_kind_takes(hs_kind kind, hs_verb verb);

#endif
