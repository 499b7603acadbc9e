#include "io/data/data_files.h"

#include "base/numeric.h"
#include "support/check.h"
#include "support/files.h"
#include "support/warnings.h"

static hs_series read_power(const char *text, hs_file_hints hints, hs_notes *warnings) {
    hs_error error;
    hs_series series;
    assert_ok(hs_column_read(scratch_file("log.csv", text), &hints, HS_POWER, &series, warnings, &error),
              &error);
    return series;
}

/* Every file given holds 1.5 kW, and 2.5 kW an hour later. */
static void assert_rises_in_an_hour(const char *text, hs_file_hints hints) {
    hs_notes warnings = {0};
    hs_series series = read_power(text, hints, &warnings);
    assert_int_equal(series.count, 2);
    assert_near(series.time_s[0], 0, 0);
    assert_near(series.time_s[1], 3600, 0);
    assert_near(series.value[0], 1500, 1e-9);
    assert_near(series.value[1], 2500, 1e-9);
    assert_int_equal(warnings.count, 0);
    hs_series_free(&series);
}

static void assert_refused(const char *text, const char *message) {
    hs_error error;
    hs_series series;
    assert_int_equal(hs_column_read(scratch_file("log.csv", text), NULL, HS_POWER, &series, NULL, &error),
                     HS_BAD_INPUT);
    assert_contains(error.message, message);
}

TEST(reads_times_and_units_in_every_ordinary_form) {
    static const char *const forms[] = {
        "time_s,load_kW\n10,1.5\n3610,2.5\n",
        "Time (min);Load (kW)\n0;1,5\n60;2,5\n",
        "time,load\n0 h,1.5 kW {ok}\n1 h,2500 W {ok}\n",
        "timestamp,load_kW,supply_C\n1721574240000,1.5,20\n1721577840000,2.5,21\n",
        "date,load_kW\n45494.5,1.5\n45494.541666667,2.5\n",
        "Date,Time,load_kW\n12/01/2024,23:30,1.5\n13/01/2024,00:30,2.5\n",
        "when,load_kW\n01/02/2024 10:00,1.5\n01/02/2024 11:00,2.5\n",
        "time,load_kW\n23:30:00,1.5\n00:30:00,2.5\n",
        "time,load_kW\n2024-03-31T01:30+01:00,1.5\n2024-03-31T03:30+02:00,2.5\n",
        "time,load_kW\n2024-01-01 00:30,2.5\n2023-12-31 23:30,1.5\n",
    };
    for (size_t i = 0; i < HS_COUNT_OF(forms); i++) {
        assert_rises_in_an_hour(forms[i], (hs_file_hints){0});
    }
}

TEST(each_ambiguity_names_the_option_that_settles_it) {
    static const struct {
        const char *text;
        const char *option;
        hs_file_hints hints;
    } files[] = {
        {"t_s,a_kW,b_kW\n0,9,1.5\n3600,9,2.5\n", "`column`", {.column = "b"}},
        {"clock,load_kW\n0,1.5\n3600,2.5\n", "`time_column`", {.time_column = "clock", .time_unit = "s"}},
        {"load_kW\n1.5\n2.5\n", "`interval`", {.interval_s = 3600}},
        {"t_s,load\n0,1.5\n3600,2.5\n", "`unit`", {.unit = "kW"}},
        {"t,load_kW\n01/02/2024 23:30,1.5\n02/02/2024 0:30,2.5\n", "`date_order`", {.date_order = "dmy"}},
        {"t_s;load_W\n0;1.500\n3600;2.500\n", "`decimal`", {.decimal = "comma"}},
    };
    for (size_t i = 0; i < HS_COUNT_OF(files); i++) {
        assert_refused(files[i].text, files[i].option);
        assert_rises_in_an_hour(files[i].text, files[i].hints);
    }
}

TEST(bridges_bad_cells_and_says_where) {
    hs_notes warnings = {0};
    hs_series series = read_power("t,load_W\n#DIV/0!,5\n0,\n1,10\n2,Comm Fail\n3,30\nTotal,40\n",
                                  (hs_file_hints){0}, &warnings);
    assert_near(hs_series_at(&series, 2), 20, 1e-12);
    assert_warned(&warnings, "no number on lines 3, 5 (it says \"Comm Fail\")");
    assert_warned(&warnings, "left out lines 2, 7");
    hs_series_free(&series);
    hs_notes_free(&warnings);
}

TEST(two_values_at_one_time_are_a_step) {
    hs_series series = read_power("t,load_W\n0,1\n60,1\n60,5\n90,5\n", (hs_file_hints){0}, NULL);
    assert_near(hs_series_at(&series, 60), 1, 0);
    assert_near(hs_series_at(&series, 60.001), 5, 0);
    hs_series_free(&series);
}

TEST(refuses_rows_that_make_no_series) {
    assert_refused("t,load_W\n0,1\n5,1\n9,1\n7,1\n", "time runs back by 2 s at line 5");
    assert_refused("t,load_W\n0,1\n0,2\n0,3\n1,1\n", "several values share each time");
    assert_refused("t,load_W\n0,1\n1,2 kg\n", "log.csv:3: \"2 kg\"");
    assert_refused("time,load_W\n45494.5,1\n45494.6,2\n", "seconds or a spreadsheet's date");
}

TEST(reads_bins_in_fahrenheit_and_passes_over_a_total) {
    hs_error error;
    hs_bins bins;
    hs_notes warnings = {0};
    const char *path = scratch_file("bins.csv", "Hours,Dry bulb (°F)\n8000,50\n700,95\n8700,Total\n");
    assert_ok(hs_bins_read(path, NULL, &bins, &warnings, &error), &error);
    assert_int_equal(bins.count, 2);
    assert_near(bins.dry_bulb_C[1], 35, 1e-12);
    assert_near(bins.hours[1], 700, 0);
    assert_warned(&warnings, "8700 hours");
    hs_bins_free(&bins);
    hs_notes_free(&warnings);

    path = scratch_file("bins.csv", "dry_bulb_C,hours\n10,100\n20,-5\n");
    assert_int_equal(hs_bins_read(path, NULL, &bins, NULL, &error), HS_BAD_INPUT);
    assert_contains(error.message, "bins.csv:3:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_times_and_units_in_every_ordinary_form),
        cmocka_unit_test(each_ambiguity_names_the_option_that_settles_it),
        cmocka_unit_test(bridges_bad_cells_and_says_where),
        cmocka_unit_test(two_values_at_one_time_are_a_step),
        cmocka_unit_test(refuses_rows_that_make_no_series),
        cmocka_unit_test(reads_bins_in_fahrenheit_and_passes_over_a_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
