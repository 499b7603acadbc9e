#include "analysis/requirements.h"

#include "analysis/summary.h"
#include "base/calendar.h"

bool hs_has_requirements(const hs_require_spec *require) {
    return require->no_throttle || require->no_shutdown || require->supply_limit || require->room_limit ||
           require->rack_limits || !isnan(require->gpu_limit_C) || !isnan(require->rise_rate_K_s) ||
           !isnan(require->ready_within_s) || !isnan(require->pod_supply_band_K);
}

const char *hs_requirement_key(hs_requirement requirement) {
#define AS_KEY(key) #key,
    static const char *const keys[] = {HS_REQUIREMENTS(AS_KEY)};
    return keys[requirement];
}

bool hs_is_required(const hs_require_spec *require, hs_requirement requirement) {
    const bool required[HS_REQUIREMENT_COUNT] = {[HS_REQUIRE_it_power] = hs_has_requirements(require),
                                                 [HS_REQUIRE_supply_limit] = require->supply_limit,
                                                 [HS_REQUIRE_room_limit] = require->room_limit,
                                                 [HS_REQUIRE_rack_limits] = require->rack_limits,
                                                 [HS_REQUIRE_no_throttle] = require->no_throttle,
                                                 [HS_REQUIRE_no_shutdown] = require->no_shutdown,
                                                 [HS_REQUIRE_gpu_limit] = !isnan(require->gpu_limit_C),
                                                 [HS_REQUIRE_rise_rate] = !isnan(require->rise_rate_K_s),
                                                 [HS_REQUIRE_ready_within] = !isnan(require->ready_within_s),
                                                 [HS_REQUIRE_pod_supply_band] =
                                                     !isnan(require->pod_supply_band_K)};
    return required[requirement];
}

hs_shown hs_show_moment(const hs_model *model, hs_time time) {
    const hs_site *site = &model->site;
    return site->weather != NULL && hs_seconds(time) > HS_DAY_S && time <= model->duration
               ? hs_date_show(hs_weather_date(site->weather, site->weather_start_s + hs_seconds(time)))
               : hs_show(HS_DURATION, hs_seconds(time), HS_UNITS_SI);
}

typedef struct {
    const hs_model *model;
    hs_notes *reasons;
    bool ahead; /* of the run's end */
    hs_time first;
    unsigned broken;
} judge;

/* A sentence in both moods. It takes the path of what is judged and then the time, or the time alone. */
typedef struct {
    const char *happened;
    const char *would_happen;
} wording;

static void rule_on(judge *self, hs_requirement requirement, hs_time time, const hs_group *group,
                    wording words) {
    if (time == HS_NEVER || !hs_is_required(self->model->require, requirement)) {
        return;
    }
    self->broken |= 1U << (unsigned)requirement;
    self->first = hs_earlier(self->first, time);
    const char *format = self->ahead ? words.would_happen : words.happened;
    if (self->reasons != NULL && group != NULL) {
        hs_notes_add(self->reasons, format, hs_group_path(group).text,
                     hs_show_moment(self->model, time).text);
    } else if (self->reasons != NULL) {
        hs_notes_add(self->reasons, format, hs_show_moment(self->model, time).text);
    }
}

/* `group` is NULL for the room. */
static void rule_on_rise(judge *self, const hs_lookback *rise, const hs_group *group) {
    const hs_require_spec *require = self->model->require;
    self->first = hs_earlier(self->first, rise->first_over);
    self->broken |= (unsigned)(rise->first_over != HS_NEVER) << (unsigned)HS_REQUIRE_rise_rate;
    if (self->reasons == NULL || rise->first_over == HS_NEVER) {
        return;
    }
    const hs_path what = group != NULL ? hs_group_path(group) : (hs_path){"The room"};
    if (self->ahead) {
        hs_notes_add(self->reasons, "%s would warm faster than %.3g K/min at %s.", what.text,
                     60 * require->rise_rate_K_s, hs_show_moment(self->model, rise->first_over).text);
    } else {
        hs_notes_add(self->reasons, "%s warmed at %.3g K/min, and %.3g K/min is allowed.", what.text,
                     60 * rise->rise / require->rise_window_s, 60 * require->rise_rate_K_s);
    }
}

static void judge_loop(judge *self, const hs_loop *loop, const hs_loop_monitor *seen) {
    rule_on(self, HS_REQUIRE_supply_limit, seen->supply.first_over, loop->group,
            (wording){"The supply of %s passed its limit at %s.",
                      "The supply of %s would pass its limit at %s."});
    rule_on(self, HS_REQUIRE_supply_limit, seen->outage.starved_at, loop->group,
            (wording){
                "The load of %s was starved of flow: at %s its return passed the limit plus the design rise.",
                "The load of %s would be starved of flow at %s."});
    rule_on(
        self, HS_REQUIRE_ready_within, seen->outage.ready_too_late_at, loop->group,
        (wording){"%s was not ready for another loss of cooling at %s, when `ready_within` ran out.",
                  "%s would not be ready for another loss of cooling at %s, when `ready_within` runs out."});
    if (!loop->is_plant) {
        rule_on_rise(self, &seen->rise, loop->group);
    }
}

/* The worst of its circuits speaks for a kind of pod. */
static size_t judge_pods(judge *self, const hs_monitor *monitor, size_t first) {
    const hs_model *model = self->model;
    const hs_pod_kind *pod = model->circuits[first].kind;
    hs_time rack = HS_NEVER;
    hs_time throttle = HS_NEVER;
    hs_time shutdown = HS_NEVER;
    hs_time die = HS_NEVER;
    hs_time band = HS_NEVER;
    size_t fastest = first;
    size_t i = first;
    for (; i < model->circuit_count && model->circuits[i].kind == pod; i++) {
        rack = hs_earlier(rack, monitor->circuits[i].over_rack_limit_at);
        throttle = hs_earlier(throttle, monitor->circuits[i].over_throttle_at);
        shutdown = hs_earlier(shutdown, monitor->circuits[i].over_shutdown_at);
        die = hs_earlier(die, monitor->circuits[i].over_gpu_limit_at);
        band = hs_earlier(band, monitor->circuits[i].regulation.out_of_band_at);
        fastest = monitor->pod_rises[i].rise > monitor->pod_rises[fastest].rise ? i : fastest;
    }
    rule_on(self, HS_REQUIRE_rack_limits, rack, pod->group,
            (wording){"A rack of %s passed its supply or return limit at %s.",
                      "A rack of %s would pass its supply or return limit at %s."});
    rule_on(self, HS_REQUIRE_no_throttle, throttle, pod->group,
            (wording){"A die of %s passed `throttle` at %s, with its protection switched off.",
                      "A die of %s would pass `throttle` at %s, with its protection switched off."});
    rule_on(self, HS_REQUIRE_no_shutdown, shutdown, pod->group,
            (wording){"A die of %s passed `shutdown` at %s, with its protection switched off.",
                      "A die of %s would pass `shutdown` at %s, with its protection switched off."});
    rule_on(self, HS_REQUIRE_gpu_limit, die, pod->group,
            (wording){"A die of %s passed the limit on GPU temperature at %s.",
                      "A die of %s would pass the limit on GPU temperature at %s."});
    rule_on(
        self, HS_REQUIRE_pod_supply_band, band, pod->group,
        (wording){"The supply of %s left its band at %s.", "The supply of %s would leave its band at %s."});
    rule_on_rise(self, &monitor->pod_rises[fastest], pod->group);
    return i;
}

static judge judge_all(const hs_monitor *monitor, hs_notes *reasons) {
    const hs_model *model = monitor->engine->model;
    const hs_site_monitor *site = monitor->site;
    judge self = {model, reasons, hs_now(monitor->engine) > model->duration, HS_NEVER, 0};
    /* With its load gone a plant shows nothing, whatever was required of it. */
    rule_on(&self, HS_REQUIRE_it_power, site->it_power_lost, NULL,
            (wording){"The IT load lost its power at %s.", "The IT load would lose its power at %s."});
    for (size_t i = 0; i < model->loop_count; i++) {
        judge_loop(&self, &model->loops[i], &monitor->loops[i]);
    }
    rule_on(&self, HS_REQUIRE_no_throttle, site->first_throttle, NULL,
            (wording){"GPUs throttled at %s.", "GPUs would throttle at %s."});
    rule_on(&self, HS_REQUIRE_no_shutdown, site->first_shutdown, NULL,
            (wording){"GPUs shut down at %s.", "GPUs would shut down at %s."});
    rule_on(&self, HS_REQUIRE_room_limit, site->room.first_over, NULL,
            (wording){"The room passed its limit at %s.", "The room would pass its limit at %s."});
    rule_on_rise(&self, &site->room_rise, NULL);
    for (size_t i = 0; i < model->circuit_count;) {
        i = judge_pods(&self, monitor, i);
    }
    return self;
}

hs_time hs_requirements_breach(const hs_monitor *monitor, hs_notes *reasons) {
    return judge_all(monitor, reasons).first;
}

unsigned hs_requirements_broken(const hs_monitor *monitor) {
    return judge_all(monitor, NULL).broken;
}
