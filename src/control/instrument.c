#include "control/instrument.h"

#include "base/numeric.h"

void hs_instrument_rest(hs_instrument *instrument, double value) {
    instrument->lagged = value;
    for (size_t i = 0; i < HS_INSTRUMENT_SAMPLES; i++) {
        instrument->samples[i] = value;
    }
}

/* Sample k is that of k times this. */
static hs_time spacing(hs_response response) {
    return hs_time_from(response.dead_time_s) / (HS_INSTRUMENT_SAMPLES - 2) + 1;
}

static double lagged_after(const hs_instrument *instrument, hs_response response, hs_time elapsed,
                           double value) {
    return response.lag_s > 0
               ? hs_between(value, instrument->lagged, exp(-hs_seconds(elapsed) / response.lag_s))
               : value;
}

void hs_instrument_take(hs_instrument *instrument, hs_response response, hs_time from, hs_time to,
                        double value) {
    if (response.dead_time_s > 0) {
        const hs_time apart = spacing(response);
        const hs_time last = to / apart;
        for (hs_time k = hs_later(from / apart, last - HS_INSTRUMENT_SAMPLES) + 1; k <= last; k++) {
            instrument->samples[k % HS_INSTRUMENT_SAMPLES] =
                lagged_after(instrument, response, k * apart - from, value);
        }
    }
    instrument->lagged = lagged_after(instrument, response, to - from, value);
}

double hs_instrument_read(const hs_instrument *instrument, hs_response response, hs_time now) {
    if (response.dead_time_s == 0) {
        return instrument->lagged;
    }
    const hs_time apart = spacing(response);
    const hs_time then = hs_later(now - hs_time_from(response.dead_time_s), 0);
    const hs_time k = then / apart;
    return hs_between(instrument->samples[k % HS_INSTRUMENT_SAMPLES],
                      instrument->samples[(k + 1) % HS_INSTRUMENT_SAMPLES],
                      (double)(then % apart) / (double)apart);
}
