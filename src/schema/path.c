/* Following the path of a setting. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "schema/spec_private.h"

typedef struct {
    const char *rest;
    bool create;
    bool ends_in_group;
    hs_origin origin;
    char key[64];
} path_reader;

static void read_key(path_reader *reader) {
    const size_t length = strcspn(reader->rest, ".[");
    hs_text text = hs_text_in(reader->key, sizeof reader->key);
    hs_text_add(&text, "%.*s", (int)length, reader->rest);
    reader->rest += length;
}

static hs_status pick_by_index(path_reader *reader, const hs_subsection *slot, hs_group **group,
                               hs_error *error) {
    char *end = NULL;
    size_t index = strtoul(reader->rest + 1, &end, 10);
    const size_t count = hs_group_count(*group, slot->key);
    if (!isdigit((unsigned char)reader->rest[1]) || *end != ']' || index >= count) {
        return HS_REFUSE(error,
                         "in a setting's path an index, from 0, picks one of the groups written under `%s`, "
                         "and there are %zu",
                         slot->key, count);
    }
    reader->rest = end + 1;
    for (*group = hs_group_child(*group, slot->key); index > 0; index--) {
        *group = hs_group_sibling(*group);
    }
    return HS_OK;
}

/* The key that says what a member is, and so may add one. Any other would turn a misspelt name into a member.
 */
static const char *founding_key(const hs_subsection *slot) {
    static const char *const keys[][2] = {{"events", "do"}, {"jobs", "on"}, {"policies", "preset"}};
    for (size_t i = 0; i < HS_COUNT_OF(keys); i++) {
        if (strcmp(slot->key, keys[i][0]) == 0) {
            return keys[i][1];
        }
    }
    return NULL;
}

static hs_status add_member(const path_reader *reader, const hs_subsection *slot, hs_group *parent,
                            hs_group **member, hs_error *error) {
    const char *key = reader->create ? founding_key(slot) : NULL;
    const bool by_log = strcmp(slot->key, "jobs") == 0 && strcmp(reader->rest, ".log") == 0;
    if (key == NULL || *reader->rest != '.' || (strcmp(reader->rest + 1, key) != 0 && !by_log)) {
        const hs_status status = hs_refuse_unknown_member(parent, slot->key, reader->key, error);
        if (key != NULL) {
            const hs_error unknown = *error;
            hs_error_write(error, status, "%s. To add one, set its `%s` first", unknown.message, key);
        }
        return status;
    }
    HS_TRY(hs_group_add(parent, slot->key, reader->key, reader->origin, member, error));
    const hs_setting name = {*member, hs_section_parameter(slot->section, "name")};
    return name.parameter != NULL ? hs_setting_set(name, reader->key, reader->origin, error) : HS_OK;
}

static hs_status pick_by_name(path_reader *reader, const hs_subsection *slot, hs_group **group,
                              hs_error *error) {
    reader->rest += *reader->rest == '.';
    read_key(reader);
    hs_group *member = hs_group_named(*group, slot->key, reader->key);
    if (member == NULL) {
        HS_TRY(add_member(reader, slot, *group, &member, error));
    }
    if (*reader->rest == '[') {
        return HS_REFUSE(error, "a setting applies to all of `%s`, so its path takes no index there",
                         reader->key);
    }
    *group = member;
    return HS_OK;
}

/* Whether the path goes on with a member's name, as events.outage.at does. */
static bool name_follows(const path_reader *reader, const hs_subsection *slot) {
    if (slot->shape == HS_NAMED) {
        return true;
    }
    path_reader ahead = *reader;
    ahead.rest += *ahead.rest == '.';
    read_key(&ahead);
    const bool is_setting = *ahead.rest != '.' && !reader->ends_in_group;
    return hs_section_parameter(slot->section, "name") != NULL && !is_setting &&
           hs_section_subsection(slot->section, ahead.key) == NULL;
}

static hs_status enter(path_reader *reader, const hs_subsection *slot, hs_group **group, hs_error *error) {
    /* A group that is there even if not written answers to [0] as well. */
    if (slot->shape == HS_SOME && hs_group_child(*group, slot->key) == NULL &&
        strncmp(reader->rest, "[0]", 3) == 0) {
        reader->rest += 3;
    }
    if (*reader->rest == '[' && slot->shape != HS_NAMED) {
        return pick_by_index(reader, slot, group, error);
    }
    if (name_follows(reader, slot)) {
        return pick_by_name(reader, slot, group, error);
    }
    hs_group *child = hs_group_child(*group, slot->key);
    if (child != NULL && hs_group_sibling(child) != NULL) {
        return HS_REFUSE(error, "`%s` is a list; say which, as in %s[0]", slot->key, slot->key);
    }
    if (child == NULL && !reader->create) {
        return HS_REFUSE(error, "the scenario has no `%s` there", slot->key);
    }
    if (child == NULL) {
        return hs_group_add(*group, slot->key, NULL, reader->origin, group, error);
    }
    *group = child;
    return HS_OK;
}

/* Finds the first setting whose path has `tail` as its last parts, as loops.cold.tank.volume has tank.volume.
 */
static bool complete_path(hs_spec *spec, const char *tail, hs_path *whole) {
    const char *dot = strrchr(tail, '.');
    const char *key = dot != NULL ? dot + 1 : tail;
    for (hs_group *group = spec->root; group != NULL; group = hs_group_walk(group)) {
        if (hs_section_parameter(group->section, key) == NULL) {
            continue;
        }
        *whole = hs_setting_path((hs_setting){group, hs_section_parameter(group->section, key)});
        const size_t length = strlen(whole->text);
        const char *ending = length > strlen(tail) ? whole->text + length - strlen(tail) : NULL;
        if (ending != NULL && ending[-1] == '.' && strcmp(ending, tail) == 0) {
            return true;
        }
    }
    return false;
}

static hs_status refuse_path(hs_spec *spec, const char *path, const hs_group *group,
                             const path_reader *reader, hs_error *error) {
    hs_path whole;
    if (group != spec->root || hs_section_subsection(group->section, reader->key) != NULL ||
        !complete_path(spec, path, &whole)) {
        return hs_refuse_unknown_key(group, reader->key, reader->origin, error);
    }
    hs_error_write(error, HS_BAD_INPUT, "give the whole path, as in %s", whole.text);
    return hs_error_place(error, reader->origin, path);
}

hs_status hs_spec_find(hs_spec *spec, const char *path, bool create, hs_origin origin, hs_setting *setting,
                       hs_error *error) {
    path_reader reader = {.rest = path, .create = create, .origin = origin};
    hs_group *group = spec->root;
    for (read_key(&reader); *reader.rest != '\0'; read_key(&reader)) {
        const hs_subsection *slot = hs_section_subsection(group->section, reader.key);
        if (slot == NULL) {
            return refuse_path(spec, path, group, &reader, error);
        }
        if (enter(&reader, slot, &group, error) != HS_OK) {
            return hs_error_place(error, origin, path);
        }
        if (*reader.rest != '.') {
            hs_error_write(error, HS_BAD_INPUT, "%s", HS_GROUP_NOT_SETTING);
            return hs_error_place(error, origin, path);
        }
        reader.rest++;
    }
    *setting = (hs_setting){group, hs_section_parameter(group->section, reader.key)};
    return setting->parameter != NULL ? HS_OK : refuse_path(spec, path, group, &reader, error);
}

bool hs_spec_remove(hs_spec *spec, const char *path) {
    path_reader reader = {.rest = path, .ends_in_group = true};
    hs_error unused;
    for (hs_group *group = spec->root;; reader.rest++) {
        read_key(&reader);
        const hs_subsection *slot = hs_section_subsection(group->section, reader.key);
        if (slot != NULL && *reader.rest == '\0') {
            hs_group_remove_children(group, slot->key);
            return true;
        }
        if (slot == NULL || enter(&reader, slot, &group, &unused) != HS_OK) {
            return false;
        }
        if (*reader.rest != '.') {
            const bool removable = *reader.rest == '\0' && hs_from_user(group->origin);
            if (removable) {
                hs_group_remove(group);
            }
            return removable;
        }
    }
}
