#include "model/target.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "model/cluster/names.h"
#include "model/equipment.h"

bool hs_target_has(const hs_target *target, size_t level, size_t index) {
    const hs_indices *indices = &target->level[level];
    for (size_t i = 0; i < indices->count; i++) {
        if (index >= indices->spans[i].first && index <= indices->spans[i].last) {
            return true;
        }
    }
    return indices->count == 0;
}

static int by_key(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool has_member(const hs_target *target, size_t pod, size_t unit, size_t part) {
    const uint64_t key = hs_member_key(pod, unit, target->member_level == HS_PART_LEVEL ? part : 0);
    return target->members == NULL ||
           bsearch(&key, target->members, target->member_count, sizeof key, by_key) != NULL;
}

bool hs_target_takes(const hs_target *target, size_t pod, size_t unit, size_t part) {
    return hs_target_has(target, HS_POD_LEVEL, pod) && hs_target_has(target, HS_UNIT_LEVEL, unit) &&
           (part == SIZE_MAX || hs_target_has(target, HS_PART_LEVEL, part)) &&
           has_member(target, pod, unit, part);
}

bool hs_target_names(const hs_target *target, const size_t at[HS_LEVELS]) {
    return hs_target_takes(target, at[HS_POD_LEVEL], at[HS_UNIT_LEVEL], at[HS_PART_LEVEL]) &&
           hs_target_has(target, HS_GPU_LEVEL, at[HS_GPU_LEVEL]);
}

/* Of two lists of names, only the one can be shown to lie within the other. */
static bool members_within(const hs_target *inner, const hs_target *outer) {
    bool within = inner->members != NULL && inner->member_level >= outer->member_level;
    for (size_t i = 0; within && i < inner->member_count; i++) {
        const uint64_t key =
            outer->member_level == HS_PART_LEVEL ? inner->members[i] : inner->members[i] >> 16U << 16U;
        within = bsearch(&key, outer->members, outer->member_count, sizeof key, by_key) != NULL;
    }
    return within || outer->members == NULL;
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
    bool within = hs_target_is_of(outer, inner->owner) && hs_kind_is_restored_with(inner->kind, outer->kind);
    for (size_t level = 0; within && level < HS_LEVELS; level++) {
        within = level_within(&inner->level[level], outer, level);
    }
    return within && members_within(inner, outer);
}

static bool levels_overlap(const hs_indices *one, const hs_indices *other) {
    bool overlap = one->count == 0 || other->count == 0;
    for (size_t i = 0; i < one->count; i++) {
        for (size_t k = 0; k < other->count; k++) {
            overlap = overlap || (one->spans[i].first <= other->spans[k].last &&
                                  other->spans[k].first <= one->spans[i].last);
        }
    }
    return overlap;
}

bool hs_targets_overlap(const hs_target *one, const hs_target *other) {
    bool overlap = one->owner == other->owner &&
                   (hs_kind_is_within(one->kind, other->kind) || hs_kind_is_within(other->kind, one->kind));
    for (size_t level = 0; overlap && level < HS_LEVELS; level++) {
        overlap = levels_overlap(&one->level[level], &other->level[level]);
    }
    return overlap;
}

/* Where the racks or CDUs named are of several kinds, the most that any of them has. */
static size_t most_parts(const hs_pod_kind *pod, const hs_target *target) {
    size_t most = 0;
    for (size_t i = 0; target->kind == HS_AT_CDU_PUMP && i < pod->cdu_count * pod->circuits; i++) {
        const size_t count = pod->cdu[i % pod->cdu_count]->pumps.count;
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
    default:
        return hs_target_is_in_pod(target) || hs_kind_is_within(target->kind, HS_AT_BOARD)
                   ? 1
                   : hs_equipment_find(model, target->kind, target->owner).count;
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
    const hs_kind within = target->kind;
    const bool plants = within == HS_AT_SITE && strcmp(reader->word, "plants") == 0;
    target->kind = hs_kind_find(within, plants ? "loops" : reader->word);
    if (target->kind == HS_KINDS && within == HS_AT_SITE) {
        target->kind = hs_kind_find(HS_AT_BOARD, reader->word);
        target->owner = HS_EVERY_SOURCE;
    }
    if (target->kind != HS_KINDS) {
        return HS_OK;
    }
    const char *allowed[HS_KINDS + 1] = {0};
    size_t count = 0;
    for (hs_kind kind = within + 1; kind < HS_AT_SETTING; kind++) {
        const hs_kind parent = hs_describe(kind)->within;
        if (within == HS_AT_SITE ? parent <= HS_AT_BOARD
                                 : parent == within && hs_describe(kind)->verbs != 0) {
            allowed[count++] = hs_describe(kind)->key;
        }
    }
    char list[256];
    hs_text text = hs_text_in(list, sizeof list);
    hs_text_add_choices(&text, allowed);
    return HS_REFUSE(reader->error, "there is no equipment called `%s` there; allowed: %s", reader->word,
                     count > 0 ? list : "nothing further");
}

static hs_status read_member(target_reader *reader, const hs_group *parent, const char *key,
                             hs_target *target) {
    read_word(reader);
    HS_EACH_CHILD (member, parent, key) {
        if (strcmp(member->name, reader->word) == 0) {
            return HS_OK;
        }
        target->owner++;
    }
    return hs_refuse_unknown_member(parent, key, reader->word, reader->error);
}

/* `power` alone is the site's own source, which comes before the boards. */
static hs_status read_owner(target_reader *reader, hs_target *target) {
    const hs_group *root = reader->model->spec->root;
    const char *key = hs_section_subsection(root->section, reader->word)->key;
    if (target->kind != HS_AT_BOARD) {
        target->owner = strcmp(key, "plants") == 0 ? hs_group_count(root, "loops") : 0;
        return read_member(reader, root, key, target);
    }
    if (strncmp(reader->rest, ".boards", strlen(".boards")) != 0) {
        return HS_OK;
    }
    read_word(reader);
    target->owner = 1;
    return read_member(reader, hs_group_child(root, key), "boards", target);
}

hs_status hs_target_parse(const hs_model *model, hs_arena *arena, const char *text, hs_target *target,
                          hs_error *error) {
    target_reader reader = {.model = model, .arena = arena, .rest = text, .error = error};
    *target = (hs_target){.kind = HS_AT_SITE};
    HS_TRY(hs_names_are_used_by(model, text) ? hs_names_read(model, arena, &reader.rest, target, error)
                                             : HS_OK);
    while (target->kind == HS_AT_SITE || *reader.rest != '\0') {
        read_word(&reader);
        HS_TRY(read_kind(&reader, target));
        if (target->kind == HS_AT_POD || target->kind == HS_AT_LOOP || target->kind == HS_AT_JOB ||
            target->kind == HS_AT_BOARD) {
            HS_TRY(read_owner(&reader, target));
        }
        const size_t count = count_of(model, target);
        if (count == 0) {
            return HS_REFUSE(error, "the scenario has no `%s` there", reader.word);
        }
        if (*reader.rest == '[' && !hs_describe(target->kind)->indexed) {
            return HS_REFUSE(error, "`%s` takes no index", reader.word);
        }
        if (*reader.rest == '[') {
            HS_TRY(read_indices(&reader, count, &target->level[hs_kind_level(target->kind)]));
        }
    }
    return HS_OK;
}
