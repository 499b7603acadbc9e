#include "base/numeric.h"
#include "physics/branch.h"
#include "physics/pump.h"
#include "support/check.h"

TEST(a_fit_recovers_a_pump_curve) {
    const double points[] = {0, 400e3, 0.01, 365e3, 0.02, 280e3, 0.03, 145e3};
    hs_pump_curve curve;
    assert_true(hs_pump_curve_fit(points, 4, &curve));
    assert_near(curve.shut_off_Pa, 400e3, 1e-3);
    assert_near(curve.droop_Pa_s_m3, 1e6, 1e-2);
    assert_near(curve.curvature_Pa_s2_m6, 2.5e8, 1);
    for (size_t count = 1; count <= 2; count++) {
        assert_true(hs_pump_curve_fit(points + 2, count, &curve));
        assert_near(hs_pump_rise_Pa(&curve, 1, 0.01), 365e3, 1e-6);
    }
    assert_false(hs_pump_curve_fit((const double[]){0, 1e5, 0.01, 2e5}, 2, &curve));
    assert_false(hs_pump_curve_fit((const double[]){0.01, 1e5, 0.01, 2e5}, 2, &curve));
}

TEST(a_pump_obeys_the_affinity_laws_and_its_inverse) {
    const hs_pump_curve curve = {400e3, 1e6, 2.5e8};
    assert_near(hs_pump_rise_Pa(&curve, 0.5, 0.01), 280e3 / 4, 1e-9);
    for (int i = -3; i <= 3; i++) {
        assert_near(hs_pump_flow_m3_s(&curve, 0.7, hs_pump_rise_Pa(&curve, 0.7, 0.01 * i)), 0.01 * i, 1e-15);
    }
    assert_near(hs_pump_flow_m3_s(&curve, 0, 0), 0, 0);
}

TEST(one_point_and_the_exponent_give_lenovos_gb300_drops) {
    static const double flow_L_min[] = {59, 71, 89, 119, 177};
    static const double drop_psi[] = {2.3, 3.2, 4.9, 8.5, 18.4};
    for (size_t i = 0; i < HS_COUNT_OF(drop_psi); i++) {
        assert_near(119 * hs_branch_flow(1, hs_branch_drive(drop_psi[i] / 8.5, 1, 1.9), 1.9), flow_L_min[i],
                    0.015 * flow_L_min[i]);
    }
}

TEST(laminar_flow_falls_with_viscosity_and_tiny_flow_is_linear) {
    assert_near(hs_branch_drive(1, 2, 1), 0.5, 1e-15);
    assert_near(hs_branch_drive(1, 2, 2), 1, 0);
    assert_near(hs_branch_flow(1, hs_branch_drive(1e-6, 1, 2), 2), 1e-6 / HS_LINEAR_BELOW, 1e-15);
    assert_near(hs_branch_flow(1, 0, 1.9), 0, 0);
}

TEST(branches_share_flow_by_resistance) {
    double branches[] = {1, 9, INFINITY};
    hs_branch_openings(branches, 3, 0, 2);
    assert_near(branches[0], 1, 1e-15);
    assert_near(branches[1], 1.0 / 3, 1e-15);
    assert_near(branches[2], 0, 0);
    assert_near(hs_branch_loss(0, 5, 0.2), 0.8, 1e-15);
    assert_near(hs_branch_loss(4, 5, 0.2), 1.2, 1e-15);
}

TEST(the_losses_along_every_path_of_a_manifold_add_up_to_the_whole) {
    double flow[] = {1, 1};
    hs_branch_openings(flow, 2, 0.5, 2);
    const double segment = 0.5 / (1 + 4);
    const double first = segment * hs_square(flow[0] + flow[1]);
    assert_near(first + hs_square(flow[0]), 1, 1e-14);
    assert_near(first + (segment + 1) * hs_square(flow[1]), 1, 1e-14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fit_recovers_a_pump_curve),
        cmocka_unit_test(a_pump_obeys_the_affinity_laws_and_its_inverse),
        cmocka_unit_test(one_point_and_the_exponent_give_lenovos_gb300_drops),
        cmocka_unit_test(laminar_flow_falls_with_viscosity_and_tiny_flow_is_linear),
        cmocka_unit_test(branches_share_flow_by_resistance),
        cmocka_unit_test(the_losses_along_every_path_of_a_manifold_add_up_to_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
