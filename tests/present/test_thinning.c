#include <math.h>

#include "present/report/thinning.h"
#include "support/check.h"

enum { ROWS = 10007, SPANS = 50, ROOM = 2 * SPANS + 2 };

static size_t thin(double (*value)(size_t), size_t rows, hs_sample *kept) {
    hs_arena arena = {0};
    hs_thinning thinning;
    assert_true(hs_thinning_begin(&thinning, rows, SPANS, &arena));
    for (size_t row = 0; row < rows; row++) {
        hs_thinning_add(&thinning, (hs_sample){(double)row, value(row)});
    }
    const size_t count = hs_thinning_finish(&thinning, kept);
    hs_arena_free(&arena);
    return count;
}

static bool has_row(const hs_sample *kept, size_t count, size_t row) {
    for (size_t i = 0; i < count; i++) {
        if (kept[i].time_s == (double)row) {
            return true;
        }
    }
    return false;
}

static double spiky(size_t row) {
    if (row == 4321 || row == 4322) {
        return row == 4321 ? 99 : -99;
    }
    return sin((double)row);
}

static void spikes_of_one_row_and_both_ends_are_kept_in_place(void **state) {
    (void)state;
    hs_sample kept[ROOM];
    const size_t count = thin(spiky, ROWS, kept);
    assert_in_range(count, 2 * SPANS, ROOM);
    assert_true(has_row(kept, count, 0) && has_row(kept, count, ROWS - 1));
    assert_true(has_row(kept, count, 4321) && has_row(kept, count, 4322));
    for (size_t i = 0; i < count; i++) {
        assert_true(kept[i].value == spiky((size_t)kept[i].time_s));
        assert_true(i == 0 || kept[i].time_s > kept[i - 1].time_s);
    }
}

static void a_short_series_keeps_every_row(void **state) {
    (void)state;
    hs_sample kept[ROOM];
    assert_int_equal(thin(spiky, SPANS, kept), SPANS);
    assert_int_equal(thin(spiky, 1, kept), 1);
}

static double broken(size_t row) {
    return row >= 1000 && row < 2100 ? NAN : (double)row;
}

static void a_gap_stays_a_gap_and_its_edges_survive(void **state) {
    (void)state;
    hs_sample kept[ROOM];
    const size_t count = thin(broken, ROWS, kept);
    size_t gaps = 0;
    for (size_t i = 0; i < count; i++) {
        gaps += isnan(kept[i].value) ? 1 : 0;
    }
    assert_true(gaps > 0 && has_row(kept, count, 999) && has_row(kept, count, 2100));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spikes_of_one_row_and_both_ends_are_kept_in_place),
        cmocka_unit_test(a_short_series_keeps_every_row),
        cmocka_unit_test(a_gap_stays_a_gap_and_its_edges_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
