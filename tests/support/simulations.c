#include "support/simulations.h"

#include <stdlib.h>

#include "support/check.h"

hs_simulation *simulation_of(const char *format, ...) {
    hs_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(&text, format, arguments);
    va_end(arguments);

    hs_error error;
    hs_scenario *scenario = NULL;
    hs_simulation *simulation = NULL;
    assert_ok(hs_scenario_from_text("test.cfg", text.data, &scenario, &error), &error);
    assert_ok(hs_simulation_create(scenario, &simulation, &error), &error);
    hs_scenario_free(scenario);
    free(text.data);
    return simulation;
}

void advance_to(hs_simulation *simulation, double time_s) {
    hs_error error;
    assert_ok(hs_simulation_advance_to(simulation, time_s, &error), &error);
}

double signal_of(const hs_simulation *simulation, const char *signal, size_t index) {
    hs_error error;
    double value = NAN;
    assert_ok(hs_simulation_read(simulation, signal, index, &value, &error), &error);
    return value;
}

hs_summary finish(hs_simulation *simulation) {
    hs_error error;
    hs_summary summary;
    advance_to(simulation, INFINITY);
    assert_ok(hs_simulation_summarise(simulation, HS_SUMMARY_PLAIN, &summary, &error), &error);
    return summary;
}
