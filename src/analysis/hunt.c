#include "analysis/hunt.h"

#include "base/numeric.h"

/* A hunt is this many cycles whose periods agree, and whose swing does not die away. */
enum { LEAST_CYCLES = 3 };
static const double PERIODS_AGREE = 0.25;
static const double SWING_KEPT = 0.9;

/* A loop that is soundly tuned amplifies no disturbance by more than this. */
static const double MOST_AMPLIFICATION = 2;

hs_hunt_detector hs_hunt_detector_at(double reading, double finest) {
    hs_hunt_detector detector = {.finest = finest};
    for (size_t i = 0; i < HS_CYCLE_COUNTERS; i++) {
        detector.counters[i] = (hs_cycle_counter){.extreme = reading, .crest_at = HS_NEVER};
    }
    return detector;
}

static void close_cycle(hs_cycle_counter *counter, hs_hunt *found) {
    hs_hunt *streak = &counter->streak;
    const double period_s = hs_seconds(counter->extreme_at - counter->crest_at);
    const double amplitude = (counter->extreme - counter->trough) / 2;
    if (2 * amplitude <= MOST_AMPLIFICATION * (counter->most_push - counter->least_push)) {
        counter->cycles = 0;
        return;
    }
    if (counter->cycles == 0 || fabs(period_s - streak->period_s) > PERIODS_AGREE * period_s ||
        amplitude < SWING_KEPT * streak->amplitude) {
        counter->cycles = 0;
        *streak = (hs_hunt){.first = counter->crest_at};
    }
    counter->cycles++;
    streak->last = counter->extreme_at;
    streak->period_s = hs_seconds(streak->last - streak->first) / (double)counter->cycles;
    streak->amplitude = hs_max(streak->amplitude, amplitude);
    if (counter->cycles >= LEAST_CYCLES &&
        (streak->amplitude >= SWING_KEPT * found->amplitude || !hs_hunt_goes_on(found, streak->last))) {
        const hs_time first =
            hs_hunt_goes_on(found, streak->first) ? hs_earlier(found->first, streak->first) : streak->first;
        *found = *streak;
        found->first = first;
    }
}

void hs_hunt_take(hs_hunt_detector *detector, hs_time now, double reading, double push) {
    for (size_t i = 0; i < HS_CYCLE_COUNTERS; i++) {
        hs_cycle_counter *counter = &detector->counters[i];
        const double retreat = counter->rising ? counter->extreme - reading : reading - counter->extreme;
        const bool turned = retreat > ldexp(detector->finest, 2 * (int)i);
        counter->least_push = hs_min(counter->least_push, push);
        counter->most_push = hs_max(counter->most_push, push);
        if (turned && counter->rising) {
            if (counter->crest_at != HS_NEVER) {
                close_cycle(counter, &detector->found);
            }
            counter->crest_at = counter->extreme_at;
            counter->least_push = counter->most_push = push;
        } else if (turned) {
            counter->trough = counter->extreme;
        }
        counter->rising = counter->rising != turned;
        if (turned || retreat < 0) {
            counter->extreme = reading;
            counter->extreme_at = now;
        }
    }
}
