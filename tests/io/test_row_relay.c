#include "io/result/row_relay.h"

#include "support/check.h"
#include "support/models.h"

/* A row has a value for each GPU, so that these rows fill some twenty batches. */
enum { GPUS = 2000, ROWS = 2500 };

typedef struct {
    size_t capacity; /* rows that it takes before it fails */
    size_t offered;
    size_t garbled;
} disk;

static hs_status write_row(void *context, const hs_row *row, hs_error *error) {
    disk *self = context;
    const double number = (double)self->offered++;
    self->garbled += row->time_s != number || row->values[HS_SIGNAL_gpu_temperature][GPUS - 1] != -number;
    return self->offered <= self->capacity ? HS_OK : HS_FAIL(error, "the disk is full");
}

/* Offers every row, whatever the answers. Returns how many were refused. */
static size_t relay_rows(disk *target, hs_status *drained, hs_error *error) {
    hs_model *model = model_from_text("pods = { main = { rack = { nodes = %d; }; }; };", GPUS);
    hs_recording recording = {
        .chosen[HS_SIGNAL_gpu_temperature] = true, .write = write_row, .context = target};
    hs_row_relay *relay = NULL;
    assert_ok(hs_row_relay_create(model, &recording, &relay, error), error);
    double values[GPUS] = {0};
    size_t refused = 0;
    for (size_t i = 0; i < ROWS; i++) {
        values[GPUS - 1] = -(double)i;
        const hs_row row = {.time_s = (double)i, .values[HS_SIGNAL_gpu_temperature] = values};
        refused += recording.write(recording.context, &row, error) != HS_OK;
    }
    *drained = hs_row_relay_drain(relay, error);
    hs_row_relay_free(relay);
    hs_model_free(model);
    return refused;
}

TEST(every_row_arrives_in_order) {
    disk target = {.capacity = ROWS};
    hs_status drained = HS_OK;
    hs_error error;
    assert_int_equal(relay_rows(&target, &drained, &error), 0);
    assert_ok(drained, &error);
    assert_int_equal(target.offered, ROWS);
    assert_int_equal(target.garbled, 0);
}

TEST(rows_after_a_failure_are_dropped_and_it_is_reported_again) {
    disk target = {.capacity = 10};
    hs_status drained = HS_OK;
    hs_error error;
    assert_true(relay_rows(&target, &drained, &error) > 1);
    assert_int_equal(drained, HS_FAILED);
    assert_string_equal(error.message, "the disk is full");
    assert_int_equal(target.offered, target.capacity + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_arrives_in_order),
        cmocka_unit_test(rows_after_a_failure_are_dropped_and_it_is_reported_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
