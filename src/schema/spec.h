/* Spec: a scenario as a tree of groups, in which every value remembers where it came from. */
#ifndef HS_SCHEMA_SPEC_H
#define HS_SCHEMA_SPEC_H

#include "base/arena.h"
#include "base/error.h"
#include "base/notes.h"
#include "base/text.h"
#include "schema/section.h"

typedef enum {
    HS_FROM_DEFAULT,
    HS_FROM_AUTOMATIC, /* worked out from other settings when the scenario was compiled */
    HS_FROM_PRESET,
    HS_FROM_FILE,
    HS_FROM_OVERRIDE
} hs_source;

typedef struct {
    hs_source source;
    hs_basis basis; /* unless the user gave the value */
    const char
        *file; /* a path, a preset's name, or "--set"; NULL for a default. The Spec keeps its own copy. */
    int line;  /* 0 if there is none */
} hs_origin;

static inline bool hs_from_user(hs_origin origin) {
    return origin.source == HS_FROM_FILE || origin.source == HS_FROM_OVERRIDE;
}

/* The path of a file that was named there: relative to its scenario or, from the command line, to the working
   folder. The caller frees it; NULL when memory runs out. */
char *hs_origin_locate(hs_origin origin, const char *name);

typedef struct hs_group hs_group;

struct hs_group {
    const hs_section *section;
    const hs_subsection *slot; /* its place in the parent; NULL for the root */
    const char *name;          /* the user's name for a member of a named group; otherwise NULL */
    hs_origin origin;
    void *values;       /* the section's struct */
    hs_origin *origins; /* one for each of the section's parameters */
    hs_arena *arena;
    hs_group *parent;
    hs_group *first_child;
    hs_group *last_child;
    hs_group *next;
};

typedef struct {
    hs_arena arena;
    hs_group *root;
} hs_spec;

/* One value of one group. */
typedef struct {
    hs_group *group;
    const hs_parameter *parameter;
} hs_setting;

/* Both return NULL when memory runs out. `file` names the scenario in messages. */
hs_spec *hs_spec_create(const char *file);
hs_spec *hs_spec_copy(const hs_spec *spec);
void hs_spec_free(hs_spec *spec);

/* With only those of the root's children whose place among them is true in `kept`. */
hs_spec *hs_spec_copy_some(const hs_spec *spec, const bool *kept);

/* Appends a group that holds its defaults. Groups of shape HS_ALWAYS and HS_SOME are not added by themselves
   until the scenario is compiled. */
hs_status hs_group_add(hs_group *parent, const char *key, const char *name, hs_origin origin,
                       hs_group **added, hs_error *error);
void hs_group_remove(hs_group *group);
void hs_group_remove_children(hs_group *parent, const char *key);

/* Removes the group or the list at `path`. False if it names neither, or one item of a preset's list. */
bool hs_spec_remove(hs_spec *spec, const char *path);

/* The first group under `key`, and the one after `group` under the same key; NULL if there is none. */
hs_group *hs_group_child(const hs_group *parent, const char *key);
hs_group *hs_group_sibling(const hs_group *group);
size_t hs_group_count(const hs_group *parent, const char *key);

/* A group's name is its key in a named group or, like an event's, its `name` setting; NULL if it has none. */
const char *hs_group_name(const hs_group *group);
hs_group *hs_group_named(const hs_group *parent, const char *key, const char *name);

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is declared here */
#define HS_EACH_CHILD(child, parent, key)                                                                    \
    for (hs_group *child = hs_group_child(parent, key); (child) != NULL; (child) = hs_group_sibling(child))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The group after `group` in a walk of the whole tree, parents first; NULL at the end. */
hs_group *hs_group_walk(const hs_group *group);

/* Refuses an unknown key with the nearest known one. */
hs_status hs_group_setting(hs_group *group, const char *key, hs_origin origin, hs_setting *setting,
                           hs_error *error);

/* The one setter. `text` is as typed in a scenario, with or without quotes: 4.2 MW, "ups", true,
   (("25 C", "59 L/min"), ("30 C", "71 L/min")). A refusal starts with "file:line: path: ". */
hs_status hs_setting_set(hs_setting setting, const char *text, hs_origin origin, hs_error *error);

/* The same for a value that a study has in hand: a number in SI, a count, a flag or the index of a choice. */
hs_status hs_setting_set_number(hs_setting setting, double value, hs_origin origin, hs_error *error);

/* Reads a number or count and checks its range. A refusal does not say where. */
hs_status hs_parameter_parse(const hs_parameter *parameter, const char *word, double *value, hs_error *error);

/* Gives a number that is still unset the value worked out for it, and returns the value that it now has. */
double hs_group_settle(hs_group *group, double *field, double automatic);

/* Whether the user or a preset gave the group's `key`. */
bool hs_group_has(const hs_group *group, const char *key);

/* Refuses `name`, which is none of the parent's members under `key`, and says which there are. */
hs_status hs_refuse_unknown_member(const hs_group *parent, const char *key, const char *name,
                                   hs_error *error);

/* Back to the default. */
void hs_setting_reset(hs_setting setting);

const hs_origin *hs_setting_origin(hs_setting setting);
bool hs_setting_has_value(hs_setting setting);

/* A number in SI, a count, a flag or a choice's index, as a double. */
double hs_setting_number(hs_setting setting);

/* The same for the group's `key`; `otherwise` if its section has no such key. */
double hs_group_number(const hs_group *group, const char *key, double otherwise);

/* A text or a file's name; NULL while unset. */
const char *hs_setting_string(hs_setting setting);

/* "assumed", "published" or "derived"; empty for HS_NEUTRAL. */
const char *hs_basis_name(hs_basis basis);

/* Adds the value in scenario syntax, quotes included: to the last bit if `exact`, else rounded for people. */
void hs_setting_write(hs_setting setting, bool exact, hs_unit_system system, hs_text *text);

/* Finds "loops.warm.tank.volume", "events.outage.at", "events[2].at" or "loops.warm.chiller[1].capacity".
   With `create`, groups on the way that are not there yet are added, named ones excepted. */
hs_status hs_spec_find(hs_spec *spec, const char *path, bool create, hs_origin origin, hs_setting *setting,
                       hs_error *error);

typedef struct {
    char text[512];
} hs_path;

hs_path hs_group_path(const hs_group *group);
hs_path hs_setting_path(hs_setting setting);

/* "file:line: path" of the group's `key`, or of the group itself when `key` is NULL, to start a message. */
hs_path hs_group_where(const hs_group *group, const char *key);

/* Refuses with a message that starts at the group's `key`. */
#define HS_REFUSE_AT(error, group, key, ...)                                                                 \
    (hs_error_write(error, HS_BAD_INPUT, __VA_ARGS__),                                                       \
     (void)hs_error_prefix(error, "%s: ", hs_group_where(group, key).text), (hs_status)HS_BAD_INPUT)

/* Adds implied groups, refuses missing required settings, and warns of implausible values. */
hs_status hs_spec_complete(hs_spec *spec, hs_notes *warnings, hs_error *error);

#endif
