#include "study/size/trial.h"

#include "api/simulation.h"
#include "base/numeric.h"

enum { MOST_DOUBLINGS = 4 };

static const hs_origin FROM_SIZE = {.source = HS_FROM_OVERRIDE, .file = "size"};

static hs_status run_until_known(hs_simulation *simulation, const hs_run_control *control, hs_error *error) {
    while (!hs_simulation_is_done(simulation) && !hs_simulation_has_failed(simulation)) {
        HS_TRY(hs_check_interrupt(control, error));
        HS_TRY(hs_simulation_step(simulation, error));
    }
    return HS_OK;
}

static hs_status judge(const hs_simulation *simulation, hs_arena *arena, hs_trial *trial, hs_error *error) {
    hs_summary summary;
    HS_TRY(hs_simulation_summarise(simulation, HS_SUMMARY_BRIEF, &summary, error));
    trial->verdict = summary.verdict;
    trial->simulated_s = summary.simulated_s;
    const bool has_reason = !hs_trial_passes(trial) && summary.reasons.count > 0;
    trial->reason = hs_arena_text(arena, has_reason ? summary.reasons.lines[0] : "");
    hs_summary_free(&summary);
    return trial->reason != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status run_once(const hs_scenario *scenario, const hs_run_control *control, hs_arena *arena,
                          hs_trial *trial, hs_error *error) {
    hs_simulation *simulation = NULL;
    HS_TRY(hs_simulation_create(scenario, &simulation, error));
    hs_status status = run_until_known(simulation, control, error);
    status = status == HS_OK ? judge(simulation, arena, trial, error) : status;
    hs_simulation_free(simulation);
    return status;
}

static hs_status set_start(const hs_trial *trial, hs_scenario *scenario, hs_error *error) {
    return trial->start != NULL ? hs_scenario_override(scenario, "site.start", trial->start, FROM_SIZE, error)
                                : HS_OK;
}

static hs_status set_duration(double duration_s, hs_scenario *scenario, hs_error *error) {
    const double longest_s = hs_section_parameter(&hs_scenario_section, "duration")->allowed.high;
    return hs_scenario_override(scenario, "duration",
                                hs_show_exactly(HS_DURATION, hs_min(duration_s, longest_s)).text, FROM_SIZE,
                                error);
}

/* A run that ends before the recovery says nothing, so it is run again for twice as long. */
static hs_status run_until_conclusive(hs_scenario *scenario, const hs_run_control *control, hs_arena *arena,
                                      hs_trial *trial, hs_error *error) {
    HS_TRY(set_start(trial, scenario, error));
    HS_TRY(run_once(scenario, control, arena, trial, error));
    for (int i = 0; i < MOST_DOUBLINGS && trial->verdict == HS_VERDICT_INCONCLUSIVE; i++) {
        HS_TRY(set_duration(2 * trial->simulated_s, scenario, error));
        HS_TRY(run_once(scenario, control, arena, trial, error));
    }
    return HS_OK;
}

hs_status hs_trial_run(const hs_scenario *scenario, const hs_run_control *control, hs_arena *arena,
                       hs_trial *trial, hs_error *error) {
    hs_scenario *copy = NULL;
    HS_TRY(hs_scenario_copy(scenario, &copy, error));
    const hs_status status = run_until_conclusive(copy, control, arena, trial, error);
    hs_scenario_free(copy);
    return status;
}

hs_status hs_trial_restage(const hs_trial *trial, hs_scenario *scenario, hs_error *error) {
    HS_TRY(set_start(trial, scenario, error));
    return set_duration(trial->simulated_s, scenario, error);
}
