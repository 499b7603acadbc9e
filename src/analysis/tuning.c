#include "analysis/tuning.h"

#include "base/numeric.h"
#include "base/root.h"
#include "engine/controllers.h"

enum { STRETCHES = 20 };

/* Of its stroke time: a loop that is asked to be faster than this outruns its actuator. */
static const double FASTEST_OF_STROKE = 0.25;

/* A gain that is safe at the steepest part of the travel is safe at every load. */
static double steepest_slope(hs_engine *engine, const hs_controller *controller) {
    const hs_actuator_law *law = hs_actuator_law_of(controller);
    const double least = law->measure(engine, controller).least;
    const double stretch = (1 - least) / STRETCHES;
    double slope = 0;
    for (size_t i = 0; stretch > 0 && i < STRETCHES; i++) {
        const double from = least + (double)i * stretch;
        slope = hs_max(slope, (law->reading_at(engine, controller, from) -
                               law->reading_at(engine, controller, from + stretch)) /
                                  stretch);
    }
    return slope;
}

static double phase_past_reversal(double frequency, void *context) {
    const hs_tuning *loop = context;
    return frequency * loop->delay_s + atan(frequency * loop->lag_s) - atan(frequency * loop->integral_s) -
           M_PI / 2;
}

/* Skogestad's improved SIMC rule (Grimholt and Skogestad, 2012) for a lag with dead time. */
hs_tuning hs_tuning_of(hs_engine *engine, const hs_controller *controller) {
    hs_tuning loop = {.slope = steepest_slope(engine, controller),
                      .lag_s = controller->sensor.lag_s,
                      .delay_s = controller->sensor.dead_time_s + controller->spec->scan_s};
    const double answer_s =
        hs_max(hs_max(2 * loop.delay_s, loop.lag_s / 3), FASTEST_OF_STROKE * controller->stroke_s);
    loop.integral_s = loop.lag_s + loop.delay_s / 3;
    loop.gain = hs_ratio(loop.integral_s / (answer_s + loop.delay_s), loop.slope, NAN);
    const double frequency = hs_root_between(phase_past_reversal, &loop, 0, M_PI / loop.delay_s, 1e-12);
    loop.ultimate_gain = hs_ratio(
        hypot(1, frequency * loop.lag_s) / hypot(1, 1 / (frequency * loop.integral_s)), loop.slope, NAN);
    return loop;
}
