#include "io/json/json.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "support/check.h"

static void assert_written(json_t *taken, const char *expected) {
    char *text = hs_json_write(taken, JSON_COMPACT);
    assert_string_equal(text, expected);
    free(text);
    json_decref(taken);
}

TEST(numbers_are_short_and_keep_their_type) {
    assert_written(json_pack("[fffffi]", 0.1, -78.1, 90.0, 3e-14, 0.1 + 0.2, 14400),
                   "[0.1,-78.1,90.0,3e-14,0.30000000000000004,14400]");
}

TEST(what_is_not_finite_is_null) {
    assert_written(json_pack("[ooo]", hs_json_number(NAN), hs_json_number(-INFINITY), hs_json_text(NULL)),
                   "[null,null,null]");
}

TEST(numbers_read_back_to_the_same_bits) {
    for (uint64_t i = 0; i < 2000; i++) {
        const double value = ldexp(hs_random_normal(hs_key(1, i)), (int)i - 1000);
        json_t *number = hs_json_number(value);
        char *text = hs_json_write(number, 0);
        assert_near(strtod(text, NULL), value, 0);
        free(text);
        json_decref(number);
    }
}

TEST(digits_in_text_are_left_alone) {
    assert_written(json_pack("{sssf}", "1.50", "\"2.50\\", "x", 0.7),
                   "{\"1.50\":\"\\\"2.50\\\\\",\"x\":0.7}");
}

TEST(stray_bytes_are_replaced) {
    assert_written(hs_json_text("\xC3\xA9 caf\xE9"), "\"\xC3\xA9 caf\xEF\xBF\xBD\"");
    assert_written(hs_json_text("\xC0\xAF"), "\"\xEF\xBF\xBD\xEF\xBF\xBD\"");
    assert_written(hs_json_text("\xED\xA0\x80"), "\"\xEF\xBF\xBD\xEF\xBF\xBD\xEF\xBF\xBD\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_short_and_keep_their_type),
        cmocka_unit_test(what_is_not_finite_is_null),
        cmocka_unit_test(numbers_read_back_to_the_same_bits),
        cmocka_unit_test(digits_in_text_are_left_alone),
        cmocka_unit_test(stray_bytes_are_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
