#include <stdalign.h>

#include "base/arena.h"
#include "base/notes.h"
#include "base/random.h"
#include "base/series.h"
#include "base/time.h"
#include "support/check.h"

TEST(an_arena_gives_zeroed_aligned_room_and_refuses_overflow) {
    hs_arena arena = {0};
    for (size_t count = 1; count < 100000; count *= 3) {
        unsigned char *bytes = hs_arena_take(&arena, count, 1);
        assert_int_equal((uintptr_t)bytes % alignof(max_align_t), 0);
        assert_int_equal(bytes[0] + bytes[count - 1], 0);
        bytes[0] = bytes[count - 1] = 1;
    }
    assert_non_null(hs_arena_take(&arena, 0, 8));
    assert_null(hs_arena_take(&arena, SIZE_MAX / 4, 8));
    hs_arena_free(&arena);
}

TEST(lists_that_grow_side_by_side_keep_their_items) {
    hs_arena arena = {0};
    size_t *lists[2] = {NULL, NULL};
    for (size_t i = 0; i < 200; i++) {
        lists[i % 2] = hs_arena_extend(&arena, lists[i % 2], i / 2, sizeof i);
        lists[i % 2][i / 2] = i;
    }
    for (size_t i = 0; i < 200; i++) {
        assert_int_equal(lists[i % 2][i / 2], i);
    }
    hs_arena_free(&arena);
}

TEST(notes_drop_repeats_and_say_when_they_are_full) {
    hs_notes notes = {0};
    for (int i = 0; i < 1000; i++) {
        hs_notes_add(&notes, "note %d", i / 2);
    }
    assert_int_equal(notes.count, 200);
    assert_string_equal(notes.lines[1], "note 1");
    assert_contains(notes.lines[199], "left out");
    hs_notes_free(&notes);
}

TEST(keyed_draws_have_the_right_moments) {
    double uniform = 0;
    double normal = 0;
    double square = 0;
    for (uint64_t i = 0; i < 40000; i++) {
        const double draw = hs_random_normal(hs_key(1, i));
        uniform += hs_random_uniform(hs_key(2, i)) / 40000;
        normal += draw / 40000;
        square += draw * draw / 40000;
    }
    assert_near(uniform, 0.5, 0.006);
    assert_near(normal, 0, 0.02);
    assert_near(square, 1, 0.03);
    assert_true(hs_key(1, 2) != hs_key(2, 1));
}

TEST(a_series_is_linear_within_and_level_beyond) {
    const hs_series series = {3, (double[]){0, 10, 30}, (double[]){1, 3, -1}};
    assert_near(hs_series_at(&series, -5), 1, 0);
    assert_near(hs_series_at(&series, 15), 2, 1e-15);
    assert_near(hs_series_at(&series, 99), -1, 0);
}

TEST(time_rounds_to_microseconds_and_ends_at_never) {
    assert_int_equal(hs_time_from(0.1 + 0.2), 300000);
    assert_int_equal(hs_time_from(1e30), HS_NEVER);
    assert_int_equal(hs_time_from(NAN), HS_NEVER);
    assert_int_equal(hs_next_multiple(10, 5), 15);
}

TEST(a_lack_of_memory_is_known_by_its_mark_and_not_by_its_words) {
    hs_error error;
    assert_int_equal(HS_OUT_OF_MEMORY(&error), HS_FAILED);
    (void)hs_error_prefix(&error, "case %d: ", 7);
    assert_string_equal(error.message, "case 7: out of memory");
    assert_true(hs_error_is_out_of_memory(&error));
    (void)HS_FAIL(&error, "cannot read out of memory.csv");
    assert_false(hs_error_is_out_of_memory(&error));
    (void)HS_FAIL(&error, "%*s", 2 * HS_MESSAGE_SIZE, "");
    assert_false(hs_error_is_out_of_memory(&error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arena_gives_zeroed_aligned_room_and_refuses_overflow),
        cmocka_unit_test(lists_that_grow_side_by_side_keep_their_items),
        cmocka_unit_test(notes_drop_repeats_and_say_when_they_are_full),
        cmocka_unit_test(keyed_draws_have_the_right_moments),
        cmocka_unit_test(a_series_is_linear_within_and_level_beyond),
        cmocka_unit_test(time_rounds_to_microseconds_and_ends_at_never),
        cmocka_unit_test(a_lack_of_memory_is_known_by_its_mark_and_not_by_its_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
