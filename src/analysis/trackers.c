#include "analysis/trackers.h"

#include "base/numeric.h"

static const double RELEASE_K = 0.05;
static const double CLIMB_K = 0.1;
/* A fault in the last moments hardly moves a mean, so the final value counts too. */
static const double LATE_JUMP_K = 2;

hs_limit_tracker hs_limit_tracker_at(double value) {
    return (hs_limit_tracker){.peak = value, .first_over = HS_NEVER};
}

hs_event_kinds hs_limit_tracker_take(hs_limit_tracker *tracker, const hs_stretch *stretch, double limit) {
    tracker->peak = hs_max(tracker->peak, stretch->after);
    const bool was_above = stretch->before > limit + HS_ROUNDING_K;
    const bool is_above = stretch->after > limit + HS_ROUNDING_K;
    if (!was_above && !is_above && !tracker->over) {
        return 0;
    }
    const hs_time crossing = hs_stretch_crossing(stretch, limit);
    tracker->over_s +=
        hs_seconds((is_above ? stretch->to : crossing) - (was_above ? stretch->from : crossing));
    if (!tracker->over) {
        tracker->over = true;
        tracker->changed_at = was_above ? stretch->from : crossing;
        tracker->first_over = hs_earlier(tracker->first_over, tracker->changed_at);
        return HS_EVENT_BIT(HS_OVER_LIMIT);
    }
    tracker->changed_at = was_above && !is_above ? crossing : tracker->changed_at;
    tracker->over = stretch->after > limit - RELEASE_K;
    return tracker->over ? 0 : HS_EVENT_BIT(HS_WITHIN_LIMIT);
}

hs_lookback hs_lookback_at(double value, double window_s, int samples, double allowed_rate) {
    hs_lookback lookback = {.spacing = hs_time_from(window_s) / samples,
                            .count = samples,
                            .allowed_rise = allowed_rate * window_s,
                            .first_over = HS_NEVER};
    for (int i = 0; i < samples; i++) {
        lookback.samples[i] = value;
    }
    return lookback;
}

void hs_lookback_take(hs_lookback *lookback, const hs_stretch *stretch) {
    if ((lookback->taken + 1) * lookback->spacing > stretch->to) {
        return;
    }
    const hs_time last = stretch->to / lookback->spacing;
    /* After two windows within one stretch nothing new can be seen, and only its last window need be kept. */
    const hs_time compare_until = lookback->taken + 2 * lookback->count;
    while (lookback->taken < last) {
        lookback->taken = lookback->taken < compare_until
                              ? lookback->taken + 1
                              : hs_later(lookback->taken + 1, last - lookback->count + 1);
        double *sample = &lookback->samples[lookback->taken % lookback->count];
        const double value = hs_stretch_at(stretch, lookback->taken * lookback->spacing);
        if (lookback->taken <= compare_until) {
            lookback->rise = hs_max(lookback->rise, value - *sample);
            lookback->fall = hs_max(lookback->fall, *sample - value);
            if (lookback->rise > lookback->allowed_rise) {
                lookback->first_over = hs_earlier(lookback->first_over, lookback->taken * lookback->spacing);
            }
        }
        *sample = value;
    }
}

static double share_of_mean(const hs_stretch *stretch, hs_time window_end, hs_time window) {
    const hs_time from = hs_later(stretch->from, window_end - window);
    const hs_time to = hs_earlier(stretch->to, window_end);
    return to > from ? (hs_stretch_at(stretch, from) + hs_stretch_at(stretch, to)) / 2 * (double)(to - from) /
                           (double)window
                     : 0;
}

void hs_drift_take(hs_drift *trend, const hs_stretch *stretch, hs_time duration, hs_time window) {
    if (stretch->to > duration - duration / 5) {
        trend->early += share_of_mean(stretch, duration - duration / 10, window);
        trend->late += share_of_mean(stretch, duration, window);
        trend->latest = stretch->after;
    }
}

bool hs_drift_climbs(const hs_drift *trend) {
    return trend->late - trend->early > CLIMB_K || trend->latest - trend->early > LATE_JUMP_K;
}
