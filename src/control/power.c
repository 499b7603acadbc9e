#include "control/power.h"

#include "base/numeric.h"
#include "base/random.h"

/* Assumed: a UPS bears this much of its rating for the minutes that it lasts. */
static const double MOST_UPS_LOAD = 1.25;

hs_power hs_power_healthy(void) {
    return (hs_power){.utility_on = true,
                      .live = {true, true, true},
                      .generator_at = HS_NEVER,
                      .transfer_at = HS_NEVER,
                      .ups_charge = 1};
}

static hs_event_kinds start_generator(hs_power *power, const hs_power_spec *spec, uint64_t key, hs_time now) {
    power->generator_failed = power->generator_failed && !power->utility_on;
    if (power->utility_on || power->generator_on || power->generator_tripped || power->generator_failed) {
        power->generator_at = HS_NEVER;
        return 0;
    }
    /* Even an instant start follows a break, which stops the compressors. */
    const hs_time delay = hs_later(hs_time_from(spec->generator_start_s), 1);
    power->generator_at = hs_earlier(power->generator_at, now + delay);
    if (now < power->generator_at) {
        return 0;
    }
    power->generator_failed =
        hs_random_uniform(hs_key(key, power->starts++)) < spec->generator_failure || power->generator_jammed;
    power->generator_on = !power->generator_failed;
    power->generator_since = now;
    return HS_EVENT_BIT(power->generator_on ? HS_GENERATOR_ON : HS_GENERATOR_START_FAILED);
}

static hs_event_kinds stop_generator(hs_power *power, const hs_power_spec *spec, hs_time now) {
    const bool transferring = power->generator_on && power->utility_on;
    power->transfer_at =
        transferring ? hs_earlier(power->transfer_at, now + hs_time_from(spec->transfer_back_s)) : HS_NEVER;
    if (!power->generator_on || (now < power->transfer_at && !power->generator_tripped)) {
        return 0;
    }
    power->generator_on = false;
    power->gap_until = transferring ? now + hs_time_from(spec->transfer_gap_s) : now;
    return HS_EVENT_BIT(HS_GENERATOR_OFF);
}

static double ups_runtime_s(const hs_power *power, const hs_power_spec *spec) {
    return isnan(spec->ups_rating_W) ? spec->ups_runtime_s
                                     : spec->ups_runtime_s * spec->ups_rating_W /
                                           hs_max(power->ups_load_W, 1e-3 * spec->ups_rating_W);
}

static hs_time ups_left(const hs_power *power, const hs_power_spec *spec) {
    return hs_time_from(power->ups_charge * ups_runtime_s(power, spec));
}

static hs_event_kinds switch_supplies(hs_power *power, const hs_power_spec *spec, uint64_t key, hs_time now) {
    hs_event_kinds happened = 0;
    if (power->utility_on == power->utility_tripped) {
        power->utility_on = !power->utility_on;
        happened |= HS_EVENT_BIT(power->utility_on ? HS_UTILITY_BACK : HS_UTILITY_LOST);
    }
    happened |= stop_generator(power, spec, now);
    happened |= start_generator(power, spec, key, now);
    power->live[HS_FEED_UTILITY] = power->utility_on;
    power->live[HS_FEED_GENERATOR] = power->generator_on || (power->utility_on && now >= power->gap_until);
    return happened;
}

/* A UPS that has failed is bypassed. */
static hs_event_kinds switch_ups(hs_power *power, const hs_power_spec *spec) {
    const bool was_live = power->live[HS_FEED_UPS];
    const bool fed = power->live[HS_FEED_GENERATOR];
    power->ups_overloaded =
        !fed && (power->ups_overloaded || power->ups_load_W > MOST_UPS_LOAD * spec->ups_rating_W);
    const bool called_on = !fed && !power->dead && !power->ups_tripped && !power->ups_overloaded;
    /* What rounding leaves would bring it back to life as soon as its load had gone. */
    power->ups_charge = called_on && ups_left(power, spec) <= 0 ? 0 : power->ups_charge;
    power->live[HS_FEED_UPS] = fed || (called_on && power->ups_charge > 0);
    const bool gave_out = was_live && !power->live[HS_FEED_UPS] && !power->dead;
    return gave_out ? HS_EVENT_BIT(power->ups_overloaded ? HS_UPS_OVERLOAD : HS_UPS_EMPTY) : 0;
}

hs_event_kinds hs_power_switch(hs_power *power, const hs_power_spec *spec, const hs_power *upstream,
                               uint64_t key, hs_time now) {
    const hs_event_kinds happened = upstream == NULL ? switch_supplies(power, spec, key, now) : 0;
    const hs_power *supplies = upstream != NULL ? upstream : power;
    power->sagging = supplies->sagging;
    power->generator_on = supplies->generator_on;
    power->generator_since = supplies->generator_since;
    power->live[HS_FEED_UTILITY] = supplies->live[HS_FEED_UTILITY] && !power->dead;
    power->live[HS_FEED_GENERATOR] = supplies->live[HS_FEED_GENERATOR] && !power->dead;
    return happened | switch_ups(power, spec);
}

void hs_power_settle(hs_power *power, const hs_power_spec *spec, const hs_power *upstream) {
    power->generator_on = power->utility_tripped && !power->generator_tripped;
    power->generator_since = -HS_NEVER;
    const bool fed =
        upstream != NULL ? upstream->live[HS_FEED_GENERATOR] : !power->utility_tripped || power->generator_on;
    power->ups_charge = fed;
    (void)hs_power_switch(power, spec, upstream, 0, 0);
}

hs_time hs_power_next_change(const hs_power *power, const hs_power_spec *spec, hs_time now) {
    hs_time next = hs_sooner_after(now, HS_NEVER, power->generator_at);
    next = hs_sooner_after(now, next, power->transfer_at);
    next = hs_sooner_after(now, next, power->gap_until);
    return !hs_power_is_on_battery(power) ? next : hs_sooner_after(now, next, now + ups_left(power, spec));
}

void hs_power_advance(hs_power *power, const hs_power_spec *spec, double step_s) {
    if (power->live[HS_FEED_GENERATOR]) {
        power->ups_charge = hs_min(power->ups_charge + step_s / spec->ups_recharge_s, 1);
    } else if (hs_power_is_on_battery(power)) {
        power->ups_charge = hs_max(power->ups_charge - hs_ratio(step_s, ups_runtime_s(power, spec), 1), 0);
    }
}
