#include "model/target.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "control/pump_set.h"
#include "model/model.h"

#define AT_TOP HS_TARGET_KINDS
enum { UNINDEXED = HS_LEVELS };

static const struct {
    hs_target_kind within;
    const char *word;
    size_t level;
    const char *words;
} grammar[HS_TARGET_KINDS] = {
    [HS_AT_UTILITY] = {AT_TOP, "utility", UNINDEXED, "the utility"},
    [HS_AT_GENERATOR] = {AT_TOP, "generator", UNINDEXED, "the generator"},
    [HS_AT_UPS] = {AT_TOP, "ups", UNINDEXED, "the UPS"},
    [HS_AT_POD] = {AT_TOP, "pods", HS_POD_LEVEL, "a pod"},
    [HS_AT_FACILITY] = {HS_AT_POD, "facility", UNINDEXED, "a pod's facility water"},
    [HS_AT_SENSOR] = {HS_AT_POD, "sensor", UNINDEXED, "a pod's sensor"},
    [HS_AT_CDU] = {HS_AT_POD, "cdu", HS_UNIT_LEVEL, "a CDU"},
    [HS_AT_CDU_POWER] = {HS_AT_CDU, "power", UNINDEXED, "a CDU's power"},
    [HS_AT_CDU_VALVE] = {HS_AT_CDU, "valve", UNINDEXED, "a CDU's valve"},
    [HS_AT_CDU_PUMP] = {HS_AT_CDU, "pump", HS_PART_LEVEL, "a CDU's pump"},
    [HS_AT_RACK] = {HS_AT_POD, "rack", HS_UNIT_LEVEL, "a rack"},
    [HS_AT_NODE] = {HS_AT_RACK, "node", HS_PART_LEVEL, "a node"},
    [HS_AT_GPU] = {HS_AT_NODE, "gpu", HS_GPU_LEVEL, "a GPU"},
    [HS_AT_LOOP] = {AT_TOP, "loops", UNINDEXED, "a loop"},
    [HS_AT_LOOP_PUMP] = {HS_AT_LOOP, "pump", HS_UNIT_LEVEL, "a loop's pump"},
    [HS_AT_CHILLER] = {HS_AT_LOOP, "chiller", HS_UNIT_LEVEL, "a chiller"},
    [HS_AT_DRY_COOLER] = {HS_AT_LOOP, "dry_cooler", HS_UNIT_LEVEL, "a dry cooler"},
    [HS_AT_TOWER] = {HS_AT_LOOP, "tower", HS_UNIT_LEVEL, "a tower"},
    [HS_AT_TANK] = {HS_AT_LOOP, "tank", UNINDEXED, "a tank"},
    [HS_AT_ROOM] = {AT_TOP, "room", UNINDEXED, "the room"},
    [HS_AT_AIR_HANDLER] = {HS_AT_ROOM, "air_handler", HS_UNIT_LEVEL, "an air handler"},
    [HS_AT_JOB] = {AT_TOP, "jobs", UNINDEXED, "a job"},
    [HS_AT_SETTING] = {HS_AT_SETTING, "", UNINDEXED, "a setting"},
};

const char *hs_target_words(hs_target_kind kind) {
    return grammar[kind].words;
}

bool hs_target_has(const hs_target *target, size_t level, size_t index) {
    const hs_indices *indices = &target->level[level];
    for (size_t i = 0; i < indices->count; i++) {
        if (index >= indices->spans[i].first && index <= indices->spans[i].last) {
            return true;
        }
    }
    return indices->count == 0;
}

bool hs_target_kind_within(hs_target_kind inner, hs_target_kind outer) {
    while (inner != outer && inner < HS_AT_SETTING) {
        inner = grammar[inner].within;
    }
    return inner == outer;
}

static bool level_within(const hs_indices *inner, const hs_target *outer, size_t level) {
    for (const hs_span *span = inner->spans; span != NULL && span < inner->spans + inner->count; span++) {
        for (size_t i = span->first; i <= span->last; i++) {
            if (!hs_target_has(outer, level, i)) {
                return false;
            }
        }
    }
    return inner->count > 0 || outer->level[level].count == 0;
}

bool hs_target_within(const hs_target *inner, const hs_target *outer) {
    bool within = inner->owner == outer->owner && hs_target_kind_within(inner->kind, outer->kind);
    for (size_t level = 0; within && level < HS_LEVELS; level++) {
        within = level_within(&inner->level[level], outer, level);
    }
    return within;
}

/* Where the racks or CDUs named are of several kinds, the most that any of them has. */
static size_t most_parts(const hs_pod_kind *pod, const hs_target *target) {
    size_t most = 0;
    for (size_t i = 0; target->kind == HS_AT_CDU_PUMP && i < pod->cdu_count * pod->circuits; i++) {
        const size_t count = hs_pump_count(pod->cdu[i % pod->cdu_count]->pumps.spec);
        most = count > most && hs_target_has(target, HS_UNIT_LEVEL, i) ? count : most;
    }
    for (size_t k = 0; target->kind != HS_AT_CDU_PUMP && k < pod->rack_kind_count; k++) {
        const hs_rack_kind *rack = &pod->rack_kinds[k];
        const size_t count = target->kind == HS_AT_NODE ? rack->spec->nodes : rack->spec->gpus_per_node;
        for (size_t i = 0; i < rack->spec->count; i++) {
            most = count > most && hs_target_has(target, HS_UNIT_LEVEL, rack->first_rack + i) ? count : most;
        }
    }
    return most;
}

static size_t count_of(const hs_model *model, const hs_target *target) {
    switch (target->kind) {
    case HS_AT_POD:
        return model->pod_kinds[target->owner].spec->count;
    case HS_AT_CDU:
        return model->pod_kinds[target->owner].cdu_count * model->pod_kinds[target->owner].circuits;
    case HS_AT_RACK:
        return model->pod_kinds[target->owner].racks;
    case HS_AT_CDU_PUMP:
    case HS_AT_NODE:
    case HS_AT_GPU:
        return most_parts(&model->pod_kinds[target->owner], target);
    case HS_AT_LOOP_PUMP:
        return hs_pump_count(model->loops[target->owner].pumps.spec);
    case HS_AT_CHILLER:
        return model->loops[target->owner].chiller_count;
    case HS_AT_DRY_COOLER:
    case HS_AT_TOWER: {
        const hs_cooler_spec *spec = model->loops[target->owner].coolers[target->kind == HS_AT_TOWER].spec;
        return spec != NULL ? spec->count : 0;
    }
    case HS_AT_TANK:
        return hs_group_count(model->loops[target->owner].group, "tank");
    case HS_AT_AIR_HANDLER:
        return model->room.handlers != NULL ? model->room.handlers->count : 0;
    default:
        return 1;
    }
}

typedef struct {
    const hs_model *model;
    hs_arena *arena;
    const char *rest;
    char word[64];
    hs_error *error;
} target_reader;

static void read_word(target_reader *reader) {
    reader->rest += *reader->rest == '.';
    const size_t length = strcspn(reader->rest, ".[");
    hs_text text = hs_text_in(reader->word, sizeof reader->word);
    hs_text_add(&text, "%.*s", (int)length, reader->rest);
    reader->rest += length;
}

static bool read_index(target_reader *reader, size_t *index) {
    char *end = NULL;
    reader->rest += strspn(reader->rest, " ");
    const bool is_number = isdigit((unsigned char)*reader->rest);
    *index = strtoul(reader->rest, &end, 10);
    reader->rest = end + strspn(end, " ");
    return is_number;
}

static hs_status read_indices(target_reader *reader, size_t count, hs_indices *indices) {
    if (strncmp(reader->rest, "[*]", 3) == 0) {
        reader->rest += 3;
        return HS_OK;
    }
    hs_span *spans = HS_NEW(reader->arena, hs_span, strlen(reader->rest) / 2 + 1);
    if (spans == NULL) {
        return HS_OUT_OF_MEMORY(reader->error);
    }
    indices->spans = spans;
    do {
        hs_span *span = &spans[indices->count++];
        reader->rest++;
        bool sound = read_index(reader, &span->first);
        span->last = span->first;
        if (sound && *reader->rest == '-') {
            reader->rest++;
            sound = read_index(reader, &span->last) && span->last >= span->first;
        }
        if (!sound || (*reader->rest != ',' && *reader->rest != ']')) {
            return HS_REFUSE(reader->error, "write the index of `%s` as [3], [2-5], [0,4] or [*]",
                             reader->word);
        }
        if (span->last >= count) {
            return HS_REFUSE(reader->error, "there is no %s[%zu]; allowed: 0 to %zu", reader->word,
                             span->last, count - 1);
        }
    } while (*reader->rest == ',');
    reader->rest++;
    if (indices->count == 1 && spans[0].first == 0 && spans[0].last == count - 1) {
        *indices = (hs_indices){0}; /* so that all of them have one form */
    }
    return HS_OK;
}

static hs_status read_kind(target_reader *reader, hs_target *target) {
    const char *allowed[HS_TARGET_KINDS + 1] = {0};
    size_t count = 0;
    const bool plants = target->kind == AT_TOP && strcmp(reader->word, "plants") == 0;
    for (hs_target_kind kind = 0; kind < HS_TARGET_KINDS; kind++) {
        if (grammar[kind].within != target->kind) {
            continue;
        }
        if (strcmp(grammar[kind].word, plants ? "loops" : reader->word) == 0) {
            target->kind = kind;
            return HS_OK;
        }
        allowed[count++] = grammar[kind].word;
    }
    char list[256];
    hs_text text = hs_text_in(list, sizeof list);
    hs_text_add_choices(&text, allowed);
    return HS_REFUSE(reader->error, "there is no equipment called `%s` there; allowed: %s", reader->word,
                     count > 0 ? list : "nothing further");
}

static hs_status read_owner(target_reader *reader, hs_target *target) {
    const hs_group *root = reader->model->spec->root;
    const char *key = hs_section_subsection(root->section, reader->word)->key;
    target->owner = strcmp(key, "plants") == 0 ? hs_group_count(root, "loops") : 0;
    read_word(reader);
    HS_EACH_CHILD (member, root, key) {
        if (strcmp(member->name, reader->word) == 0) {
            return HS_OK;
        }
        target->owner++;
    }
    return hs_refuse_unknown_member(root, key, reader->word, reader->error);
}

hs_status hs_target_parse(const hs_model *model, hs_arena *arena, const char *text, hs_target *target,
                          hs_error *error) {
    target_reader reader = {.model = model, .arena = arena, .rest = text, .error = error};
    *target = (hs_target){.kind = AT_TOP};
    do {
        read_word(&reader);
        HS_TRY(read_kind(&reader, target));
        if (target->kind == HS_AT_POD || target->kind == HS_AT_LOOP || target->kind == HS_AT_JOB) {
            HS_TRY(read_owner(&reader, target));
        }
        const size_t count = count_of(model, target);
        if (count == 0) {
            return HS_REFUSE(error, "the scenario has no `%s` there", reader.word);
        }
        if (*reader.rest == '[' && grammar[target->kind].level == UNINDEXED) {
            return HS_REFUSE(error, "`%s` takes no index", reader.word);
        }
        if (*reader.rest == '[') {
            HS_TRY(read_indices(&reader, count, &target->level[grammar[target->kind].level]));
        }
    } while (*reader.rest != '\0');
    return HS_OK;
}
