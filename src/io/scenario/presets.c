#include "io/scenario/presets.h"

#include <stdio.h>
#include <string.h>

#include "io/scenario/layer.h"
#include "io/scenario/syntax.h"

enum { LONGEST_NAME = 64, MOST_OF_A_KIND = 32 };

static hs_setting setting_of(hs_group *group, size_t index) {
    return (hs_setting){.group = group, .parameter = &group->section->parameters[index]};
}

static bool is_within(const hs_group *group, const hs_group *ancestor) {
    while (group != NULL && group != ancestor) {
        group = group->parent;
    }
    return group != NULL;
}

bool hs_group_holds_user_input(const hs_group *top) {
    for (const hs_group *group = top; is_within(group, top); group = hs_group_walk(group)) {
        bool found = hs_from_user(group->origin);
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            found = found || hs_from_user(group->origins[i]);
        }
        if (found) {
            return true;
        }
    }
    return false;
}

/* A preset's group stays for an override within it, or in a later item of its list, whose index must hold. */
static bool is_leftover(const hs_group *group) {
    if (group->origin.source != HS_FROM_PRESET) {
        return false;
    }
    while (group != NULL && !hs_group_holds_user_input(group)) {
        group = hs_group_sibling(group);
    }
    return group == NULL;
}

static void drop_earlier_presets(hs_spec *spec) {
    for (hs_group *group = spec->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            if (group->origins[i].source == HS_FROM_PRESET) {
                hs_setting_reset(setting_of(group, i));
            }
        }
        hs_group *next = NULL;
        for (hs_group *child = group->first_child; child != NULL; child = next) {
            next = child->next;
            if (is_leftover(child)) {
                hs_group_remove(child);
            }
        }
    }
}

static hs_status refuse_unknown(const hs_group *group, const char *name, hs_error *error) {
    const char *kind = group->section->name;
    char names[MOST_OF_A_KIND][LONGEST_NAME];
    const char *choices[MOST_OF_A_KIND + 1] = {NULL};
    hs_guess guess = {.word = name};
    size_t count = 0;
    for (size_t i = 0; i < hs_preset_files.count && count < MOST_OF_A_KIND; i++) {
        const char *file = hs_preset_files.files[i].name;
        if (strncmp(file, kind, strlen(kind)) == 0 && file[strlen(kind)] == '/') {
            const char *known = file + strlen(kind) + 1;
            (void)snprintf(names[count], LONGEST_NAME, "%.*s", (int)(strlen(known) - strlen(".cfg")), known);
            choices[count] = names[count];
            hs_guess_offer(&guess, choices[count++]);
        }
    }
    char buffer[sizeof error->message];
    hs_text hint = hs_text_in(buffer, sizeof buffer);
    if (guess.best != NULL) {
        hs_text_add(&hint, "did you mean \"%s\"?", guess.best);
    } else {
        hs_text_add(&hint, "use ");
        hs_text_add_choices(&hint, choices);
    }
    return HS_REFUSE(error, "%s: there is no %s preset \"%s\"; %s", hs_group_where(group, "preset").text,
                     kind, name, buffer);
}

/* A preset is written from the parent's point of view: its group KIND is `group`, and others are siblings. */
static hs_status lay_preset(const hs_layer *layer, const config_setting_t *members, hs_group *group) {
    for (int i = 0; i < config_setting_length(members); i++) {
        const config_setting_t *member = config_setting_get_elem(members, (unsigned)i);
        const bool own = strcmp(config_setting_name(member), group->section->name) == 0;
        HS_TRY(own ? hs_layer_group(layer, member, group) : hs_layer_member(layer, member, group->parent));
    }
    return HS_OK;
}

static hs_status apply_preset(hs_group *group, const char *name, hs_error *error) {
    char file_name[2 * LONGEST_NAME];
    (void)snprintf(file_name, sizeof file_name, "%s/%s.cfg", group->section->name, name);
    const hs_embedded_file *file = hs_embedded_find(&hs_preset_files, file_name);
    if (file == NULL) {
        return refuse_unknown(group, name, error);
    }
    config_t tree;
    HS_TRY(hs_syntax_parse(file->name, file->text, &tree, error));
    const hs_layer layer = {.source = HS_FROM_PRESET, .file = name, .text = file->text, .error = error};
    const hs_status status = lay_preset(&layer, config_root_setting(&tree), group);
    config_destroy(&tree);
    return status;
}

static hs_status apply_presets_named(hs_spec *spec, bool by_user, hs_error *error) {
    for (hs_group *group = spec->root; group != NULL; group = hs_group_walk(group)) {
        const hs_setting setting = {.group = group,
                                    .parameter = hs_section_parameter(group->section, "preset")};
        if (setting.parameter == NULL || hs_from_user(*hs_setting_origin(setting)) != by_user) {
            continue;
        }
        const char *name = hs_setting_string(setting);
        if (name != NULL && strcmp(name, "none") != 0) {
            HS_TRY(apply_preset(group, name, error));
        }
    }
    return HS_OK;
}

hs_status hs_presets_apply(hs_spec *spec, hs_error *error) {
    drop_earlier_presets(spec);
    HS_TRY(apply_presets_named(spec, true, error));
    /* Then those that they name in turn, as a rack names its GPU. */
    return apply_presets_named(spec, false, error);
}
