/* Giving a scenario the values and events that a study has in hand. Numbers are in SI. */
#ifndef HS_STUDY_EDIT_H
#define HS_STUDY_EDIT_H

#include "api/scenario.h"

/* The origin of the values that an option or a study sets, as messages name it. */
#define HS_SET_BY(name) ((hs_origin){.source = HS_FROM_OVERRIDE, .file = (name)})

/* Adds any groups on the way to the setting. */
hs_status hs_edit_path(hs_scenario *scenario, const char *path, double value, hs_origin origin,
                       hs_error *error);
hs_status hs_edit_number(hs_group *group, const char *key, double value, hs_origin origin, hs_error *error);
/* `text` is the value itself, quotes and all. NULL leaves the setting as it is. */
hs_status hs_edit_text(hs_group *group, const char *key, const char *text, hs_origin origin, hs_error *error);

/* Appends an event, whose other settings the caller may then give; so too a NULL target. */
hs_status hs_edit_add_event(hs_scenario *scenario, hs_verb verb, const char *target, hs_origin origin,
                            hs_group **event, hs_error *error);

/* Every group of a top-level key, such as "events". */
void hs_edit_remove_all(hs_scenario *scenario, const char *key);

typedef struct {
    const char *name;
    const char *value;
} hs_pairing;

/* Cuts "NAME=VALUE" at its first equals sign, and trims both. `name` is NULL for other text. */
hs_status hs_pairing_read(const char *text, hs_arena *arena, hs_pairing *pairing, hs_error *error);
/* In place, of spaces and tabs. */
char *hs_trimmed(char *text);

/* To so many significant figures, so that a value reads well where it is shown or saved. */
double hs_round_figures(double value, int figures);

#endif
