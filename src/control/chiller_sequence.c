#include "control/chiller_sequence.h"

#include "base/numeric.h"
#include "base/random.h"

static const double STEPS_IN_A_RAMP = 20;

/* A chiller that has run this long has put its failures behind it. */
static const hs_time PROVEN_AFTER = 900 * HS_SECOND;

hs_chiller hs_chiller_idle(void) {
    return (hs_chiller){.wait_began = -HS_NEVER,
                        .called_at = -HS_NEVER,
                        .started_at = -HS_NEVER,
                        .staged_off_at = -HS_NEVER,
                        .low_flow_since = HS_NEVER};
}

static hs_event_kinds count_failure(hs_chiller *chiller, const hs_chiller_spec *spec, hs_time now) {
    chiller->running = false;
    chiller->restarting = true;
    chiller->was_tripped = true;
    chiller->wait_began = now;
    chiller->wait = hs_time_from(spec->restart_s);
    chiller->locked_out = ++chiller->failures >= spec->restart_attempts;
    return chiller->locked_out ? HS_EVENT_BIT(HS_CHILLER_LOCKOUT) : 0;
}

static hs_event_kinds go_down(hs_chiller *chiller, hs_time now) {
    /* A further dip during the wait belongs to the same outage, so it cannot earn a rapid restart. */
    if (hs_chiller_ready_at(chiller) <= now) {
        chiller->down_since = now;
        chiller->was_tripped = false;
    }
    const bool was_running = chiller->running;
    chiller->was_tripped = chiller->was_tripped || chiller->tripped;
    chiller->running = false;
    chiller->restarting = true;
    chiller->wait_began = HS_NEVER;
    return was_running ? HS_EVENT_BIT(HS_CHILLER_TRIP) : 0;
}

static void begin_restart(hs_chiller *chiller, const hs_chiller_spec *spec, hs_time now) {
    const bool rapid = !isnan(spec->rapid_restart_s) && !chiller->was_tripped &&
                       now - chiller->down_since <= hs_time_from(spec->rapid_within_s);
    chiller->wait_began = now;
    chiller->wait = hs_time_from(rapid ? spec->rapid_restart_s : spec->restart_s);
}

static hs_event_kinds check_safeties(hs_chiller *chiller, const hs_chiller_spec *spec,
                                     const hs_chiller_senses *senses, hs_time now) {
    chiller->low_flow_since =
        senses->flow_share < spec->min_flow ? hs_earlier(chiller->low_flow_since, now) : HS_NEVER;
    if (now - chiller->started_at >= PROVEN_AFTER) {
        chiller->failures = 0;
    }
    if (now - chiller->low_flow_since >= hs_time_from(spec->low_flow_delay_s)) {
        return HS_EVENT_BIT(HS_CHILLER_LOW_FLOW) | count_failure(chiller, spec, now);
    }
    if (senses->condenser_C > spec->condenser_limit_C) {
        return HS_EVENT_BIT(HS_CHILLER_HOT_CONDENSER) | count_failure(chiller, spec, now);
    }
    return 0;
}

static hs_time earliest_start(const hs_chiller *chiller, const hs_chiller_spec *spec,
                              const hs_chiller_senses *senses) {
    return hs_later(
        hs_later(hs_chiller_ready_at(chiller), senses->latest_start + hs_time_from(spec->stagger_s)),
        hs_later(chiller->started_at + hs_time_from(spec->start_to_start_s),
                 chiller->called_at + hs_time_from(spec->start_delay_s)));
}

static hs_event_kinds try_start(hs_chiller *chiller, const hs_chiller_spec *spec,
                                const hs_chiller_senses *senses, hs_time now) {
    const bool permitted =
        senses->flow_share >= spec->min_flow && !(senses->condenser_C > spec->condenser_limit_C);
    if (!permitted || now < earliest_start(chiller, spec, senses)) {
        return 0;
    }
    const bool was_too_warm = chiller->too_warm;
    chiller->too_warm = senses->entering_C > spec->restart_limit_C;
    if (chiller->too_warm) {
        return was_too_warm ? 0 : HS_EVENT_BIT(HS_CHILLER_WARM_WATER);
    }
    const bool unlucky = chiller->restarting &&
                         hs_random_uniform(hs_key(senses->key, chiller->attempts++)) < spec->restart_failure;
    if (unlucky || chiller->jammed) {
        return HS_EVENT_BIT(HS_CHILLER_START_FAILED) | count_failure(chiller, spec, now);
    }
    chiller->running = true;
    chiller->restarting = false;
    chiller->started_at = now;
    chiller->low_flow_since = HS_NEVER;
    return HS_EVENT_BIT(HS_CHILLER_START);
}

hs_event_kinds hs_chiller_sequence(hs_chiller *chiller, const hs_chiller_spec *spec,
                                   const hs_chiller_senses *senses, hs_time now) {
    if (chiller->tripped || !senses->powered) {
        return go_down(chiller, now);
    }
    if (chiller->wait_began == HS_NEVER) {
        begin_restart(chiller, spec, now);
    }
    if (chiller->running && !chiller->called) {
        chiller->running = false;
        chiller->failures = 0;
        return HS_EVENT_BIT(HS_CHILLER_STOP);
    }
    if (chiller->running) {
        return check_safeties(chiller, spec, senses, now);
    }
    return chiller->called && !chiller->locked_out ? try_start(chiller, spec, senses, now) : 0;
}

hs_time hs_chiller_next_change(const hs_chiller *chiller, const hs_chiller_spec *spec,
                               const hs_chiller_senses *senses, hs_time now) {
    if (!chiller->running) {
        return chiller->called ? hs_sooner_after(now, HS_NEVER, earliest_start(chiller, spec, senses))
                               : HS_NEVER;
    }
    hs_time next = HS_NEVER;
    if (chiller->low_flow_since != HS_NEVER) {
        next = hs_sooner_after(now, next, chiller->low_flow_since + hs_time_from(spec->low_flow_delay_s));
    }
    const double ramping_s = spec->ramp_s - hs_seconds(now - chiller->started_at);
    return ramping_s > 0
               ? hs_sooner_after(now, next,
                                 now + hs_time_from(hs_min(ramping_s, spec->ramp_s / STEPS_IN_A_RAMP)))
               : next;
}
