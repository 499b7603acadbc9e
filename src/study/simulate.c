#include "study/simulate.h"

#include <time.h>

#include "study/scoped.h"

static double wall_clock_s(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool has_gone_far_enough(const hs_simulation *simulation, const hs_stepping *stepping,
                                double started_s) {
    return hs_simulation_is_done(simulation) ||
           (stepping->stop_at_failure && hs_simulation_has_failed(simulation)) ||
           (stepping->most_wall_s > 0 && wall_clock_s() - started_s >= stepping->most_wall_s);
}

hs_status hs_simulate(hs_simulation *simulation, const hs_stepping *stepping, const hs_run_control *control,
                      hs_summary *summary, hs_error *error) {
    const double started_s = wall_clock_s();
    const double duration_s = hs_seconds(hs_simulation_model(simulation)->duration);

    hs_simulation_use_threads(simulation, control->threads);
    hs_simulation_heed(simulation, control);
    HS_TRY(stepping->recording != NULL ? hs_simulation_record(simulation, stepping->recording, error)
                                       : HS_OK);
    while (!has_gone_far_enough(simulation, stepping, started_s)) {
        if (hs_is_interrupted(control)) {
            HS_TRY(stepping->keep_partial ? HS_OK : hs_check_interrupt(control, error));
            break;
        }
        HS_TRY(hs_simulation_step(simulation, error));
        hs_report_progress(control, hs_simulation_time_s(simulation) / duration_s);
    }
    HS_TRY(hs_simulation_summarise(simulation, stepping->depth, summary, error));
    if (!stepping->keep_partial && hs_is_interrupted(control)) {
        hs_summary_free(summary);
        return hs_check_interrupt(control, error);
    }
    return HS_OK;
}

hs_status hs_simulate_scenario(const hs_scenario *scenario, const hs_stepping *stepping,
                               const hs_run_control *control, hs_summary *summary, hs_error *error) {
    HS_SCOPED_SIMULATION *simulation = NULL;
    HS_TRY(hs_simulation_create(scenario, &simulation, error));
    return hs_simulate(simulation, stepping, control, summary, error);
}
