/* The C API on several threads at once. CI also runs this under ThreadSanitizer. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/text.h"
#include "heatsoak/heatsoak.h"
#include "support/check.h"

enum { FUTURES = 4 };

static const char HALL[] =
    "duration = 300;"
    "pods = { main = { count = 4; loop = \"warm\"; rack = { nodes = 4; }; }; };"
    "loops = { warm = { supply = \"30 C\"; limit = \"35 C\"; chiller = { }; tank = { }; }; };"
    "jobs = { train = { on = \"pods.main\"; }; };"
    "events = ( { at = 50; do = \"trip\"; target = \"utility\"; } );";

/* cmocka's assertions work only on the main thread, so a future keeps its outcome. */
typedef struct {
    const hs_scenario *scenario;
    const hs_simulation *past; /* to fork; if NULL, the future starts from a copy of the scenario */
    size_t pod;
    hs_status status;
    hs_error error;
    char *summary;
} future;

/* Copies share the cache of data files, which the first to ask for the weather fills. */
static hs_status start_afresh(future *self, hs_scenario **copy, hs_simulation **simulation) {
    HS_TRY(hs_scenario_copy(self->scenario, copy, &self->error));
    HS_TRY(hs_scenario_set(*copy, "site.weather", "hot-dry-day", &self->error));
    return hs_simulation_create(*copy, simulation, &self->error);
}

static hs_status trip_and_finish(future *self, hs_simulation *simulation) {
    char event[128];
    hs_text text = hs_text_in(event, sizeof event);
    hs_text_add(&text, "do = \"trip\"; target = \"pods.main[%zu].cdu.pump\";", self->pod);
    HS_TRY(hs_simulation_inject(simulation, event, &self->error));
    HS_TRY(hs_simulation_advance_to(simulation, INFINITY, &self->error));
    return hs_simulation_summary_json(simulation, &self->summary, &self->error);
}

static void *run_future(void *context) {
    future *self = context;
    hs_scenario *copy = NULL;
    hs_simulation *simulation = NULL;
    self->status = self->past != NULL ? hs_simulation_fork(self->past, &simulation, &self->error)
                                      : start_afresh(self, &copy, &simulation);
    self->status = self->status == HS_OK ? trip_and_finish(self, simulation) : self->status;
    hs_simulation_free(simulation);
    hs_scenario_free(copy);
    return NULL;
}

static void assert_same_together_as_alone(bool forking) {
    hs_error error;
    hs_scenario *scenario = NULL;
    hs_simulation *past = NULL;
    assert_ok(hs_scenario_from_text("hall", HALL, &scenario, &error), &error);
    assert_ok(hs_simulation_create(scenario, &past, &error), &error);
    assert_ok(hs_simulation_advance_to(past, 60, &error), &error);

    future together[FUTURES];
    pthread_t threads[FUTURES];
    for (size_t i = 0; i < FUTURES; i++) {
        together[i] = (future){.scenario = scenario, .past = forking ? past : NULL, .pod = i};
        assert_int_equal(pthread_create(&threads[i], NULL, run_future, &together[i]), 0);
    }
    for (size_t i = 0; i < FUTURES; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    for (size_t i = 0; i < FUTURES; i++) {
        future alone = {.scenario = scenario, .past = together[i].past, .pod = i};
        (void)run_future(&alone);
        assert_ok(alone.status, &alone.error);
        assert_ok(together[i].status, &together[i].error);
        assert_contains(alone.summary, "\"gpus_throttled\": 4,"); /* those of the tripped pod */
        assert_string_equal(together[i].summary, alone.summary);
        free(alone.summary);
        free(together[i].summary);
    }
    hs_simulation_free(past);
    hs_scenario_free(scenario);
}

TEST(one_simulation_is_forked_on_several_threads) {
    assert_same_together_as_alone(true);
}

TEST(one_scenario_is_copied_on_several_threads) {
    assert_same_together_as_alone(false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_simulation_is_forked_on_several_threads),
        cmocka_unit_test(one_scenario_is_copied_on_several_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
