#include <math.h>

#include "study/calc/cdu_check.h"
#include "study/calc/screening.h"
#include "support/check.h"
#include "support/files.h"

static const double WATER_J_M3_K = 994.0 * 4179; /* at 35 C */

static hs_fluid water(void) {
    hs_fluid fluid;
    hs_error error;
    assert_ok(hs_fluid_find("water", &fluid, &error), &error);
    return fluid;
}

TEST(capture_is_the_heat_in_the_coolant_over_the_power) {
    const hs_fluid coolant = water();
    const hs_capture_balance rack =
        hs_balance_capture(&coolant, (hs_capture_balance){1e5, .heat = {30, NAN, 10, .flow_m3_s = 2e-3}});
    assert_near(rack.capture, WATER_J_M3_K * 2e-3 * 10 / 1e5, 1e-3);
    assert_near(rack.air_W, 1e5 - WATER_J_M3_K * 2e-3 * 10, 100);
}

TEST(a_tank_gives_its_volume_or_its_time) {
    const hs_fluid coolant = water();
    const hs_heat_balance heat = {30, 1e6, 10, .flow_m3_s = NAN};
    assert_near(hs_balance_tank(&coolant, (hs_tank_balance){heat, 0.8, 600, .volume_m3 = NAN}).volume_m3,
                1e6 * 600 / (WATER_J_M3_K * 10 * 0.8), 0.02);
    assert_near(hs_balance_tank(&coolant, (hs_tank_balance){heat, 0.8, NAN, .volume_m3 = 10}).time_s,
                10 * 0.8 * WATER_J_M3_K * 10 / 1e6, 0.4);
}

TEST(a_cdu_at_half_its_rated_approach_moves_half_its_rating) {
    const hs_cdu_datasheet unit = {water(), water(), 26, 1e6, 0.8, {4, 0.025, 0.025}, {2, 0.025, 0.025}};
    const hs_cdu_duty duty = {6e5, 10, .duty_pumps = NAN, .rated_head_Pa = NAN};
    hs_cdu_capacity capacity;
    hs_cdu_margins margins;
    hs_error error;
    assert_ok(hs_cdu_check(&unit, &duty, &capacity, &margins, &error), &error);
    assert_near(capacity.capacity_W, 5e5, 1);
    assert_near(margins.heat_margin, -0.2, 1e-5);
    assert_false(margins.carries);
}

TEST(chillers_of_cop_5_for_a_quarter_of_the_hours_add_a_twentieth) {
    const hs_screening site = {
        .it_W = 1e6, .ups_efficiency = 1, .capture = 1, .cop = 5, .supply_C = 30, .approach_K = 5};
    const hs_screening_climate climate = {
        .bins = scratch_file("bins.csv", "dry bulb (C),hours\n10,6570\n30,2190\n")};
    hs_screening_result sum;
    hs_error error;
    assert_ok(hs_screen_pue(&site, &climate, &sum, NULL, &error), &error);
    assert_near(sum.pue, 1.05, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(capture_is_the_heat_in_the_coolant_over_the_power),
        cmocka_unit_test(a_tank_gives_its_volume_or_its_time),
        cmocka_unit_test(a_cdu_at_half_its_rated_approach_moves_half_its_rating),
        cmocka_unit_test(chillers_of_cop_5_for_a_quarter_of_the_hours_add_a_twentieth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
