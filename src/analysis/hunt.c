#include "analysis/hunt.h"

#include "base/numeric.h"

/* A hunt is this many cycles whose periods agree, and whose swing does not die away. */
enum { LEAST_CYCLES = 3 };
static const double PERIODS_AGREE = 0.25;
static const double SWING_KEPT = 0.9;

/* The output must have swung by this many times what it has gained in the cycle. */
static const double MOST_CREEP = 2;

/* A loop that is soundly tuned amplifies no disturbance by more than this. */
static const double MOST_AMPLIFICATION = 2;

hs_hunt_detector hs_hunt_detector_at(double reading, double finest) {
    hs_hunt_detector detector = {.finest = finest};
    for (size_t i = 0; i < HS_CYCLE_COUNTERS; i++) {
        detector.counters[i] = (hs_cycle_counter){.extreme = reading, .crest_at = HS_NEVER};
    }
    return detector;
}

static void close_cycle(hs_cycle_counter *counter, double output, hs_hunt *found) {
    hs_hunt *streak = &counter->streak;
    const double period_s = hs_seconds(counter->extreme_at - counter->crest_at);
    const double amplitude = (counter->extreme - counter->trough) / 2;
    const bool output_went_round =
        counter->output.high - counter->output.low > MOST_CREEP * fabs(output - counter->first_output);
    if (!output_went_round ||
        2 * amplitude <= MOST_AMPLIFICATION * (counter->push.high - counter->push.low)) {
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

static hs_range widened(hs_range range, double value) {
    return (hs_range){hs_min(range.low, value), hs_max(range.high, value)};
}

void hs_hunt_take(hs_hunt_detector *detector, hs_time now, double reading, double push, double output) {
    for (size_t i = 0; i < HS_CYCLE_COUNTERS; i++) {
        hs_cycle_counter *counter = &detector->counters[i];
        const double retreat = counter->rising ? counter->extreme - reading : reading - counter->extreme;
        const bool turned = retreat > ldexp(detector->finest, 2 * (int)i);
        counter->push = widened(counter->push, push);
        counter->output = widened(counter->output, output);
        if (turned && counter->rising) {
            if (counter->crest_at != HS_NEVER) {
                close_cycle(counter, output, &detector->found);
            }
            counter->crest_at = counter->extreme_at;
            counter->push = (hs_range){push, push};
            counter->output = (hs_range){output, output};
            counter->first_output = output;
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
