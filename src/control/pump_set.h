/* Duty and standby pumps: which run, and how fast they turn. */
#ifndef HS_CONTROL_PUMP_SET_H
#define HS_CONTROL_PUMP_SET_H

#include "base/time.h"
#include "schema/event_kind.h"
#include "schema/pump.h"

typedef struct {
    bool tripped; /* these four are the caller's to set */
    bool jammed;  /* it will not start */
    bool powered;
    bool commanded; /* to run, whether or not it is needed */
    bool called;    /* one of the duty pumps, whether or not it has started */
    bool extra;     /* called by such a command */
    bool running;
    bool failed;        /* to start; it stays out until it is restored */
    hs_time changed_at; /* when it started, or stopped */
    hs_time start_at;   /* while called */
    double speed;
    double coast_per_s;
    hs_event_kinds happened; /* in the latest call of hs_pump_set_sequence */
} hs_pump;

static inline size_t hs_pump_count(const hs_pump_spec *spec) {
    return spec->duty + spec->standby;
}

/* Whether pump `index` is a standby that, by the draw, will not start. */
bool hs_pump_is_doomed(const hs_pump_spec *spec, uint64_t set_key, size_t index);

/* Runs the duty pumps, or standbys in place of those that the caller has marked as tripped or without power.
 */
void hs_pump_set_begin(hs_pump *pumps, const hs_pump_spec *spec);

/* Stops, calls and starts pumps. Returns all that happened to any of them. */
hs_event_kinds hs_pump_set_sequence(hs_pump *pumps, const hs_pump_spec *spec, hs_time now);

/* How far a running pump is through its start, from 0 to 1, `ahead_s` after `now`. */
double hs_pump_progress(const hs_pump *pump, const hs_pump_spec *spec, hs_time now, double ahead_s);

double hs_pump_speed_after(const hs_pump *pump, const hs_pump_spec *spec, double command, hs_time now,
                           double ahead_s);

/* When a step must end: at a start, or soon while a speed is changing. */
hs_time hs_pump_set_next_change(const hs_pump *pumps, const hs_pump_spec *spec, double command, hs_time now);

#endif
