#include "study/edit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

hs_status hs_edit_path(hs_scenario *scenario, const char *path, double value, hs_origin origin,
                       hs_error *error) {
    hs_setting setting;
    HS_TRY(hs_spec_find(scenario->spec, path, true, origin, &setting, error));
    return hs_setting_set_number(setting, value, origin, error);
}

hs_status hs_edit_number(hs_group *group, const char *key, double value, hs_origin origin, hs_error *error) {
    hs_setting setting;
    HS_TRY(hs_group_setting(group, key, origin, &setting, error));
    return hs_setting_set_number(setting, value, origin, error);
}

hs_status hs_edit_text(hs_group *group, const char *key, const char *text, hs_origin origin,
                       hs_error *error) {
    if (text == NULL) {
        return HS_OK;
    }
    hs_setting setting;
    HS_TRY(hs_group_setting(group, key, origin, &setting, error));
    hs_text quoted = {0};
    hs_text_add_quoted(&quoted, text);
    const hs_status status =
        quoted.cut ? HS_OUT_OF_MEMORY(error) : hs_setting_set(setting, quoted.data, origin, error);
    free(quoted.data);
    return status;
}

hs_status hs_edit_add_event(hs_scenario *scenario, hs_verb verb, const char *target, hs_origin origin,
                            hs_group **event, hs_error *error) {
    HS_TRY(hs_group_add(scenario->spec->root, "events", NULL, origin, event, error));
    HS_TRY(hs_edit_number(*event, "do", verb, origin, error));
    return hs_edit_text(*event, "target", target, origin, error);
}

char *hs_trimmed(char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t", text[length - 1]) != NULL) {
        text[--length] = '\0';
    }
    return text;
}

hs_status hs_pairing_read(const char *text, hs_arena *arena, hs_pairing *pairing, hs_error *error) {
    char *name = hs_arena_text(arena, text);
    char *equals = name != NULL ? strchr(name, '=') : NULL;
    *pairing = (hs_pairing){0};
    if (equals != NULL && equals != name) {
        *equals = '\0';
        *pairing = (hs_pairing){hs_trimmed(name), hs_trimmed(equals + 1)};
    }
    return name != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

double hs_round_figures(double value, int figures) {
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.*g", figures, value);
    return strtod(digits, NULL);
}

void hs_edit_remove_all(hs_scenario *scenario, const char *key) {
    while (hs_group_child(scenario->spec->root, key) != NULL) {
        hs_group_remove(hs_group_child(scenario->spec->root, key));
    }
}
