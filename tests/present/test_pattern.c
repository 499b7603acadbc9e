#include "present/figures/pattern.h"

#include "support/check.h"

static const hs_medium SI = {.units = HS_UNITS_SI};
static const hs_medium US = {.units = HS_UNITS_US};
static const hs_medium PAGE = {.units = HS_UNITS_SI, .for_page = true};

/* `want` is NULL for a pattern that lacks a value. */
static void assert_fills(const hs_medium *medium, const char *item, const char *pattern, const char *want) {
    json_auto_t *json = json_loads(item, 0, NULL);
    assert_non_null(json);
    json_auto_t *text = hs_pattern_fill(medium, json, pattern);
    assert_string_equal(text != NULL ? json_string_value(text) : "(nothing)",
                        want != NULL ? want : "(nothing)");
}

TEST(a_key_gives_its_unit) {
    const char *item = "{\"a_C\": 30.0, \"b_K\": 5.0, \"c_kW\": 4200.0, \"d_K_s\": 0.1, \"e_s\": 570.0, "
                       "\"f_m3_s\": 0.001, \"g_kWh\": 2500.0, \"gpus\": 14400}";
    assert_fills(&SI, item, "{a_C}, {b_K}, {c_kW}, {d_K_s}, {e_s}, {f_m3_s}, {g_kWh}, {gpus}",
                 "30 C, 5 K, 4.2 MW, 6 K/min, 9 min 30 s, 60 L/min, 2.5 MWh, 14,400");
    assert_fills(&US, item, "{a_C}, {b_K}, {d_K_s}", "86 F, 9 F, 10.8 F/min");
    assert_fills(&US, "{\"value\": 100.0, \"unit\": \"degC\"}", "{value}", "212 F");
}

TEST(forms) {
    const char *item =
        "{\"share\": -0.0001, \"one\": 1, \"loss\": -1234.5, \"v_m3\": 2.0, \"e_kWh\": 1500.0, "
        "\"value\": 7.0512, \"unit\": \"s\", \"tolerance\": 0.0005}";
    assert_fills(&SI, item, "{share:%} {share:.2f%} {one:#GPU} {loss:count} {v_m3:+} {e_kWh:energy}",
                 "0.0 % -0.01 % 1 GPU -1,235 +2 m3 1,500 kWh");
    assert_fills(&SI, item, "{value} {value:exact}{one:if}", "7.05 s 7.051 s");
}

TEST(what_has_no_value_leaves_out_its_clause) {
    const char *item =
        "{\"zero\": 0, \"never\": null, \"no\": false, \"yes\": true, \"empty\": \"\", \"list\": [7, 8]}";
    assert_fills(&SI, item, "a {never} b", NULL);
    assert_fills(&SI, item, "a {unknown.to.this_file_s}", NULL);
    assert_fills(&SI, item, "{zero}[ {zero?}][ {never}][ {no:if}no][ {empty}][ {yes:if}yes]", "0 yes");
    assert_fills(&SI, item, "{never}|{zero?}|{list} of [{list.2}|{list.1}]|last", "2 of 8");
}

TEST(a_list_of_clauses_drops_its_first_separator) {
    assert_fills(&SI, "{\"b\": 2, \"c\": 3}", "sum[: [, {a}][, {b}][, {c}]].", "sum: 2, 3.");
    assert_fills(&SI, "{}", "sum[: [, {a}][, {b}][, {c}]].", "sum.");
}

TEST(a_page_typesets_figures_but_not_the_users_text) {
    assert_fills(&PAGE, "{\"name\": \"-3 C [m3] {a_C}|\", \"a_C\": -3.0, \"v_m3\": 2.0}",
                 "{name}: {a_C}, {v_m3}", "-3 C [m3] {a_C}|: −3\u00a0°C, 2\u00a0m³");
    assert_fills(&PAGE, "{\"a\": \"07-09 14:00\", \"b\": \"2021-12-31 23:30\"}", "{a:date}; {b:date}",
                 "9\u00a0Jul\u00a014:00; 31\u00a0Dec\u00a02021\u00a023:30");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_gives_its_unit),
        cmocka_unit_test(forms),
        cmocka_unit_test(what_has_no_value_leaves_out_its_clause),
        cmocka_unit_test(a_list_of_clauses_drops_its_first_separator),
        cmocka_unit_test(a_page_typesets_figures_but_not_the_users_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
