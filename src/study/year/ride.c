#include "study/year/ride.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "study/parallel.h"
#include "study/scoped.h"
#include "study/simulate.h"
#include "study/year/hours.h"
#include "study/year/scenario.h"

typedef struct {
    const hs_scenario *scenario;
    const hs_weather *weather;
    hs_rides *rides;
    const hs_run_control *control;
} campaign;

static void note_outcome(const hs_summary *summary, hs_ride *ride) {
    ride->verdict = summary->verdict;
    ride->doomed = hs_summary_foresees_failure(summary);
    ride->gpu_margin_K = summary->gpu_margin_K;
    ride->loop = HS_NONE;
    ride->margin_s = ride->margin_K = ride->tank_charge_min = NAN;
    for (size_t i = 0; i < summary->loop_count; i++) {
        const hs_loop_summary *loop = &summary->loops[i];
        ride->margin_s = fmin(ride->margin_s, loop->margin_s);
        ride->cut_short = ride->cut_short || (isnan(loop->cooling_back_s) && isfinite(loop->ride_through_s));
        ride->margin_K = fmin(ride->margin_K, loop->margin_K);
        ride->tank_charge_min = fmin(ride->tank_charge_min, loop->tank_charge_min);
        if (summary->limiting_loop != NULL && strcmp(loop->name, summary->limiting_loop) == 0) {
            ride->loop = i;
        }
    }
    ride->margin_unlimited = isinf(ride->margin_s) && ride->verdict != HS_VERDICT_FAIL;
    ride->margin_s = isinf(ride->margin_s) ? NAN : ride->margin_s;
}

static hs_status ride_once(void *context, size_t index, void *unused, hs_error *error) {
    (void)unused;
    const campaign *all = context;
    hs_ride *ride = &all->rides->rides[index];
    ride->start = hs_start_text(all->weather, ride->start_s);
    ride->air = hs_weather_at(all->weather, ride->start_s);
    HS_SCOPED_SCENARIO *moved = NULL;
    HS_SCOPED(hs_summary_free) hs_summary summary = {0};
    HS_TRY(hs_scenario_copy(all->scenario, &moved, error));
    if (hs_scenario_override(moved, "site.start", ride->start.text, HS_YEAR_ORIGIN, error) != HS_OK ||
        hs_simulate_scenario(moved, &(hs_stepping){.depth = HS_SUMMARY_FULL}, HS_INNER_CONTROL(all->control),
                             &summary, error) != HS_OK) {
        return hs_error_prefix(error, "starting at %s: ", ride->start.text);
    }
    note_outcome(&summary, ride);
    return HS_OK;
}

static int by_start(const void *one, const void *other) {
    const double gap_s = ((const hs_ride *)one)->start_s - ((const hs_ride *)other)->start_s;
    return (gap_s > 0) - (gap_s < 0);
}

static void drop_repeats(hs_rides *rides) {
    qsort(rides->rides, rides->count, sizeof *rides->rides, by_start);
    size_t kept = 0;
    for (size_t i = 0; i < rides->count; i++) {
        if (kept == 0 || rides->rides[i].start_s > rides->rides[kept - 1].start_s) {
            rides->rides[kept++] = rides->rides[i];
        }
    }
    rides->count = kept;
}

static hs_status choose_starts(const hs_weather *weather, const hs_ride_plan *plan, hs_rides *rides,
                               hs_error *error) {
    if (plan->every_s != 0 && !(plan->every_s >= HS_CLOSEST_STARTS_S)) {
        return HS_REFUSE(error, "the starts must be at least %d s apart", HS_CLOSEST_STARTS_S);
    }
    size_t named = 0;
    while (plan->starts != NULL && plan->starts[named] != NULL) {
        named++;
    }
    const double last_s = (double)(weather->count - 1) * weather->interval_s;
    const size_t regular = plan->every_s > 0 ? (size_t)(last_s / plan->every_s) + 1 : 0;
    double telling_s[HS_MOST_TELLING_HOURS];
    const size_t telling = named + regular == 0 ? hs_telling_hours(weather, telling_s) : 0;
    rides->rides = calloc(named + regular + telling + 1, sizeof *rides->rides);
    if (rides->rides == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < named; i++) {
        HS_TRY(hs_weather_find(weather, plan->starts[i], &rides->rides[rides->count++].start_s, error));
    }
    for (size_t i = 0; i < regular; i++) {
        rides->rides[rides->count++].start_s = (double)i * plan->every_s;
    }
    for (size_t i = 0; i < telling; i++) {
        rides->rides[rides->count++].start_s = telling_s[i];
    }
    drop_repeats(rides);
    return HS_OK;
}

/* Figures this close are equal, so that rounding does not choose among hours that are alike. */
static int compare_margins(double one, double other, double resolution) {
    const double first = isnan(one) ? INFINITY : round(one / resolution);
    const double second = isnan(other) ? INFINITY : round(other / resolution);
    return (first > second) - (first < second);
}

/* Cooling that never came back leaves no margin in seconds, and is worse than any. */
static double in_hand_s(const hs_ride *ride) {
    return ride->margin_K < 0 && !(ride->margin_s <= 0) ? -INFINITY : ride->margin_s;
}

/* Not every inconclusive run is grave: the weather may just have called for a chiller as it ended. */
static int severity(const hs_ride *ride) {
    return ride->doomed ? 2 + (ride->verdict == HS_VERDICT_FAIL) : ride->cut_short;
}

static bool is_worse(const hs_ride *one, const hs_ride *other) {
    const int orders[] = {severity(other) - severity(one),
                          compare_margins(in_hand_s(one), in_hand_s(other), 0.01),
                          compare_margins(one->margin_K, other->margin_K, 0.01),
                          compare_margins(one->tank_charge_min, other->tank_charge_min, 1e-4),
                          compare_margins(one->gpu_margin_K, other->gpu_margin_K, 0.01)};
    for (size_t i = 0; i < HS_COUNT_OF(orders); i++) {
        if (orders[i] != 0) {
            return orders[i] < 0;
        }
    }
    return one->air.dry_bulb_C > other->air.dry_bulb_C;
}

hs_status hs_year_ride(const hs_scenario *scenario, const hs_ride_plan *plan, const hs_run_control *control,
                       hs_rides *rides, hs_error *error) {
    *rides = (hs_rides){0};
    HS_SCOPED_SCENARIO *copy = NULL;
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_scenario_copy(scenario, &copy, error));
    HS_TRY(hs_scenario_override(copy, "site.start", "first", HS_YEAR_ORIGIN, error));
    HS_TRY(hs_scenario_compile(copy, &model, error));
    HS_TRY(choose_starts(model->site.weather, plan, rides, error));
    campaign all = {copy, model->site.weather, rides, control};
    const size_t count = rides->count;
    rides->count = 0; /* until all have run */
    HS_TRY(hs_parallel_map(&(hs_map){.count = count, .context = &all, .work = ride_once}, control, error));
    rides->count = count;
    for (size_t i = 0; i < rides->count; i++) {
        const hs_ride *ride = &rides->rides[i];
        rides->worst = is_worse(ride, &rides->rides[rides->worst]) ? i : rides->worst;
        rides->failed += ride->verdict == HS_VERDICT_FAIL;
        rides->inconclusive += ride->verdict == HS_VERDICT_INCONCLUSIVE;
    }
    return HS_OK;
}
