/* The linker sends the library's allocations through the counters here (tests/CMakeLists.txt). */
#include "analysis/run.h"
#include "support/check.h"
#include "support/models.h"

// NOLINTBEGIN(bugprone-reserved-identifier, cppcoreguidelines-avoid-non-const-global-variables): as --wrap
// names them
static size_t allocations;

#define COUNTED(name, parameters, arguments)                                                                 \
    void *__real_##name parameters;                                                                          \
    void *__wrap_##name parameters;                                                                          \
    void *__wrap_##name parameters {                                                                         \
        allocations++;                                                                                       \
        return __real_##name arguments;                                                                      \
    }

COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *batch, size_t size), (batch, size))
// NOLINTEND(bugprone-reserved-identifier, cppcoreguidelines-avoid-non-const-global-variables)

TEST(a_step_allocates_nothing) {
    hs_model *model = model_from_text(
        "duration = 900;"
        "pods = { main = { count = 2; loop = \"warm\"; rack = { nodes = 4; }; }; };"
        "loops = { warm = { supply = \"30 C\"; dry_cooler = { }; chiller = { }; tank = { }; }; };"
        "jobs = { train = { on = \"pods.main\"; }; };"
        "events = ( { at = 50; do = \"trip\"; target = \"utility\"; },"
        "           { at = 70; do = \"trip\"; target = \"pods.main[0].cdu.pump\"; for = 100; } );");
    hs_run run;
    hs_error error;
    assert_ok(hs_run_create(model, &run, &error), &error);
    hs_run_start(&run, NULL);
    const size_t before = allocations;
    assert_true(before > 0);
    while (hs_now(&run.engine) < model->duration) {
        assert_ok(hs_run_step(&run, model->duration, &error), &error);
    }
    assert_int_equal(allocations, before);
    assert_true(run.monitor.site->first_shutdown < model->duration);
    hs_run_free(&run);
    hs_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_step_allocates_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
