#include "study/parallel.h"

#include <stdlib.h>

#include "support/check.h"

enum { PIECES = 5000 };

typedef struct {
    size_t fail_from;
    size_t interrupt_at;
    atomic_bool interrupted;
    size_t gathered;
    size_t sum;
    double share;
} tally;

static hs_status square(void *context, size_t index, void *result, hs_error *error) {
    const tally *self = context;
    size_t *value = malloc(sizeof *value); /* a leak shows under the sanitizer if a piece is not released */
    *(size_t **)result = value;
    if (value == NULL || index >= self->fail_from) {
        return HS_REFUSE(error, "piece %zu", index);
    }
    *value = index * index;
    return HS_OK;
}

static hs_status add(void *context, size_t index, void *result, hs_error *error) {
    tally *self = context;
    self->sum += **(size_t **)result;
    atomic_store(&self->interrupted, index >= self->interrupt_at);
    return index == self->gathered++ ? HS_OK : HS_FAIL(error, "out of order");
}

static void release(void *result) {
    free(*(size_t **)result);
}

static void note_progress(void *context, double share) {
    ((tally *)context)->share = share;
}

static hs_status sum_squares(tally *self, size_t threads, hs_error *error) {
    const hs_map map = {PIECES, sizeof(size_t *), self, square, add, release};
    return hs_parallel_map(&map, &(hs_run_control){threads, &self->interrupted, NULL, note_progress, self},
                           error);
}

static void results_arrive_in_order_at_any_thread_count(void **state) {
    (void)state;
    for (size_t threads = 0; threads <= 8; threads++) {
        tally self = {.fail_from = PIECES, .interrupt_at = PIECES};
        hs_error error;
        assert_int_equal(sum_squares(&self, threads, &error), HS_OK);
        assert_int_equal(self.sum, (size_t)(PIECES - 1) * PIECES * (2 * PIECES - 1) / 6);
        assert_true(self.share == 1);
    }
}

static void the_first_failure_in_order_is_reported(void **state) {
    (void)state;
    tally self = {.fail_from = 1234, .interrupt_at = PIECES};
    hs_error error;
    assert_int_equal(sum_squares(&self, 4, &error), HS_BAD_INPUT);
    assert_string_equal(error.message, "piece 1234");
    assert_int_equal(self.gathered, 1234);
}

static void an_interruption_stops_the_work(void **state) {
    (void)state;
    tally self = {.fail_from = PIECES, .interrupt_at = 10};
    hs_error error;
    assert_int_equal(sum_squares(&self, 4, &error), HS_FAILED);
    assert_string_equal(error.message, "interrupted");
    assert_in_range(self.gathered, 11, PIECES / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_arrive_in_order_at_any_thread_count),
        cmocka_unit_test(the_first_failure_in_order_is_reported),
        cmocka_unit_test(an_interruption_stops_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
