#include "physics/moist_air.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/files.h"

/* ASHRAE Handbook of Fundamentals, chapter 1, tables 1 and 2. */
TEST(matches_the_ashrae_tables) {
    assert_near(hs_air_pressure_at_Pa(1500), 84556, 2);
    assert_near(hs_air_density_kg_m3(15, 101325), 1.225, 0.001);
    assert_near(hs_air_saturated_humidity(20, 101325), 0.01476, 2e-5);
    assert_near(hs_air_saturated_enthalpy_J_kg(20, 101325), 57.56e3, 100);
    assert_near(hs_air_saturated_enthalpy_J_kg(40, 101325), 166.69e3, 300);
}

TEST(saturated_air_has_no_wet_bulb_depression) {
    assert_near(hs_air_wet_bulb_from_humidity_C(30, 1, 101325), 30, 1e-4);
    assert_near(hs_air_wet_bulb_from_dew_point_C(30, 31, 101325), 30, 1e-4);
}

TEST(wet_bulb_matches_coolprop_above_freezing) {
    enum { DRY_BULB, PERCENT, PRESSURE, WET_BULB, DEW_POINT, COLUMNS };
    FILE *file = fopen(data_path_or_skip("properties/psychrometrics.csv"), "r");
    assert_non_null(file);
    size_t compared = 0;
    for (char line[256]; fgets(line, sizeof line, file) != NULL;) {
        double row[COLUMNS];
        char *cell = line;
        for (size_t i = 0; i < COLUMNS; i++, cell++) {
            row[i] = strtod(cell, &cell);
        }
        if (row[WET_BULB] > 0) {
            assert_near(hs_air_wet_bulb_from_humidity_C(row[DRY_BULB], row[PERCENT] / 100, row[PRESSURE]),
                        row[WET_BULB], 0.02);
            compared++;
        }
        if (row[DEW_POINT] > 0) {
            assert_near(hs_air_wet_bulb_from_dew_point_C(row[DRY_BULB], row[DEW_POINT], row[PRESSURE]),
                        row[WET_BULB], 0.02);
        }
    }
    assert_int_equal(fclose(file), 0);
    assert_true(compared > 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_ashrae_tables),
        cmocka_unit_test(saturated_air_has_no_wet_bulb_depression),
        cmocka_unit_test(wet_bulb_matches_coolprop_above_freezing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
