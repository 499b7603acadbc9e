#include "support/scenarios.h"

#include <stdlib.h>

#include "io/scenario/presets.h"
#include "io/scenario/scenario.h"
#include "support/check.h"

static const hs_origin command_line = {.source = HS_FROM_OVERRIDE, .file = "--set"};

hs_spec *spec_from_text(const char *text) {
    hs_error error;
    hs_spec *spec = NULL;
    assert_ok(hs_scenario_parse("test.cfg", text, HS_FILES_ALLOWED, &spec, NULL, &error), &error);
    return spec;
}

hs_spec *spec_from_file(const char *path) {
    hs_error error;
    hs_spec *spec = NULL;
    assert_ok(hs_scenario_read(path, &spec, NULL, &error), &error);
    return spec;
}

hs_setting setting_at(hs_spec *spec, const char *path) {
    hs_error error;
    hs_setting setting;
    assert_ok(hs_spec_find(spec, path, false, command_line, &setting, &error), &error);
    return setting;
}

double number_at(hs_spec *spec, const char *path) {
    return hs_setting_number(setting_at(spec, path));
}

void override_at(hs_spec *spec, const char *path, const char *value) {
    hs_error error;
    hs_setting setting;
    assert_ok(hs_spec_find(spec, path, true, command_line, &setting, &error), &error);
    assert_ok(hs_setting_set(setting, value, command_line, &error), &error);
    assert_ok(hs_presets_apply(spec, &error), &error);
}

/* In the order of the tables, since the order in which a file names its groups means nothing. */
static void list_values(hs_group *group, hs_text *text) {
    const hs_section *section = group->section;
    hs_text_add(text, "[%s]\n", hs_group_path(group).text);
    for (size_t i = 0; i < section->parameter_count; i++) {
        const hs_setting setting = {.group = group, .parameter = &section->parameters[i]};
        if (hs_setting_has_value(setting)) {
            hs_text_add(text, "%s = ", setting.parameter->key);
            hs_setting_write(setting, true, HS_UNITS_SI, text);
            hs_text_add(text, "\n");
        }
    }
    for (size_t i = 0; i < section->subsection_count; i++) {
        HS_EACH_CHILD (child, group, section->subsections[i].key) {
            list_values(child, text);
        }
    }
}

void assert_same_values(const hs_spec *got, const hs_spec *want) {
    hs_text got_values = {0};
    hs_text wanted_values = {0};
    list_values(got->root, &got_values);
    list_values(want->root, &wanted_values);
    assert_string_equal(got_values.data, wanted_values.data);
    free(got_values.data);
    free(wanted_values.data);
}
