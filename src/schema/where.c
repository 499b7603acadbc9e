/* Saying where a setting is, and where there is none. */
#include <string.h>

#include "base/character.h"
#include "base/file_path.h"
#include "schema/misnomers.h"
#include "schema/spec_private.h"

static void write_group_path(const hs_group *group, hs_text *text) {
    if (group->parent == NULL) {
        return;
    }
    write_group_path(group->parent, text);
    hs_text_add(text, "%s%s", group->parent->parent != NULL ? "." : "", group->slot->key);
    const char *name = hs_group_name(group);
    const hs_group *first = hs_group_child(group->parent, group->slot->key);
    if (name != NULL && name[0] != '\0' && name[strcspn(name, ".[]=")] == '\0') {
        hs_text_add(text, ".%s", name);
    } else if (first != group || hs_group_sibling(group) != NULL) {
        size_t index = 0;
        for (; first != group; first = hs_group_sibling(first)) {
            index++;
        }
        hs_text_add(text, "[%zu]", index);
    }
}

static hs_path path_to(const hs_group *group, const char *key) {
    hs_path path;
    hs_text text = hs_text_in(path.text, sizeof path.text);
    write_group_path(group, &text);
    if (key != NULL) {
        hs_text_add(&text, "%s%s", text.length > 0 ? "." : "", key);
    }
    return path;
}

hs_path hs_group_path(const hs_group *group) {
    return path_to(group, NULL);
}

hs_path hs_setting_path(hs_setting setting) {
    return path_to(setting.group, setting.parameter->key);
}

char *hs_origin_locate(hs_origin origin, const char *name) {
    return hs_path_beside(origin.source == HS_FROM_FILE ? origin.file : "", name);
}

static hs_path place(hs_origin origin, const char *path) {
    hs_path where;
    hs_text text = hs_text_in(where.text, sizeof where.text);
    hs_text_add(&text, "%s", origin.file != NULL ? origin.file : "");
    if (origin.line > 0) {
        hs_text_add(&text, ":%d", origin.line);
    }
    hs_text_add(&text, "%s%s", text.length > 0 && path[0] != '\0' ? ": " : "", path);
    return where;
}

hs_status hs_error_place(hs_error *error, hs_origin origin, const char *path) {
    const hs_path where = place(origin, path);
    return where.text[0] != '\0' ? hs_error_prefix(error, "%s: ", where.text) : error->status;
}

hs_path hs_group_where(const hs_group *group, const char *key) {
    const hs_parameter *parameter = key != NULL ? hs_section_parameter(group->section, key) : NULL;
    hs_origin origin =
        parameter != NULL ? group->origins[parameter - group->section->parameters] : group->origin;
    for (const hs_group *around = group; origin.source < HS_FROM_FILE && around != NULL;
         around = around->parent) {
        origin = around->origin;
    }
    return place(origin, path_to(group, key).text);
}

hs_status hs_refuse_unknown_key(const hs_group *group, const char *key, hs_origin origin, hs_error *error) {
    const hs_section *section = group->section;
    hs_guess guess = {.word = key};
    char known[HS_MESSAGE_SIZE * 3 / 4];
    hs_text text = hs_text_in(known, sizeof known);
    for (size_t i = 0; i < section->parameter_count + section->subsection_count; i++) {
        const char *candidate = i < section->parameter_count
                                    ? section->parameters[i].key
                                    : section->subsections[i - section->parameter_count].key;
        hs_guess_offer(&guess, candidate);
        hs_text_add(&text, "%s%s", i > 0 ? ", " : "", candidate);
    }
    const char *advice = hs_misnomer_advice(section, key);
    if (hs_section_subsection(section, key) != NULL) {
        hs_error_write(error, HS_BAD_INPUT, "%s", HS_GROUP_NOT_SETTING);
    } else if (hs_section_parameter(section, key) != NULL) {
        hs_error_write(error, HS_BAD_INPUT, "this is a single setting, not a group");
    } else if (advice != NULL) {
        hs_error_write(error, HS_BAD_INPUT, "unknown key; %s", advice);
    } else if (guess.best != NULL) {
        hs_error_write(error, HS_BAD_INPUT, "unknown key; did you mean `%s`?", guess.best);
    } else {
        hs_error_write(error, HS_BAD_INPUT, "unknown key; allowed here: %s", known);
    }
    (void)hs_error_place(error, origin, path_to(group, key).text);
    return HS_BAD_INPUT;
}

hs_status hs_refuse_unknown_member(const hs_group *parent, const char *key, const char *name,
                                   hs_error *error) {
    for (const char *at = name; *at != '\0'; at += hs_character_at(at).bytes) {
        const uint32_t code = hs_character_at(at).code;
        if (code > '~' && (hs_character_is_invisible(code) || hs_character_is_space(code))) {
            return HS_REFUSE(error, "`%s` holds an invisible character (U+%04X); type it afresh", name,
                             (unsigned)code);
        }
    }
    char known[HS_MESSAGE_SIZE / 2];
    hs_text text = hs_text_in(known, sizeof known);
    HS_EACH_CHILD (member, parent, key) {
        if (hs_group_name(member) != NULL) {
            hs_text_add(&text, "%s%s", text.length > 0 ? ", " : "", hs_group_name(member));
        }
    }
    return HS_REFUSE(error, "`%s` has no member called `%s`; it has %s", key, name,
                     text.length > 0 ? known : "none with a name");
}

hs_status hs_group_setting(hs_group *group, const char *key, hs_origin origin, hs_setting *setting,
                           hs_error *error) {
    *setting = (hs_setting){group, hs_section_parameter(group->section, key)};
    return setting->parameter != NULL ? HS_OK : hs_refuse_unknown_key(group, key, origin, error);
}
