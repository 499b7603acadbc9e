#include "io/table/table.h"

#include <math.h>

#include "base/numeric.h"
#include "io/table/heading.h"
#include "support/check.h"
#include "support/files.h"

static void assert_row(hs_table *table, const char *first, const char *second) {
    hs_error error;
    assert_ok(hs_table_next(table, &error), &error);
    assert_true(table->has_row);
    assert_string_equal(hs_table_cell(table, 0), first);
    assert_string_equal(hs_table_cell(table, 1), second);
}

static void assert_refused(const char *text, const char *message) {
    hs_error error;
    hs_table table;
    hs_status status = hs_table_open(&table, scratch_file("t.csv", text), NULL, NULL, &error);
    for (bool more = true; status == HS_OK && more; more = table.has_row) {
        status = hs_table_next(&table, &error);
    }
    hs_table_close(&table);
    assert_int_equal(status, HS_BAD_INPUT);
    assert_contains(error.message, message);
}

TEST(finds_the_same_table_however_it_was_saved) {
    static const char *const forms[] = {
        "size,load\n1,20\n3,40\n",
        "size;load\r\n1;20\r\n3;40",
        "size\tload\n\n1\t20\n \n3\t40\n\t\n",
        "size | load\n1 | 20\n3 | 40\n",
        "  size   load\n   1     20\n   3     40\n",
        "sep=;\n\"size\";\"load\";\n\"1\";\"20\";\n\"3\";\"40\";\n;;\n",
        "The 12\" main,\nExported,2024-01-31\nRows,2\n\nsize,load\n1,20\n3,40\n",
        "Plant,Meter\nsize,load\n1,20\n3,40\n",
        "# size,load\n1,20\n3,40\n",
        "# from the meter, by hand\nsize,load\n1,20\n# a \"note\nsize,load\n3,40\n",
        "```csv\nsize,load\n1,20\n3,40\n```\n",
    };
    for (size_t i = 0; i < HS_COUNT_OF(forms); i++) {
        hs_error error;
        hs_table table;
        assert_ok(hs_table_open(&table, scratch_file("t.csv", forms[i]), NULL, NULL, &error), &error);
        assert_int_equal(table.column_count, 2);
        assert_string_equal(table.headings[1], "load");
        assert_row(&table, "1", "20");
        assert_row(&table, "3", "40");
        assert_ok(hs_table_next(&table, &error), &error);
        assert_false(table.has_row);
        hs_table_close(&table);
    }
}

TEST(reads_cells_of_text_and_counts_lines_through_quotes) {
    hs_error error;
    hs_table table;
    const char *path = scratch_file("t.csv", "name,coolant\n\"two,\nlines\",water\nb,pg25\n");
    assert_ok(hs_table_open(&table, path, NULL, NULL, &error), &error);
    assert_row(&table, "two,\nlines", "water");
    assert_row(&table, "b", "pg25");
    assert_int_equal(table.row.line, 4);
    hs_table_close(&table);
}

TEST(a_full_row_whose_label_starts_with_a_hash_is_no_comment) {
    hs_error error;
    hs_table table;
    const char *text = "label,size\n#1 bid,12\n# from the tender, unchecked\nBase,60\n# 3,50\n#4\n";
    assert_ok(hs_table_open(&table, scratch_file("t.csv", text), NULL, NULL, &error), &error);
    assert_row(&table, "#1 bid", "12");
    assert_row(&table, "Base", "60");
    assert_row(&table, "# 3", "50");
    assert_ok(hs_table_next(&table, &error), &error);
    assert_false(table.has_row);
    hs_table_close(&table);

    assert_ok(hs_table_open(&table, scratch_file("t.csv", "t,load\n#0,5\n1,6\n"), NULL, NULL, &error),
              &error);
    assert_row(&table, "1", "6");
    hs_table_close(&table);
}

TEST(a_heading_is_known_only_if_all_its_words_are) {
    static const struct {
        const char *heading;
        hs_traits traits;
    } headings[] = {{"OATemp", HS_SAYS_OUTDOOR | HS_SAYS_TEMPERATURE},
                    {"hourlydewpointtemperature", HS_SAYS_DEW_POINT | HS_SAYS_TEMPERATURE},
                    {"Sea-level pressure", HS_SAYS_SEA_LEVEL | HS_SAYS_PRESSURE},
                    {"RA_T", HS_SAYS_INDOOR | HS_SAYS_TEMPERATURE},
                    {"gpu12_power_avg", HS_SAYS_GPU | HS_HAS_NUMBER | HS_SAYS_POWER | HS_SAYS_MEAN},
                    {"mypowermeter", HS_SAYS_POWER | HS_HAS_UNKNOWN_WORD},
                    {"nominal rate", HS_HAS_UNKNOWN_WORD},
                    {"watts{max=\"1\"}", HS_SAYS_POWER}};
    for (size_t i = 0; i < HS_COUNT_OF(headings); i++) {
        assert_int_equal(hs_heading_meaning(headings[i].heading, NULL).traits, headings[i].traits);
    }
}

TEST(joins_a_row_of_units_and_finds_columns_loosely) {
    hs_error error;
    hs_table table;
    const char *path = scratch_file("t.csv", "Time,Supply Flow\ns,gpm\n0,5\n");
    assert_ok(hs_table_open(&table, path, NULL, NULL, &error), &error);
    hs_logged_point *point = NULL;
    for (const char *const *name = (const char *const[]){"supply_flow", "2", "#2", NULL}; *name != NULL;
         name++) {
        assert_ok(hs_points_find(&table.columns, *name, &point, &error), &error);
        assert_string_equal(point->heading, "Supply Flow [gpm]");
    }
    assert_int_equal(hs_points_find(&table.columns, "3", &point, &error), HS_BAD_INPUT);
    assert_contains(error.message, "the columns are \"Time [s]\", \"Supply Flow [gpm]\"");
    hs_table_close(&table);
}

TEST(refuses_what_is_not_a_table) {
    assert_refused("", "empty");
    assert_refused("a,b\n", "no rows");
    assert_refused("a,b\n1,2\n3,\"4\n5,6\n", "t.csv:3: a quotation mark is never closed");
    assert_refused("a,b\n1,2,5\n2,3,5\n", "t.csv:2: the row has 3 cells");
}

TEST(reads_numbers_as_people_write_them) {
    static const struct {
        const char *cell;
        double value;
    } numbers[] = {{"12,5", 12.5},           {"1.234,5", 1234.5}, {"1,234.5", 1234.5},
                   {"1\u00a0234,5", 1234.5}, {"1'234", 1234},     {"1,234,567", 1234567},
                   {"0,125", 0.125},         {"\u22123.5", -3.5}, {"(3.5)", -3.5},
                   {"3.5-", -3.5},           {"1.5E+03", 1500},   {".5", 0.5},
                   {"－１２．５", -12.5}};
    for (size_t i = 0; i < HS_COUNT_OF(numbers); i++) {
        assert_near(hs_number_or_nan(numbers[i].cell, HS_DECIMAL_UNKNOWN), numbers[i].value, 0);
    }
    static const char *const others[] = {"", "nan", "inf", "1e999", "0x10", "1,2,3", "31.01.2024", "12 34"};
    for (size_t i = 0; i < HS_COUNT_OF(others); i++) {
        assert_true(isnan(hs_number_or_nan(others[i], HS_DECIMAL_POINT)));
    }
}

TEST(three_digits_after_a_mark_need_to_be_settled) {
    hs_number number;
    assert_int_equal(hs_number_parse("1,234", HS_DECIMAL_UNKNOWN, &number), HS_AMBIGUOUS_NUMBER);
    assert_near(hs_number_or_nan("1,234", HS_DECIMAL_POINT), 1234, 0);
    assert_near(hs_number_or_nan("1,234", HS_DECIMAL_COMMA), 1.234, 0);
    assert_near(hs_number_or_nan("1.234", HS_DECIMAL_COMMA), 1234, 0);
}

TEST(finds_the_unit_in_a_heading) {
    static const char *const litres_per_second[] = {"flow_L_s", "Flow [L/s]", "Flow (pump 1) (l/s)",
                                                    "Flow L/s"};
    hs_conversion unit = {0};
    for (size_t i = 0; i < HS_COUNT_OF(litres_per_second); i++) {
        assert_true(hs_heading_unit(litres_per_second[i], HS_FLOW, &unit));
        assert_near(unit.scale, 1e-3, 1e-18);
    }
    assert_true(hs_heading_unit("power_mW", HS_POWER, &unit));
    assert_near(unit.scale, 1e-3, 0);
    assert_false(hs_heading_has_any_unit("power[12]"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_same_table_however_it_was_saved),
        cmocka_unit_test(reads_cells_of_text_and_counts_lines_through_quotes),
        cmocka_unit_test(a_full_row_whose_label_starts_with_a_hash_is_no_comment),
        cmocka_unit_test(a_heading_is_known_only_if_all_its_words_are),
        cmocka_unit_test(joins_a_row_of_units_and_finds_columns_loosely),
        cmocka_unit_test(refuses_what_is_not_a_table),
        cmocka_unit_test(reads_numbers_as_people_write_them),
        cmocka_unit_test(three_digits_after_a_mark_need_to_be_settled),
        cmocka_unit_test(finds_the_unit_in_a_heading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
