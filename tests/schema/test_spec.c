#include <math.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "support/check.h"
#include "support/scenarios.h"

static const hs_origin typed = {.source = HS_FROM_OVERRIDE, .file = "--set"};

static const char hall[] =
    "title = \"hall\";\n"
    "pods = { main = { gpu = { }; rack = { flow_table = ((\"25 C\", \"59 L/min\")); }; }; };\n"
    "loops = { warm = { supply = \"20 C\"; tank = { }; chiller = ({ count = 2; }, { count = 3; }); }; };\n"
    "policies = { watch = { on = (\"pods.main[0]\"); rule = { signal = \"pod_leak\"; action = \"alarm\"; }; "
    "}; };\n"
    "events = ({ name = \"outage\"; at = 60; do = \"trip\"; target = \"utility\"; },\n"
    "          { at = 90; do = \"trip\"; target = \"utility\"; });\n";

static void assert_written(hs_setting setting, const char *want) {
    hs_text text = {0};
    hs_setting_write(setting, true, HS_UNITS_SI, &text);
    assert_string_equal(text.data, want);
    free(text.data);
}

TEST(every_settings_path_leads_back_to_it) {
    hs_error error;
    hs_spec *spec = spec_from_text(hall);
    assert_ok(hs_spec_complete(spec, NULL, &error), &error);
    for (hs_group *group = spec->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            const hs_setting setting = {group, &group->section->parameters[i]};
            const hs_setting found = setting_at(spec, hs_setting_path(setting).text);
            assert_ptr_equal(found.group, group);
            assert_ptr_equal(found.parameter, setting.parameter);
        }
    }
    assert_string_equal(hs_setting_path(setting_at(spec, "events[0].at")).text, "events.outage.at");
    hs_spec_free(spec);
}

TEST(a_path_creates_missing_groups_on_request) {
    hs_error error;
    hs_setting setting;
    hs_spec *spec = spec_from_text(hall);
    assert_int_equal(hs_spec_find(spec, "pods.main.cdu.pump.duty", false, typed, &setting, &error),
                     HS_BAD_INPUT);
    override_at(spec, "pods.main.cdu[0].pump.duty", "3");
    assert_near(number_at(spec, "pods.main.cdu.pump.duty"), 3, 0);
    hs_spec_free(spec);
}

TEST(bad_paths_say_what_is_there) {
    static const char *const cases[][2] = {
        {"loops.warm.tank.volum", "did you mean `volume`"},
        {"loops.hot.supply", "it has warm"},
        {"loops.warm.chiller.count", "chiller[0]"},
        {"loops.warm.chiller[2].count", "there are 2"},
        {"loops.warm.chiller[-1].count", "from 0"},
        {"loops.warm.tank", "is a group"},
        {"pods.main[3].count", "no index"},
        {"duration.min", "not a group"},
        {"events.flood.at", "it has outage"},
        {"", "allowed here"},
    };
    hs_spec *spec = spec_from_text(hall);
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        hs_error error;
        hs_setting setting;
        assert_int_equal(hs_spec_find(spec, cases[i][0], true, typed, &setting, &error), HS_BAD_INPUT);
        assert_contains(error.message, "--set: ");
        assert_contains(error.message, cases[i][1]);
    }
    hs_spec_free(spec);
}

TEST(the_setter_takes_each_type_with_or_without_quotes) {
    static const char *const cases[][3] = {
        {"loops.warm.supply", "86 F", "\"30 C\""},
        {"loops.warm.supply", "\"31 C\"", "\"31 C\""},
        {"loops.warm.tank.efficiency", "85 %", "0.85"},
        {"pods.main.count", "1e3", "1000"},
        {"pods.main.gpu.protection", "FALSE", "false"},
        {"loops.warm.tank.placement", "series", "\"series\""},
        {"title", "\"a\" hall", "\"\\\"a\\\" hall\""},
        {"policies.watch.on", "pods.main[1], pods.main[2-3]", "(\"pods.main[1]\", \"pods.main[2-3]\")"},
        {"policies.watch.rule.action", "[drain, alarm]", "(\"alarm\", \"drain\")"},
        {"pods.main.rack.flow_table", "((77 F, 1 L/s), (30 C, 71 L/min))",
         "((\"25 C\", \"60 L/min\"), (\"30 C\", \"71 L/min\"))"},
    };
    hs_spec *spec = spec_from_text(hall);
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        override_at(spec, cases[i][0], cases[i][1]);
        assert_written(setting_at(spec, cases[i][0]), cases[i][2]);
    }
    hs_spec_free(spec);
}

TEST(a_refused_value_changes_nothing) {
    static const char *const cases[][3] = {
        {"loops.warm.tank.efficiency", "1.8", "out of range; allowed: "},
        {"pods.main.count", "0", "allowed: 1 to 100000"},
        {"pods.main.count", "2.5", "whole number"},
        {"pods.main.gpu.protection", "1", "false or true"},
        {"loops.warm.tank.placement", "paralel", "did you mean \"parallel\""},
        {"title", "two\nlines", "control character"},
        {"policies.watch.on", "(\"pods.main)", "not closed"},
        {"policies.watch.rule.action", "(drain, panic)", "panic"},
        {"pods.main.rack.flow_table", "((25 C, 59 L/min), (30 C))", "each row needs 2"},
        {"pods.main.rack.flow_table", "((25 C, 59 L/min), (30 C, 71))", "row 2: "},
    };
    hs_spec *spec = spec_from_text(hall);
    hs_spec *untouched = spec_from_text(hall);
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        hs_error error;
        assert_int_equal(hs_setting_set(setting_at(spec, cases[i][0]), cases[i][1], typed, &error),
                         HS_BAD_INPUT);
        assert_contains(error.message, cases[i][0]);
        assert_contains(error.message, cases[i][2]);
    }
    assert_same_values(spec, untouched);
    hs_spec_free(spec);
    hs_spec_free(untouched);
}

TEST(a_copy_outlives_its_original) {
    hs_spec *original = spec_from_text(hall);
    hs_spec *copy = hs_spec_copy(original);
    override_at(original, "loops.warm.chiller[1].count", "7");
    hs_spec_free(original);
    hs_spec *want = spec_from_text(hall);
    assert_same_values(copy, want);
    assert_string_equal(hs_group_where(setting_at(copy, "events[1].at").group, "at").text,
                        "test.cfg:6: events[1].at");
    hs_spec_free(copy);
    hs_spec_free(want);
}

TEST(settling_fills_only_what_is_unset_and_a_reset_undoes_it) {
    hs_spec *spec = spec_from_text(hall);
    const hs_setting volume = setting_at(spec, "loops.warm.tank.volume");
    double *field = (double *)((char *)volume.group->values + volume.parameter->offset);
    assert_near(hs_group_settle(volume.group, field, 75), 75, 0);
    assert_near(hs_group_settle(volume.group, field, 90), 75, 0);
    assert_int_equal(hs_setting_origin(volume)->source, HS_FROM_AUTOMATIC);
    hs_setting_reset(volume);
    assert_true(isnan(*field));
    assert_false(hs_setting_has_value(volume));
    hs_spec_free(spec);
}

TEST(completing_warns_of_the_unusual_and_refuses_the_missing) {
    hs_error error;
    hs_notes warnings = {0};
    hs_spec *spec = spec_from_text("pods = { a = {\ngpu = { power = \"12 kW\"; }; }; };\nevents = ();");
    assert_ok(hs_spec_complete(spec, &warnings, &error), &error);
    assert_near(number_at(spec, "pods.a.cdu.pump.duty"), 1, 0);
    assert_int_equal(warnings.count, 1);
    assert_contains(warnings.lines[0], "test.cfg:2: pods.a.gpu.power: 12 kW is unusual");
    hs_notes_free(&warnings);
    hs_spec_free(spec);

    spec = spec_from_text("\ncoolants = { oil = { }; };");
    assert_int_equal(hs_spec_complete(spec, NULL, &error), HS_BAD_INPUT);
    assert_contains(error.message, "test.cfg:2: coolants.oil: `table` is missing");
    hs_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_settings_path_leads_back_to_it),
        cmocka_unit_test(a_path_creates_missing_groups_on_request),
        cmocka_unit_test(bad_paths_say_what_is_there),
        cmocka_unit_test(the_setter_takes_each_type_with_or_without_quotes),
        cmocka_unit_test(a_refused_value_changes_nothing),
        cmocka_unit_test(a_copy_outlives_its_original),
        cmocka_unit_test(settling_fills_only_what_is_unset_and_a_reset_undoes_it),
        cmocka_unit_test(completing_warns_of_the_unusual_and_refuses_the_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
