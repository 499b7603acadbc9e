#include "base/numeric.h"

#include <float.h>

#include "support/check.h"

TEST(the_decay_agrees_with_the_c_library) {
    for (int i = -30000; i < 3000; i++) {
        const double x = pow(10, i / 1000.0);
        assert_near(hs_decayed(x), -expm1(-x), 2 * DBL_EPSILON * -expm1(-x));
    }
}

TEST(the_decay_has_its_limits) {
    assert_near(hs_decayed(0), 0, 0);
    assert_near(hs_decayed(INFINITY), 1, 0);
    assert_near(hs_mean_decay(0), 1, 0);
    assert_near(hs_mean_decay(INFINITY), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_decay_agrees_with_the_c_library),
        cmocka_unit_test(the_decay_has_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
