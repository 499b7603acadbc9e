/* One instance of a policy's rule: thresholds with hysteresis, and the delays between a look and an action.
 */
#ifndef HS_CONTROL_RULE_H
#define HS_CONTROL_RULE_H

#include "base/limits.h"
#include "base/time.h"
#include "schema/event_kind.h"
#include "schema/policy.h"

/* A bound that is not given is NaN. */
typedef struct {
    double above;
    double below;
    double hysteresis;
} hs_threshold;

/* All zeroes is a rule at rest. */
typedef struct {
    bool met[HS_MOST_CONDITIONS];
    bool all_met; /* at the latest look, and at every one from `met_since` */
    bool acting;
    bool changing;
    hs_time met_since;
    hs_time change_at;
    hs_time acting_since;
} hs_rule_state;

/* A reading of NaN, as from a silent sensor, leaves the condition as it was. */
bool hs_threshold_met(const hs_threshold *threshold, double reading, bool was_met);

/* After a look at which all conditions were met, or not. A change that is on its way is carried through. */
void hs_rule_decide(hs_rule_state *state, const hs_rule_spec *spec, bool all_met, hs_time now);

/* Whether its conditions hold, but have yet to last for its `for`. */
static inline bool hs_rule_is_pending(const hs_rule_state *state) {
    return state->all_met && !state->acting && !state->changing;
}

hs_event_kinds hs_rule_act(hs_rule_state *state, hs_time now);

#endif
