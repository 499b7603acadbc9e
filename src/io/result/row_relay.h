/* Writes a recording's rows on another thread, a batch at a time, while the simulation goes on. */
#ifndef HS_IO_RESULT_ROW_RELAY_H
#define HS_IO_RESULT_ROW_RELAY_H

#include "analysis/recorder.h"

typedef struct hs_row_relay hs_row_relay;

/* Puts itself in front of the recording's `write`, whose failure is then reported up to two batches late. */
hs_status hs_row_relay_create(const hs_model *model, hs_recording *recording, hs_row_relay **relay,
                              hs_error *error);

/* Returns once every row so far has been written. Until then, leave alone whatever `write` uses. */
hs_status hs_row_relay_drain(hs_row_relay *relay, hs_error *error);

/* Drops the rows that are not yet being written. */
void hs_row_relay_free(hs_row_relay *relay);

#endif
