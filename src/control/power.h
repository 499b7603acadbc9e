/* The transfer switch, the generator and the UPS. */
#ifndef HS_CONTROL_POWER_H
#define HS_CONTROL_POWER_H

#include "base/time.h"
#include "schema/event_kind.h"
#include "schema/scenario.h"

typedef struct {
    bool utility_tripped; /* these four are the caller's to set */
    bool generator_tripped;
    bool ups_tripped;
    bool sagging;

    bool utility_on;
    bool generator_on; /* and carrying the load */
    bool live[HS_FEEDS];
    hs_time generator_at; /* each HS_NEVER unless pending */
    hs_time transfer_at;
    hs_time gap_until;
    double ups_charge;
} hs_power;

hs_power hs_power_healthy(void);

/* Brings the feeds up to date with the events in force. */
hs_event_kinds hs_power_switch(hs_power *power, const hs_power_spec *spec, hs_time now);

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
