#include "workload/job.h"

#include "base/numeric.h"
#include "base/random.h"
#include "support/check.h"

static const hs_job_spec USUAL = {.length_s = NAN,
                                  .step_s = 2,
                                  .compute_fraction = 0.8,
                                  .checkpoint = {100, 10, 0.2},
                                  .evaluation = {NAN, 60, 0.5},
                                  .crash_every_s = NAN,
                                  .restart_s = 50};

typedef struct {
    hs_job_plan plan;
    hs_job job;
    hs_job_senses senses;
    hs_time now;
} bench;

static bench begin(const hs_job_spec *spec, bool flows) {
    const hs_job_plan plan = {
        .spec = spec, .key = 7, .flows = flows, .first_clock = 1, .start_s = spec->start_s};
    return (bench){
        plan,
        hs_job_queued(&plan),
        {.gpus_free = true, .gpus_ready = true, .may_start = true, .may_restart = true, .clock = 1},
        0};
}

static void run_until(bench *run, double end_s) {
    const hs_time end = hs_time_from(end_s);
    for (;;) {
        hs_job_update(&run->job, &run->plan, &run->senses, run->now);
        if (run->now == end) {
            return;
        }
        const hs_time next = hs_earlier(hs_job_next_change(&run->job, &run->plan, run->now), end);
        hs_job_advance(&run->job, &run->plan, hs_seconds(next - run->now), run->senses.clock);
        run->now = next;
    }
}

TEST(an_undisturbed_job_finishes_on_time_and_loses_nothing) {
    hs_job_spec spec = USUAL;
    spec.start_s = 5;
    spec.length_s = 250;
    spec.evaluation.every_s = 200;
    bench run = begin(&spec, false);
    run_until(&run, 1000);
    assert_near(hs_seconds(run.job.finished_at), 5 + 250 + 2 * 10 + 60, 0);
    assert_near(run.job.done.steps, 125, 0);
    assert_near(hs_job_lost_s(&run.job), 0, 0);
}

/* The first checkpoint ends at 110 s. A GPU is off from 151 s to 171 s. */
TEST(a_rollback_matches_the_hand_calculation) {
    for (int flows = 0; flows <= 1; flows++) {
        bench run = begin(&USUAL, flows);
        run_until(&run, 151);
        run.senses.gpus_ready = false;
        run_until(&run, 171);
        run.senses.gpus_ready = true;
        run_until(&run, 221);
        assert_near(run.job.lost_s[HS_LOST_ROLLBACK], 41, 1e-9);
        assert_near(run.job.lost_s[HS_LOST_RESTART], 20 + 50, 1e-9);
        assert_near(run.job.done.steps, 50, 1e-9);
        assert_int_equal(run.job.phase, flows ? HS_JOB_FLOWING : HS_JOB_COMPUTING);
    }
}

TEST(half_the_clock_doubles_only_the_computing) {
    for (int flows = 0; flows <= 1; flows++) {
        hs_job_spec spec = USUAL;
        spec.checkpoint.every_s = NAN;
        bench run = begin(&spec, flows);
        run.senses.clock = 0.5;
        run_until(&run, 36);
        assert_near(run.job.done.steps, 10, 1e-9);
        assert_near(run.job.latest_step_s, 3.6, 1e-9);
        assert_near(run.job.lost_s[HS_LOST_SLOWDOWN], 16, 1e-9);
    }
}

TEST(a_step_waits_for_its_slowest_gpu) {
    bench run = begin(&USUAL, false);
    run.senses.catch_up_s = 0.5;
    run_until(&run, 2.1);
    run.senses.catch_up_s = 0;
    run_until(&run, 2.5);
    assert_near(run.job.latest_step_s, 2.5, 1e-9);
    assert_near(run.job.lost_s[HS_LOST_SLOWDOWN], 0.5, 1e-9);
}

TEST(a_drain_waits_for_the_checkpoint_that_saves_the_work) {
    bench run = begin(&USUAL, false);
    run_until(&run, 41);
    run.job.asked_to_checkpoint = true;
    run.senses.drained = true;
    run_until(&run, 60);
    assert_int_equal(run.job.phase, HS_JOB_DOWN);
    assert_near(run.job.done.steps, 21, 0);
    assert_near(run.job.lost_s[HS_LOST_POLICY], 60 - 42, 1e-9); /* the checkpoint, then the wait */
    assert_near(run.job.lost_s[HS_LOST_ROLLBACK], 0, 0);
}

static double pick(uint64_t *key, double first, double second, double third) {
    const double choices[] = {first, second, third};
    return choices[(size_t)(3 * hs_random_uniform((*key)++))];
}

TEST(extreme_settings_make_progress_and_book_every_second) {
    uint64_t key = 0;
    for (int i = 0; i < 1000; i++) {
        hs_job_spec spec = {.length_s = NAN, .kind = i % 5 == 0 ? HS_INFERENCE : HS_TRAINING};
        spec.step_s = pick(&key, 1e-3, 0.1, 1e8);
        spec.compute_fraction = pick(&key, 0.01, 0.5, 1);
        spec.jitter = pick(&key, 0, 0.1, 0.3);
        spec.checkpoint.every_s = pick(&key, NAN, 1e-3, 0.1);
        spec.checkpoint.time_s = pick(&key, 0, 1e-7, 0.01);
        spec.evaluation.every_s = pick(&key, NAN, 1e-3, 0.1);
        spec.crash_every_s = pick(&key, NAN, 1e-3, 0.1);
        spec.restart_s = pick(&key, 0, 1e-7, 0.01);
        bench run = begin(&spec, spec.kind == HS_INFERENCE || i % 2);
        for (int part = 1; part <= 10; part++) {
            run.senses.gpus_ready = part == 1 || pick(&key, 0, 1, 1) > 0;
            run.senses.drained = part > 1 && pick(&key, 0, 0, 1) > 0;
            run.senses.clock = pick(&key, 0.01, 0.5, 1);
            run.job.asked_to_checkpoint = pick(&key, 0, 0, 1) > 0;
            run.job.asked_to_crash = pick(&key, 0, 0, 1) > 0;
            run_until(&run, 0.05 * part);
        }
        assert_near(run.job.done.useful_s + hs_job_lost_s(&run.job), 0.5, 1e-9);
    }
}

TEST(power_follows_the_pattern_the_floor_and_the_restart_ramp) {
    hs_job_spec spec = USUAL;
    spec.restart_ramp_s = 20;
    hs_job_levels levels = {1, 0.7, 0.1, 0, INFINITY};
    assert_near(hs_job_mean_power(&spec, &levels, 1, false), 0.94, 1e-12);
    assert_near(hs_job_mean_power(&spec, &levels, 1, true), (94 + 2) / 110.0, 1e-12);
    const hs_job restarting = {.phase = HS_JOB_RESTARTING, .until = 50 * HS_SECOND};
    assert_near(hs_job_power(&restarting, &spec, &levels, 10), 0.1, 1e-12);
    assert_near(hs_job_power(&restarting, &spec, &levels, 40), 0.55, 1e-12);
    levels.floor = 0.9;
    assert_near(hs_job_power(&(hs_job){.phase = HS_JOB_COMMUNICATING}, &spec, &levels, 0), 0.9, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_undisturbed_job_finishes_on_time_and_loses_nothing),
        cmocka_unit_test(a_rollback_matches_the_hand_calculation),
        cmocka_unit_test(half_the_clock_doubles_only_the_computing),
        cmocka_unit_test(a_step_waits_for_its_slowest_gpu),
        cmocka_unit_test(a_drain_waits_for_the_checkpoint_that_saves_the_work),
        cmocka_unit_test(extreme_settings_make_progress_and_book_every_second),
        cmocka_unit_test(power_follows_the_pattern_the_floor_and_the_restart_ramp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
