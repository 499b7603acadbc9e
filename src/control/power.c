#include "control/power.h"

#include "base/numeric.h"

hs_power hs_power_healthy(void) {
    return (hs_power){.utility_on = true,
                      .live = {true, true, true},
                      .generator_at = HS_NEVER,
                      .transfer_at = HS_NEVER,
                      .ups_charge = 1};
}

static hs_event_kinds start_generator(hs_power *power, const hs_power_spec *spec, hs_time now) {
    if (power->utility_on || power->generator_on || power->generator_tripped) {
        power->generator_at = HS_NEVER;
        return 0;
    }
    /* Even an instant start follows a break, which stops the compressors. */
    const hs_time delay = hs_later(hs_time_from(spec->generator_start_s), 1);
    power->generator_at = hs_earlier(power->generator_at, now + delay);
    power->generator_on = now >= power->generator_at;
    return power->generator_on ? HS_EVENT_BIT(HS_GENERATOR_ON) : 0;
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

static hs_time ups_left(const hs_power *power, const hs_power_spec *spec) {
    return hs_time_from(power->ups_charge * spec->ups_runtime_s);
}

hs_event_kinds hs_power_switch(hs_power *power, const hs_power_spec *spec, hs_time now) {
    hs_event_kinds happened = 0;
    if (power->utility_on == power->utility_tripped) {
        power->utility_on = !power->utility_on;
        happened |= HS_EVENT_BIT(power->utility_on ? HS_UTILITY_BACK : HS_UTILITY_LOST);
    }
    happened |= stop_generator(power, spec, now);
    happened |= start_generator(power, spec, now);

    const bool ups_was_live = power->live[HS_FEED_UPS];
    power->live[HS_FEED_UTILITY] = power->utility_on;
    power->live[HS_FEED_GENERATOR] = power->generator_on || (power->utility_on && now >= power->gap_until);
    /* A UPS that has failed is bypassed. */
    power->live[HS_FEED_UPS] =
        power->live[HS_FEED_GENERATOR] || (!power->ups_tripped && ups_left(power, spec) > 0);
    return happened | (ups_was_live && !power->live[HS_FEED_UPS] ? HS_EVENT_BIT(HS_UPS_EMPTY) : 0);
}

hs_time hs_power_next_change(const hs_power *power, const hs_power_spec *spec, hs_time now) {
    hs_time next = hs_sooner_after(now, HS_NEVER, power->generator_at);
    next = hs_sooner_after(now, next, power->transfer_at);
    next = hs_sooner_after(now, next, power->gap_until);
    return power->live[HS_FEED_GENERATOR] ? next : hs_sooner_after(now, next, now + ups_left(power, spec));
}

void hs_power_advance(hs_power *power, const hs_power_spec *spec, double step_s) {
    if (power->live[HS_FEED_GENERATOR]) {
        power->ups_charge = hs_min(power->ups_charge + step_s / spec->ups_recharge_s, 1);
    } else if (!power->ups_tripped) {
        power->ups_charge = hs_max(power->ups_charge - hs_ratio(step_s, spec->ups_runtime_s, 1), 0);
    }
}
