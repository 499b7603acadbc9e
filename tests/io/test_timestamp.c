#include "io/table/timestamp.h"

#include "base/numeric.h"
#include "support/check.h"

/* date -u -d "2024-07-21 15:04:00" +%s */
static const double INSTANT_S = 1721574240;

static double utc_s(const char *text) {
    hs_timestamp stamp;
    assert_true(hs_timestamp_parse(text, &stamp));
    return hs_moment_s(&stamp.moment) - stamp.zone_s;
}

TEST(one_instant_in_many_spellings) {
    static const char *const forms[] = {"2024-07-21T15:04:00Z",
                                        "2024-07-21 15:04",
                                        "2024/07/21 15:04:00.000",
                                        "21.07.2024 15:04",
                                        "7/21/2024 3:04:00 PM",
                                        "7/21/24 3:04\u202fpm",
                                        "21 Jul 2024 15:04",
                                        "21-Jul-24 3:04:00 PM UTC",
                                        "Sun, July 21, 2024 15:04",
                                        "20240721T150400",
                                        "20240721:1504",
                                        "202407211504",
                                        "20240721150400",
                                        "Sun Jul 21 15:04:00 UTC 2024",
                                        "2024-07-21t15:04:00z",
                                        "2024-07-21T20:34:00+05:30",
                                        "2024-07-21 10:04:00 -0500"};
    for (size_t i = 0; i < HS_COUNT_OF(forms); i++) {
        assert_near(utc_s(forms[i]), INSTANT_S, 0);
    }
    assert_near(utc_s("2024-07-21 15:04:00,25"), INSTANT_S + 0.25, 0);
}

TEST(midnight_has_three_names) {
    assert_near(utc_s("2024-02-28 24:00"), utc_s("2024-02-29"), 0);
    assert_near(utc_s("2/29/2024 12:00 AM"), utc_s("2024-02-29"), 0);
}

TEST(a_named_zone_keeps_time_even_when_the_clocks_go_back) {
    assert_near(utc_s("03-Nov-24 1:00:00 AM EST") - utc_s("03-Nov-24 1:45:00 AM EDT"), 900, 0);
}

TEST(refuses_what_is_no_time) {
    static const char *const others[] = {"",
                                         "Total",
                                         "12.5",
                                         "2023-02-29",
                                         "2024-07-21 25:00",
                                         "13:00 PM",
                                         "01:29.2",
                                         "2024-07-21 15:04 or thereabouts"};
    for (size_t i = 0; i < HS_COUNT_OF(others); i++) {
        hs_timestamp stamp;
        assert_false(hs_timestamp_parse(others[i], &stamp));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_instant_in_many_spellings),
        cmocka_unit_test(midnight_has_three_names),
        cmocka_unit_test(a_named_zone_keeps_time_even_when_the_clocks_go_back),
        cmocka_unit_test(refuses_what_is_no_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
