#include "physics/fluid.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "support/check.h"
#include "support/files.h"

static hs_fluid named(const char *name) {
    hs_fluid fluid;
    hs_error error;
    assert_ok(hs_fluid_find(name, &fluid, &error), &error);
    return fluid;
}

/* `row` is temperature, density, specific heat and viscosity. */
static void assert_matches(const char *name, const double row[4]) {
    const hs_fluid fluid = named(name);
    const hs_fluid_properties got = hs_fluid_at(&fluid, row[0]);
    assert_near(got.density_kg_m3 / row[1], 1, 0.005);
    assert_near(got.specific_heat_J_kg_K / row[2], 1, 0.005);
    assert_near(got.viscosity_Pa_s / row[3], 1, 0.03);
}

/* Expected properties and freezing points are CoolProp 7.1.0's. */
TEST(matches_published_points) {
    assert_matches("water", (double[]){10, 999.75, 4194.78, 0.00130581});
    assert_matches("water", (double[]){95, 961.934, 4209.95, 0.000297112});
    assert_matches("pg25", (double[]){0, 1031.24, 3863.51, 0.0054185});
    assert_matches("pg25-mass", (double[]){-5, 1026.92, 3860.17, 0.00704778});
    assert_matches("pg50-mass", (double[]){20, 1039.06, 3530.19, 0.00639361});
    assert_matches("eg30-mass", (double[]){95, 993.265, 3911.09, 0.000528066});
    assert_matches("eg50", (double[]){20, 1073.35, 3280.60, 0.00388407});
}

static void assert_matches_table(const char *name, const char *table) {
    FILE *file = fopen(data_path_or_skip(table), "r");
    char line[256];
    assert_non_null(fgets(line, sizeof line, file));
    size_t rows = 0;
    for (; fgets(line, sizeof line, file) != NULL; rows++) {
        double row[4];
        char *at = line;
        for (size_t i = 0; i < HS_COUNT_OF(row); i++, at++) {
            row[i] = strtod(at, &at);
        }
        assert_matches(name, row);
    }
    assert_int_equal(fclose(file), 0);
    assert_true(rows >= 20);
}

TEST(matches_whole_tables) {
    assert_matches_table("water", "properties/water.csv");
    assert_matches_table("pg25-volume", "properties/pg25_vol.csv");
    assert_matches_table("pg25-mass", "properties/pg25_mass.csv");
    assert_matches_table("pg30-mass", "properties/pg30_mass.csv");
    assert_matches_table("pg40-mass", "properties/pg40_mass.csv");
    assert_matches_table("eg30-mass", "properties/eg30_mass.csv");
}

TEST(glycol_widens_the_liquid_range) {
    assert_near(named("water").freezing_C, 0, 0);
    assert_near(named("pg25").freezing_C, -9.97, 0.1);
    assert_near(named("pg25-mass").freezing_C, -9.79, 0.1);
    assert_near(named("pg40-mass").freezing_C, -20.57, 0.1);
    assert_near(named("eg30-mass").freezing_C, -14.58, 0.1);
    assert_near(named("eg60").freezing_C, -52.02, 0.3);
    /* 0.1 kg in 0.9 kg of water is 1.79 mol/kg, and water's ebullioscopic constant is 0.512 K kg/mol. */
    assert_near(named("eg10-mass").boiling_C, 100.92, 0.02);
}

static void assert_thickens_and_holds_less_heat(const char *pattern) {
    hs_fluid thinner = named("water");
    for (int percent = 2; percent <= 60; percent += 2) {
        char name[32];
        (void)snprintf(name, sizeof name, pattern, percent);
        const hs_fluid fluid = named(name);
        assert_true(fluid.freezing_C < thinner.freezing_C);
        for (int celsius = 0; celsius <= 70; celsius += 5) {
            const hs_fluid_properties here = hs_fluid_at(&fluid, celsius);
            assert_true(here.viscosity_Pa_s > hs_fluid_at(&thinner, celsius).viscosity_Pa_s);
            assert_true(here.viscosity_Pa_s > hs_fluid_at(&fluid, celsius + 5).viscosity_Pa_s);
            assert_true(here.specific_heat_J_kg_K < hs_fluid_at(&thinner, celsius).specific_heat_J_kg_K);
        }
        thinner = fluid;
    }
}

TEST(the_fits_do_not_wander_between_their_points) {
    assert_thickens_and_holds_less_heat("pg%d");
    assert_thickens_and_holds_less_heat("eg%d");
    assert_thickens_and_holds_less_heat("pg%d-mass");
    assert_thickens_and_holds_less_heat("eg%d-mass");
}

TEST(properties_are_held_beyond_the_liquid_range) {
    const hs_fluid water = named("water");
    assert_near(hs_fluid_heat_J_m3_K(&water, -260), hs_fluid_heat_J_m3_K(&water, 0), 0);
    assert_near(hs_fluid_heat_J_m3_K(&water, 900), hs_fluid_heat_J_m3_K(&water, 100), 0);
}

TEST(reads_names_as_people_write_them) {
    const double mass_share = 0.25 * 1036.1 / (0.25 * 1036.1 + 0.75 * 998.2);
    assert_near(named("PG25").glycol_mass_share, mass_share, 1e-12);
    assert_near(named("PG-25").glycol_mass_share, mass_share, 1e-12);
    assert_near(named("eg37.5-mass").glycol_mass_share, 0.375, 0);
    assert_int_equal(named("pg0").kind, HS_WATER);
}

TEST(refuses_other_names) {
    static const char *const NAMES[] = {"",       "oil",  "pg",     "pg25-weight", "pg1e1",
                                        "pg0x10", "pg61", "pg0.25", "pgnan"};
    for (size_t i = 0; i < HS_COUNT_OF(NAMES); i++) {
        hs_fluid fluid;
        hs_error error;
        assert_int_equal(hs_fluid_find(NAMES[i], &fluid, &error), HS_BAD_INPUT);
        assert_contains(error.message, NAMES[i]);
    }
}

TEST(interpolates_a_table) {
    const double rows[] = {10, 900, 2000, 0.016, 30, 880, 2100, 0.004, 70, 840, 2300, 0.001};
    hs_fluid oil;
    hs_error error;
    assert_ok(hs_fluid_tabulate(rows, 3, &oil, &error), &error);
    assert_near(hs_fluid_heat_J_m3_K(&oil, 20), 890 * 2050, 1e-6);
    assert_near(hs_fluid_at(&oil, 50).viscosity_Pa_s, 0.002, 1e-15);
    assert_near(hs_fluid_at(&oil, -40).density_kg_m3, 900, 0);
    assert_near(hs_fluid_at(&oil, 200).density_kg_m3, 840, 0);
    assert_ok(hs_fluid_tabulate(rows, 1, &oil, &error), &error);
    assert_near(hs_fluid_at(&oil, 50).viscosity_Pa_s, 0.016, 0);
}

TEST(refuses_a_bad_table_by_row) {
    hs_fluid oil;
    hs_error error;
    assert_int_equal(hs_fluid_tabulate((double[]){30, 900, 2000, 1, 10, 900, 2000, 1}, 2, &oil, &error),
                     HS_BAD_INPUT);
    assert_contains(error.message, "row 2: each temperature");
    assert_int_equal(hs_fluid_tabulate((double[]){30, 900, 2000, 0}, 1, &oil, &error), HS_BAD_INPUT);
    assert_contains(error.message, "row 1: density");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_published_points),
        cmocka_unit_test(matches_whole_tables),
        cmocka_unit_test(glycol_widens_the_liquid_range),
        cmocka_unit_test(the_fits_do_not_wander_between_their_points),
        cmocka_unit_test(properties_are_held_beyond_the_liquid_range),
        cmocka_unit_test(reads_names_as_people_write_them),
        cmocka_unit_test(refuses_other_names),
        cmocka_unit_test(interpolates_a_table),
        cmocka_unit_test(refuses_a_bad_table_by_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
