/* One chiller's own controller: trips, the wait after them, failed restarts and lock-out. */
#ifndef HS_CONTROL_CHILLER_SEQUENCE_H
#define HS_CONTROL_CHILLER_SEQUENCE_H

#include "base/time.h"
#include "schema/chiller.h"
#include "schema/event_kind.h"

typedef struct {
    bool tripped;   /* these four are the caller's to set */
    bool jammed;    /* it will not restart */
    bool stranded;  /* without power, while a chiller on another board or feed has some */
    bool commanded; /* to run, whatever the load */
    bool called;    /* by staging */
    bool too_warm;  /* its water has kept it from starting */
    bool running;
    bool restarting; /* its next start follows a trip, and so may fail */
    bool locked_out;
    bool was_tripped; /* the present wait is not only for power */
    size_t failures;  /* in a row */
    size_t attempts;  /* ever, which keys the random draws */
    hs_time called_at;
    hs_time down_since;
    hs_time wait_began; /* for its restart; HS_NEVER while it is tripped or without power */
    hs_time wait;
    hs_time lateness; /* added to every such wait, when a margin is sought. With HS_NEVER it does not start at
                         all */
    hs_time started_at;
    hs_time staged_off_at;
    hs_time low_flow_since;
    double run_s;
} hs_chiller;

typedef struct {
    bool powered;
    double flow_share; /* of its design flow, were it running */
    double condenser_C;
    double entering_C;
    hs_time latest_start; /* of any chiller on the loop */
    uint64_t key;
} hs_chiller_senses;

hs_chiller hs_chiller_idle(void);

hs_event_kinds hs_chiller_sequence(hs_chiller *chiller, const hs_chiller_spec *spec,
                                   const hs_chiller_senses *senses, hs_time now);

/* When its restart is over. Even with no delay, the attempt after a failure is a later one. */
static inline hs_time hs_chiller_ready_at(const hs_chiller *chiller) {
    const hs_time wait = hs_later(chiller->wait + chiller->lateness, chiller->failures > 0 ? HS_SECOND : 0);
    return chiller->lateness == HS_NEVER ? HS_NEVER : hs_earlier(chiller->wait_began + wait, HS_NEVER);
}

/* Whether staging may count on it. Waiting for power, as the others are, does not count against it; any other
 * trouble does. */
static inline bool hs_chiller_is_sound(const hs_chiller *chiller) {
    const bool retrying =
        chiller->called && !chiller->running && (chiller->failures > 0 || chiller->too_warm);
    return !chiller->tripped && !chiller->locked_out && !chiller->stranded && !retrying;
}

/* Whether, while it has power, its sequence has nothing to do. */
static inline bool hs_chiller_is_resting(const hs_chiller *chiller) {
    return !chiller->called && !chiller->running && !chiller->tripped && chiller->wait_began != HS_NEVER;
}

/* The share of its capacity that it has `ahead_s` after `now`. */
static inline double hs_chiller_ramp(const hs_chiller *chiller, const hs_chiller_spec *spec, hs_time now,
                                     double ahead_s) {
    const double run_s = hs_seconds(now - chiller->started_at) + ahead_s;
    return chiller->running && run_s < spec->ramp_s ? run_s / spec->ramp_s : chiller->running;
}

hs_time hs_chiller_next_change(const hs_chiller *chiller, const hs_chiller_spec *spec,
                               const hs_chiller_senses *senses, hs_time now);

#endif
