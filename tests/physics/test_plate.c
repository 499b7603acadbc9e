#include "physics/plate.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

#include "physics/lump.h"
#include "support/check.h"

static const hs_plate_stack STACK = {.plate_J_K = 480, .die_J_K = 30, .die_K_W = 0.012};

/* OCP's OAI liquid cooling guidelines: a 1 kW module with PG25. */
TEST(one_rating_point_gives_the_ocp_table) {
    static const double flow_L_min[] = {0.4, 0.6, 0.8, 1.0, 1.4, 2.0, 2.4};
    static const double resistance_K_W[] = {0.0389, 0.0300, 0.0265, 0.0245, 0.0220, 0.0204, 0.0197};
    const double stream_per_L_min = 3990.0 / 60;
    const double ua_W_K = hs_plate_ua_W_K(0.0220, 1.4 * stream_per_L_min);
    for (size_t i = 0; i < HS_COUNT_OF(flow_L_min); i++) {
        assert_near(1 / hs_plate_conductance_W_K(ua_W_K, flow_L_min[i] * stream_per_L_min), resistance_K_W[i],
                    (i == 4 ? 1e-12 : 0.08) * resistance_K_W[i]);
    }
}

TEST(a_plate_is_bounded_by_its_stream) {
    assert_near(hs_plate_conductance_W_K(hs_plate_ua_W_K(0.01, 100), 40), 40, 1e-12);
    assert_true(isnan(hs_plate_ua_W_K(0.005, 100)));
    assert_near(hs_plate_conductance_W_K(50, 0), 0, 0);
}

static int rates(double time_s __attribute__((unused)), const double rise_K[], double rate_K_s[],
                 void *conductance_W_K) {
    const double passed_W = (rise_K[1] - rise_K[0]) / STACK.die_K_W;
    rate_K_s[0] = (passed_W - *(const double *)conductance_W_K * rise_K[0]) / STACK.plate_J_K;
    rate_K_s[1] = (1000 - passed_W) / STACK.die_J_K;
    return GSL_SUCCESS;
}

TEST(two_lumps_agree_with_an_independent_integrator) {
    double conductances_W_K[] = {0, 1e-9, 50, 5000};
    static const double steps_s[] = {1e-6, 0.05, 1, 100};
    for (size_t i = 0; i < HS_COUNT_OF(conductances_W_K); i++) {
        const gsl_odeiv2_system system = {rates, NULL, 2, &conductances_W_K[i]};
        gsl_odeiv2_driver *driver =
            gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rk8pd, 1e-6, 1e-12, 0);
        double time_s = 0;
        double rise_K[] = {15, 4};
        for (size_t k = 0; k < HS_COUNT_OF(steps_s); k++) {
            assert_int_equal(gsl_odeiv2_driver_apply(driver, &time_s, steps_s[k], rise_K), GSL_SUCCESS);
            const hs_plate_response response = hs_plate_respond(&STACK, conductances_W_K[i], steps_s[k]);
            assert_near(hs_plate_row_at_K(&response.plate, 15, 4, 1000), rise_K[0], 1e-9);
            assert_near(hs_plate_row_at_K(&response.die, 15, 4, 1000), rise_K[1], 1e-9);
        }
        gsl_odeiv2_driver_free(driver);
    }
}

TEST(a_huge_step_lands_on_the_steady_state) {
    const hs_plate_stack stacks[] = {STACK, {480, 0, 0.012}};
    for (size_t i = 0; i < HS_COUNT_OF(stacks); i++) {
        const hs_plate_response response = hs_plate_respond(&stacks[i], 50, 1e9);
        assert_near(hs_plate_row_at_K(&response.plate, 15, 4, 1000), 20, 1e-9);
        assert_near(hs_plate_row_at_K(&response.die, 15, 4, 1000), 32, 1e-9);
    }
}

TEST(a_stirred_volume_decays_exponentially_and_conserves_heat) {
    static const double conductances_W_K[] = {0, 1e-3, 0.02, 50, 1e7};
    for (size_t i = 0; i < HS_COUNT_OF(conductances_W_K); i++) {
        const double conductance_W_K = conductances_W_K[i];
        const hs_lump lump = hs_lump_over(40, 500, conductance_W_K, 4);
        assert_near(hs_lump_end_C(&lump, 0, 30), 30 + 10 * exp(-conductance_W_K * 4 / 500), 1e-12);
        const double mean_C = hs_affine_at(hs_lump_mean(&lump, 200), 30);
        assert_near(500 * (hs_lump_end_C(&lump, 200, 30) - 40), 4 * (200 + conductance_W_K * (30 - mean_C)),
                    1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_rating_point_gives_the_ocp_table),
        cmocka_unit_test(a_plate_is_bounded_by_its_stream),
        cmocka_unit_test(two_lumps_agree_with_an_independent_integrator),
        cmocka_unit_test(a_huge_step_lands_on_the_steady_state),
        cmocka_unit_test(a_stirred_volume_decays_exponentially_and_conserves_heat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
