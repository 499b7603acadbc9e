/* What the files behind spec.h share. */
#ifndef HS_SCHEMA_SPEC_PRIVATE_H
#define HS_SCHEMA_SPEC_PRIVATE_H

#include "schema/spec.h"

#define HS_GROUP_NOT_SETTING "this is a group; add the key of one of its settings"

static inline void *hs_setting_field(hs_setting setting) {
    return (char *)setting.group->values + setting.parameter->offset;
}

static inline size_t hs_setting_index(hs_setting setting) {
    return (size_t)(setting.parameter - setting.group->section->parameters);
}

/* Makes `origin` point at a copy of its file's name that lives as long as the group's Spec. */
bool hs_origin_keep(const hs_group *group, hs_origin *origin);

/* Puts "file:line: path: " in front of the error's message. */
hs_status hs_error_place(hs_error *error, hs_origin origin, const char *path);

hs_status hs_refuse_unknown_key(const hs_group *group, const char *key, hs_origin origin, hs_error *error);

#endif
