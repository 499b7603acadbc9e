#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "io/scenario/scenario.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenarios.h"

static const char base_text[] = "title = \"base\"; duration = \"10 min\";\n"
                                "loops = { cold = { supply = \"18 C\"; load = \"4 MW\";\n"
                                "  chiller = ({ count = 2; }, { count = 3; });\n"
                                "  tank = { volume = \"75 m3\"; efficiency = 0.7; }; }; };\n"
                                "events = ({ at = 60; do = \"trip\"; target = \"utility\"; });\n";

static void assert_text_refused(const char *text, hs_file_access access, const char *where,
                                const char *says) {
    hs_error error;
    hs_spec *spec = NULL;
    hs_sources sources;
    assert_int_equal(hs_scenario_parse("test.cfg", text, access, &spec, &sources, &error), HS_BAD_INPUT);
    assert_contains(error.message, where);
    assert_contains(error.message, says);
    assert_null(spec);
    assert_int_equal(sources.count, 0);
}

static void assert_file_refused(const char *path, const char *where, const char *says) {
    hs_error error;
    hs_spec *spec = NULL;
    assert_int_equal(hs_scenario_read(path, &spec, NULL, &error), HS_BAD_INPUT);
    assert_contains(error.message, where);
    assert_contains(error.message, says);
}

static void assert_origin(hs_spec *spec, const char *path, const char *file, int line) {
    const hs_origin *origin = hs_setting_origin(setting_at(spec, path));
    assert_int_equal(origin->source, HS_FROM_FILE);
    assert_contains(origin->file, file);
    assert_int_equal(origin->line, line);
}

TEST(reads_values_with_their_lines) {
    hs_spec *spec = spec_from_text(base_text);
    assert_near(number_at(spec, "duration"), 600, 0);
    assert_near(number_at(spec, "loops.cold.chiller[1].count"), 3, 0);
    assert_near(number_at(spec, "events[0].at"), 60, 0);
    assert_origin(spec, "loops.cold.tank.volume", "test.cfg", 4);
    hs_spec_free(spec);
}

TEST(keeps_quotes_and_brackets_in_text) {
    hs_spec *spec = spec_from_text("title = \"(a \\\"b\\\", c\\\\)\";");
    assert_string_equal(hs_setting_string(setting_at(spec, "title")), "(a \"b\", c\\)");
    hs_spec_free(spec);
}

TEST(utf16_gives_the_same_scenario) {
    char wide[2 * sizeof base_text] = {'\xff', '\xfe'};
    for (size_t i = 0; base_text[i] != '\0'; i++) {
        wide[2 * i + 2] = base_text[i];
    }
    hs_spec *got = spec_from_file(scratch_bytes("wide.cfg", wide, sizeof wide));
    hs_spec *want = spec_from_text(base_text);
    assert_same_values(got, want);
    hs_spec_free(got);
    hs_spec_free(want);
}

TEST(mistakes_name_the_line_and_the_key) {
    static const struct {
        const char *text;
        const char *says;
    } cases[] = {
        {"\nloops = { a = { tank = { efficency = 0.8; }; }; };", "efficiency"},
        {"\nloops = { a = { tnak = { }; }; };", "tank"},
        {"\nloops = { a = { tank = { volume = 75.25; }; }; };", "unit"},
        {"\nloops = { a = { chiller = { count = 4294967299; }; }; };", "4294967299"},
        {"\nloops = { a = { chiller = { count = 2.7; }; }; };", "loops.a.chiller.count"},
        {"\nloops = { a = { tank = \"75 m3\"; }; };", "loops.a.tank: takes"},
        {"\nloops = { supply = \"18 C\"; };", "name of your own"},
        {"\nduration = { min = 5; };", "duration: takes a value"},
        {"\nduration = [30, 5];", "duration"},
        {"\nevents = (\"trip\");", "must be a group"},
        {"\nextend = \"base.cfg\";", "extends"},
        {"\nextends = { };", "file's name"},
    };
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        assert_text_refused(cases[i].text, HS_FILES_ALLOWED, "test.cfg:2: ", cases[i].says);
    }
}

TEST(a_file_overrides_its_base) {
    scratch_file("bases/base.cfg", base_text);
    const char *path = scratch_file("cases/more.cfg", "duration = \"20 min\";\n"
                                                      "extends = \"../bases/base.cfg\";\n"
                                                      "loops = { cold = { tank = { volume = \"90 m3\"; };\n"
                                                      "  chiller = ({ count = 4; }); }; warm = { }; };\n"
                                                      "events = ();\n");
    hs_spec *spec = spec_from_file(path);
    assert_near(number_at(spec, "duration"), 1200, 0);
    assert_near(number_at(spec, "loops.cold.tank.volume"), 90, 0);
    assert_near(number_at(spec, "loops.cold.tank.efficiency"), 0.7, 0);
    assert_origin(spec, "loops.cold.tank.volume", "more.cfg", 3);
    assert_origin(spec, "loops.cold.tank.efficiency", "base.cfg", 4);
    assert_int_equal(hs_group_count(hs_group_named(spec->root, "loops", "cold"), "chiller"), 1);
    assert_int_equal(hs_group_count(spec->root, "loops"), 2);
    assert_int_equal(hs_group_count(spec->root, "events"), 0);
    hs_spec_free(spec);
}

TEST(an_empty_list_removes_a_group) {
    scratch_file("base.cfg", base_text);
    hs_spec *spec =
        spec_from_file(scratch_file("a.cfg", "extends = \"base.cfg\"; loops = { cold = { tank = (); }; };"));
    assert_null(hs_group_child(hs_group_named(spec->root, "loops", "cold"), "tank"));
    hs_spec_free(spec);
    spec = spec_from_file(scratch_file("b.cfg", "extends = \"base.cfg\"; loops = { cold = (); };"));
    assert_int_equal(hs_group_count(spec->root, "loops"), 0);
    hs_spec_free(spec);
}

TEST(one_group_does_not_merge_with_several) {
    scratch_file("base.cfg", base_text);
    assert_file_refused(
        scratch_file("a.cfg", "extends = \"base.cfg\";\nloops = { cold = { chiller = { count = 1; }; }; };"),
        "a.cfg:2: ", "replace the list");
}

TEST(later_bases_win) {
    scratch_file("one.cfg", "duration = 1; title = \"one\";");
    scratch_file("two.cfg", "duration = 2;");
    hs_spec *spec = spec_from_file(scratch_file("both.cfg", "extends = (\"one.cfg\", \"two.cfg\");"));
    assert_near(number_at(spec, "duration"), 2, 0);
    assert_origin(spec, "title", "one.cfg", 1);
    hs_spec_free(spec);
}

TEST(includes_are_relative_to_the_including_file_and_kept_once) {
    scratch_file("parts/tank.cfg", "\ntank = { volume = \"75 m3\"; };");
    scratch_file("parts/loop.cfg", "supply = \"18 C\"; @include \"tank.cfg\"");
    const char *path =
        scratch_file("hall.cfg", "loops = { a = { @include \"parts/loop.cfg\" };\n"
                                 "  b = { @include \"parts/loop.cfg\"\n supply = \"30 C\"; }; };");
    hs_error error;
    hs_spec *spec = NULL;
    hs_sources sources;
    assert_ok(hs_scenario_read(path, &spec, &sources, &error), &error);
    assert_near(number_at(spec, "loops.a.supply"), 18, 0);
    assert_near(number_at(spec, "loops.b.supply"), 30, 0);
    assert_origin(spec, "loops.b.tank.volume", "parts/tank.cfg", 2);
    assert_int_equal(sources.count, 3);
    assert_string_equal(sources.files[0].path, path);
    assert_contains(sources.files[2].text, "75 m3");
    hs_sources_free(&sources);
    hs_spec_free(spec);
}

TEST(includes_within_named_groups_add_members) {
    scratch_file("loops.cfg", "a = { supply = \"18 C\"; };");
    hs_spec *spec = spec_from_file(
        scratch_file("hall.cfg", "loops = { @include \"loops.cfg\"\n a = { load = \"1 MW\"; }; b = { }; };"));
    assert_origin(spec, "loops.a.supply", "loops.cfg", 1);
    assert_origin(spec, "loops.a.load", "hall.cfg", 2);
    assert_int_equal(hs_group_count(spec->root, "loops"), 2);
    hs_spec_free(spec);
}

TEST(bad_includes_are_refused_where_they_are_named) {
    scratch_file("ring/b.cfg", "\n\n@include \"../ring/a.cfg\"");
    assert_file_refused(scratch_file("ring/a.cfg", "extends = \"b.cfg\";"), "b.cfg:3: ", "cycle");
    assert_file_refused(scratch_file("c.cfg", "\n@include \"absent.cfg\""), "c.cfg:2: ", "absent.cfg");
    assert_file_refused(scratch_file("d.cfg", "\n@include \"ring\""), "d.cfg:2: ", "ring: cannot read");
    scratch_file("wrong.cfg", "\n\n\ndurration = 5;");
    assert_file_refused(scratch_file("e.cfg", "@include \"wrong.cfg\""), "wrong.cfg:4: ", "duration");
}

/* Files 0.cfg to DEPTH.cfg, each including the next `times` times. */
static const char *chain_of_files(int depth, int times) {
    const char *path = NULL;
    for (int level = depth; level >= 0; level--) {
        char name_buffer[16];
        char text_buffer[256];
        hs_text name = hs_text_in(name_buffer, sizeof name_buffer);
        hs_text text = hs_text_in(text_buffer, sizeof text_buffer);
        hs_text_add(&name, "%d.cfg", level);
        for (int i = 0; i < times && level < depth; i++) {
            hs_text_add(&text, "@include \"%d.cfg\"\n", level + 1);
        }
        path = scratch_file(name.data, text.data);
    }
    return path;
}

TEST(limits_hold) {
    hs_spec_free(spec_from_file(chain_of_files(HS_MOST_FILE_NESTING, 1)));
    assert_file_refused(chain_of_files(HS_MOST_FILE_NESTING + 1, 1), "10.cfg:1: ", "at most 10 deep");
    assert_file_refused(chain_of_files(HS_MOST_FILE_NESTING, 9), ".cfg:", "at most 2000 times");

    hs_text text = {0};
    hs_text_add(&text, "events = (");
    for (int i = 0; i <= HS_MOST_SCENARIO_GROUPS; i++) {
        hs_text_add(&text, "{},");
    }
    hs_text_add(&text, ");");
    assert_text_refused(text.data, HS_FILES_ALLOWED, "test.cfg:1: ", "at most 100000 groups");
    hs_text_add(&text, "%*s", HS_MOST_SCENARIO_BYTES, "");
    assert_text_refused(text.data, HS_FILES_ALLOWED, "test.cfg: ", "at most 8 MiB");
    free(text.data);
}

TEST(files_can_be_forbidden) {
    assert_text_refused("@include \"base.cfg\"", HS_FILES_FORBIDDEN, "test.cfg:1: ", "no file");
    assert_text_refused("extends = \"base.cfg\";", HS_FILES_FORBIDDEN, "test.cfg:1: ", "no file");
    assert_text_refused("site = { weather = \"site.epw\"; };", HS_FILES_FORBIDDEN, "site.weather", "no file");
}

TEST(a_fragment_is_appended_or_leaves_no_trace) {
    hs_error error;
    hs_spec *spec = spec_from_text(base_text);
    assert_ok(hs_scenario_read_into(spec->root, "events", "{ at = \"2 min\"; }", "lab", &error), &error);
    assert_ok(hs_scenario_read_into(spec->root, "events", "at = \"3 min\"", "lab", &error), &error);
    assert_near(number_at(spec, "events[1].at"), 120, 0);
    assert_near(number_at(spec, "events[2].at"), 180, 0);
    assert_int_equal(hs_scenario_read_into(spec->root, "events", "at = \"3 kW\"", "lab", &error),
                     HS_BAD_INPUT);
    assert_contains(error.message, "lab:1: ");
    assert_int_equal(hs_scenario_read_into(spec->root, "events", "@include \"a.cfg\"", "lab", &error),
                     HS_BAD_INPUT);
    assert_contains(error.message, "no file");
    assert_int_equal(hs_group_count(spec->root, "events"), 3);
    hs_spec_free(spec);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_values_with_their_lines),
        cmocka_unit_test(keeps_quotes_and_brackets_in_text),
        cmocka_unit_test(utf16_gives_the_same_scenario),
        cmocka_unit_test(mistakes_name_the_line_and_the_key),
        cmocka_unit_test(a_file_overrides_its_base),
        cmocka_unit_test(an_empty_list_removes_a_group),
        cmocka_unit_test(one_group_does_not_merge_with_several),
        cmocka_unit_test(later_bases_win),
        cmocka_unit_test(includes_are_relative_to_the_including_file_and_kept_once),
        cmocka_unit_test(includes_within_named_groups_add_members),
        cmocka_unit_test(bad_includes_are_refused_where_they_are_named),
        cmocka_unit_test(limits_hold),
        cmocka_unit_test(files_can_be_forbidden),
        cmocka_unit_test(a_fragment_is_appended_or_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
