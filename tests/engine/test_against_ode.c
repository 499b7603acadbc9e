/* A small pod and its plant, written out again as five differential equations from the textbook laws and
   integrated by GSL. Nothing but the water's properties is shared with the engine. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

#include "base/numeric.h"
#include "support/check.h"
#include "support/simulations.h"

static const char SCENARIO[] =
    "duration = 400;"
    "pods = { bench = { loop = \"cold\"; coolant = \"water\"; volume = \"30 L\"; mixed_share = 1;"
    "  cdu = { supply = \"30 C\"; valve = { stroke = 0; };"
    "          rating = { capacity = \"20 kW\"; approach = \"4 K\"; flow = \"30 L/min\"; facility_flow = "
    "\"30 L/min\"; };"
    "          pump = { coast_down = 2; ramp = 3; efficiency = 0.5; }; };"
    "  rack = { nodes = 18; flow = \"27 L/min\"; pressure_drop = \"100 kPa\"; };"
    "  gpu = { power = \"1000 W\"; resistance = \"0.012 K/W\"; protection = false; };"
    "  plate = { heat_capacity = \"480 J/K\"; resistance = \"0.02 K/W\"; rated_flow = \"1.5 L/min\"; }; }; };"
    "loops = { cold = { supply = \"22 C\"; delta_t = \"10 K\"; volume = \"40 L\"; mixed_share = 1;"
    "  pump = { head = \"50 kPa\"; efficiency = 0.5; };"
    "  chiller = { capacity = \"25 kW\"; restart = 40; ramp = 30; }; }; };"
    "events = ( { at = 20; do = \"trip\"; target = \"pods.bench.cdu.pump\"; for = 12; },"
    "           { at = 80; do = \"trip\"; target = \"loops.cold.chiller\"; for = 50; } );"
    "solver = { tolerance = \"%g K\"; };";

enum { PLATE, POD_SUPPLY, POD_RETURN, LOOP_SUPPLY, LOOP_RETURN, STATES };
enum { SECONDS = 400 };

typedef struct {
    double pod_J_m3_K;
    double loop_J_m3_K;
} water;

/* As a share of design: the pump coasts from 20 to 22 s, and ramps from 32 to 35 s. */
static double pump_speed(double t) {
    return t < 32 ? hs_clamp((22 - t) / 2, 0, 1) : hs_min((t - 32) / 3, 1);
}

static double counterflow_W_K(double ua, double hot, double cold) {
    const double least = fmin(hot, cold);
    const double ratio = least / fmax(hot, cold);
    const double decay = exp(-ua / least * (1 - ratio));
    return least * (1 - decay) / (1 - ratio * decay);
}

static double cdu_W_K(const water *heat, double hot, double cold) {
    const double rated_hot = 30 / 6e4 * heat->pod_J_m3_K;
    const double rated_cold = 30 / 6e4 * heat->loop_J_m3_K;
    const double at_one_end_K = 4;
    const double at_other_end_K = 4 + 20e3 / rated_hot - 20e3 / rated_cold;
    const double rated_ua = 20e3 * log(at_one_end_K / at_other_end_K) / (at_one_end_K - at_other_end_K);
    return counterflow_W_K(2 * rated_ua / (pow(hot / rated_hot, -0.8) + pow(cold / rated_cold, -0.8)), hot,
                           cold);
}

static int slopes(double t, const double y[], double dydt[], void *context) {
    const water *heat = context;
    const double speed = pump_speed(t);
    const double pod = speed * 27 / 6e4 * heat->pod_J_m3_K;
    const double loop = 18e3 / 10;

    const double rated = 1.5 / 6e4 * heat->pod_J_m3_K;
    const double plate_ua = -rated * log(1 - 1 / (0.02 * rated));
    const double plate_W =
        pod > 0 ? pod / 18 * (1 - exp(-plate_ua * 18 / pod)) * (y[PLATE] - y[POD_SUPPLY]) : 0;
    const double pod_pump_W = t < 20 || t >= 32 ? pow(speed, 3) * 100e3 * 27 / 6e4 / 0.5 : 0;
    const double loop_pump_W = 50e3 * loop / heat->loop_J_m3_K / 0.5;

    const double needed_W = fmax(pod * (y[POD_RETURN] - 30), 0);
    const double cdu_W =
        pod > 0 ? fmin(needed_W, cdu_W_K(heat, pod, loop) * (y[POD_RETURN] - y[LOOP_SUPPLY])) : 0;
    const double capacity_W = 25e3 * (t < 80 ? 1 : hs_clamp((t - 170) / 30, 0, 1));
    const double chiller_W = fmin(loop * (y[LOOP_RETURN] - 22), capacity_W);

    dydt[PLATE] = (1000 - plate_W) / 480;
    dydt[POD_RETURN] =
        (18 * plate_W + pod_pump_W + pod * (y[POD_SUPPLY] - y[POD_RETURN])) / (0.015 * heat->pod_J_m3_K);
    dydt[POD_SUPPLY] = (pod * (y[POD_RETURN] - y[POD_SUPPLY]) - cdu_W) / (0.015 * heat->pod_J_m3_K);
    dydt[LOOP_RETURN] =
        (cdu_W + loop_pump_W + loop * (y[LOOP_SUPPLY] - y[LOOP_RETURN])) / (0.02 * heat->loop_J_m3_K);
    dydt[LOOP_SUPPLY] = (loop * (y[LOOP_RETURN] - y[LOOP_SUPPLY]) - chiller_W) / (0.02 * heat->loop_J_m3_K);
    return GSL_SUCCESS;
}

static void integrate(double trajectory[SECONDS + 1][STATES]) {
    hs_fluid fluid;
    hs_error error;
    assert_ok(hs_fluid_find("water", &fluid, &error), &error);
    water heat = {hs_fluid_heat_J_m3_K(&fluid, 35), hs_fluid_heat_J_m3_K(&fluid, 27)};
    const gsl_odeiv2_system system = {slopes, NULL, STATES, &heat};
    gsl_odeiv2_driver *driver =
        gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rkf45, 1e-3, 1e-10, 1e-10);
    double y[STATES] = {50, 30, 40, 22, 32};
    double t = -2000; /* long enough to settle by itself */
    for (int second = 0; second <= SECONDS; second++) {
        assert_int_equal(gsl_odeiv2_driver_apply(driver, &t, second, y), GSL_SUCCESS);
        for (int i = 0; i < STATES; i++) {
            trajectory[second][i] = y[i] + (i == PLATE ? 12 : 0);
        }
    }
    gsl_odeiv2_driver_free(driver);
}

typedef struct {
    double (*trajectory)[STATES];
    double largest_K;
} comparison;

static hs_status compare_row(void *context, const hs_row *row, hs_error *error) {
    static const hs_signal_id signals[STATES] = {
        HS_SIGNAL_gpu_temperature, HS_SIGNAL_pod_supply_temperature, HS_SIGNAL_pod_return_temperature,
        HS_SIGNAL_loop_supply_temperature, HS_SIGNAL_loop_return_temperature};
    comparison *so_far = context;
    (void)error;
    for (int i = 0; i < STATES; i++) {
        const double difference_K =
            fabs(row->values[signals[i]][0] - so_far->trajectory[lround(row->time_s)][i]);
        so_far->largest_K = difference_K <= so_far->largest_K ? so_far->largest_K : difference_K;
        assert_true(isfinite(difference_K));
    }
    return HS_OK;
}

/* Through the recorder, so that the engine takes its own steps. */
static double largest_difference_K(double trajectory[SECONDS + 1][STATES], double tolerance_K) {
    hs_simulation *simulation = simulation_of(SCENARIO, tolerance_K);
    comparison so_far = {trajectory, 0};
    hs_recording recording = hs_recording_of(hs_simulation_model(simulation));
    recording.chosen[HS_SIGNAL_gpu_temperature] = true;
    recording.write = compare_row;
    recording.context = &so_far;
    hs_error error;
    assert_ok(hs_simulation_record(simulation, &recording, &error), &error);
    hs_summary summary = finish(simulation);
    assert_near(summary.energy_residual, 0, 1e-9);
    print_message("tolerance %g K: %zu steps, largest difference %.4f K\n", tolerance_K, summary.steps,
                  so_far.largest_K);
    hs_summary_free(&summary);
    hs_simulation_free(simulation);
    return so_far.largest_K;
}

TEST(follows_a_pump_stop_and_a_chiller_trip) {
    double trajectory[SECONDS + 1][STATES];
    integrate(trajectory);
    /* Both faults must bite, or the agreement would mean little. */
    assert_between(trajectory[32][PLATE] - trajectory[0][PLATE], 20, 25);
    assert_between(trajectory[180][POD_SUPPLY], 32, 40);
    const double usual_K = largest_difference_K(trajectory, 0.1);
    assert_between(usual_K, 0, 0.05);
    assert_between(largest_difference_K(trajectory, 0.01), 0, usual_K / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(follows_a_pump_stop_and_a_chiller_trip)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
