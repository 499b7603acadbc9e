#include "study/size/trial.h"

#include "base/numeric.h"
#include "study/edit.h"
#include "study/scoped.h"

enum { MOST_DOUBLINGS = 4 };

hs_status hs_size_trial_begin(const hs_scenario *scenario, const char *start, double least_s,
                              hs_simulation **simulation, hs_error *error) {
    const double longest_s = hs_section_parameter(&hs_scenario_section, "duration")->allowed.high;
    HS_SCOPED_SCENARIO *copy = NULL;
    HS_TRY(hs_scenario_copy(scenario, &copy, error));
    HS_TRY(start != NULL ? hs_scenario_override(copy, "site.start", start, HS_SET_BY("size"), error) : HS_OK);
    hs_scenario_spec *spec = copy->spec->root->values;
    spec->lengthened_by_s = hs_max(hs_min(least_s, longest_s) - spec->duration_s, 0);
    return hs_simulation_create(copy, simulation, error);
}

/* A run that ends before the recovery has yet to show its peaks, so it is run again for twice as long, unless
   it is known to be heading for a failure. */
hs_status hs_size_trial_run(const hs_scenario *scenario, const hs_run_control *control, hs_arena *arena,
                            hs_size_trial *trial, hs_error *error) {
    const hs_stepping stepping = {HS_SUMMARY_BRIEF, .stop_at_failure = true};
    for (int doublings = 0;; doublings++) {
        HS_SCOPED_SIMULATION *simulation = NULL;
        HS_SCOPED(hs_summary_free) hs_summary summary = {0};
        HS_TRY(hs_size_trial_begin(scenario, trial->start, doublings > 0 ? 2 * trial->simulated_s : 0,
                                   &simulation, error));
        HS_TRY(hs_simulate(simulation, &stepping, HS_INNER_CONTROL(control), &summary, error));
        trial->verdict = hs_summary_foresees_failure(&summary) ? HS_VERDICT_FAIL : summary.verdict;
        trial->simulated_s = summary.simulated_s;
        trial->lasts_s = fmax(summary.simulated_s, summary.breach_ahead_s);
        const bool has_reason = !hs_size_trial_passes(trial) && summary.reasons.count > 0;
        trial->reason = hs_arena_text(arena, has_reason ? summary.reasons.lines[0] : "");
        if (trial->verdict != HS_VERDICT_INCONCLUSIVE || doublings == MOST_DOUBLINGS) {
            return trial->reason != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
        }
    }
}
