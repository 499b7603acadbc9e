#include "physics/tank.h"

#include "base/random.h"
#include "support/check.h"

enum { MOST_CELLS = 400 };

static double draw(uint64_t purpose, uint64_t index) {
    return hs_random_uniform(hs_key(purpose, index));
}

TEST(a_column_delays_a_step_by_its_volume) {
    double cells[HS_COLUMN_CELLS(8)];
    const hs_column column = {cells, 8};
    hs_column_fill(column, 10);
    for (int i = 0; i < 40; i++) {
        assert_near(hs_affine_at(hs_column_outflow(column, 0.25), 30), i < 32 ? 10 : 30, 1e-12);
        hs_column_push(column, 0.25, 30);
    }
}

TEST(a_column_conserves_heat_both_ways_and_beyond_its_volume) {
    static const double scales[] = {0, 1e-9, 0.3, 1, 4, 30};
    double cells[HS_COLUMN_CELLS(8)];
    const hs_column column = {cells, 8};
    hs_column_fill(column, 20);
    for (uint64_t i = 0; i < 20000; i++) {
        const double any = scales[(size_t)(6 * draw(1, i))] * (2 * draw(2, i) - 1);
        const double amount = i % 200 < 100 ? any : round(2 * any) / 2;
        const double inlet_C = 10 + 20 * draw(3, i);
        const double outlet_C = hs_affine_at(hs_column_outflow(column, amount), inlet_C);
        const double before_C = hs_column_mean_C(column);
        hs_column_push(column, amount, inlet_C);
        assert_near(8 * (hs_column_mean_C(column) - before_C), fabs(amount) * (inlet_C - outlet_C), 1e-11);
        assert_between(outlet_C, 10, 30);
        if (i % 200 == 99) {
            hs_column_fill(column, 20); /* so that the half parcels that follow land on the parcels' edges */
        }
    }
}

TEST(mixing_conserves_heat_and_leaves_a_stable_bounded_tank) {
    double cells[HS_COLUMN_CELLS(20)];
    double scratch[2 * 21];
    const hs_column column = {cells, 20};
    hs_column_fill(column, 20);
    for (uint64_t i = 0; i < 2000; i++) {
        hs_column_push(column, round(24 * draw(4, i) - 12) / 4, 10 + 20 * draw(5, i));
        const double mean_C = hs_column_mean_C(column);
        hs_tank_diffuse(column, 1e-3 * draw(6, i), scratch);
        assert_near(hs_column_mean_C(column), mean_C, 1e-12);
        hs_tank_overturn(column, scratch);
        assert_near(hs_column_mean_C(column), mean_C, 1e-12);
        for (size_t k = 0; k < 20; k++) {
            assert_between(cells[k], cells[k + 1] - 1e-9, 30);
        }
        assert_between(cells[20], 10, 30);
    }
}

TEST(overturn_mixes_only_the_unstable_layers) {
    double cells[] = {30, 20, 26, 10, 10, 1};
    double scratch[2 * 5];
    hs_tank_overturn((hs_column){cells, 4}, scratch);
    const double want_C[] = {30, 23, 23, 10};
    for (size_t i = 0; i < 4; i++) {
        assert_near(cells[i], want_C[i], 1e-12);
    }
}

/* The turnovers after which the outlet has risen by a tenth of an inlet step. */
static double breakthrough(double dispersion, size_t count) {
    const double turnovers = 1.0 / 1500;
    double cells[HS_COLUMN_CELLS(MOST_CELLS)];
    double scratch[MOST_CELLS + 1];
    const hs_column column = {cells, count};
    hs_column_fill(column, 0);
    int steps = 0;
    for (; hs_column_outflow(column, 0).offset < 0.1; steps++) {
        hs_column_push(column, turnovers * (double)count, 1);
        hs_tank_diffuse(column, dispersion * turnovers, scratch);
    }
    return steps * turnovers;
}

TEST(a_tank_breaks_through_at_its_efficiency_whatever_its_cells) {
    static const double efficiencies[] = {0.3, 0.5, 0.8, 0.9, 0.95, 0.99};
    for (size_t i = 0; i < HS_COUNT_OF(efficiencies); i++) {
        for (size_t count = 50; count <= MOST_CELLS; count *= 2) {
            assert_near(breakthrough(hs_tank_dispersion(efficiencies[i]), count), efficiencies[i],
                        0.002 + 0.5 / (double)count);
        }
    }
}

TEST(the_hand_formulas_match_worked_examples) {
    assert_near(hs_tank_volume_m3(4.2e6, 600, 4.186e6, 10, 0.8), 75.25, 0.01);
    assert_near(hs_tank_froude(0.1, 10, 0.25, 0.002), 0.5712, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_delays_a_step_by_its_volume),
        cmocka_unit_test(a_column_conserves_heat_both_ways_and_beyond_its_volume),
        cmocka_unit_test(mixing_conserves_heat_and_leaves_a_stable_bounded_tank),
        cmocka_unit_test(overturn_mixes_only_the_unstable_layers),
        cmocka_unit_test(a_tank_breaks_through_at_its_efficiency_whatever_its_cells),
        cmocka_unit_test(the_hand_formulas_match_worked_examples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
