/* Telling a controller's own oscillation from one that its load forces on it, and from noise. */
#ifndef HS_ANALYSIS_HUNT_H
#define HS_ANALYSIS_HUNT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/time.h"
#include "schema/section.h"

/* The latest time in which a reading went round and round. `period_s` is zero if there has been none. */
typedef struct {
    double period_s;
    double amplitude; /* half the swing */
    hs_time first;
    hs_time last;
} hs_hunt;

/* Follows a reading from crest to crest, blind to any wiggle under its hysteresis. */
typedef struct {
    bool rising;
    double extreme;
    hs_time extreme_at;
    double trough;
    hs_time crest_at; /* the one before */
    hs_range push;    /* these three since then */
    hs_range output;
    double first_output;
    size_t cycles; /* alike, one after another */
    hs_hunt streak;
} hs_cycle_counter;

/* Each has four times the hysteresis of the one before, so that one of them sees a hunt through the load's
 * ripple. */
enum { HS_CYCLE_COUNTERS = 4 };

typedef struct {
    double finest; /* hysteresis */

    hs_cycle_counter counters[HS_CYCLE_COUNTERS];
    hs_hunt found;
} hs_hunt_detector;

hs_hunt_detector hs_hunt_detector_at(double reading, double finest);

/* `push` is the most that the load alone could have moved the reading to. */
void hs_hunt_take(hs_hunt_detector *detector, hs_time now, double reading, double push, double output);

static inline bool hs_hunt_goes_on(const hs_hunt *hunt, hs_time now) {
    return hs_seconds(now - hunt->last) < 2 * hunt->period_s;
}

#endif
