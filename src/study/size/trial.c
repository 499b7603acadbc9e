#include "study/size/trial.h"

#include "base/numeric.h"
#include "study/edit.h"
#include "study/scoped.h"

enum { MOST_DOUBLINGS = 4 };

hs_status hs_size_trial_simulate(const hs_scenario *scenario, const char *start, double duration_s,
                                 const hs_stepping *stepping, const hs_run_control *control,
                                 hs_summary *summary, hs_error *error) {
    const hs_origin origin = HS_SET_BY("size");
    const double longest_s = hs_section_parameter(&hs_scenario_section, "duration")->allowed.high;
    HS_SCOPED_SCENARIO *copy = NULL;
    HS_TRY(hs_scenario_copy(scenario, &copy, error));
    HS_TRY(start != NULL ? hs_scenario_override(copy, "site.start", start, origin, error) : HS_OK);
    HS_TRY(duration_s > 0 ? hs_edit_path(copy, "duration", hs_min(duration_s, longest_s), origin, error)
                          : HS_OK);
    return hs_simulate_scenario(copy, stepping, HS_INNER_CONTROL(control), summary, error);
}

/* A run that ends before the recovery says nothing, so it is run again for twice as long. */
hs_status hs_size_trial_run(const hs_scenario *scenario, const hs_run_control *control, hs_arena *arena,
                            hs_size_trial *trial, hs_error *error) {
    const hs_stepping stepping = {HS_SUMMARY_BRIEF, .stop_at_failure = true};
    for (int doublings = 0;; doublings++) {
        const double duration_s = doublings > 0 ? 2 * trial->simulated_s : 0;
        HS_SCOPED(hs_summary_free) hs_summary summary = {0};
        HS_TRY(
            hs_size_trial_simulate(scenario, trial->start, duration_s, &stepping, control, &summary, error));
        trial->verdict = summary.verdict;
        trial->simulated_s = summary.simulated_s;
        const bool has_reason = !hs_size_trial_passes(trial) && summary.reasons.count > 0;
        trial->reason = hs_arena_text(arena, has_reason ? summary.reasons.lines[0] : "");
        if (trial->verdict != HS_VERDICT_INCONCLUSIVE || doublings == MOST_DOUBLINGS) {
            return trial->reason != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
        }
    }
}
