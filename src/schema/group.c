/* Finding one's way about the tree of groups. */
#include <string.h>

#include "schema/spec_private.h"

bool hs_origin_keep(const hs_group *group, hs_origin *origin) {
    if (origin->file == NULL) {
        return true;
    }
    const bool same_file = group->origin.file != NULL && strcmp(group->origin.file, origin->file) == 0;
    origin->file = same_file ? group->origin.file : hs_arena_text(group->arena, origin->file);
    return origin->file != NULL;
}

void hs_group_remove(hs_group *group) {
    hs_group *parent = group->parent;
    hs_group *before = NULL;
    for (hs_group *child = parent->first_child; child != group; child = child->next) {
        before = child;
    }
    *(before != NULL ? &before->next : &parent->first_child) = group->next;
    if (parent->last_child == group) {
        parent->last_child = before;
    }
}

hs_group *hs_group_child(const hs_group *parent, const char *key) {
    hs_group *child = parent->first_child;
    while (child != NULL && strcmp(child->slot->key, key) != 0) {
        child = child->next;
    }
    return child;
}

void hs_group_remove_children(hs_group *parent, const char *key) {
    for (hs_group *child = hs_group_child(parent, key); child != NULL; child = hs_group_child(parent, key)) {
        hs_group_remove(child);
    }
}

hs_group *hs_group_sibling(const hs_group *group) {
    hs_group *other = group->next;
    while (other != NULL && other->slot != group->slot) {
        other = other->next;
    }
    return other;
}

size_t hs_group_count(const hs_group *parent, const char *key) {
    size_t count = 0;
    HS_EACH_CHILD (child, parent, key) {
        count++;
    }
    return count;
}

const char *hs_group_name(const hs_group *group) {
    const hs_parameter *parameter = group->name == NULL ? hs_section_parameter(group->section, "name") : NULL;
    return parameter != NULL ? *(const char *const *)((const char *)group->values + parameter->offset)
                             : group->name;
}

hs_group *hs_group_named(const hs_group *parent, const char *key, const char *name) {
    HS_EACH_CHILD (child, parent, key) {
        const char *its_name = hs_group_name(child);
        if (its_name != NULL && strcmp(its_name, name) == 0) {
            return child;
        }
    }
    return NULL;
}

hs_group *hs_group_walk(const hs_group *group) {
    if (group->first_child != NULL) {
        return group->first_child;
    }
    while (group != NULL && group->next == NULL) {
        group = group->parent;
    }
    return group != NULL ? group->next : NULL;
}
