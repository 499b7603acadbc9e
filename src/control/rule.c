#include "control/rule.h"

bool hs_threshold_met(const hs_threshold *threshold, double reading, bool was_met) {
    if (isnan(reading)) {
        return was_met;
    }
    const double slack = was_met ? threshold->hysteresis : 0;
    return reading > threshold->above - slack || reading < threshold->below + slack;
}

void hs_rule_decide(hs_rule_state *state, const hs_rule_spec *spec, bool all_met, hs_time now) {
    const hs_time at = now + hs_time_from(spec->latency_s);
    const bool held = state->acting && at < state->acting_since + hs_time_from(spec->hold_s);
    state->met_since = state->all_met ? state->met_since : now;
    state->all_met = all_met;
    const bool wanted = all_met && (state->acting || now >= state->met_since + hs_time_from(spec->for_s));
    if (!state->changing && wanted != state->acting && !held) {
        state->changing = true;
        state->change_at = at;
    }
}

hs_event_kinds hs_rule_act(hs_rule_state *state, hs_time now) {
    if (!state->changing || now < state->change_at) {
        return 0;
    }
    state->changing = false;
    state->acting = !state->acting;
    state->acting_since = now;
    return HS_EVENT_BIT(state->acting ? HS_POLICY_ON : HS_POLICY_OFF);
}
