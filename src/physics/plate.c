#include "physics/plate.h"

#include "base/numeric.h"
#include "base/vectorised.h"

double hs_plate_ua_W_K(double resistance_K_W, double capacity_rate_W_K) {
    /* A datasheet's rounding must not put a fully mixed volume beyond the limit. */
    const double effectiveness = 1 / (resistance_K_W * capacity_rate_W_K);
    if (effectiveness >= 1) {
        return effectiveness <= 1.01 ? INFINITY : NAN;
    }
    return -capacity_rate_W_K * log1p(-effectiveness);
}

HS_INLINED double conductance_W_K(double ua_W_K, double capacity_rate_W_K) {
    return capacity_rate_W_K * hs_decayed(ua_W_K / hs_max(capacity_rate_W_K, 1e-100));
}

double hs_plate_conductance_W_K(double ua_W_K, double capacity_rate_W_K) {
    return conductance_W_K(ua_W_K, capacity_rate_W_K);
}

HS_VECTORISED void hs_plates_conductance_W_K(size_t count, const double *ua_W_K, double *streams_W_K) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        streams_W_K[i] = conductance_W_K(ua_W_K[i], streams_W_K[i]);
    }
}

HS_INLINED double gain_K_W(double span_K_W, double loss_W_K) {
    return span_K_W * hs_mean_decay(loss_W_K * span_K_W);
}

/* For dT/dt = -A T, any function of the 2 x 2 matrix is f(slow) I + (f(fast) - f(slow)) (A - slow I) / (fast
   - slow), where slow and fast are its eigenvalues. */
HS_INLINED void respond_with_die(const hs_plate_stack *stack, double loss_W_K, double step_s,
                                 const hs_plate_responses *all, size_t i) {
    const double die_rate = 1 / (stack->die_K_W * stack->die_J_K);
    const double link_rate = 1 / (stack->die_K_W * stack->plate_J_K);
    const double loss_rate = loss_W_K / stack->plate_J_K;
    const double plate_rate = link_rate + loss_rate;
    const double gap = sqrt(hs_square(plate_rate - die_rate) + 4 * die_rate * link_rate);
    const double fast = (plate_rate + die_rate + gap) / 2;
    const double slow = die_rate * loss_rate / fast;

    const double slow_s = step_s * hs_mean_decay(slow * step_s);
    const double fast_s = step_s * hs_mean_decay(fast * step_s);
    const double kept = 1 - slow * slow_s;
    const double kept_slope = (slow * slow_s - fast * fast_s) / gap;
    const double gain_slope = (fast_s - slow_s) / gap;
    all->plate.from_plate[i] = kept + kept_slope * (plate_rate - slow);
    all->plate.from_die[i] = -kept_slope * link_rate;
    all->plate.from_power_K_W[i] = -gain_slope * link_rate / stack->die_J_K;
    all->die.from_plate[i] = -kept_slope * die_rate;
    all->die.from_die[i] = kept + kept_slope * (die_rate - slow);
    all->die.from_power_K_W[i] = (slow_s + gain_slope * (die_rate - slow)) / stack->die_J_K;
}

HS_VECTORISED void hs_plates_respond(const hs_plate_stack *stack, const double *conductances_W_K,
                                     size_t first, size_t count, double step_s,
                                     const hs_plate_responses *responses) {
    const hs_plate_stack shared = *stack;
    const hs_plate_responses all = *responses;
    if (shared.die_J_K > 0) {
#pragma omp simd
        for (size_t i = first; i < first + count; i++) {
            respond_with_die(&shared, conductances_W_K[i], step_s, &all, i);
        }
        return;
    }
#pragma omp simd
    for (size_t i = first; i < first + count; i++) {
        all.plate.from_power_K_W[i] = gain_K_W(step_s / shared.plate_J_K, conductances_W_K[i]);
    }
}

hs_plate_response hs_plate_respond(const hs_plate_stack *stack, double loss_W_K, double step_s) {
    hs_plate_response one = {0};
    const hs_plate_responses all = {{&one.plate.from_plate, &one.plate.from_die, &one.plate.from_power_K_W},
                                    {&one.die.from_plate, &one.die.from_die, &one.die.from_power_K_W}};
    hs_plates_respond(stack, &loss_W_K, 0, 1, step_s, &all);
    return hs_plate_response_of(stack, &all, loss_W_K, 0);
}
