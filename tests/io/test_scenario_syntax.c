#include <stdlib.h>

#include "base/numeric.h"
#include "base/text.h"
#include "io/scenario/syntax.h"
#include "support/check.h"

static void assert_reads_as(const char *text, const char *path, const char *want, unsigned line) {
    hs_error error;
    config_t tree;
    assert_ok(hs_syntax_parse("a.cfg", text, &tree, &error), &error);
    const config_setting_t *found = config_lookup(&tree, path);
    assert_non_null(found);
    assert_string_equal(config_setting_get_string(found), want);
    assert_int_equal(config_setting_source_line(found), line);
    config_destroy(&tree);
}

static void assert_refused(const char *text, const char *where, const char *says) {
    hs_error error;
    config_t tree;
    assert_int_equal(hs_syntax_parse("a.cfg", text, &tree, &error), HS_BAD_INPUT);
    assert_contains(error.message, where);
    assert_contains(error.message, says);
}

TEST(numbers_arrive_as_typed) {
    assert_reads_as("x = 045;", "x", "045", 1);
    assert_reads_as("x = 99999999999999999999;", "x", "99999999999999999999", 1);
    assert_reads_as("x = -1.2345678901234567e-13;", "x", "-1.2345678901234567e-13", 1);
    assert_reads_as("x = [1, 2.5];", "x.[1]", "2.5", 1);
    assert_reads_as("x = TRUE", "x", "true", 1);
}

TEST(harmless_variety_is_accepted) {
    assert_reads_as("\ufeffa = 1;\r\nx = 2;\r\n", "x", "2", 2);
    assert_reads_as("# note\rx = 2;\r", "x", "2", 2);
    assert_reads_as("x = 2; # no newline", "x", "2", 1);
    assert_reads_as("a = (1, 2,); b = ({ c = 1; },\n);\nx : 2", "x", "2", 3);
    assert_reads_as("/* one\ntwo \" */ x\u00a0=\u00a02;;", "x", "2", 2);
    assert_reads_as("x = \"a # b /* \\\" \"\n\"c\";", "x", "a # b /* \" c", 1);
    assert_reads_as("a = 1 x = 2", "x", "2", 1);
    assert_reads_as("{ x = 2; },", "x", "2", 1);
    assert_reads_as("g = { @include \"b.cfg\" };", "g.*1", "b.cfg", 1);
}

TEST(each_mistake_is_named_on_its_line) {
    static const struct {
        const char *second_line;
        const char *says;
    } cases[] = {
        {"/* x = 1;", "comment"},
        {"x = \"abc;", "not closed"},
        {"x = 1; \" y = 2;", "not closed"},
        {"@include \"b.cfg", "not closed"},
        {"x = \u201c5 min\u201d;", "curly"},
        {"x = \"5 min\u201d;", "curly"},
        {"x = \u22125;", "minus"},
        {"x = 'a';", "double quotes"},
        {"x = yes;", "true or false"},
        {"x = ups;", "\"ups\""},
        {"x = nan;", "finite"},
        {"x = 5 km;", "\"5 km\""},
        {"x = 155 L/min;", "\"155 L/min\""},
        {"x = 5km;", "quotes"},
        {"x = 85 %;", "quotes"},
        {"x = 1.5d3;", "not a number"},
        {"x = 1,000;", "thousands"},
        {"x = 30,5;", "decimal point"},
        {"x = (1,000);", "thousands"},
        {"x = 1_000;", "thousands"},
        {"x = 0xFFFFFFFF;", "decimal"},
        {"x = .;", "expected a value, but found ."},
        {"x = 1 \"abc\";", "name of a setting"},
        {"x = 1 2;", "name of a setting"},
        {"x = \"abc\" 1;", "name of a setting"},
        {"@include \"a\" \"b\"", "name of a setting"},
        {"x = (,);", "expected a value"},
        {"x = (\"a\" \"b\");", "comma"},
        {"x = ({ a = 1; } { a = 2; });", "comma"},
        {"x = ( a = 1 );", "group"},
        {"x = \"C:\\new\\temp\";", "path with /"},
        {"a.b = 1;", "a = { b = 1; }"},
        {"gr\u00f6\u00dfe = 1;", "ASCII"},
        {"first = 2;", "first is given twice in one group; it is first on line 1"},
        {"x = { a = 1;", "never closed"},
        {"x = { a = (1, 2 };", "still open"},
        {"};", "closes nothing"},
        {"x 5;", "expected = after x"},
        {"x = ;", "expected a value"},
        {"x = ( @include \"b.cfg\" );", "@include"},
    };
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        char buffer[128];
        hs_text text = hs_text_in(buffer, sizeof buffer);
        hs_text_add(&text, "first = 1;\n%s\nlast = 3;\n", cases[i].second_line);
        assert_refused(buffer, "a.cfg:2: ", cases[i].says);
    }
}

TEST(limits_hold) {
    hs_text deep = {0};
    hs_text wide = {0};
    for (int i = 0; i <= HS_MOST_KEYS_IN_GROUP; i++) {
        hs_text_add(&deep, "g = {\n");
        hs_text_add(&wide, "k%d = 1;\n", i);
    }
    assert_refused(deep.data, "a.cfg:17: ", "at most 16 deep");
    assert_refused(wide.data, "a.cfg:1001: ", "at most 1000 names");
    free(deep.data);
    free(wide.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_arrive_as_typed),
        cmocka_unit_test(harmless_variety_is_accepted),
        cmocka_unit_test(each_mistake_is_named_on_its_line),
        cmocka_unit_test(limits_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
