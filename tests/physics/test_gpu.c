#include "physics/gpu.h"

#include "base/numeric.h"
#include "support/check.h"

static const hs_gpu_spec SPEC = {.idle_power = 0.1,
                                 .protection = true,
                                 .throttle_C = 87,
                                 .slowdown_C = 89,
                                 .shutdown_C = 92,
                                 .min_power = 0.25,
                                 .clock_exponent = 2,
                                 .leakage_from_C = 50};
static const hs_gpu_demand FULL = {.full_W = 1000,
                                   .wanted_W = 1000,
                                   .waiting_W = 700,
                                   .cap_W = INFINITY,
                                   .job_share = 1,
                                   .job_clock = 1,
                                   .may_escalate = true};
static const double STEPS_S[] = {0.01, 0.13, 0.5, 0.9};

static hs_gpu_cooling cooling_of(const hs_gpu_spec *spec, double die_J_K, double conductance_W_K,
                                 double step_s) {
    static hs_firmware firmware;
    firmware = hs_firmware_of(spec);
    const hs_plate_stack stack = {480, die_J_K, 0.012};
    return (hs_gpu_cooling){
        &firmware, stack, conductance_W_K, hs_plate_respond(&stack, conductance_W_K, step_s), 30, step_s};
}

typedef struct {
    hs_gpu_step last;
    double entered_s[HS_GPU_MODES];
    int entries[HS_GPU_MODES];
    double peak_C;
    double energy_J;
    double limited_s;
} history;

static history run(hs_gpu_cooling cooling, hs_gpu_demand demand, hs_gpu gpu, double length_s) {
    history seen = {0};
    for (long i = 0; i < lround(length_s / cooling.step_s); i++) {
        hs_gpu_advance(&cooling, &demand, &gpu, &seen.last);
        gpu = seen.last.end;
        for (int mode = 0; mode < HS_GPU_MODES; mode++) {
            if (!isnan(seen.last.entered_s[mode]) && seen.entries[mode]++ == 0) {
                seen.entered_s[mode] = (double)i * cooling.step_s + seen.last.entered_s[mode];
            }
        }
        seen.peak_C = hs_max(seen.peak_C, seen.last.peak_die_C);
        seen.energy_J += seen.last.mean_W * cooling.step_s;
        seen.limited_s += seen.last.limited_s;
    }
    return seen;
}

static const hs_gpu WARM = {.plate_C = 50, .die_C = 62};

/* The plate climbs 25 K at full power; power then decays with time constant RC to its floor of 250 W; the
 * plate climbs 2 K more; and at half clock, 137.5 W, it climbs 4.35 K. */
TEST(without_flow_each_threshold_falls_when_the_closed_form_says) {
    const double slowdown_s = 12 + 480 * 0.012 * log(4) + 2 * 480 / 250.0;
    const double shutdown_s = slowdown_s + 4.35 * 480 / 137.5;
    for (size_t i = 0; i < HS_COUNT_OF(STEPS_S); i++) {
        const history seen = run(cooling_of(&SPEC, 0, 0, STEPS_S[i]), FULL, WARM, 60);
        assert_near(seen.entered_s[HS_GPU_THROTTLED], 12, 1e-6);
        assert_near(seen.entered_s[HS_GPU_SLOWED], slowdown_s, 0.1);
        assert_near(seen.entered_s[HS_GPU_OFF], shutdown_s, 0.1);
        assert_near(seen.limited_s, shutdown_s - 12, 0.1);
        assert_near(seen.peak_C, 92, 1e-6);
        assert_near(seen.energy_J, 480 * (seen.last.end.plate_C - 50), 1e-6);
        assert_near(seen.last.end.plate_C, 90.35, 0.01);
        assert_near(seen.last.mean_W, 0, 0);
        assert_int_equal(seen.entries[HS_GPU_SLOWED], 1);
    }
}

TEST(throttling_holds_the_die_at_its_limit) {
    const double held_W = (87 - 30) / (1 / 10.0 + 0.012);
    for (size_t i = 0; i < 2 * HS_COUNT_OF(STEPS_S); i++) {
        const history seen = run(cooling_of(&SPEC, i % 2 ? 30 : 0, 10, STEPS_S[i / 2]), FULL, WARM, 200);
        assert_near(seen.peak_C, 87, 1e-6);
        assert_near(seen.last.mean_W, held_W, 1e-3);
        assert_near(seen.last.mean_clock, sqrt((held_W - 100) / 900), 1e-6);
        assert_near(seen.last.limited_s, STEPS_S[i / 2], 1e-6);
        assert_int_equal(seen.entries[HS_GPU_THROTTLED], 1);
        assert_int_equal(seen.entries[HS_GPU_SLOWED], 0);
    }
}

TEST(a_cooled_plate_reaches_the_throttle_along_its_exponential) {
    for (size_t i = 0; i < HS_COUNT_OF(STEPS_S); i++) {
        assert_near(run(cooling_of(&SPEC, 0, 10, STEPS_S[i]), FULL, WARM, 30).entered_s[HS_GPU_THROTTLED],
                    48 * log(80.0 / 55), 1e-3);
    }
}

/* At 137.5 W and 4 W/K the plate falls from 86 C towards 64.375 C, and throttling will do from 84 C. */
TEST(slowdown_is_latched_until_throttling_alone_would_do) {
    const hs_gpu slowed = {.plate_C = 86, .die_C = 87.65, .mode = HS_GPU_SLOWED};
    const double release_s = 120 * log((86 - 64.375) / (84 - 64.375));
    const hs_gpu_cooling cooling = cooling_of(&SPEC, 0, 4, 0.1);
    const history before = run(cooling, FULL, slowed, release_s - 0.2);
    assert_int_equal(before.last.end.mode, HS_GPU_SLOWED);
    assert_near(before.last.mean_W, 137.5, 1e-9);
    assert_int_equal(run(cooling, FULL, slowed, release_s + 0.2).last.end.mode, HS_GPU_THROTTLED);
    assert_int_equal(run(cooling_of(&SPEC, 0, 50, 0.1), FULL, slowed, 60).last.end.mode, HS_GPU_NORMAL);
}

/* At 4 W/K and 250 W the plate heads for 92.5 C. It swings between 84 C and 86 C, cooling at 137.5 W. */
TEST(a_gpu_swings_in_and_out_of_slowdown_at_a_pace_that_no_step_changes) {
    const double period_s = 120 * (log((92.5 - 84) / (92.5 - 86)) + log((86 - 64.375) / (84 - 64.375)));
    const hs_gpu slowed = {.plate_C = 86, .die_C = 87.65, .mode = HS_GPU_SLOWED};
    const double steps_s[] = {0.5, 4, 10};
    for (size_t i = 0; i < HS_COUNT_OF(steps_s); i++) {
        const history seen = run(cooling_of(&SPEC, 0, 4, steps_s[i]), FULL, slowed, 8000);
        assert_int_equal(seen.entries[HS_GPU_SLOWED], (int)(8000 / period_s));
    }
}

/* With a floor of 1000 W the die would settle 12 K over its plate, which stays far above 75 C. */
TEST(a_die_that_lags_does_not_chatter_in_and_out_of_slowdown) {
    hs_gpu_spec spec = SPEC;
    spec.min_power = 1;
    const hs_gpu slowed = {.plate_C = 80, .die_C = 88, .mode = HS_GPU_SLOWED};
    const history seen = run(cooling_of(&spec, 2, 6.5, 0.13), FULL, slowed, 13);
    assert_int_equal(seen.last.end.mode, HS_GPU_SLOWED);
    assert_near(seen.energy_J, 325 * 13, 1e-6);
}

TEST(an_unprotected_gpu_just_heats) {
    hs_gpu_spec spec = SPEC;
    spec.protection = false;
    assert_near(run(cooling_of(&spec, 0, 0, 1), FULL, WARM, 48).last.end.die_C, 162, 1e-9);
}

TEST(ripple_brings_the_throttle_forward) {
    hs_gpu_demand demand = FULL;
    demand.ripple_K = 5;
    assert_near(run(cooling_of(&SPEC, 0, 0, 0.5), demand, WARM, 15).entered_s[HS_GPU_THROTTLED], 9.6, 1e-6);
}

TEST(leakage_raises_the_steady_power) {
    hs_gpu_demand demand = FULL;
    demand.leakage_per_K = 0.002;
    /* P = 1000 (1 + 0.002 (30 + 0.032 P - 50)) */
    assert_near(run(cooling_of(&SPEC, 0, 50, 1), demand, WARM, 300).last.mean_W, 960 / 0.936, 1);
}

TEST(a_capped_gpu_falls_behind_and_then_catches_up) {
    const hs_gpu_cooling cooling = cooling_of(&SPEC, 0, 50, 0.8);
    hs_gpu_demand demand = FULL;
    demand.cap_W = 325; /* half clock */
    demand.pace = HS_KEEPING_PACE;
    const hs_gpu behind = run(cooling, demand, WARM, 4).last.end;
    assert_near(behind.behind_s, 2, 1e-12);
    demand = FULL;
    demand.pace = HS_CATCHING_UP;
    const history seen = run(cooling, demand, behind, 4);
    assert_near(seen.last.end.behind_s, 0, 0);
    assert_near(seen.energy_J, 2 * 1000 + 2 * 700, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_flow_each_threshold_falls_when_the_closed_form_says),
        cmocka_unit_test(throttling_holds_the_die_at_its_limit),
        cmocka_unit_test(a_cooled_plate_reaches_the_throttle_along_its_exponential),
        cmocka_unit_test(slowdown_is_latched_until_throttling_alone_would_do),
        cmocka_unit_test(a_gpu_swings_in_and_out_of_slowdown_at_a_pace_that_no_step_changes),
        cmocka_unit_test(a_die_that_lags_does_not_chatter_in_and_out_of_slowdown),
        cmocka_unit_test(an_unprotected_gpu_just_heats),
        cmocka_unit_test(ripple_brings_the_throttle_forward),
        cmocka_unit_test(leakage_raises_the_steady_power),
        cmocka_unit_test(a_capped_gpu_falls_behind_and_then_catches_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
