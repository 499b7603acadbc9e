#include "base/numeric.h"
#include "support/check.h"
#include "support/models.h"
#include "support/warnings.h"

static const double L_MIN = 1 / 6e4;

#define EIGHT_RACKS "rack = { count = 8; nodes = 18; gpus_per_node = 4; power = \"130 kW\"; capture = 0.8; };"

TEST(eight_racks_need_832_kW_and_1248_litres_a_minute) {
    hs_model *model =
        model_from_text("pods = { main = { " EIGHT_RACKS " cdu = { count = 3; redundant = 1; }; }; };");
    const hs_pod_kind *pod = model->pod_kinds;
    assert_near(pod->liquid_W, 832e3, 1e-6);
    assert_near(pod->air_W, 208e3, 1e-6);
    assert_near(pod->flow_m3_s, 1248 * L_MIN, 1e-12);
    assert_near(pod->cdu[0]->spec->supply_C, 26 + 4, 1e-12);
    /* Two of the three CDUs carry the flow at nine tenths of full speed, and the heat with their pumps' own.
     */
    assert_near(hs_pump_rise_Pa(&pod->cdu[2]->pumps.curve, 0.9, 624 * L_MIN), 100e3, 1e-6);
    const hs_exchanger *exchanger = &pod->cdu[0]->exchanger;
    assert_between(hs_exchanger_capacity_W(exchanger, 4, exchanger->rated_hot_W_K, exchanger->rated_cold_W_K),
                   417e3, 419e3);
    hs_model_free(model);
}

TEST(a_flow_table_is_read_at_the_supply) {
    hs_model *model = model_from_text(
        "pods = { main = { cdu = { supply = \"37.5 C\"; }; rack = { preset = \"gb300-nvl72\"; }; }; };");
    assert_near(model->pod_kinds->flow_m3_s, (89 + 119) / 2.0 * L_MIN, 1e-12);
    hs_model_free(model);
}

TEST(the_default_plate_suits_a_gpu_of_any_power) {
    hs_model *model = model_from_text("pods = { main = { gpu = { power = \"300 W\"; }; }; };");
    const double capacity_rate_W_K = model->pod_kinds->rack_kinds->plate_capacity_rate_W_K;
    assert_near(hs_plate_conductance_W_K(model->gpu_classes.ua_W_K[0], capacity_rate_W_K), capacity_rate_W_K,
                1e-9);
    hs_model_free(model);
}

TEST(loads_reach_their_loops_and_losses_the_coldest) {
    hs_model *model = model_from_text(
        "pods = { main = { count = 2; loop = \"warm\"; air_loop = \"cold\"; " EIGHT_RACKS " }; };"
        "loops = { warm = { supply = \"30 C\"; }; cold = { supply = \"18 C\"; }; };"
        "power = { distribution_loss = 0.02; };");
    assert_near(model->electrical.it_W, 2080e3, 1e-6);
    assert_near(model->loops[0].connected_W, 1664e3, 1e-6);
    assert_near(model->loops[1].connected_W, 416e3 + 41.6e3, 1e-6);
    assert_near(model->pod_kinds->facility_flow_m3_s, 832e3 / 4.153e6 / 10, 2e-5);
    hs_model_free(model);
}

TEST(a_tank_is_sized_until_the_chillers_are_back_and_a_plant_for_their_work) {
    hs_model *model = model_from_text(
        "loops = { cold = { supply = \"18 C\"; load = \"4.2 MW\"; plant = \"towers\"; tank = { "
        "diffuser_height = \"0.1 m\"; };"
        "chiller = { count = 3; condenser = \"water\"; cop = 6; restart = \"7 min\"; stagger = \"15 s\"; }; "
        "}; };"
        "plants = { towers = { supply = \"29 C\"; tower = { }; }; };");
    assert_near(model->chillers[2]->capacity_W, 1.1 * 1.4e6, 1e-6);
    assert_near(model->loops[0].restart_s, 30 + 420 + 2 * 15 + 120, 0);
    assert_near(model->tanks[0].spec->volume_m3, 4.2e6 * 600 / (4.172e6 * 10 * 0.8), 0.1);
    assert_near(model->loops[1].connected_W, 4.9e6, 1e-6);
    assert_near(model->tanks[0].froude, 0.1007 / 8.08 / sqrt(9.81 * 0.00237 * 0.001), 0.05);
    assert_warned(&model->warnings, "Froude");
    hs_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_racks_need_832_kW_and_1248_litres_a_minute),
        cmocka_unit_test(a_flow_table_is_read_at_the_supply),
        cmocka_unit_test(the_default_plate_suits_a_gpu_of_any_power),
        cmocka_unit_test(loads_reach_their_loops_and_losses_the_coldest),
        cmocka_unit_test(a_tank_is_sized_until_the_chillers_are_back_and_a_plant_for_their_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
