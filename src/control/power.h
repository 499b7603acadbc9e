/* One board: its transfer switch, its generator and its UPS. */
#ifndef HS_CONTROL_POWER_H
#define HS_CONTROL_POWER_H

#include "base/time.h"
#include "schema/event_kind.h"
#include "schema/scenario.h"

typedef struct {
    bool dead; /* these seven are the caller's to set */
    bool utility_tripped;
    bool generator_tripped;
    bool generator_jammed; /* it will not start */
    bool ups_tripped;
    bool sagging;
    double ups_load_W;

    bool utility_on;
    bool generator_on;     /* and carrying the load */
    bool generator_failed; /* to start, in this outage */
    bool ups_overloaded;   /* likewise */
    bool live[HS_FEEDS];
    uint64_t starts; /* tried, which keys the random draws */
    hs_time generator_since;
    hs_time generator_at; /* each HS_NEVER unless pending */
    hs_time transfer_at;
    hs_time gap_until;
    double ups_charge;
} hs_power;

hs_power hs_power_healthy(void);

/* Brings the feeds up to date with the events in force. `upstream` is the board that it is fed from, or NULL.
 */
hs_event_kinds hs_power_switch(hs_power *power, const hs_power_spec *spec, const hs_power *upstream,
                               uint64_t key, hs_time now);

/* As it would be if those events had always been in force. */
void hs_power_settle(hs_power *power, const hs_power_spec *spec, const hs_power *upstream);

/* From when a feed is live for equipment so many steps of the generator's load behind the first; HS_NEVER
 * while it is dead. */
static inline hs_time hs_power_live_from(const hs_power *power, const hs_power_spec *spec, hs_feed feed,
                                         size_t later_steps) {
    if (!power->live[feed]) {
        return HS_NEVER;
    }
    return feed == HS_FEED_GENERATOR && power->generator_on
               ? power->generator_since + (hs_time)later_steps * hs_time_from(spec->load_step_s)
               : -HS_NEVER;
}

hs_time hs_power_next_change(const hs_power *power, const hs_power_spec *spec, hs_time now);
void hs_power_advance(hs_power *power, const hs_power_spec *spec, double step_s);

static inline bool hs_power_is_on_battery(const hs_power *power) {
    return power->live[HS_FEED_UPS] && !power->live[HS_FEED_GENERATOR];
}

/* A sag stops compressors, but not the drives of pumps and fans. */
static inline bool hs_power_runs_compressor(const hs_power *power, hs_feed feed) {
    const bool on_generator = feed == HS_FEED_GENERATOR && power->generator_on;
    return power->live[feed] && (!power->sagging || feed == HS_FEED_UPS || on_generator);
}

#endif
