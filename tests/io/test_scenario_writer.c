#include <stdlib.h>
#include <string.h>

#include "io/scenario/writer.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenarios.h"

static const char hall[] =
    "title = \"a \\\"quoted\\\" hall # 2\"; duration = \"9 min 30 s\";\n"
    "pods = { main = { loop = \"warm\"; rack = { preset = \"gb300-nvl72\"; count = 8; };\n"
    "  cdu = { preset = \"delta-gocool-1500\"; supply = \"93.7 F\"; }; }; };\n"
    "loops = { warm = { supply = \"86 F\"; chiller = ({ capacity = \"700 RT\"; }, { });\n"
    "  tank = { volume = \"15850.3 gal\"; efficiency = 0.8234567890123456; }; }; };\n"
    "events = ({ name = \"outage\"; at = 60; do = \"trip\"; target = \"utility\"; });\n";

static char *written(const hs_spec *spec, hs_write_mode mode, const char *destination) {
    hs_error error;
    char *text = NULL;
    assert_ok(hs_spec_write(spec, mode, destination, &text, &error), &error);
    return text;
}

static void assert_reads_back(const hs_spec *spec, hs_write_mode mode) {
    char *text = written(spec, mode, NULL);
    hs_spec *again = spec_from_text(text);
    assert_same_values(again, spec);
    hs_spec_free(again);
    free(text);
}

TEST(both_modes_read_back_to_the_same_bits) {
    hs_spec *spec = spec_from_text(hall);
    assert_reads_back(spec, HS_WRITE_GIVEN);
    assert_reads_back(spec, HS_WRITE_RESOLVED);
    hs_spec_free(spec);
}

TEST(an_override_within_a_presets_list_survives) {
    hs_spec *spec = spec_from_text(hall);
    override_at(spec, "pods.main.cdu.rating[1].capacity", "1300 kW");
    assert_reads_back(spec, HS_WRITE_GIVEN);
    hs_spec_free(spec);
}

TEST(the_given_mode_holds_nothing_else) {
    hs_spec *spec = spec_from_text("pods = { main = { rack = { preset = \"gb200-nvl72\"; }; }; };");
    override_at(spec, "pods.main.gpu.power", "1 kW");
    char *text = written(spec, HS_WRITE_GIVEN, NULL);
    assert_contains(text, "preset = \"gb200-nvl72\";\n");
    assert_contains(text, "    gpu = {\n      power = \"1000 W\";\n    };\n");
    assert_null(strstr(text, "plate"));
    assert_null(strstr(text, "nodes"));
    free(text);
    hs_spec_free(spec);
}

TEST(the_resolved_mode_names_each_origin) {
    hs_spec *spec = spec_from_text(hall);
    override_at(spec, "duration", "1 h");
    char *text = written(spec, HS_WRITE_RESOLVED, NULL);
    assert_contains(text, "# test.cfg:5\n");
    assert_contains(text, "# --set\n");
    assert_contains(text, "# preset gb300, derived\n");
    assert_contains(text, "# default, assumed\n");
    free(text);
    hs_spec_free(spec);
}

static void assert_names_weather(const hs_spec *spec, const char *destination, const char *want) {
    char *text = written(spec, HS_WRITE_GIVEN, destination);
    assert_contains(text, want);
    free(text);
}

TEST(files_are_still_found_from_the_destination) {
    scratch_file("study/site/base.cfg", "site = { weather = \"tucson.epw\"; };");
    hs_spec *spec = spec_from_file(scratch_file("study/hall.cfg", "extends = \"site/base.cfg\";"));
    assert_names_weather(spec, NULL, "\"site/tucson.epw\"");
    assert_names_weather(spec, scratch_path("fitted.cfg"), "\"study/site/tucson.epw\"");
    assert_names_weather(spec, scratch_path("other/fitted.cfg"), scratch_path("study/site/tucson.epw"));
    override_at(spec, "site.weather", "miami.epw");
    assert_names_weather(spec, "fitted.cfg", "\"miami.epw\"");
    assert_names_weather(spec, "out/fitted.cfg", "/miami.epw\"");
    hs_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_modes_read_back_to_the_same_bits),
        cmocka_unit_test(an_override_within_a_presets_list_survives),
        cmocka_unit_test(the_given_mode_holds_nothing_else),
        cmocka_unit_test(the_resolved_mode_names_each_origin),
        cmocka_unit_test(files_are_still_found_from_the_destination),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
