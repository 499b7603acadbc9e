#include <math.h>
#include <string.h>

#include "base/numeric.h"
#include "base/random.h"
#include "base/unit_table.h"
#include "support/check.h"

static double parsed(hs_quantity kind, const char *text) {
    hs_error error;
    double value = NAN;
    assert_ok(hs_quantity_parse(kind, text, &value, &error), &error);
    return value;
}

/* The factors are those of NIST Special Publication 811, appendix B, to its seven figures. */
TEST(converts_us_units) {
    static const struct {
        hs_quantity kind;
        const char *text;
        double want;
    } cases[] = {
        {HS_POWER, "1 RT", 3516.853},
        {HS_POWER, "1 Btu/h", 0.2930711},
        {HS_POWER, "1 hp", 745.6999},
        {HS_FLOW, "1 gpm", 6.309020e-5},
        {HS_FLOW, "1 CFM", 4.719474e-4},
        {HS_VOLUME, "1 gal", 3.785412e-3},
        {HS_PRESSURE, "1 psi", 6894.757},
        {HS_PRESSURE, "1 ft", 2989.067},
        {HS_PRESSURE, "1 inH2O", 249.0889},
        {HS_LENGTH, "1 in", 0.0254},
        {HS_HEAT_CAPACITY, "1 Btu/F", 1899.101},
        {HS_SPECIFIC_HEAT, "1 Btu/lb-F", 4186.8},
        {HS_DENSITY, "1 lb/ft3", 16.01846},
        {HS_DIFFERENCE, "18 F", 10},
        {HS_PER_KELVIN, "1 %/F", 0.018},
        {HS_WARMING_RATE, "108 F/min", 1},
    };
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        assert_near(parsed(cases[i].kind, cases[i].text), cases[i].want, 5e-7 * cases[i].want);
    }
}

TEST(round_figures_stay_exact) {
    assert_near(parsed(HS_TEMPERATURE, "86 F"), 30, 0);
    assert_near(parsed(HS_FRACTION, "85 %"), 0.85, 0);
    assert_near(parsed(HS_DURATION, "300 ms"), 0.3, 0);
    assert_near(parsed(HS_DURATION, "45"), 45, 0);
}

TEST(case_matters_only_between_milli_and_mega) {
    assert_near(parsed(HS_VOLUME, "20 M3"), 20, 0);
    assert_near(parsed(HS_FLOW, "3600 M3/H"), 1, 0);
    assert_near(parsed(HS_DURATION, "2 MIN"), 120, 0);
    assert_near(parsed(HS_LENGTH, "5 MM"), 0.005, 0);
    assert_near(parsed(HS_PRESSURE, "1 mpa"), 1e6, 0);
    assert_near(parsed(HS_TEMPERATURE, "86 DEGREES F"), 30, 0);
    assert_false(hs_unit_find(HS_POWER, "mw", &(hs_conversion){0}));
    assert_false(hs_unit_find(HS_VOLUME, "ML", &(hs_conversion){0}));
}

TEST(reads_typeset_forms) {
    assert_near(parsed(HS_TEMPERATURE, "\u22125\u00a0\u00b0C"), -5, 0);
    assert_near(parsed(HS_TEMPERATURE, " 30degC "), 30, 0);
    assert_near(parsed(HS_TEMPERATURE, "30\u2103"), 30, 0);
    assert_near(parsed(HS_FLOW, "3600 m\u00b3/h"), 1, 0);
    assert_near(parsed(HS_VOLUME, "2m^3"), 2, 0);
    assert_near(parsed(HS_SPECIFIC_HEAT, "4 kJ/(kg\u00b7K)"), 4000, 0);
    assert_near(parsed(HS_POWER, "1.5e2 kw"), 150e3, 0);
}

TEST(adds_up_compound_durations) {
    assert_near(parsed(HS_DURATION, "9 min 30 s"), 570, 0);
    assert_near(parsed(HS_DURATION, "1h30min"), 5400, 0);
}

TEST(refuses_what_it_cannot_be_sure_of) {
    static const struct {
        hs_quantity kind;
        const char *text;
        const char *says;
    } cases[] = {
        {HS_POWER, "1200", "needs a unit"},
        {HS_POWER, "1,200 W", "thousands"},
        {HS_POWER, "1 200 W", "thousands"},
        {HS_POWER, "1.200.000 W", "thousands"},
        {HS_VOLUME, "1,5 m3", "decimal point"},
        {HS_POWER, "24 mW", "kW, MW"},
        {HS_POWER, "5 L/min", "of a flow"},
        {HS_POWER, "nan W", "finite"},
        {HS_PLAIN, "inf", "finite"},
        {HS_PLAIN, "0x10", "decimal"},
        {HS_PLAIN, "", "number"},
        {HS_PLAIN, "1e999", "too large"},
        {HS_POWER, "1e308 GW", "too large"},
        {HS_DURATION, "5 m", "min"},
        {HS_DURATION, "9 min 30", "unit"},
        {HS_DURATION, "30 s 9 min", "unit"},
        {HS_DURATION, "-1 min 30 s", "unit"},
        {HS_TEMPERATURE, "30-35 C", "unit"},
    };
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        hs_error error;
        double value = 0;
        assert_int_equal(hs_quantity_parse(cases[i].kind, cases[i].text, &value, &error), HS_BAD_INPUT);
        assert_contains(error.message, cases[i].says);
    }
}

TEST(finds_a_unit_alone) {
    hs_conversion conversion;
    assert_true(hs_unit_find(HS_TEMPERATURE, "\u00b0F", &conversion));
    assert_near(212 * conversion.scale + conversion.offset, 100, 1e-12);
    assert_false(hs_unit_find(HS_POWER, "kWh", &conversion));
}

TEST(no_spelling_is_shadowed_by_another) {
    for (hs_quantity kind = HS_PLAIN; kind < HS_QUANTITY_KINDS; kind++) {
        const hs_unit_table *table = hs_unit_table_of(kind);
        for (const hs_unit *unit = table->units; unit < table->units + table->unit_count; unit++) {
            for (size_t s = 0; s < HS_MOST_SPELLINGS && unit->spellings[s] != NULL; s++) {
                /* A unit of the inverse is no scale, so a data file cannot be in it. */
                hs_conversion conversion = {.scale = unit->times / unit->per};
                assert_int_equal(hs_unit_find(kind, unit->spellings[s], &conversion), unit->per > 0);
                assert_near(conversion.scale, unit->times / unit->per, 0);
            }
        }
    }
}

TEST(shows_values_for_people) {
    assert_string_equal(hs_show_within(HS_DURATION, 410.52, 0.6, HS_UNITS_SI).text, "6 min 51 s");
    assert_string_equal(hs_show_within(HS_DURATION, 410.52, 0.05, HS_UNITS_SI).text, "6 min 50.5 s");
    assert_string_equal(hs_show_within(HS_DURATION, 7325, 1, HS_UNITS_SI).text, "2 h 2 min 5 s");
    assert_string_equal(hs_show(HS_POWER, 4.2e6, HS_UNITS_SI).text, "4.2 MW");
    assert_string_equal(hs_show(HS_DURATION, 570, HS_UNITS_SI).text, "9 min 30 s");
    assert_string_equal(hs_show(HS_DURATION, -239, HS_UNITS_SI).text, "-239 s");
    assert_string_equal(hs_show(HS_DURATION, 179.8, HS_UNITS_SI).text, "3 min");
    assert_string_equal(hs_show(HS_TEMPERATURE, 30, HS_UNITS_US).text, "86 F");
    assert_string_equal(hs_show(HS_TEMPERATURE, -0.01, HS_UNITS_SI).text, "0 C");
    assert_string_equal(hs_show(HS_VOLUME, 366, HS_UNITS_US).text, "96687 gal");
    assert_string_equal(hs_show_exactly(HS_FLOW, parsed(HS_FLOW, "155 L/min")).text, "155 L/min");
    assert_string_equal(hs_show_exactly(HS_POWER, parsed(HS_POWER, "700 RT")).text, "700 RT");
}

TEST(what_is_shown_reads_back) {
    for (hs_quantity kind = HS_PLAIN; kind < HS_QUANTITY_KINDS; kind++) {
        for (uint64_t draw = 0; draw < 100; draw++) {
            const double value =
                (draw % 4 == 0 ? -1 : 1) * pow(10, 20 * hs_random_uniform(hs_key(kind, draw)) - 8);
            const double rounding = kind == HS_TEMPERATURE ? 0.05 : 0;
            assert_near(parsed(kind, hs_show_exactly(kind, value).text), value, 0);
            assert_near(parsed(kind, hs_show(kind, value, HS_UNITS_SI).text), value,
                        0.007 * fabs(value) + rounding);
            assert_near(parsed(kind, hs_show(kind, value, HS_UNITS_US).text), value,
                        0.007 * fabs(value) + rounding);
        }
    }
}

TEST(a_message_changes_its_units_but_not_the_users_words) {
    char buffer[200];
    hs_text text = hs_text_in(buffer, sizeof buffer);
    hs_text_add_in_units(
        &text, "rack3 C.csv: \"at 20 C\" is -40 C (5 K), by 10 K/min for 2 min with 3 CDUs of 100 C.",
        HS_UNITS_US);
    assert_string_equal(
        buffer, "rack3 C.csv: \"at 20 C\" is -40 F (9 F), by 18 F/min for 2 min with 3 CDUs of 212 F.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(converts_us_units),
        cmocka_unit_test(round_figures_stay_exact),
        cmocka_unit_test(case_matters_only_between_milli_and_mega),
        cmocka_unit_test(reads_typeset_forms),
        cmocka_unit_test(adds_up_compound_durations),
        cmocka_unit_test(refuses_what_it_cannot_be_sure_of),
        cmocka_unit_test(finds_a_unit_alone),
        cmocka_unit_test(no_spelling_is_shadowed_by_another),
        cmocka_unit_test(shows_values_for_people),
        cmocka_unit_test(what_is_shown_reads_back),
        cmocka_unit_test(a_message_changes_its_units_but_not_the_users_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
