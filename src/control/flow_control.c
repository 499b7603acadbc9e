#include "control/flow_control.h"

#include "base/numeric.h"

/* Some flow must remain, or nothing would tell the controller that heat has returned. */
static const double LEAST_FLOW = 0.1;
static const double MOST_FLOW = 2;

/* Slower than the plates and the return pipe, so that the loop is stable. */
static const double DELTA_T_TIME_S = 30;

static const double FAIL_SAFE_RELEASE_K = 2;

double hs_delta_t_flow(double asked, double flow, double rise_K, double wanted_rise_K, double since_s) {
    const double needed = hs_clamp(flow * rise_K / wanted_rise_K, LEAST_FLOW, MOST_FLOW);
    return hs_between(asked, needed, hs_min(since_s / DELTA_T_TIME_S, 1));
}

double hs_heat_index(const hs_workload_control_spec *spec, double power_share, double die_C) {
    return hs_between(hs_clamp((die_C - spec->idle_C) / (spec->hot_C - spec->idle_C), 0, 1), power_share,
                      spec->power_weight);
}

hs_flow_request hs_workload_flow(const hs_workload_control_spec *spec, hs_flow_request before,
                                 const hs_workload_senses *senses, bool settled) {
    if (senses->hottest_die_C >= spec->fail_safe_C - (before.failing_safe ? FAIL_SAFE_RELEASE_K : 0)) {
        return (hs_flow_request){1, true};
    }
    const double needed = hs_clamp(cbrt(hs_max(senses->heat_index, senses->coming_heat)), LEAST_FLOW, 1);
    if (settled) {
        return (hs_flow_request){needed, false};
    }
    const double reach =
        fabs(needed - before.asked) > spec->dead_band ? spec->slew_per_s * spec->period_s : 0;
    return (hs_flow_request){hs_clamp(needed, before.asked - reach, before.asked + reach), false};
}
