#include "control/pi.h"

#include "base/numeric.h"

static double proportional(const hs_controller_spec *spec, double error) {
    return spec->gain * (error - hs_clamp(error, -spec->dead_band, spec->dead_band));
}

static double fed_forward(const hs_pi *pi, const hs_controller_spec *spec, double load) {
    return spec->feed_forward * (load - pi->first_load);
}

double hs_pi_output(const hs_pi *pi, const hs_controller_spec *spec, double error, double load) {
    return hs_clamp(pi->integral + proportional(spec, error) + fed_forward(pi, spec, load), 0, 1);
}

/* Against windup, the integral goes no further than takes the output to a stop, nor beyond where the
 * equipment answers. */
void hs_pi_scan(hs_pi *pi, const hs_controller_spec *spec, const hs_pi_senses *senses) {
    if (!isnan(spec->integral_s)) {
        const double action = proportional(spec, senses->error);
        const double ahead = fed_forward(pi, spec, senses->load);
        const double next =
            hs_clamp(pi->integral + action * spec->scan_s / spec->integral_s,
                     hs_min(pi->integral, -action - ahead), hs_max(pi->integral, 1 - action - ahead));
        pi->integral = hs_clamp(next, senses->least - ahead, senses->most - ahead);
    }
    pi->output = hs_pi_output(pi, spec, senses->error, senses->load);
}
