#include "physics/plate.h"

#include "base/numeric.h"

double hs_plate_ua_W_K(double resistance_K_W, double stream_W_K) {
    /* A datasheet's rounding must not put a fully mixed volume beyond the limit. */
    const double effectiveness = 1 / (resistance_K_W * stream_W_K);
    if (effectiveness >= 1) {
        return effectiveness <= 1.01 ? INFINITY : NAN;
    }
    return -stream_W_K * log1p(-effectiveness);
}

double hs_plate_conductance_W_K(double ua_W_K, double stream_W_K) {
    return stream_W_K > 0 ? -stream_W_K * expm1(-ua_W_K / stream_W_K) : 0;
}

static hs_plate_response one_lump(const hs_plate_stack *stack, double conductance_W_K, double step_s) {
    const double span_K_W = step_s / stack->plate_J_K;
    const double gain_K_W = span_K_W * hs_mean_decay(conductance_W_K * span_K_W);
    const double kept = 1 - conductance_W_K * gain_K_W;
    return (hs_plate_response){{kept, 0, gain_K_W}, {kept, 0, gain_K_W + stack->die_K_W}};
}

/* For dT/dt = -A T, any function of the 2 x 2 matrix is f(slow) I + (f(fast) - f(slow)) (A - slow I) / (fast
   - slow), where slow and fast are its eigenvalues. */
static hs_plate_response two_lumps(const hs_plate_stack *stack, double conductance_W_K, double step_s) {
    const double die_rate = 1 / (stack->die_K_W * stack->die_J_K);
    const double link_rate = 1 / (stack->die_K_W * stack->plate_J_K);
    const double loss_rate = conductance_W_K / stack->plate_J_K;
    const double plate_rate = link_rate + loss_rate;
    const double gap = sqrt(hs_square(plate_rate - die_rate) + 4 * die_rate * link_rate);
    const double fast = (plate_rate + die_rate + gap) / 2;
    const double slow = die_rate * loss_rate / fast;

    const double slow_s = step_s * hs_mean_decay(slow * step_s);
    const double fast_s = step_s * hs_mean_decay(fast * step_s);
    const double kept = 1 - slow * slow_s;
    const double kept_slope = (slow * slow_s - fast * fast_s) / gap;
    const double gain_slope = (fast_s - slow_s) / gap;
    return (hs_plate_response){{kept + kept_slope * (plate_rate - slow), -kept_slope * link_rate,
                                -gain_slope * link_rate / stack->die_J_K},
                               {-kept_slope * die_rate, kept + kept_slope * (die_rate - slow),
                                (slow_s + gain_slope * (die_rate - slow)) / stack->die_J_K}};
}

hs_plate_response hs_plate_respond(const hs_plate_stack *stack, double conductance_W_K, double step_s) {
    return stack->die_J_K > 0 ? two_lumps(stack, conductance_W_K, step_s)
                              : one_lump(stack, conductance_W_K, step_s);
}
