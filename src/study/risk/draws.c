#include "study/risk/draws.h"

#include <gsl/gsl_sort.h>

#include "base/numeric.h"
#include "base/random.h"

/* Half the draws come from this top share. */
static const double TAIL = 0.05;
static const double PROBED_SHARE = 0.999;
static const double LEAD_S = 30;

enum { HOUR_DRAW, PHASE_DRAW, FIRST_LENGTH_DRAW, SECOND_LENGTH_DRAW, DELAY_DRAW };

static hs_status order_hours(const hs_model *model, hs_arena *arena, hs_calendar *calendar, hs_error *error) {
    const hs_weather *weather = model->site.weather;
    double *dry_bulb_C = HS_NEW(arena, double, weather->count);
    calendar->hours_s = HS_NEW(arena, double, weather->count);
    if (dry_bulb_C == NULL || calendar->hours_s == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    calendar->hour_count = weather->count;
    for (size_t i = 0; i < weather->count; i++) {
        calendar->hours_s[i] = (double)i * weather->interval_s;
        dry_bulb_C[i] = hs_weather_at(weather, calendar->hours_s[i]).dry_bulb_C;
    }
    gsl_sort2(dry_bulb_C, 1, calendar->hours_s, 1, weather->count);
    calendar->trying_s[0] = calendar->hours_s[weather->count - 1];
    for (size_t i = 0; i < model->stage_count && calendar->trying_count == 1; i++) {
        if (model->stages[i].rejection != NULL && model->stages[i].rejection->sink == HS_TO_WET_AIR) {
            HS_TRY(
                hs_weather_find(weather, "most-humid", &calendar->trying_s[calendar->trying_count++], error));
        }
    }
    return HS_OK;
}

hs_status hs_calendar_make(const hs_model *model, hs_arena *arena, hs_calendar *calendar, hs_error *error) {
    *calendar =
        (hs_calendar){.key = hs_key(model->scenario->seed, 'r'), .trying_count = 1, .trying_s = {NAN, NAN}};
    for (size_t i = 0; i < model->job_count; i++) {
        const hs_pause_spec *checkpoint = &model->jobs[i].plan.spec->checkpoint;
        calendar->cycle_s = fmax(calendar->cycle_s, checkpoint->every_s + checkpoint->time_s);
    }
    return model->site.weather != NULL ? order_hours(model, arena, calendar, error) : HS_OK;
}

/* A unit that is to fail on demand is so from the start, and its repair begins with the event that calls on
 * it. */
static hs_incident incident_of(const hs_stratum *stratum, double start_s, double at_s, double length_s,
                               double delay_s, double second_length_s) {
    const double first_s = stratum->first->kind == HS_MAINTENANCE ? 0 : at_s;
    hs_incident incident = {start_s, 1, {{stratum->first, first_s, length_s}}};
    if (stratum->second != NULL) {
        incident.mishaps[incident.count++] =
            stratum->second->kind == HS_ON_DEMAND
                ? (hs_mishap){stratum->second, 0, first_s + second_length_s}
                : (hs_mishap){stratum->second, first_s + delay_s, second_length_s};
    }
    return incident;
}

static size_t timings(const hs_stratum *stratum) {
    if (stratum->second != NULL && stratum->second->kind != HS_ON_DEMAND) {
        return 3 + (stratum->weakest_s > 0);
    }
    return stratum->first->spread > 1 ? 2 : 1;
}

size_t hs_probe_count(const hs_calendar *calendar, const hs_stratum *stratum) {
    return calendar->trying_count * timings(stratum);
}

/* A second event comes halfway through a long first, just after a usual one has begun, just after that has
 * ended, and as its cooling comes back. */
hs_incident hs_probe(const hs_calendar *calendar, const hs_stratum *stratum, size_t index) {
    const size_t timing = index / calendar->trying_count;
    const double length_s = hs_hazard_length_s(stratum->first, timing == 0 ? PROBED_SHARE : 0.5);
    const double delays_s[] = {length_s / 2, hs_min(LEAD_S, (length_s + stratum->recovery_s) / 2),
                               length_s + hs_min(4 * LEAD_S, stratum->recovery_s / 2), stratum->weakest_s};
    return incident_of(stratum, calendar->trying_s[index % calendar->trying_count],
                       LEAD_S + 0.8 * calendar->cycle_s, length_s, delays_s[timing],
                       stratum->second != NULL ? hs_hazard_length_s(stratum->second, PROBED_SHARE) : 0);
}

static double favouring_the_top(uint64_t key, double *weight) {
    const double draw = 2 * hs_random_uniform(key);
    const double share = draw < 1 ? draw : 1 - TAIL * (2 - draw);
    *weight *= 2 / (1 + (share > 1 - TAIL) / TAIL);
    return share;
}

static double length_of(const hs_hazard *hazard, uint64_t key, double *weight) {
    return hs_hazard_length_s(hazard, hazard->spread > 1 ? favouring_the_top(key, weight) : 0.5);
}

static uint64_t key_of(uint64_t key, const hs_hazard *hazard) {
    return hazard != NULL ? hs_key_text(hs_key_text(key, hazard->cause), hazard->target) : key;
}

hs_incident hs_draw(const hs_calendar *calendar, const hs_stratum *stratum, size_t index, double *weight) {
    const uint64_t key = hs_key(key_of(key_of(calendar->key, stratum->first), stratum->second), index);
    *weight = 1;
    const double start_s =
        calendar->hour_count > 0
            ? calendar->hours_s[hs_min_size(
                  (size_t)((double)calendar->hour_count * favouring_the_top(hs_key(key, HOUR_DRAW), weight)),
                  calendar->hour_count - 1)]
            : NAN;
    const double length_s = length_of(stratum->first, hs_key(key, FIRST_LENGTH_DRAW), weight);
    const double exposed_s = length_s + stratum->recovery_s;
    double second_length_s = 0;
    if (stratum->second != NULL) {
        second_length_s = length_of(stratum->second, hs_key(key, SECOND_LENGTH_DRAW), weight);
        /* The longer the first lasts, the likelier it is to meet another. */
        *weight *= stratum->second->kind != HS_ON_DEMAND
                       ? exposed_s / (hs_hazard_mean_length_s(stratum->first) + stratum->recovery_s)
                       : 1;
    }
    return incident_of(stratum, start_s,
                       LEAD_S + calendar->cycle_s * hs_random_uniform(hs_key(key, PHASE_DRAW)), length_s,
                       exposed_s * hs_random_uniform(hs_key(key, DELAY_DRAW)), second_length_s);
}
