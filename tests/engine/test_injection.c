/* Injecting an event carries all of the state over, so one that is not yet due changes nothing. */
#include <math.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/random_facility.h"
#include "support/simulations.h"

enum { FACILITIES = 60, MOST_STEPS = 200, STEPS_BETWEEN_INJECTIONS = 40 };

static void assert_same_signals(const hs_simulation *one, const hs_simulation *other) {
    for (hs_signal_id id = 0; id < HS_SIGNAL_COUNT; id++) {
        for (size_t i = 0; i < hs_simulation_model(one)->physical[hs_signals[id].owner]; i++) {
            const double values[] = {hs_simulation_value(one, id, i), hs_simulation_value(other, id, i)};
            if (values[0] != values[1] && !(isnan(values[0]) && isnan(values[1]))) {
                fail_msg("%s[%zu] is %a and %a at %g s", hs_signals[id].name, i, values[0], values[1],
                         hs_simulation_time_s(one));
            }
        }
    }
}

TEST(an_event_that_is_not_yet_due_changes_no_signal) {
    for (uint64_t seed = 0; seed < FACILITIES; seed++) {
        char *text = random_facility(seed);
        hs_error error;
        hs_simulation *left_alone = simulation_of("%s", text);
        hs_simulation *injected = simulation_of("%s", text);
        for (size_t step = 1; step <= MOST_STEPS; step++) {
            assert_ok(hs_simulation_step(left_alone, &error), &error);
            assert_ok(hs_simulation_step(injected, &error), &error);
            if (step % STEPS_BETWEEN_INJECTIONS == 0) {
                const char *event = "at = \"1 d\"; do = \"trip\"; target = \"utility\";";
                assert_ok(hs_simulation_inject(injected, event, &error), &error);
                assert_same_signals(left_alone, injected);
            }
        }
        hs_simulation_free(left_alone);
        hs_simulation_free(injected);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_event_that_is_not_yet_due_changes_no_signal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
