#include "io/scenario/layer.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "io/scenario/scenario.h"
#include "io/scenario/syntax.h"

static const char extends_key[] = "extends";

static int line_of(const config_setting_t *member) {
    return (int)config_setting_source_line(member);
}

static const config_setting_t *item_of(const config_setting_t *members, int index) {
    return config_setting_get_elem(members, (unsigned)index);
}

bool hs_preset_line_basis(const char *text, int line, hs_basis *basis) {
    static const char *const marks[] = {
        [HS_ASSUMED] = "# assumed", [HS_PUBLISHED] = "# published: ", [HS_DERIVED] = "# derived: "};
    for (int passed = 1; passed < line; passed++) {
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    text += strcspn(text, "#\n");
    for (size_t i = 0; i < HS_COUNT_OF(marks); i++) {
        if (strncmp(text, marks[i], strlen(marks[i])) == 0) {
            *basis = (hs_basis)i;
            return true;
        }
    }
    return false;
}

static hs_origin origin_of(const hs_layer *layer, const config_setting_t *member) {
    hs_origin origin = {
        .source = layer->source, .basis = HS_NEUTRAL, .file = layer->file, .line = line_of(member)};
    if (layer->source == HS_FROM_PRESET) {
        (void)hs_preset_line_basis(layer->text, origin.line, &origin.basis);
    }
    return origin;
}

static hs_status refuse(const hs_layer *layer, const config_setting_t *member, const hs_group *group,
                        const char *key, const char *complaint) {
    const hs_path path = hs_group_path(group);
    return HS_REFUSE(layer->error, "%s:%d: %s%s%s: %s", layer->file, line_of(member), path.text,
                     path.text[0] != '\0' ? "." : "", key, complaint);
}

/* Turns a value back into the text that the setter takes. False if it holds a group. */
static bool add_value(hs_text *text, const config_setting_t *value) {
    if (!config_setting_is_aggregate(value)) {
        hs_text_add_quoted(text, config_setting_get_string(value));
        return true;
    }
    bool plain = config_setting_is_list(value);
    hs_text_add(text, "(");
    for (int i = 0; plain && i < config_setting_length(value); i++) {
        hs_text_add(text, "%s", i > 0 ? ", " : "");
        plain = add_value(text, item_of(value, i));
    }
    hs_text_add(text, ")");
    return plain;
}

static bool type_takes_list(hs_type type) {
    return type == HS_TYPE_TABLE || type == HS_TYPE_TEXTS || type == HS_TYPE_CHOICES;
}

/* A preset leaves a value that is already given, but two racks of one pod must not ask for different GPUs. */
static hs_status check_presets_agree(const hs_layer *layer, const config_setting_t *member,
                                     hs_setting setting) {
    const hs_origin *earlier = hs_setting_origin(setting);
    if (earlier->source != HS_FROM_PRESET || strcmp(setting.parameter->key, "preset") != 0 ||
        strcmp(hs_setting_string(setting), config_setting_get_string(member)) == 0) {
        return HS_OK;
    }
    return HS_REFUSE_AT(
        layer->error, setting.group, "preset",
        "the presets %s and %s ask for different ones; name the one to use, or put them in separate pods",
        earlier->file, layer->file);
}

static hs_status lay_value(const hs_layer *layer, const config_setting_t *member, hs_group *group) {
    const char *key = config_setting_name(member);
    const hs_origin origin = origin_of(layer, member);
    hs_setting setting;
    HS_TRY(hs_group_setting(group, key, origin, &setting, layer->error));
    if (layer->source == HS_FROM_PRESET && hs_setting_origin(setting)->source >= HS_FROM_PRESET) {
        return check_presets_agree(layer, member, setting);
    }
    if (config_setting_is_list(member) && !type_takes_list(setting.parameter->type)) {
        return refuse(layer, member, group, key, "takes one value, not a list");
    }
    if (setting.parameter->type == HS_TYPE_FILE && layer->include == NULL) {
        return refuse(layer, member, group, key, "no file may be named here");
    }
    hs_text text = {0};
    hs_status status = HS_OK;
    if (!add_value(&text, member)) {
        status = refuse(layer, member, group, key, "takes a value, not a group { ... }");
    } else {
        status = text.cut ? HS_OUT_OF_MEMORY(layer->error)
                          : hs_setting_set(setting, text.data, origin, layer->error);
    }
    free(text.data);
    return status;
}

/* Lays `members` over `existing`, or over a new group if that is NULL. */
static hs_status lay_child(const hs_layer *layer, const config_setting_t *members, hs_group *parent,
                           const char *key, const char *name, hs_group *existing) {
    if (existing == NULL) {
        if (layer->group_count != NULL && ++*layer->group_count > HS_MOST_SCENARIO_GROUPS) {
            return HS_REFUSE(layer->error, "%s:%d: a scenario may hold at most %d groups", layer->file,
                             line_of(members), HS_MOST_SCENARIO_GROUPS);
        }
        HS_TRY(hs_group_add(parent, key, name, origin_of(layer, members), &existing, layer->error));
    }
    return hs_layer_group(layer, members, existing);
}

static bool is_empty_list(const config_setting_t *member) {
    return config_setting_is_list(member) && config_setting_length(member) == 0;
}

static hs_status lay_include(const hs_layer *layer, const config_setting_t *file, int line, hs_place place) {
    if (layer->include == NULL) {
        return HS_REFUSE(layer->error, "%s:%d: no file may be included or extended here", layer->file, line);
    }
    if (config_setting_is_aggregate(file)) {
        return HS_REFUSE(layer->error, "%s:%d: %s takes a file's name, or a list of them", layer->file, line,
                         extends_key);
    }
    return layer->include(layer, config_setting_get_string(file), line, place);
}

static hs_status lay_named(const hs_layer *layer, const config_setting_t *members, hs_group *parent,
                           const char *key) {
    for (int i = 0; i < config_setting_length(members); i++) {
        const config_setting_t *member = item_of(members, i);
        const char *name = config_setting_name(member);
        if (name[0] == HS_INCLUDE_MARK) {
            HS_TRY(lay_include(layer, member, line_of(member), (hs_place){parent, key}));
            continue;
        }
        hs_group *existing = hs_group_named(parent, key, name);
        if (config_setting_is_group(member)) {
            HS_TRY(lay_child(layer, member, parent, key, name, existing));
        } else if (existing != NULL && is_empty_list(member)) {
            hs_group_remove(existing);
        } else {
            return refuse(layer, member, parent, key,
                          "holds only groups, each under a name of your own: { main = { ... }; }");
        }
    }
    return HS_OK;
}

static bool user_wrote_any(const hs_group *parent, const char *key) {
    HS_EACH_CHILD (child, parent, key) {
        if (hs_from_user(child->origin)) {
            return true;
        }
    }
    return false;
}

/* What a preset finds in its list is left from an earlier one for the sake of an override, so it is reused.
 */
static hs_status lay_list(const hs_layer *layer, const config_setting_t *list, hs_group *parent,
                          const char *key) {
    if (layer->source != HS_FROM_PRESET) {
        hs_group_remove_children(parent, key);
    } else if (user_wrote_any(parent, key)) {
        return HS_OK;
    }
    hs_group *existing = hs_group_child(parent, key);
    for (int i = 0; i < config_setting_length(list); i++) {
        if (!config_setting_is_group(item_of(list, i))) {
            return refuse(layer, list, parent, key, "every item of the list must be a group, { ... }");
        }
        HS_TRY(lay_child(layer, item_of(list, i), parent, key, NULL, existing));
        existing = existing != NULL ? hs_group_sibling(existing) : NULL;
    }
    return HS_OK;
}

static hs_status lay_subsection(const hs_layer *layer, const config_setting_t *member, hs_group *parent,
                                const hs_subsection *slot) {
    const bool takes_list = slot->shape == HS_SOME || slot->shape == HS_ANY;
    if (config_setting_is_list(member) && (takes_list || is_empty_list(member))) {
        return lay_list(layer, member, parent, slot->key);
    }
    if (!config_setting_is_group(member)) {
        return refuse(layer, member, parent, slot->key,
                      takes_list ? "takes a group, { ... }, or a list of groups"
                                 : "takes one group, { ... }");
    }
    if (slot->shape == HS_NAMED) {
        return lay_named(layer, member, parent, slot->key);
    }
    if (hs_group_count(parent, slot->key) <= 1) {
        return lay_child(layer, member, parent, slot->key, NULL, hs_group_child(parent, slot->key));
    }
    if (layer->source == HS_FROM_PRESET) {
        return HS_OK;
    }
    return refuse(layer, member, parent, slot->key,
                  "is already a list of several groups, so one group cannot merge with it; to replace the "
                  "list, write ( { ... } )");
}

hs_status hs_layer_member(const hs_layer *layer, const config_setting_t *member, hs_group *group) {
    const char *key = config_setting_name(member);
    if (key[0] == HS_INCLUDE_MARK) {
        return lay_include(layer, member, line_of(member), (hs_place){.group = group});
    }
    hs_guess guess = {.word = key};
    hs_guess_offer(&guess, extends_key);
    if (guess.best != NULL && group->parent == NULL && hs_section_subsection(group->section, key) == NULL) {
        return refuse(layer, member, group, key, "unknown key; did you mean `extends`?");
    }
    const hs_subsection *slot = hs_section_subsection(group->section, key);
    return slot != NULL ? lay_subsection(layer, member, group, slot) : lay_value(layer, member, group);
}

static hs_status lay_bases(const hs_layer *layer, const config_setting_t *extends, hs_group *root) {
    if (!config_setting_is_list(extends)) {
        return lay_include(layer, extends, line_of(extends), (hs_place){.group = root});
    }
    for (int i = 0; i < config_setting_length(extends); i++) {
        HS_TRY(lay_include(layer, item_of(extends, i), line_of(extends), (hs_place){.group = root}));
    }
    return HS_OK;
}

hs_status hs_layer_group(const hs_layer *layer, const config_setting_t *members, hs_group *group) {
    /* The base comes first wherever it is named, or it would override the lines above it. */
    const config_setting_t *extends =
        group->parent == NULL ? config_setting_get_member(members, extends_key) : NULL;
    if (extends != NULL) {
        HS_TRY(lay_bases(layer, extends, group));
    }
    for (int i = 0; i < config_setting_length(members); i++) {
        if (item_of(members, i) != extends) {
            HS_TRY(hs_layer_member(layer, item_of(members, i), group));
        }
    }
    return HS_OK;
}

hs_status hs_layer_file(const hs_layer *layer, const config_t *tree, hs_place place) {
    const config_setting_t *members = config_root_setting(tree);
    return place.named_key != NULL ? lay_named(layer, members, place.group, place.named_key)
                                   : hs_layer_group(layer, members, place.group);
}
