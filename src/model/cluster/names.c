#include "model/cluster/names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/hostlist.h"
#include "base/numeric.h"
#include "model/rack_place.h"

typedef struct {
    char text[HS_LONGEST_HOSTNAME + 1];
} word;

static word word_of(const char *text, const char *ends) {
    word first;
    hs_text out = hs_text_in(first.text, sizeof first.text);
    hs_text_add(&out, "%.*s", (int)strcspn(text, ends), text);
    return first;
}

bool hs_names_are_used_by(const hs_model *model, const char *target) {
    if (model->names.alias_count == 0) {
        return false;
    }
    const word first = word_of(target, ".[");
    bool is_key = strcmp(first.text, "plants") == 0;
    for (hs_kind kind = HS_AT_SITE + 1; kind < HS_AT_SETTING; kind++) {
        is_key = is_key ||
                 (strcmp(hs_describe(kind)->key, first.text) == 0 && (hs_describe(kind)->within < HS_AT_POD));
    }
    return !is_key;
}

static hs_slice aliases_of(const hs_names *names, const char *name) {
    hs_slice found = {0};
    for (size_t high = names->alias_count; found.first < high;) {
        const size_t middle = (found.first + high) / 2;
        const bool before = strcasecmp(names->aliases[middle].name, name) < 0;
        *(before ? &found.first : &high) = middle + before;
    }
    while (found.first + found.count < names->alias_count &&
           strcasecmp(names->aliases[found.first + found.count].name, name) == 0) {
        found.count++;
    }
    return found;
}

size_t hs_names_find_host(const hs_model *model, const char *name) {
    const hs_slice found = aliases_of(&model->names, name);
    for (size_t i = found.first; i < found.first + found.count; i++) {
        const hs_alias *alias = &model->names.aliases[i];
        if (alias->kind == HS_AT_NODE) {
            const hs_pod_kind *pod = &model->pod_kinds[alias->owner];
            const hs_rack_place rack =
                hs_rack_place_of(pod, alias->at[HS_POD_LEVEL], alias->at[HS_UNIT_LEVEL]);
            return pod->first_node + hs_rack_first_node(&rack) + alias->at[HS_PART_LEVEL];
        }
    }
    return strchr(name, '.') != NULL ? hs_names_find_host(model, word_of(name, ".").text) : HS_NONE;
}

typedef struct {
    const hs_model *model;
    hs_arena *arena;
    size_t count;
    hs_alias *found;
} search;

static hs_status refuse_unknown(const hs_names *names, const char *name, hs_error *error) {
    hs_guess guess = {.word = name};
    for (size_t i = 0; i < names->alias_count; i++) {
        hs_guess_offer(&guess, names->aliases[i].name);
    }
    return HS_REFUSE(error, "the map has no CDU, rack or host called `%s`%s%s%s", name,
                     guess.best != NULL ? "; did you mean `" : "", guess.best != NULL ? guess.best : "",
                     guess.best != NULL ? "`?" : "");
}

static hs_status add_name(void *context, const char *name, hs_error *error) {
    search *self = context;
    const hs_names *names = &self->model->names;
    hs_slice found = aliases_of(names, name);
    if (found.count == 0 && hs_names_find_host(self->model, name) != HS_NONE) {
        found = aliases_of(names, word_of(name, ".").text);
    }
    for (size_t i = found.first; i < found.first + found.count; i++) {
        const hs_alias *alias = &names->aliases[i];
        if (self->count > 0 && alias->kind != self->found[0].kind) {
            return HS_REFUSE(error, "`%s` is %s, and `%s` is %s; name one kind of thing at a time",
                             self->found[0].name, hs_describe(self->found[0].kind)->noun, alias->name,
                             hs_describe(alias->kind)->noun);
        }
        self->found = hs_arena_extend(self->arena, self->found, self->count, sizeof *alias);
        if (self->found == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
        self->found[self->count++] = *alias;
    }
    return found.count > 0 ? HS_OK : refuse_unknown(names, name, error);
}

/* A rack's or a CDU's name may itself hold a comma or brackets. */
static hs_status find_all(search *self, const char *list, hs_error *error) {
    HS_TRY(aliases_of(&self->model->names, list).count > 0 ? add_name(self, list, error)
                                                           : hs_hostlist_each(list, add_name, self, error));
    return self->count > 0 ? HS_OK : HS_REFUSE(error, "this names nothing");
}

static int by_value(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The indices at one level of those that belong to the target's owner. `values` is room for them all. */
static bool bound_level(const search *self, size_t level, uint64_t *values, hs_target *target) {
    size_t count = 0;
    for (const hs_alias *alias = self->found; alias < self->found + self->count; alias++) {
        values[count] = alias->at[level];
        count += alias->owner == target->owner;
    }
    qsort(values, count, sizeof *values, by_value);
    hs_span *spans = HS_NEW(self->arena, hs_span, count);
    size_t used = 0;
    for (size_t i = 0; spans != NULL && i < count; i++) {
        if (i == 0 || values[i] > values[i - 1] + 1) {
            spans[used++].first = values[i];
        }
        spans[used - 1].last = values[i];
    }
    target->level[level] = (hs_indices){used, spans};
    return spans != NULL;
}

static hs_status make_target(const search *self, size_t owner, hs_target *target, hs_error *error) {
    *target = (hs_target){.kind = self->found[0].kind, .owner = owner};
    target->member_level = hs_kind_level(target->kind);
    uint64_t *members = HS_NEW(self->arena, uint64_t, self->count);
    bool whole = members != NULL;
    for (size_t level = 0; whole && level <= target->member_level; level++) {
        whole = bound_level(self, level, members, target);
    }
    if (!whole) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (const hs_alias *alias = self->found; alias < self->found + self->count; alias++) {
        if (alias->owner == owner) {
            members[target->member_count++] =
                hs_member_key(alias->at[HS_POD_LEVEL], alias->at[HS_UNIT_LEVEL], alias->at[HS_PART_LEVEL]);
        }
    }
    qsort(members, target->member_count, sizeof *members, by_value);
    target->members = target->member_level > HS_POD_LEVEL ? members : NULL;
    return HS_OK;
}

/* From CDUs to their pods. */
static void widen(search *self) {
    for (hs_alias *alias = self->found; alias < self->found + self->count; alias++) {
        *alias = (hs_alias){alias->name, HS_AT_POD, alias->owner, {alias->at[HS_POD_LEVEL]}};
    }
}

/* The kind that a word such as "pump" stands for within a pod; HS_KINDS if none. */
static hs_kind part_called(const char *text) {
    const word first = word_of(text, ".[");
    hs_kind kind = HS_AT_POD + 1;
    while (kind <= HS_AT_GPU && strcmp(hs_describe(kind)->key, first.text) != 0) {
        kind++;
    }
    return kind <= HS_AT_GPU ? kind : HS_KINDS;
}

static bool are_parts(const char *dot) {
    while (dot != NULL && part_called(dot + 1) != HS_KINDS) {
        dot = strchr(dot + 1, '.');
    }
    return dot == NULL;
}

hs_status hs_names_read(const hs_model *model, hs_arena *arena, const char **rest, hs_target *target,
                        hs_error *error) {
    const char *parts = strchr(*rest, '.');
    while (!are_parts(parts)) {
        parts = strchr(parts + 1, '.');
    }
    parts = parts != NULL ? parts : strchr(*rest, '\0');
    const char *list = hs_arena_format(arena, "%.*s", (int)(parts - *rest), *rest);
    search self = {.model = model, .arena = arena};
    HS_TRY(list != NULL ? find_all(&self, list, error) : HS_OUT_OF_MEMORY(error));
    for (const hs_alias *alias = self.found; alias < self.found + self.count; alias++) {
        if (alias->owner != self.found[0].owner) {
            return HS_REFUSE(error, "`%s` is in pods.%s and `%s` in pods.%s; name each kind of pod by itself",
                             self.found[0].name, model->pod_kinds[self.found[0].owner].group->name,
                             alias->name, model->pod_kinds[alias->owner].group->name);
        }
    }
    if (self.found[0].kind == HS_AT_CDU && *parts != '\0' &&
        hs_describe(part_called(parts + 1))->within == HS_AT_POD) {
        widen(&self);
    }
    *rest = parts;
    return make_target(&self, self.found[0].owner, target, error);
}

/* Those of one kind of pod, with each CDU changed for its pod or, in a rack, for that rack. */
static hs_status racks_target(const search *all, size_t owner, hs_target *target, hs_error *error) {
    const hs_pod_kind *pod = &all->model->pod_kinds[owner];
    search own = {all->model, all->arena, 0, HS_NEW(all->arena, hs_alias, all->count)};
    for (size_t i = 0; own.found != NULL && i < all->count; i++) {
        own.found[own.count] = all->found[i];
        own.count += all->found[i].owner == owner;
    }
    if (own.count == 0) {
        return own.found != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
    }
    if (own.found[0].kind == HS_AT_CDU && pod->circuits == 1) {
        widen(&own);
    }
    for (hs_alias *alias = own.found; alias < own.found + own.count && alias->kind == HS_AT_CDU; alias++) {
        alias->kind = HS_AT_RACK;
        alias->at[HS_UNIT_LEVEL] /= pod->cdu_count;
    }
    return make_target(&own, owner, target, error);
}

hs_status hs_names_find_racks(const hs_model *model, hs_arena *arena, const char *list, hs_target **targets,
                              size_t *count, hs_error *error) {
    search all = {.model = model, .arena = arena};
    HS_TRY(find_all(&all, list, error));
    *count = 0;
    *targets = HS_NEW(arena, hs_target, model->pod_kind_count);
    for (size_t owner = 0; *targets != NULL && owner < model->pod_kind_count; owner++) {
        HS_TRY(racks_target(&all, owner, &(*targets)[*count], error));
        *count += (*targets)[*count].kind != HS_AT_SITE;
    }
    return *targets != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}
