#include "study/year/hours.h"

#include "base/numeric.h"

enum { EXTREMES = 12, BINS = 160, COLDEST_BIN_C = -90, DAY_H = 24 };
_Static_assert(2 * (EXTREMES + BINS) <= HS_MOST_TELLING_HOURS, "room for both temperatures");

static double measure_C(const hs_weather *weather, size_t reading, bool wet) {
    return wet ? weather->air[reading].wet_bulb_C : weather->air[reading].dry_bulb_C;
}

static void add_once(const hs_weather *weather, size_t reading, double *times_s, size_t *count) {
    size_t place = 0;
    times_s[*count] = (double)reading * weather->interval_s;
    while (times_s[place] != times_s[*count]) {
        place++;
    }
    *count += place == *count;
}

static void add_highest(const hs_weather *weather, bool wet, double *times_s, size_t *listed) {
    size_t top[EXTREMES + 1];
    size_t count = 0;
    for (size_t i = 0; i < weather->count; i++) {
        size_t place = count;
        for (; place > 0 && measure_C(weather, i, wet) > measure_C(weather, top[place - 1], wet); place--) {
            top[place] = top[place - 1];
        }
        top[place] = i;
        count = hs_min_size(count + 1, EXTREMES);
    }
    for (size_t i = 0; i < count; i++) {
        add_once(weather, top[i], times_s, listed);
    }
}

/* In each kelvin of one temperature, the reading at which the other is highest. */
static void add_bins(const hs_weather *weather, bool wet, double *times_s, size_t *listed) {
    size_t after_best[BINS] = {0};
    for (size_t i = 0; i < weather->count; i++) {
        size_t *bin = &after_best[(size_t)hs_clamp(measure_C(weather, i, wet) - COLDEST_BIN_C, 0, BINS - 1)];
        *bin = *bin == 0 || measure_C(weather, i, !wet) > measure_C(weather, *bin - 1, !wet) ? i + 1 : *bin;
    }
    for (size_t bin = 0; bin < BINS; bin++) {
        if (after_best[bin] > 0) {
            add_once(weather, after_best[bin] - 1, times_s, listed);
        }
    }
}

size_t hs_telling_hours(const hs_weather *weather, double times_s[HS_MOST_TELLING_HOURS]) {
    size_t count = 0;
    add_highest(weather, false, times_s, &count);
    add_bins(weather, false, times_s, &count);
    add_highest(weather, true, times_s, &count);
    add_bins(weather, true, times_s, &count);
    return count;
}

int hs_daily_extreme_hour(const hs_weather *weather, int length, bool warmest) {
    double sum_C[DAY_H] = {0};
    double readings[DAY_H] = {0};
    for (size_t i = 0; i < weather->count; i++) {
        const int hour = hs_weather_date(weather, (double)i * weather->interval_s).hour;
        sum_C[hour] += weather->air[i].dry_bulb_C;
        readings[hour]++;
    }
    int best = 0;
    double best_score = -INFINITY;
    for (int first = 0; first + length <= DAY_H; first++) {
        double window_C = 0;
        double window_readings = 0;
        for (int hour = first; hour < first + length; hour++) {
            window_C += sum_C[hour];
            window_readings += readings[hour];
        }
        const double score = hs_ratio(warmest ? window_C : -window_C, window_readings, -INFINITY);
        best = score > best_score ? first : best;
        best_score = hs_max(score, best_score);
    }
    return best;
}

hs_shown hs_start_text(const hs_weather *weather, double time_s) {
    const hs_shown date = hs_date_show(hs_weather_date(weather, time_s));
    double meant_s = NAN;
    hs_error ignored;
    return hs_weather_find(weather, date.text, &meant_s, &ignored) == HS_OK && meant_s == time_s
               ? date
               : hs_show_exactly(HS_DURATION, time_s);
}
