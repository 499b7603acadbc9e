/* A snapshot is all of the state: a run that is rebuilt from one at every step never parts from one that is
 * left alone. */
#include <stdlib.h>
#include <string.h>

#include "analysis/run.h"
#include "api/scenario.h"
#include "engine/signals.h"
#include "model/places.h"
#include "support/check.h"
#include "support/random_facility.h"

enum { FACILITIES = 60, MOST_STEPS = 400 };

static void assert_same_signals(const hs_engine *one, const hs_engine *other) {
    assert_int_equal(hs_now(one), hs_now(other));
    for (hs_signal_id id = 0; id < HS_SIGNAL_gpu_cause; id++) {
        for (size_t i = 0;
             id != HS_SIGNAL_gpu_excess && i < hs_place_class_count(one->model, hs_signals[id].owner); i++) {
            const double values[] = {hs_engine_read(one, id, i, 0.5), hs_engine_read(other, id, i, 0.5)};
            if (values[0] != values[1] && !(isnan(values[0]) && isnan(values[1]))) {
                fail_msg("%s[%zu] is %a and %a at %g s", hs_signals[id].name, i, values[0], values[1],
                         hs_seconds(hs_now(one)));
            }
        }
    }
}

/* The two spares take turns, and all that a snapshot leaves out is filled with NaN. */
static void compare_runs(const hs_model *model) {
    hs_error error;
    hs_run runs[3];
    for (size_t i = 0; i < 3; i++) {
        assert_ok(hs_run_create(model, &runs[i], &error), &error);
    }
    hs_run *left_alone = &runs[2];
    hs_run_start(left_alone, NULL);
    hs_run_copy(&runs[1], &left_alone->monitor);
    for (size_t step = 0; step < MOST_STEPS && hs_now(&left_alone->engine) < model->duration; step++) {
        hs_run *rebuilt = &runs[step % 2];
        memset(rebuilt->engine.work_block.bytes, 0xFF, rebuilt->engine.work_block.size);
        hs_run_copy(rebuilt, &runs[1 - step % 2].monitor);
        assert_same_signals(&left_alone->engine, &rebuilt->engine);
        assert_ok(hs_run_step(left_alone, model->duration, &error), &error);
        assert_ok(hs_run_step(rebuilt, model->duration, &error), &error);
        assert_int_equal(left_alone->monitor.log.count, rebuilt->monitor.log.count);
    }
    for (size_t i = 0; i < 3; i++) {
        hs_run_free(&runs[i]);
    }
}

TEST(a_snapshot_is_all_of_the_state) {
    for (uint64_t seed = 0; seed < FACILITIES; seed++) {
        char *text = random_facility(seed);
        hs_error error;
        hs_scenario *scenario = NULL;
        hs_model *model = NULL;
        assert_ok(hs_scenario_from_text("random.cfg", text, &scenario, &error), &error);
        assert_ok(hs_scenario_compile(scenario, &model, &error), &error);
        compare_runs(model);
        hs_model_free(model);
        hs_scenario_free(scenario);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_snapshot_is_all_of_the_state)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
