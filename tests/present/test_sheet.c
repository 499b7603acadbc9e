#include <stdlib.h>
#include <string.h>

#include "present/figures/figures.h"
#include "present/terminal/layout.h"
#include "support/check.h"

static const char RESULT[] = "{\"loops\": {\"warm\": {\"margin_K\": 5.0, \"back_s\": 90.0}, \"idle\": {},"
                             "             \"cold\": {\"margin_K\": -2.0, \"over_s\": 1e-9}},"
                             " \"plant\": {\"loops\": [{\"name\": \"cold\", \"volume_m3\": 25.0}]}}";

HS_FIGURES(columns, HS_NAME_COLUMN, HS_FIGURE("margin", "{margin_K}", HS_MARGIN),
           HS_FIGURE("volume", "{volume_m3}"), HS_FIGURE("over for", "{over_s}", HS_NONZERO),
           HS_FIGURE("newer", "{not_in_this_file_s}"), HS_FIGURE("back at", "{back_s}", HS_PAGE_ONLY));

static void describe_table(hs_sheet *sheet, json_t *facts) {
    hs_sheet_table(sheet, "Loops", hs_fact(facts, "loops"), columns);
    hs_sheet_table(sheet, "Pods", hs_fact(facts, "pods"), columns);
}

static void assert_prints(hs_describer *describe, const char *summary, const char *want) {
    char *text = NULL;
    size_t size = 0;
    const hs_terminal terminal = {.stream = open_memstream(&text, &size), .columns = 80};
    json_auto_t *json = json_loads(summary, 0, NULL);
    hs_print_sheet(&terminal, describe, NULL, json);
    assert_int_equal(fclose(terminal.stream), 0);
    assert_string_equal(text, want);
    free(text);
}

TEST(a_table_leaves_out_what_has_nothing_to_say) {
    assert_prints(describe_table, RESULT,
                  "\nLoops\n"
                  "        margin  volume\n"
                  "  warm     5 K       -\n"
                  "  cold    -2 K   25 m3\n");
}

TEST(a_page_has_the_same_table_with_more_columns_in_both_systems) {
    json_auto_t *result = json_loads(RESULT, 0, NULL);
    json_auto_t *sheets = hs_sheets_for_page(describe_table, result);
    assert_string_equal(hs_fact_text(sheets, "si.1.rows.0.3.text"), "back at");
    assert_string_equal(hs_fact_text(sheets, "si.1.rows.2.1.text"), "−2\u00a0K");
    assert_string_equal(hs_fact_text(sheets, "us.1.rows.2.1.text"), "−3.6\u00a0°F");
    assert_string_equal(hs_fact_text(sheets, "us.1.rows.2.1.tone"), "bad");
    assert_string_equal(hs_fact_text(sheets, "us.1.rows.1.1.tone"), "");
}

static void describe_list(hs_sheet *sheet, json_t *facts) {
    HS_FIGURES(figures, HS_FIGURE("Margin", "{margin_K}", .remark = "in loop {name}"));
    hs_sheet_list(sheet, hs_fact(facts, "loops"), figures);
}

TEST(a_headline_comes_from_the_item_where_it_is_least) {
    assert_prints(describe_list, RESULT, "  Margin  -2 K  in loop cold\n");
}

TEST(a_result_that_lacks_every_key_is_never_a_pass) {
    hs_describer *const describers[] = {hs_describe_run, hs_describe_size, hs_describe_year,
                                        hs_describe_sweep};
    for (size_t i = 0; i < sizeof describers / sizeof *describers; i++) {
        json_auto_t *empty = json_object();
        json_auto_t *sheets = hs_sheets_for_page(describers[i], empty);
        char *text = json_dumps(sheets, 0);
        assert_contains(text, "What is not modelled");
        HS_EACH_FACT (block, hs_fact(sheets, "si")) {
            assert_false(hs_fact_is(block, "kind", HS_BANNER) && hs_fact_is(block, "rows.0.0.tone", "good"));
        }
        assert_null(strstr(text, "nan"));
        free(text);
    }
}

TEST(a_year_that_was_stopped_early_is_not_printed_as_a_pass) {
    assert_prints(hs_describe_year, "{\"verdict\": \"inconclusive\", \"complete\": false}",
                  "\nINCONCLUSIVE (the run was stopped early)\n\n\nEnd uses\n\nMonths\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_leaves_out_what_has_nothing_to_say),
        cmocka_unit_test(a_page_has_the_same_table_with_more_columns_in_both_systems),
        cmocka_unit_test(a_headline_comes_from_the_item_where_it_is_least),
        cmocka_unit_test(a_result_that_lacks_every_key_is_never_a_pass),
        cmocka_unit_test(a_year_that_was_stopped_early_is_not_printed_as_a_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
