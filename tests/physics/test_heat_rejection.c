#include <stdio.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "physics/chiller.h"
#include "physics/cooler.h"
#include "physics/exchanger.h"
#include "support/check.h"
#include "support/files.h"

enum { MOST_ROWS = 32, MOST_COLUMNS = 10 };
static const double MODELICA_J_KG_K = 4184;

/* Results of the Modelica Buildings library. */
static size_t read_reference(const char *name, double rows[MOST_ROWS][MOST_COLUMNS]) {
    FILE *file = fopen(data_path_or_skip(name), "r");
    assert_non_null(file);
    char line[256];
    size_t count = 0;
    assert_non_null(fgets(line, sizeof line, file));
    for (; count < MOST_ROWS && fgets(line, sizeof line, file) != NULL; count++) {
        char *rest = line;
        for (size_t i = 0; i < MOST_COLUMNS; i++) {
            rows[count][i] = strtod(rest + (*rest == ','), &rest);
        }
    }
    assert_int_equal(fclose(file), 0);
    assert_true(count > 1);
    return count;
}

TEST(exchangers_follow_the_textbook_effectiveness) {
    assert_near(hs_counterflow_conductance_W_K(200, 100, 100), 100 * 2.0 / 3, 1e-12);
    assert_near(hs_counterflow_conductance_W_K(200, 100, 200), 100 * (1 - exp(-1)) / (1 - exp(-1) / 2),
                1e-12);
    assert_near(hs_crossflow_conductance_W_K(200, 100, 1e15), 100 * (1 - exp(-2)), 1e-9);
    assert_near(hs_counterflow_conductance_W_K(200, 0, 100), 0, 0);
    assert_near(hs_crossflow_conductance_W_K(200, 100, 0), 0, 0);
    for (int cold_W_K = 50; cold_W_K <= 200; cold_W_K *= 2) {
        assert_near(hs_counterflow_ua_W_K(hs_counterflow_conductance_W_K(200, 100, cold_W_K), 100, cold_W_K),
                    200, 1e-9);
        assert_near(hs_crossflow_ua_W_K(hs_crossflow_conductance_W_K(200, 100, cold_W_K), 100, cold_W_K), 200,
                    1e-7);
    }
    assert_true(isnan(hs_counterflow_ua_W_K(100, 100, 200)));
}

TEST(one_rating_of_the_delta_gocool_gives_its_others) {
    static const struct {
        double heat_W, approach_K, flow_L_min;
    } points[] = {{1016e3, 4, 1524}, {1500e3, 6, 1500}, {1375e3, 6, 1650}, {1250e3, 5, 1500}};
    const double cold_W_K = 1300 * 4150.0 / 60;
    const hs_exchanger exchanger = hs_exchanger_rate(1016e3, 4, 1524 * 3990.0 / 60, cold_W_K, 0.8);
    for (size_t i = 0; i < HS_COUNT_OF(points); i++) {
        assert_near(hs_exchanger_capacity_W(&exchanger, points[i].approach_K,
                                            points[i].flow_L_min * 3990 / 60, cold_W_K),
                    points[i].heat_W, (i == 0 ? 1e-12 : 0.05) * points[i].heat_W);
    }
}

TEST(the_exchanger_agrees_with_modelica) {
    double rows[MOST_ROWS][MOST_COLUMNS] = {0};
    const size_t count = read_reference("modelica/heat_exchanger.csv", rows);
    const double hot_W_K = 20 * MODELICA_J_KG_K;
    const hs_exchanger exchanger =
        hs_exchanger_rate(1e6, 15 - 1e6 / hot_W_K, hot_W_K, 25 * MODELICA_J_KG_K, 0.8);
    for (size_t i = 0; i < count; i++) {
        const double *row = rows[i];
        const double conductance_W_K =
            hs_exchanger_conductance_W_K(&exchanger, row[0] * MODELICA_J_KG_K, row[1] * MODELICA_J_KG_K, 1);
        assert_near(conductance_W_K * (row[2] - row[3]), row[4], 0.01 * fabs(row[4]));
    }
}

static double rejected_W(const hs_cooler *cooler, hs_cooler_duty duty, double fan_speed) {
    const hs_cooler_setting setting = hs_cooler_set(cooler, &duty);
    return hs_cooler_conductance_W_K(&setting, fan_speed) * (duty.entering_C - duty.sink_C);
}

TEST(coolers_reproduce_their_rating_and_need_flow_and_air) {
    const hs_cooler_spec spec = {.approach_K = 5,
                                 .design_load_W = 1e6,
                                 .rated_air_C = 25,
                                 .air_rise_K = 7,
                                 .exchanger_approach_K = 1.5};
    for (int evaporative = 0; evaporative <= 1; evaporative++) {
        hs_cooler cooler;
        assert_true(hs_cooler_rate(&spec, evaporative, 10, &cooler));
        hs_cooler_duty duty = {1e5, 40 + 1.5 * evaporative, 25, 101325, 1, 1};
        assert_near(rejected_W(&cooler, duty, 1), 1e6, 1e-2);
        assert_between(rejected_W(&cooler, duty, 0.5), 0.5e6, 0.8e6);
        assert_near(rejected_W(&cooler, duty, 0), 0, 0);
        duty.fouling = 2;
        assert_between(rejected_W(&cooler, duty, 1), 0.5e6, 0.9e6);
        duty.water_W_K = 0;
        assert_near(rejected_W(&cooler, duty, 1), 0, 0);
    }
}

TEST(the_dry_cooler_agrees_with_modelica) {
    double rows[MOST_ROWS][MOST_COLUMNS] = {0};
    const size_t count = read_reference("modelica/dry_cooler.csv", rows);
    const hs_cooler_spec spec = {.approach_K = 5,
                                 .design_load_W = 1004160,
                                 .rated_air_C = 35,
                                 .air_rise_K = 1004160 / (150 * 1014.54)};
    hs_cooler cooler;
    assert_true(hs_cooler_rate(&spec, false, 8, &cooler));
    for (size_t i = 0; i < count; i++) {
        const double *row = rows[i];
        assert_near(rejected_W(&cooler,
                               (hs_cooler_duty){row[2] * MODELICA_J_KG_K, row[1], row[0], 101325, 1, 1},
                               row[3]),
                    row[5], 0.05 * fabs(row[5]));
    }
}

TEST(a_chiller_keeps_its_share_of_carnot_down_to_the_least_lift) {
    const hs_chiller_spec spec = {.capacity_W = 3e6,
                                  .cop = 3,
                                  .rated_supply_C = 7,
                                  .rated_condenser_C = 35,
                                  .min_lift_K = 11,
                                  .derating_per_K = 0.01,
                                  .no_load_power = 0.1,
                                  .min_part_load = 0.2,
                                  .max_part_load = 1};
    /* The rated lift is from 5 C to 49 C. */
    assert_near(hs_chiller_rate(&spec, 7, 35).power_W, 1e6, 1e-6);
    assert_near(hs_chiller_rate(&spec, 7, 13).power_W, 1e6 / 2, 1e-6);
    assert_near(hs_chiller_rate(&spec, 7, -20).power_W, 1e6 / 4, 1e-6);
    assert_near(hs_chiller_rate(&spec, 7, 45).capacity_W, 2.7e6, 1e-6);
    assert_near(hs_chiller_part_load(&spec, 0.5), 0.55, 1e-12);
    assert_near(hs_chiller_part_load(&spec, 0.1), 0.28 / 2, 1e-12);
}

/* The York YK 2771 kW record of the EnergyPlus data sets. */
TEST(chiller_curves_agree_with_modelica) {
    double rows[MOST_ROWS][MOST_COLUMNS] = {0};
    const size_t count = read_reference("modelica/chiller.csv", rows);
    const hs_chiller_spec spec = {
        .capacity_W = 2771100,
        .cop = 6.84,
        .min_part_load = 0.2,
        .max_part_load = 1,
        .capacity_curve = {.count = 6,
                           .cells = (double[]){0.7734286, 0.04848829, -0.001859209, 0.02611971, -0.001243562,
                                               0.0007210181}},
        .power_curve = {.count = 6,
                        .cells = (double[]){0.7203736, 0.01030460, -0.0007854237, -0.001206349, 0.0008210060,
                                            -0.001455414}},
        .part_load_curve = {.count = 3, .cells = (double[]){0.08653354, 0.1737382, 0.7403679}},
        .curve_supply_range = {.count = 2, .cells = (double[]){4.44, 8.89}},
        .curve_condenser_range = {.count = 2, .cells = (double[]){12.78, 29.44}}};
    for (size_t i = 0; i < count; i++) {
        const double *row = rows[i];
        const hs_chiller_rating rating = hs_chiller_rate(&spec, row[4], row[1]);
        assert_near(rating.capacity_W, row[5], 1e-4 * row[5]);
        assert_near(rating.power_W * hs_chiller_part_load(&spec, row[8]), row[7], 1e-4 * row[7]);
    }
    assert_true(hs_chiller_rate(&spec, 18, 20).beyond_curves);
    assert_near(hs_chiller_rate(&spec, 18, 20).power_W, hs_chiller_rate(&spec, 8.89, 20).power_W, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exchangers_follow_the_textbook_effectiveness),
        cmocka_unit_test(one_rating_of_the_delta_gocool_gives_its_others),
        cmocka_unit_test(the_exchanger_agrees_with_modelica),
        cmocka_unit_test(coolers_reproduce_their_rating_and_need_flow_and_air),
        cmocka_unit_test(the_dry_cooler_agrees_with_modelica),
        cmocka_unit_test(a_chiller_keeps_its_share_of_carnot_down_to_the_least_lift),
        cmocka_unit_test(chiller_curves_agree_with_modelica),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
