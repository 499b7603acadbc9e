/* What must hold for every row of every parameter table. */
#include <math.h>
#include <string.h>

#include "schema/spec.h"
#include "support/check.h"

static const hs_origin typed = {.source = HS_FROM_OVERRIDE, .file = "--set"};

/* Makes one group of every kind below `group`, and calls `visit` on each setting. */
static size_t visit_settings(hs_group *group, void (*visit)(hs_setting)) {
    const hs_section *section = group->section;
    size_t count = section->parameter_count;
    assert_true(section->help != NULL && section->help[0] != '\0');
    for (size_t i = 0; i < section->parameter_count; i++) {
        visit((hs_setting){.group = group, .parameter = &section->parameters[i]});
    }
    for (size_t i = 0; i < section->subsection_count; i++) {
        const hs_subsection *slot = &section->subsections[i];
        hs_error error;
        hs_group *child = NULL;
        assert_ok(hs_group_add(group, slot->key, slot->shape == HS_NAMED ? "a" : NULL, typed, &child, &error),
                  &error);
        count += visit_settings(child, visit);
    }
    return count;
}

static void for_every_setting(void (*visit)(hs_setting)) {
    hs_spec *spec = hs_spec_create("test.cfg");
    assert_true(visit_settings(spec->root, visit) > 100);
    hs_spec_free(spec);
}

static void expect(bool holds, hs_setting setting, const char *what) {
    if (!holds) {
        fail_msg("%s: %s", hs_setting_path(setting).text, what);
    }
}

static void check_description(hs_setting setting) {
    const hs_parameter *parameter = setting.parameter;
    const hs_section *section = setting.group->section;
    expect(parameter->help != NULL && parameter->help[0] != '\0', setting, "no help");
    expect(hs_section_parameter(section, parameter->key) == parameter, setting, "listed twice");
    expect(hs_section_subsection(section, parameter->key) == NULL, setting, "also a group");
    expect(!parameter->required || parameter->fallback == NULL, setting, "required, yet has a default");
    for (const hs_parameter *other = section->parameters; other < parameter; other++) {
        expect(other->offset != parameter->offset, setting, "shares its field");
    }
}

static void check_default(hs_setting setting) {
    const hs_parameter *parameter = setting.parameter;
    hs_error error;
    if (parameter->fallback == NULL) {
        return;
    }
    assert_ok(hs_setting_set(setting, parameter->fallback, typed, &error), &error);
    if (parameter->type == HS_TYPE_NUMBER || parameter->type == HS_TYPE_COUNT) {
        const double value = hs_setting_number(setting);
        const hs_range usual = parameter->plausible;
        expect(value >= parameter->allowed.low && value <= parameter->allowed.high, setting,
               "default not allowed");
        expect(usual.low == usual.high || (value >= usual.low && value <= usual.high), setting,
               "default implausible");
    }
}

static void check_ranges(hs_setting setting) {
    const hs_range allowed = setting.parameter->allowed;
    const hs_range usual = setting.parameter->plausible;
    if (setting.parameter->type == HS_TYPE_NUMBER || setting.parameter->type == HS_TYPE_COUNT) {
        expect(allowed.low <= allowed.high && allowed.high != 0, setting, "no allowed range");
        expect(usual.low == usual.high || (usual.low >= allowed.low && usual.high <= allowed.high), setting,
               "plausible where not allowed");
    }
}

static void check_typical(hs_setting setting) {
    const hs_parameter *parameter = setting.parameter;
    hs_error error;
    double value = NAN;
    if (parameter->typical == NULL) {
        expect(parameter->typical_of == NULL, setting, "a multiple without a figure");
        return;
    }
    expect(parameter->type == HS_TYPE_NUMBER || parameter->type == HS_TYPE_COUNT, setting,
           "typical, yet no number");
    expect(parameter->basis != HS_NEUTRAL && parameter->typical_basis != HS_NEUTRAL, setting, "no basis");
    if (parameter->typical_of != NULL) {
        expect(hs_section_parameter(setting.group->section, parameter->typical_of) != NULL, setting,
               "a multiple of no setting");
        assert_ok(hs_quantity_parse(HS_PLAIN, parameter->typical, &value, &error), &error);
        expect(value > 0, setting, "no positive multiple");
        return;
    }
    const double best = hs_setting_number(setting);
    assert_ok(hs_setting_set(setting, parameter->typical, typed, &error), &error);
    value = hs_setting_number(setting);
    expect(value >= parameter->allowed.low && value <= parameter->allowed.high, setting,
           "typical not allowed");
    expect(value != best, setting, "typical as the default");
}

TEST(every_typical_value_parses_and_is_allowed) {
    for_every_setting(check_typical);
}

TEST(every_setting_is_described_once) {
    for_every_setting(check_description);
}

TEST(every_default_parses_and_lies_in_range) {
    for_every_setting(check_default);
}

TEST(every_number_has_a_range) {
    for_every_setting(check_ranges);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_is_described_once),
        cmocka_unit_test(every_default_parses_and_lies_in_range),
        cmocka_unit_test(every_number_has_a_range),
        cmocka_unit_test(every_typical_value_parses_and_is_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
