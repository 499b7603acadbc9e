#include "equipment/kinds.h"

#include <string.h>

#define KIND(name, its_key, its_noun, parent, ...)                                                           \
    [HS_AT_##name] = &(const hs_kind_descriptor) {                                                           \
        .key = (its_key), .noun = (its_noun), .within = HS_AT_##parent, __VA_ARGS__                          \
    }
#define AS_ROW(key) [HS_AT_##key] = &hs_##key##_kind,
#define WIRED HS_VERB(FAIL_TRANSFER)
#define PUMP_FAULTS (HS_VERB(TRIP) | HS_VERB(WEAR) | HS_VERB(FAIL_START) | WIRED)
#define BRANCH_FAULTS (HS_VERB(TRIP) | HS_VERB(BLOCK) | HS_VERB(FOUL))

// clang-format off
static const hs_kind_descriptor *const kinds[HS_KINDS] = {
    KIND(SITE, "", "the site", SITE, .verbs = 0),
    KIND(BOARD, "power", "a board", SITE, .verbs = HS_VERB(TRIP), .fails = true),
    KIND(UTILITY, "utility", "the utility", BOARD, .verbs = HS_VERB(TRIP) | HS_VERB(SAG), .fails = true),
    KIND(GENERATOR, "generator", "the generator", BOARD, .verbs = HS_VERB(TRIP) | HS_VERB(FAIL_START), .fails = true),
    KIND(UPS, "ups", "the UPS", BOARD, .verbs = HS_VERB(TRIP), .fails = true),
    KIND(POD, "pods", "a pod", SITE, .indexed = true, .verbs = HS_VERB(LEAK)),
    KIND(FACILITY, "facility", "a pod's facility water", POD, .verbs = HS_VERB(TRIP) | HS_VERB(BLOCK), .fails = true, .is_pipework = true),
    KIND(SENSOR, "sensor", "a pod's sensor", POD, .verbs = HS_VERB(LAG) | HS_VERB(DRIFT) | HS_VERB(SILENCE), .fails = true),
    KIND(CDU, "cdu", "a CDU", POD, .indexed = true, .verbs = HS_VERB(TRIP) | HS_VERB(FOUL) | HS_VERB(LEAK), .fails = true),
    KIND(CDU_POWER, "power", "a CDU's power", CDU, .verbs = HS_VERB(TRIP)),
    KIND(CDU_VALVE, "valve", "a CDU's valve", CDU, .verbs = HS_VERB(STICK) | WIRED, .fails = true),
    KIND(CDU_PUMP, "pump", "a CDU's pump", CDU, .indexed = true, .verbs = PUMP_FAULTS, .fails = true, .called_in_order = true),
    KIND(RACK, "rack", "a rack", POD, .indexed = true, .verbs = BRANCH_FAULTS | WIRED, .feed = HS_FEED_UPS),
    KIND(NODE, "node", "a node", RACK, .indexed = true, .verbs = BRANCH_FAULTS),
    KIND(GPU, "gpu", "a GPU", NODE, .indexed = true, .verbs = HS_VERB(TRIP) | HS_VERB(FOUL)),
    KIND(LOOP, "loops", "a loop", SITE, .feed = HS_FEED_UPS), /* that of its plain IT load */
    KIND(LOOP_PUMP, "pump", "a loop's pump", LOOP, .indexed = true, .verbs = PUMP_FAULTS, .fails = true, .called_in_order = true),
    KIND(CHILLER, "chiller", "a chiller", LOOP, .indexed = true, .verbs = HS_VERB(TRIP) | HS_VERB(FAIL_START) | WIRED, .fails = true,
         .called_in_order = true, .role = HS_CHILLS, .label = "Chillers"),
    HS_REJECTION_KINDS(AS_ROW, AS_ROW)
    KIND(TANK, "tank", "a tank", LOOP, .indexed = true, .verbs = HS_VERB(TRIP) | HS_VERB(STICK) | WIRED, .fails = true,
         .role = HS_STORES, .label = "Tank"),
    KIND(ROOM, "room", "the room", SITE, .feed = HS_FEED_GENERATOR), /* that of the lighting and offices */
    KIND(AIR_HANDLER, "air_handler", "an air handler", ROOM, .indexed = true, .verbs = HS_VERB(TRIP) | WIRED, .fails = true),
    KIND(JOB, "jobs", "a job", SITE, .verbs = HS_VERB(CRASH) | HS_VERB(CHECKPOINT)),
    KIND(SETTING, "", "a setting", SITE, .verbs = HS_VERB(SET) | HS_VERB(FOLLOW)),
};
// clang-format on

const hs_kind_descriptor *hs_describe(hs_kind kind) {
    return kinds[kind];
}

hs_kind hs_kind_find(hs_kind within, const char *key) {
    hs_kind kind = key[0] != '\0' ? within + 1 : HS_KINDS;
    while (kind < HS_KINDS && (kinds[kind]->within != within || strcmp(kinds[kind]->key, key) != 0)) {
        kind++;
    }
    return kind;
}

const hs_rejection *hs_rejection_of(const hs_group *group) {
    const hs_kind kind = hs_kind_find(HS_AT_LOOP, group->slot->key);
    return kind != HS_KINDS ? kinds[kind]->rejection : NULL;
}

bool hs_kind_is_within(hs_kind inner, hs_kind outer) {
    while (inner > outer) {
        inner = kinds[inner]->within;
    }
    return inner == outer;
}

bool hs_kind_is_restored_with(hs_kind kind, hs_kind restored) {
    return kind == HS_AT_UTILITY ? restored == HS_AT_UTILITY : hs_kind_is_within(kind, restored);
}

hs_level hs_kind_level(hs_kind kind) {
    return kinds[kind]->within == HS_AT_SITE ? HS_POD_LEVEL : hs_kind_level(kinds[kind]->within) + 1;
}

bool hs_kind_takes(hs_kind kind, hs_verb verb) {
    const unsigned lasting = kinds[kind]->verbs & ((1U << (unsigned)HS_FAULT_VERBS) - 1);
    return (verb == HS_DO_RESTORE ? lasting : kinds[kind]->verbs & (1U << (unsigned)verb)) != 0;
}
