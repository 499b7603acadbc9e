#include "io/scenario/writer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file_path.h"
#include "io/data/shipped_weather.h"
#include "io/scenario/presets.h"

enum { INDENT = 2, COMMENT_COLUMN = 48 };

typedef struct {
    hs_write_mode mode;
    const char *destination;
    hs_text text;
    hs_error *error;
} writer;

static hs_status write_members(writer *self, hs_group *group, int depth, bool with_presets);

/* The path from the destination's folder if the file lies below it, and otherwise the absolute one. */
static hs_status add_path_from_destination(const writer *self, const char *path, hs_text *text) {
    const size_t shared = hs_folder_length(self->destination);
    const bool below = strncmp(path, self->destination, shared) == 0 && (shared > 0 || path[0] != '/');
    char working_folder[PATH_MAX];
    if (below || path[0] == '/') {
        hs_text_add(text, "%s", below ? path + shared : path);
    } else if (getcwd(working_folder, sizeof working_folder) != NULL) {
        hs_text_add(text, "%s/%s", working_folder, path);
    } else {
        return HS_FAIL(self->error, "cannot find the working folder, to which %s is relative", path);
    }
    return text->cut ? HS_OUT_OF_MEMORY(self->error) : HS_OK;
}

static bool is_shipped_weather(hs_setting setting) {
    return strcmp(setting.parameter->key, "weather") == 0 &&
           hs_shipped_weather_path(hs_setting_string(setting)) != NULL;
}

static hs_status write_file_name(writer *self, hs_setting setting) {
    char *path = hs_origin_locate(*hs_setting_origin(setting), hs_setting_string(setting));
    if (path == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    hs_text rebased = {0};
    const hs_status status = add_path_from_destination(self, path, &rebased);
    if (status == HS_OK) {
        hs_text_add_quoted(&self->text, rebased.data);
    }
    free(rebased.data);
    free(path);
    return status;
}

static void write_origin(writer *self, const hs_origin *origin, size_t line_start) {
    const size_t width = self->text.length - line_start;
    hs_text_add(&self->text, "%*s# ", width < COMMENT_COLUMN ? (int)(COMMENT_COLUMN - width) : 1, "");
    if (origin->source == HS_FROM_PRESET) {
        hs_text_add(&self->text, "preset %s", origin->file);
    } else if (!hs_from_user(*origin)) {
        hs_text_add(&self->text, "%s", origin->source == HS_FROM_DEFAULT ? "default" : "automatic");
    } else {
        /* A line end in a file's name would end the comment. */
        const char *file = origin->file != NULL ? origin->file : "override";
        hs_text_add(&self->text, "%.*s", (int)strcspn(file, "\r\n"), file);
        if (origin->line > 0) {
            hs_text_add(&self->text, ":%d", origin->line);
        }
    }
    if (!hs_from_user(*origin) && origin->basis != HS_NEUTRAL) {
        hs_text_add(&self->text, ", %s", hs_basis_name(origin->basis));
    }
}

static hs_status write_setting(writer *self, hs_setting setting, int depth) {
    const size_t line_start = self->text.length;
    hs_text_add(&self->text, "%*s%s = ", depth * INDENT, "", setting.parameter->key);
    if (setting.parameter->type == HS_TYPE_FILE && !is_shipped_weather(setting)) {
        HS_TRY(write_file_name(self, setting));
    } else {
        hs_setting_write(setting, true, HS_UNITS_SI, &self->text);
    }
    hs_text_add(&self->text, ";");
    if (self->mode == HS_WRITE_RESOLVED) {
        write_origin(self, hs_setting_origin(setting), line_start);
    }
    hs_text_add(&self->text, "\n");
    return HS_OK;
}

/* `key` is NULL for an item of a list. */
static hs_status write_group(writer *self, const char *key, hs_group *group, int depth, bool with_presets) {
    hs_text_add(&self->text, "%*s%s%s{\n", depth * INDENT, "", key != NULL ? key : "",
                key != NULL ? " = " : "");
    HS_TRY(write_members(self, group, depth + 1, with_presets));
    const char *list_separator = hs_group_sibling(group) != NULL ? "," : "";
    hs_text_add(&self->text, "%*s}%s\n", depth * INDENT, "", key != NULL ? ";" : list_separator);
    return HS_OK;
}

static bool is_wanted(const writer *self, const hs_group *parent, const char *key, bool with_presets) {
    HS_EACH_CHILD (child, parent, key) {
        if (self->mode == HS_WRITE_RESOLVED || hs_group_holds_user_input(child) ||
            (with_presets && child->origin.source == HS_FROM_PRESET)) {
            return true;
        }
    }
    return false;
}

static hs_status write_subsection(writer *self, const hs_group *parent, const hs_subsection *slot, int depth,
                                  bool with_presets) {
    hs_group *first = hs_group_child(parent, slot->key);
    const bool named = slot->shape == HS_NAMED;
    /* A list that is written replaces the preset's, so it must be written whole. */
    if ((slot->shape == HS_SOME || slot->shape == HS_ANY) && first->origin.source == HS_FROM_PRESET) {
        with_presets = true;
    }
    if (!named && hs_group_sibling(first) == NULL) {
        return write_group(self, slot->key, first, depth, with_presets);
    }
    hs_text_add(&self->text, "%*s%s = %s\n", depth * INDENT, "", slot->key, named ? "{" : "(");
    HS_EACH_CHILD (child, parent, slot->key) {
        HS_TRY(write_group(self, child->name, child, depth + 1, with_presets));
    }
    hs_text_add(&self->text, "%*s%s;\n", depth * INDENT, "", named ? "}" : ")");
    return HS_OK;
}

static hs_status write_members(writer *self, hs_group *group, int depth, bool with_presets) {
    const hs_section *section = group->section;
    for (size_t i = 0; i < section->parameter_count; i++) {
        const hs_setting setting = {.group = group, .parameter = &section->parameters[i]};
        const hs_origin origin = *hs_setting_origin(setting);
        const bool wanted = self->mode == HS_WRITE_RESOLVED || hs_from_user(origin) ||
                            (with_presets && origin.source == HS_FROM_PRESET);
        if (wanted && hs_setting_has_value(setting)) {
            HS_TRY(write_setting(self, setting, depth));
        }
    }
    for (size_t i = 0; i < section->subsection_count; i++) {
        if (is_wanted(self, group, section->subsections[i].key, with_presets)) {
            HS_TRY(write_subsection(self, group, &section->subsections[i], depth, with_presets));
        }
    }
    return HS_OK;
}

hs_status hs_spec_write(const hs_spec *spec, hs_write_mode mode, const char *destination, char **text,
                        hs_error *error) {
    writer self = {.mode = mode,
                   .destination = destination != NULL ? destination : spec->root->origin.file,
                   .error = error};
    hs_text_add(&self.text, "%s", "");
    hs_status status = write_members(&self, spec->root, 0, false);
    if (status == HS_OK && self.text.cut) {
        status = HS_OUT_OF_MEMORY(error);
    }
    if (status != HS_OK) {
        free(self.text.data);
    }
    *text = status == HS_OK ? self.text.data : NULL;
    return status;
}
