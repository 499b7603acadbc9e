/* Reading a setting back, as a number or as scenario text. */
#include <math.h>

#include "schema/spec_private.h"

const hs_origin *hs_setting_origin(hs_setting setting) {
    return &setting.group->origins[hs_setting_index(setting)];
}

bool hs_setting_has_value(hs_setting setting) {
    return setting.parameter->fallback != NULL || hs_setting_origin(setting)->source != HS_FROM_DEFAULT;
}

bool hs_group_has(const hs_group *group, const char *key) {
    const hs_parameter *parameter = hs_section_parameter(group->section, key);
    return group->origins[parameter - group->section->parameters].source >= HS_FROM_PRESET;
}

double hs_setting_number(hs_setting setting) {
    const void *field = hs_setting_field(setting);
    switch (setting.parameter->type) {
    case HS_TYPE_NUMBER:
        return *(const double *)field;
    case HS_TYPE_COUNT:
        return (double)*(const size_t *)field;
    case HS_TYPE_FLAG:
        return *(const bool *)field;
    case HS_TYPE_CHOICE:
        return *(const unsigned *)field;
    default:
        return NAN;
    }
}

double hs_group_number(const hs_group *group, const char *key, double otherwise) {
    const hs_parameter *parameter = hs_section_parameter(group->section, key);
    return parameter != NULL ? hs_setting_number((hs_setting){(hs_group *)group, parameter}) : otherwise;
}

const char *hs_setting_string(hs_setting setting) {
    return *(const char *const *)hs_setting_field(setting);
}

const char *hs_basis_name(hs_basis basis) {
    static const char *const names[] = {
        [HS_ASSUMED] = "assumed", [HS_PUBLISHED] = "published", [HS_DERIVED] = "derived", [HS_NEUTRAL] = ""};
    return names[basis];
}

static void write_number(hs_quantity kind, double value, bool exact, hs_unit_system system, hs_text *text) {
    const bool bare = kind == HS_PLAIN || kind == HS_FRACTION;
    if (bare && !exact && !isnan(value)) {
        hs_text_add(text, "%.4g", value);
    } else {
        hs_text_add(text, bare ? "%s" : "\"%s\"",
                    (exact ? hs_show_exactly(kind, value) : hs_show(kind, value, system)).text);
    }
}

static void write_table(hs_setting setting, bool exact, hs_unit_system system, hs_text *text) {
    const hs_rows *rows = hs_setting_field(setting);
    const size_t columns = setting.parameter->column_count;
    for (size_t i = 0; i < rows->count * columns; i++) {
        hs_text_add(text, "%s%s", i > 0 ? ", " : "", columns > 1 && i % columns == 0 ? "(" : "");
        write_number(setting.parameter->columns[i % columns], rows->cells[i], exact, system, text);
        hs_text_add(text, "%s", columns > 1 && (i + 1) % columns == 0 ? ")" : "");
    }
}

static void write_list(hs_setting setting, bool exact, hs_unit_system system, hs_text *text) {
    const void *field = hs_setting_field(setting);
    const char *joint = "";
    hs_text_add(text, "(");
    if (setting.parameter->type == HS_TYPE_TABLE) {
        write_table(setting, exact, system, text);
    } else if (setting.parameter->type == HS_TYPE_TEXTS) {
        const hs_texts *texts = field;
        for (size_t i = 0; i < texts->count; i++, joint = ", ") {
            hs_text_add(text, "%s", joint);
            hs_text_add_quoted(text, texts->items[i]);
        }
    } else {
        for (unsigned i = 0; setting.parameter->choices[i] != NULL; i++) {
            if (*(const unsigned *)field & (1U << i)) {
                hs_text_add(text, "%s\"%s\"", joint, setting.parameter->choices[i]);
                joint = ", ";
            }
        }
    }
    hs_text_add(text, ")");
}

void hs_setting_write(hs_setting setting, bool exact, hs_unit_system system, hs_text *text) {
    const void *field = hs_setting_field(setting);
    switch (setting.parameter->type) {
    case HS_TYPE_NUMBER:
        write_number(setting.parameter->quantity, *(const double *)field, exact, system, text);
        break;
    case HS_TYPE_COUNT:
        hs_text_add(text, "%zu", *(const size_t *)field);
        break;
    case HS_TYPE_FLAG:
        hs_text_add(text, "%s", *(const bool *)field ? "true" : "false");
        break;
    case HS_TYPE_CHOICE:
        hs_text_add_quoted(text, setting.parameter->choices[*(const unsigned *)field]);
        break;
    case HS_TYPE_TEXT:
    case HS_TYPE_FILE:
        hs_text_add_quoted(text, hs_setting_string(setting) != NULL ? hs_setting_string(setting) : "");
        break;
    default:
        write_list(setting, exact, system, text);
    }
}
