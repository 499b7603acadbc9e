#include "io/result/row_relay.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_VALUES = 1 << 18 };

/* Each row is its time, and then the chosen signals in order. */
typedef struct {
    double *values;
    size_t rows;
} batch;

struct hs_row_relay {
    hs_recording target;
    size_t widths[HS_SIGNAL_COUNT]; /* 0 for a signal that is not chosen */
    size_t row_values;
    size_t batch_rows;
    batch filling;

    /* While `writing`, these are the writer's. */
    batch full;
    hs_status status;
    hs_error error;

    bool writing;
    pthread_t writer;
};

static void *write_batch(void *context) {
    hs_row_relay *relay = context;
    const double *next = relay->full.values;
    for (size_t i = 0; i < relay->full.rows && relay->status == HS_OK; i++) {
        hs_row row = {.time_s = *next++};
        for (hs_signal_id signal = 0; signal < HS_SIGNAL_COUNT; signal++) {
            row.values[signal] = relay->widths[signal] > 0 ? next : NULL;
            next += relay->widths[signal];
        }
        relay->status = relay->target.write(relay->target.context, &row, &relay->error);
    }
    return NULL;
}

static void await_writer(hs_row_relay *relay) {
    if (relay->writing) {
        (void)pthread_join(relay->writer, NULL);
        relay->writing = false;
    }
}

static hs_status outcome(hs_row_relay *relay, hs_error *error) {
    await_writer(relay);
    if (relay->status != HS_OK) {
        *error = relay->error;
    }
    return relay->status;
}

/* Empties the batch even after a failure, since the caller may offer more rows. A thread that cannot be
   started only makes the work slower. */
static hs_status hand_over(hs_row_relay *relay, hs_error *error) {
    await_writer(relay);
    const batch emptied = {relay->full.values, 0};
    relay->full = relay->filling;
    relay->filling = emptied;
    HS_TRY(outcome(relay, error));
    relay->writing = pthread_create(&relay->writer, NULL, write_batch, relay) == 0;
    if (!relay->writing) {
        (void)write_batch(relay);
    }
    return HS_OK;
}

static hs_status take_row(void *context, const hs_row *row, hs_error *error) {
    hs_row_relay *relay = context;
    double *next = relay->filling.values + relay->filling.rows++ * relay->row_values;
    *next++ = row->time_s;
    for (hs_signal_id signal = 0; signal < HS_SIGNAL_COUNT; signal++) {
        if (relay->widths[signal] > 0) {
            memcpy(next, row->values[signal], relay->widths[signal] * sizeof *next);
            next += relay->widths[signal];
        }
    }
    return relay->filling.rows == relay->batch_rows ? hand_over(relay, error) : HS_OK;
}

hs_status hs_row_relay_create(const hs_model *model, hs_recording *recording, hs_row_relay **relay,
                              hs_error *error) {
    hs_row_relay *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    made->target = *recording;
    made->row_values = 1;
    for (hs_signal_id signal = 0; signal < HS_SIGNAL_COUNT; signal++) {
        made->widths[signal] = recording->chosen[signal] ? model->physical[hs_signals[signal].owner] : 0;
        made->row_values += made->widths[signal];
    }
    made->batch_rows = 1 + BATCH_VALUES / made->row_values;
    made->filling.values = calloc(made->batch_rows * made->row_values, sizeof(double));
    made->full.values = calloc(made->batch_rows * made->row_values, sizeof(double));
    if (made->filling.values == NULL || made->full.values == NULL) {
        hs_row_relay_free(made);
        return HS_OUT_OF_MEMORY(error);
    }
    recording->write = take_row;
    recording->context = made;
    *relay = made;
    return HS_OK;
}

hs_status hs_row_relay_drain(hs_row_relay *relay, hs_error *error) {
    HS_TRY(relay->filling.rows > 0 ? hand_over(relay, error) : HS_OK);
    return outcome(relay, error);
}

void hs_row_relay_free(hs_row_relay *relay) {
    if (relay != NULL) {
        await_writer(relay);
        free(relay->filling.values);
        free(relay->full.values);
        free(relay);
    }
}
