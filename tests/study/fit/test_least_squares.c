#include "study/fit/least_squares.h"

#include <math.h>

#include "support/check.h"

/* A wide hollow at 0.75 whose floor is 0.1, and a narrow one at 0.19 whose floor is `*context`. */
static hs_status two_hollows(void *context, const hs_position *position, double *residuals, hs_error *error) {
    (void)error;
    const double x = position->at[0];
    const bool narrow = x > 0.13 && x < 0.24;
    residuals[0] = narrow ? 20 * (x - 0.19) : x - 0.75;
    residuals[1] = narrow ? *(const double *)context : 0.1;
    return HS_OK;
}

static double found_from_the_narrow_hollow(double its_floor) {
    const hs_squares problem = {1, 2, two_hollows, &its_floor, {.threads = 1}};
    hs_position position = {{0.21}};
    bool converged = false;
    hs_error error;
    assert_ok(hs_squares_search(&problem, &position, &converged, &error), &error);
    assert_true(converged);
    return position.at[0];
}

TEST(a_start_in_the_deepest_hollow_is_kept_though_others_look_better) {
    assert_near(found_from_the_narrow_hollow(0.01), 0.19, 1e-3);
}

TEST(a_start_in_a_shallow_hollow_is_left) {
    assert_near(found_from_the_narrow_hollow(0.2), 0.75, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_start_in_the_deepest_hollow_is_kept_though_others_look_better),
        cmocka_unit_test(a_start_in_a_shallow_hollow_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
