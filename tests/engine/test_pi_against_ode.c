/* A pod under a PI valve, written out again as five differential equations and integrated by GSL. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

#include "base/numeric.h"
#include "support/check.h"
#include "support/simulations.h"

static const char SCENARIO[] =
    "duration = 600;"
    "coolants = { round = { table = ((\"0 C\", \"1000 kg/m3\", \"4 kJ/(kg K)\", \"1 mPa s\")); }; };"
    "pods = { bench = { coolant = \"round\"; volume = \"24 L\"; mixed_share = 1; sensor = { lag = 4; };"
    "  facility = { supply = \"20 C\"; flow = \"24 L/min\"; coolant = \"round\"; };"
    "  cdu = { supply = \"30 C\"; pump = { efficiency = 0.8; };"
    "    valve = { stroke = 0; gain = \"3 %%/K\"; integral_time = 15; scan = %g; };"
    "    rating = { capacity = \"16 kW\"; approach = \"5 K\"; flow = \"24 L/min\"; facility_flow = \"24 "
    "L/min\"; }; };"
    "  rack = { nodes = 16; flow = \"24 L/min\"; pressure_drop = \"100 kPa\"; };"
    "  gpu = { power = \"1000 W\"; load = 0.3; };"
    "  plate = { heat_capacity = \"500 J/K\"; resistance = \"0.02 K/W\"; rated_flow = \"1.5 L/min\"; }; }; };"
    "events = ( { at = 20; do = \"set\"; target = \"pods.bench.gpu.load\"; value = 1; for = 280; } );";

static const double STREAM_W_K = 1600;
static const double HALF_J_K = 48e3;
static const double PLATE_W_K = 50;
static const double PUMP_W = 50;
static const double OPEN_EFFECTIVENESS = 10.0 / 15;
static const double GAIN_PER_K = 0.03;

enum { SUPPLY, RETURN, PLATE, SENSOR, INTEGRAL, STATES };

static int slopes(double time_s, const double y[], double slope[], void *context) {
    (void)time_s;
    const double gpu_W = *(const double *)context;
    const double opening = y[INTEGRAL] + GAIN_PER_K * (y[SENSOR] - 30);
    const double outlet_C = y[RETURN] - opening * OPEN_EFFECTIVENESS * (y[RETURN] - 20);
    const double plate_W = PLATE_W_K * (y[PLATE] - y[SUPPLY]);
    slope[SUPPLY] = STREAM_W_K * (outlet_C - y[SUPPLY]) / HALF_J_K;
    slope[RETURN] = (STREAM_W_K * (y[SUPPLY] - y[RETURN]) + 16 * plate_W + PUMP_W) / HALF_J_K;
    slope[PLATE] = (gpu_W - plate_W) / 500;
    slope[SENSOR] = (outlet_C - y[SENSOR]) / 4;
    slope[INTEGRAL] = GAIN_PER_K * (y[SENSOR] - 30) / 15;
    return GSL_SUCCESS;
}

static void follow(double scan_s) {
    double gpu_W = 300;
    const double rise_K = (16 * gpu_W + PUMP_W) / STREAM_W_K;
    double y[STATES] = {30, 30 + rise_K, 30 + gpu_W / PLATE_W_K, 30,
                        rise_K / (10 + rise_K) / OPEN_EFFECTIVENESS};
    const gsl_odeiv2_system system = {slopes, NULL, STATES, &gpu_W};
    gsl_odeiv2_driver *driver = gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rk8pd, 0.01, 1e-10, 0);
    hs_simulation *simulation = simulation_of(SCENARIO, scan_s);
    double time_s = 0;
    double furthest_K = 0;
    for (int second = 1; second <= 600; second++) {
        gpu_W = second > 20 && second <= 300 ? 1000 : 300;
        assert_int_equal(gsl_odeiv2_driver_apply(driver, &time_s, second, y), GSL_SUCCESS);
        advance_to(simulation, second);
        assert_near(signal_of(simulation, "pod_supply_temperature", 0), y[SUPPLY], 0.05);
        assert_near(signal_of(simulation, "pod_return_temperature", 0), y[RETURN], 0.05);
        furthest_K = hs_max(furthest_K, fabs(y[SUPPLY] - 30));
    }
    assert_between(furthest_K, 1, 5);
    hs_simulation_free(simulation);
    gsl_odeiv2_driver_free(driver);
}

TEST(a_load_step_up_and_down_is_followed) {
    follow(0.05);
    follow(1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_load_step_up_and_down_is_followed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
