/* Signals summed over the solver's steps, for a caller whose own steps are longer. */
#include "api/simulation.h"

static void add_step(const hs_simulation *simulation, const size_t *handles, size_t count, double step_s,
                     double *integrals) {
    for (const size_t *handle = handles; handle < handles + count; handle++) {
        for (size_t i = 0; i < hs_simulation_model(simulation)->physical[hs_signals[*handle].owner]; i++) {
            *integrals++ += step_s * hs_simulation_value(simulation, (hs_signal_id)*handle, i);
        }
    }
}

hs_status hs_simulation_integrate_towards(hs_simulation *simulation, double time_s, size_t most_steps,
                                          const size_t *handles, size_t count, double *integrals,
                                          bool *arrived, hs_error *error) {
    *arrived = false;
    for (size_t i = 0; i < count; i++) {
        if (handles[i] >= HS_SIGNAL_COUNT) {
            return HS_REFUSE(error, "%zu is not the handle of a signal", handles[i]);
        }
    }
    for (size_t i = 0; i < most_steps && !*arrived; i++) {
        const double before_s = hs_simulation_time_s(simulation);
        HS_TRY(hs_simulation_step_towards(simulation, time_s, 1, arrived, error));
        if (hs_simulation_time_s(simulation) > before_s) {
            add_step(simulation, handles, count, hs_simulation_time_s(simulation) - before_s, integrals);
        }
    }
    return HS_OK;
}
