/* Making and copying the tree of groups. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "schema/spec_private.h"

enum { LONGEST_NAME = 48 };

/* A group whose values are still zero. */
static hs_group *attach_group(hs_arena *arena, hs_group *parent, const hs_subsection *slot, const char *name,
                              hs_origin origin) {
    const hs_section *section = slot != NULL ? slot->section : &hs_scenario_section;
    hs_group *group = HS_NEW(arena, hs_group, 1);
    if (group == NULL) {
        return NULL;
    }
    *group = (hs_group){.section = section,
                        .slot = slot,
                        .name = name != NULL ? hs_arena_text(arena, name) : NULL,
                        .values = hs_arena_take(arena, 1, section->size),
                        .origins = HS_NEW(arena, hs_origin, section->parameter_count),
                        .arena = arena,
                        .parent = parent};
    if (group->values == NULL || group->origins == NULL || (name != NULL && group->name == NULL) ||
        !hs_origin_keep(parent != NULL ? parent : group, &origin)) {
        return NULL;
    }
    group->origin = origin;
    if (parent != NULL) {
        *(parent->last_child != NULL ? &parent->last_child->next : &parent->first_child) = group;
        parent->last_child = group;
    }
    return group;
}

static hs_group *fill_defaults(hs_group *group) {
    for (size_t i = 0; group != NULL && i < group->section->parameter_count; i++) {
        hs_setting_reset((hs_setting){group, &group->section->parameters[i]});
    }
    return group;
}

static hs_spec *unless_rootless(hs_spec *spec) {
    if (spec->root == NULL) {
        hs_spec_free(spec);
        return NULL;
    }
    return spec;
}

hs_spec *hs_spec_create(const char *file) {
    hs_spec *spec = calloc(1, sizeof *spec);
    if (spec == NULL) {
        return NULL;
    }
    const hs_origin origin = {.source = HS_FROM_FILE, .file = file};
    spec->root = fill_defaults(attach_group(&spec->arena, NULL, NULL, NULL, origin));
    return unless_rootless(spec);
}

void hs_spec_free(hs_spec *spec) {
    if (spec != NULL) {
        hs_arena_free(&spec->arena);
        free(spec);
    }
}

static bool own_text(hs_arena *arena, const char **text) {
    return *text == NULL || (*text = hs_arena_text(arena, *text)) != NULL;
}

static bool own_texts(hs_arena *arena, hs_texts *texts) {
    const char **items = hs_arena_copy(arena, texts->items, texts->count, sizeof *items);
    texts->items = items;
    for (size_t i = 0; items != NULL && i < texts->count; i++) {
        if (!own_text(arena, &items[i])) {
            return false;
        }
    }
    return items != NULL;
}

/* Replaces pointers into another Spec with pointers to copies. */
static bool own_value(hs_setting setting) {
    hs_arena *arena = setting.group->arena;
    switch (setting.parameter->type) {
    case HS_TYPE_TEXT:
    case HS_TYPE_FILE:
        return own_text(arena, hs_setting_field(setting));
    case HS_TYPE_TEXTS:
        return own_texts(arena, hs_setting_field(setting));
    case HS_TYPE_TABLE: {
        hs_rows *rows = hs_setting_field(setting);
        rows->cells =
            hs_arena_copy(arena, rows->cells, rows->count * setting.parameter->column_count, sizeof(double));
        return rows->cells != NULL;
    }
    default:
        return true;
    }
}

static hs_group *copy_group(hs_arena *arena, hs_group *parent, const hs_group *original, const bool *kept) {
    hs_group *copy = attach_group(arena, parent, original->slot, original->name, original->origin);
    if (copy == NULL) {
        return NULL;
    }
    memcpy(copy->values, original->values, copy->section->size);
    for (size_t i = 0; i < copy->section->parameter_count; i++) {
        copy->origins[i] = original->origins[i];
        if (!hs_origin_keep(copy, &copy->origins[i]) ||
            !own_value((hs_setting){copy, &copy->section->parameters[i]})) {
            return NULL;
        }
    }
    for (const hs_group *child = original->first_child; child != NULL; child = child->next) {
        if ((kept == NULL || *kept++) && copy_group(arena, copy, child, NULL) == NULL) {
            return NULL;
        }
    }
    return copy;
}

hs_spec *hs_spec_copy(const hs_spec *spec) {
    return hs_spec_copy_some(spec, NULL);
}

hs_spec *hs_spec_copy_some(const hs_spec *spec, const bool *kept) {
    hs_spec *copy = calloc(1, sizeof *copy);
    if (copy == NULL) {
        return NULL;
    }
    copy->root = copy_group(&copy->arena, NULL, spec->root, kept);
    return unless_rootless(copy);
}

static bool is_good_name(const char *name) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_' || name[length] == '-') {
        length++;
    }
    return isalpha((unsigned char)name[0]) && name[length] == '\0' && length <= LONGEST_NAME;
}

static hs_status check_room_for(const hs_group *parent, const hs_subsection *slot, const char *name,
                                hs_error *error) {
    if (slot->shape == HS_NAMED && (name == NULL || !is_good_name(name))) {
        return HS_REFUSE(error,
                         "each member of `%s` needs a name: a letter, then up to %d letters, digits, - or _",
                         slot->key, LONGEST_NAME - 1);
    }
    if (slot->shape == HS_NAMED && hs_group_named(parent, slot->key, name) != NULL) {
        return HS_REFUSE(error, "`%s` already has a member called `%s`", slot->key, name);
    }
    if ((slot->shape == HS_ALWAYS || slot->shape == HS_OPTIONAL) &&
        hs_group_child(parent, slot->key) != NULL) {
        return HS_REFUSE(error, "there can be only one `%s` here", slot->key);
    }
    return HS_OK;
}

hs_status hs_group_add(hs_group *parent, const char *key, const char *name, hs_origin origin,
                       hs_group **added, hs_error *error) {
    const hs_subsection *slot = hs_section_subsection(parent->section, key);
    if (slot == NULL) {
        return hs_refuse_unknown_key(parent, key, origin, error);
    }
    if (check_room_for(parent, slot, name, error) != HS_OK) {
        return hs_error_place(error, origin, hs_group_path(parent).text);
    }
    *added = fill_defaults(
        attach_group(parent->arena, parent, slot, slot->shape == HS_NAMED ? name : NULL, origin));
    return *added != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}
