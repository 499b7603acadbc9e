#include "base/root.h"

#include <math.h>

#include "support/check.h"

static double cube_minus_two(double x, void *last) {
    *(double *)last = x;
    return x * x * x - 2;
}

static double flat_then_steep(double x, void *last) {
    *(double *)last = x;
    return fmax(1e-6 * x - 1, x - 500);
}

TEST(finds_a_bracketed_root_and_ends_on_it) {
    double last = NAN;
    const double root = hs_root_between(cube_minus_two, &last, 0, 10, 1e-13);
    assert_near(root, cbrt(2), 1e-12);
    assert_near(last, root, 0);
}

TEST(gives_the_nearer_bound_without_a_crossing) {
    double last = NAN;
    assert_near(hs_root_between(cube_minus_two, &last, 2, 3, 1e-13), 2, 0);
    assert_near(hs_root_between(cube_minus_two, &last, 0, 1, 1e-13), 1, 0);
}

TEST(crosses_a_plateau_from_a_far_guess) {
    double last = NAN;
    const double root = hs_root_near(flat_then_steep, &last, 0, 1e-12);
    assert_near(root, 500, 1e-11);
    assert_near(last, root, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_bracketed_root_and_ends_on_it),
        cmocka_unit_test(gives_the_nearer_bound_without_a_crossing),
        cmocka_unit_test(crosses_a_plateau_from_a_far_guess),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
