/* A reading that follows the truth with a first-order lag and a dead time. */
#ifndef HS_CONTROL_INSTRUMENT_H
#define HS_CONTROL_INSTRUMENT_H

#include "base/time.h"

typedef struct {
    double lag_s;
    double dead_time_s;
} hs_response;

enum { HS_INSTRUMENT_SAMPLES = 32 };

typedef struct {
    double lagged;
    double samples[HS_INSTRUMENT_SAMPLES]; /* a ring of that, spread over the dead time */
} hs_instrument;

/* As if the truth had always been `value`. */
void hs_instrument_rest(hs_instrument *instrument, double value);

/* The truth has been `value` between two times. */
void hs_instrument_take(hs_instrument *instrument, hs_response response, hs_time from, hs_time to,
                        double value);

/* At the end of what it has taken. */
double hs_instrument_read(const hs_instrument *instrument, hs_response response, hs_time now);

#endif
