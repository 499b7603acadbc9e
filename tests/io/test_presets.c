#include <math.h>
#include <string.h>

#include "io/scenario/layer.h"
#include "io/scenario/presets.h"
#include "io/scenario/scenario.h"
#include "schema/rack.h"
#include "support/check.h"
#include "support/scenarios.h"

static hs_spec *pod_with(const char *members) {
    char buffer[512];
    hs_text text = hs_text_in(buffer, sizeof buffer);
    hs_text_add(&text, "pods = { a = { %s }; };", members);
    return spec_from_text(buffer);
}

static hs_spec *spec_using(const hs_embedded_file *file) {
    const int kind_length = (int)strcspn(file->name, "/");
    const char *name = file->name + kind_length + 1;
    const int name_length = (int)(strlen(name) - strlen(".cfg"));
    char buffer[256];
    hs_text text = hs_text_in(buffer, sizeof buffer);
    if (strncmp(file->name, "policy/", strlen("policy/")) == 0) {
        hs_text_add(&text, "policies = { a = { preset = \"%.*s\"; }; };", name_length, name);
        return spec_from_text(buffer);
    }
    hs_text_add(&text, "%.*s = { preset = \"%.*s\"; };", kind_length, file->name, name_length, name);
    return pod_with(buffer);
}

static void assert_refused(const char *text, const char *says) {
    hs_error error;
    hs_spec *spec = NULL;
    assert_int_equal(hs_scenario_parse("test.cfg", text, HS_FILES_ALLOWED, &spec, NULL, &error),
                     HS_BAD_INPUT);
    assert_contains(error.message, "test.cfg:1: ");
    assert_contains(error.message, says);
}

TEST(every_value_states_its_basis_and_none_is_scatter) {
    assert_true(hs_preset_files.count >= 16);
    for (size_t i = 0; i < hs_preset_files.count; i++) {
        hs_spec *spec = spec_using(&hs_preset_files.files[i]);
        size_t values = 0;
        for (hs_group *group = spec->root; group != NULL; group = hs_group_walk(group)) {
            for (size_t p = 0; p < group->section->parameter_count; p++) {
                const hs_origin origin = group->origins[p];
                const char *key = group->section->parameters[p].key;
                if (origin.source == HS_FROM_PRESET &&
                    (origin.basis == HS_NEUTRAL || strcmp(key, "scatter") == 0)) {
                    fail_msg("preset %s, line %d: %s is scatter or has no basis", origin.file, origin.line,
                             key);
                }
                values += origin.source == HS_FROM_PRESET;
            }
        }
        assert_true(values >= 5);
        hs_spec_free(spec);
    }
}

TEST(a_basis_needs_its_comment) {
    const char *text = "a = 1; # published: NIST\nb = 2;\nc = 3; # published\n";
    hs_basis basis = HS_NEUTRAL;
    assert_true(hs_preset_line_basis(text, 1, &basis));
    assert_int_equal(basis, HS_PUBLISHED);
    assert_false(hs_preset_line_basis(text, 2, &basis));
    assert_false(hs_preset_line_basis(text, 3, &basis));
}

TEST(every_preset_is_complete_and_applying_again_changes_nothing) {
    for (size_t i = 0; i < hs_preset_files.count; i++) {
        hs_error error;
        hs_spec *once = spec_using(&hs_preset_files.files[i]);
        assert_ok(hs_spec_complete(once, NULL, &error), &error);
        hs_spec *twice = hs_spec_copy(once);
        assert_ok(hs_presets_apply(twice, &error), &error);
        assert_ok(hs_spec_complete(twice, NULL, &error), &error);
        assert_same_values(twice, once);
        hs_spec_free(once);
        hs_spec_free(twice);
    }
}

TEST(a_rack_brings_its_gpu_but_the_user_wins_in_any_order) {
    hs_spec *before =
        pod_with("gpu = { power = \"1 kW\"; }; rack = { nodes = 9; preset = \"gb200-nvl72\"; };");
    hs_spec *after =
        pod_with("rack = { preset = \"gb200-nvl72\"; nodes = 9; }; gpu = { power = \"1 kW\"; };");
    assert_same_values(before, after);
    assert_near(number_at(before, "pods.a.gpu.power"), 1000, 0);
    assert_near(number_at(before, "pods.a.rack.nodes"), 9, 0);
    assert_near(number_at(before, "pods.a.rack.gpus_per_node"), 4, 0);
    assert_string_equal(hs_setting_origin(setting_at(before, "pods.a.gpu.shutdown"))->file, "gb200");
    assert_int_equal(hs_setting_origin(setting_at(before, "pods.a.rack.power"))->basis, HS_PUBLISHED);
    assert_int_equal(hs_setting_origin(setting_at(before, "pods.a.rack.capture"))->basis, HS_ASSUMED);
    hs_spec_free(before);
    hs_spec_free(after);
}

static void assert_override_is_as_if_typed(const char *members, const char *path, const char *value,
                                           const char *typed) {
    hs_spec *got = pod_with(members);
    hs_spec *want = pod_with(typed);
    override_at(got, path, value);
    assert_same_values(got, want);
    hs_spec_free(got);
    hs_spec_free(want);
}

TEST(a_changed_preset_leaves_nothing_behind) {
    assert_override_is_as_if_typed("rack = { preset = \"gb300-nvl72\"; };", "pods.a.rack.preset",
                                   "8-gpu-servers", "rack = { preset = \"8-gpu-servers\"; };");
    assert_override_is_as_if_typed("cdu = { preset = \"delta-gocool-1500\"; };", "pods.a.cdu.preset",
                                   "vertiv-xdu1350", "cdu = { preset = \"vertiv-xdu1350\"; };");
    assert_override_is_as_if_typed("rack = { preset = \"gb200-nvl72\"; };", "pods.a.gpu.preset", "a100",
                                   "rack = { preset = \"gb200-nvl72\"; }; gpu = { preset = \"a100\"; };");
    assert_override_is_as_if_typed("rack = { preset = \"gb200-nvl72\"; };", "pods.a.rack.preset", "none",
                                   "rack = { preset = \"none\"; };");
}

TEST(the_users_list_replaces_the_presets_but_an_override_edits_it) {
    hs_spec *spec =
        pod_with("cdu = { preset = \"delta-gocool-1500\"; rating = { capacity = \"900 kW\"; }; };");
    assert_false(hs_setting_has_value(setting_at(spec, "pods.a.cdu.rating.flow")));
    hs_spec_free(spec);
    spec = pod_with("cdu = { preset = \"delta-gocool-1500\"; };");
    override_at(spec, "pods.a.cdu.rating[1].capacity", "900 kW");
    assert_near(number_at(spec, "pods.a.cdu.rating[1].capacity"), 900e3, 0);
    assert_near(number_at(spec, "pods.a.cdu.rating[1].approach"), 5, 0);
    assert_near(number_at(spec, "pods.a.cdu.rating[3].capacity"), 1500e3, 0);
    hs_spec_free(spec);
}

/* Lenovo's pressure drops at the five flows of its table. */
TEST(the_gb300_rack_gives_the_published_pressure_drops) {
    static const double drops_psi[] = {2.3, 3.2, 4.9, 8.5, 18.4};
    hs_spec *spec = pod_with("rack = { preset = \"gb300-nvl72\"; };");
    const hs_rack_spec *rack = setting_at(spec, "pods.a.rack.flow").group->values;
    assert_int_equal(rack->flow_table.count, 5);
    for (size_t row = 0; row < 5; row++) {
        const double flow_share = rack->flow_table.cells[2 * row + 1] / rack->rated_flow_m3_s;
        assert_near(rack->pressure_drop_Pa * pow(flow_share, rack->loss_exponent) / 6894.757, drops_psi[row],
                    0.02 * drops_psi[row]);
    }
    hs_spec_free(spec);
}

TEST(unknown_and_clashing_presets_are_refused) {
    assert_refused("pods = { a = { rack = { preset = \"gb200-nvl27\"; }; }; };",
                   "did you mean \"gb200-nvl72\"");
    assert_refused("pods = { a = { gpu = { preset = \"radeon\"; }; }; };", "a100, b200");
    assert_refused(
        "pods = { a = { rack = ({ preset = \"gb200-nvl72\"; }, { preset = \"gb300-nvl72\"; }); }; };",
        "pods.a.gpu.preset: the presets gb200-nvl72 and gb300-nvl72");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_states_its_basis_and_none_is_scatter),
        cmocka_unit_test(a_basis_needs_its_comment),
        cmocka_unit_test(every_preset_is_complete_and_applying_again_changes_nothing),
        cmocka_unit_test(a_rack_brings_its_gpu_but_the_user_wins_in_any_order),
        cmocka_unit_test(a_changed_preset_leaves_nothing_behind),
        cmocka_unit_test(the_users_list_replaces_the_presets_but_an_override_edits_it),
        cmocka_unit_test(the_gb300_rack_gives_the_published_pressure_drops),
        cmocka_unit_test(unknown_and_clashing_presets_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
