#include "study/size/typical.h"

#include "api/typical.h"
#include "base/numeric.h"
#include "study/scoped.h"
#include "study/size/solve.h"
#include "study/year/scenario.h"

/* An answer only just passes, so anything would overturn it. It is retried this much on the safe side. */
static const double ALLOWANCE = 0.01;

static hs_status set(const hs_size *size, double value, hs_scenario *scenario, hs_error *error) {
    return hs_variable_set(&size->variable, (hs_value){value, NULL}, scenario, error);
}

/* Which defaults apply goes by the answer, except that a tank which is not needed now may come to be. */
static hs_status make_typical(const hs_scenario *scenario, const hs_sizing *found, hs_scenario **typical,
                              hs_error *error) {
    HS_SCOPED_SCENARIO *sized = NULL;
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_scenario_copy(found->scenario, &sized, error));
    for (const hs_size *size = found->sizes; size < found->sizes + found->count; size++) {
        const bool no_tank = size->loop != HS_NONE && size->value == 0;
        HS_TRY(set(size, no_tank ? size->high : size->pass->value, sized, error));
    }
    HS_TRY(hs_scenario_compile(sized, &model, error));
    HS_TRY(hs_scenario_copy(scenario, typical, error));
    return hs_typical_apply(*typical, model, error);
}

/* Scatter makes each trial of a large hall dear, and seldom moves a tank. So tanks are sought without it, and
   sought again only if they then fail with it. */
static hs_status try_without_scatter(const hs_scenario *scenario, const hs_size_question *question,
                                     const hs_run_control *control, hs_sizing *sizing, bool *holds,
                                     hs_error *error) {
    HS_SCOPED_SCENARIO *smooth = NULL;
    HS_SCOPED_SCENARIO *sized = NULL;
    HS_TRY(hs_scenario_copy(scenario, &smooth, error));
    HS_TRY(hs_scenario_remove_scatter(smooth, error));
    HS_TRY(hs_sizing_solve(smooth, question, control, sizing, error));
    *holds = !hs_sizing_passes(sizing);
    if (*holds) {
        return HS_OK;
    }
    hs_size_trial trial = {0};
    HS_TRY(hs_scenario_copy(scenario, &sized, error));
    for (const hs_size *size = sizing->sizes; size < sizing->sizes + sizing->count; size++) {
        HS_TRY(set(size, size->value, sized, error));
    }
    HS_TRY(hs_size_trial_run(sized, control, &sizing->arena, &trial, error));
    *holds = hs_size_trial_passes(&trial);
    return HS_OK;
}

static hs_status solve_again(const hs_scenario *scenario, const hs_size_question *question,
                             const hs_sizing *found, const hs_run_control *control, hs_sizing *again,
                             hs_error *error) {
    HS_SCOPED_SCENARIO *typical = NULL;
    bool holds = false;
    HS_TRY(make_typical(scenario, found, &typical, error));
    if (question->path == NULL && !question->worst_hour && hs_group_count(scenario->spec->root, "pods") > 0) {
        HS_TRY(try_without_scatter(typical, question, control, again, &holds, error));
    }
    return holds ? HS_OK : hs_sizing_solve(typical, question, control, again, error);
}

/* Where every value passes, it is one that no longer does with all the typical values. */
static double value_to_retry(const hs_size *size, const hs_size *again) {
    if (isnan(size->value)) {
        return (again != NULL && again->failure != NULL ? again->failure : size->pass)->value;
    }
    const double allowance = hs_variable_is_count(&size->variable) ? 0 : ALLOWANCE * fabs(size->value);
    return hs_clamp(size->value + (size->answer == HS_ANSWER_LARGEST ? -allowance : allowance), size->low,
                    size->high);
}

/* Unsized equipment is sized for the typical values, as it would be were they stated, unless it has to stay
   as it is while a setting varies. */
static hs_status retry_answer(const hs_scenario *scenario, const hs_size_question *question,
                              const hs_sizing *found, const hs_run_control *control,
                              hs_typical_sizing *typical, hs_error *error) {
    const hs_size *size = found->sizes;
    HS_SCOPED_SCENARIO *sized = NULL;
    HS_SCOPED_SIMULATION *simulation = NULL;
    HS_TRY(hs_scenario_copy(question->path != NULL ? found->scenario : scenario, &sized, error));
    HS_TRY(question->worst_hour ? hs_year_ensure_weather(sized, NULL, error) : HS_OK);
    for (size_t i = 0; i < found->count; i++) {
        HS_TRY(set(&size[i], value_to_retry(&size[i], typical->sizing.sizes), sized, error));
    }
    HS_TRY(hs_size_trial_begin(sized, hs_size_start(size), size->pass->simulated_s, &simulation, error));
    HS_TRY(hs_simulate(simulation, &(hs_stepping){.depth = HS_SUMMARY_BRIEF}, control, &typical->retried,
                       error));
    HS_TRY(hs_typical_try(simulation, control, &typical->retried, error));
    return hs_check_interrupt(control, error);
}

hs_status hs_size_typically(const hs_scenario *scenario, const hs_size_question *question, hs_sizing *found,
                            const hs_run_control *control, hs_typical_sizing *typical, hs_error *error) {
    hs_begin_phase(control, (hs_phase){.name = "Sizing with typical values"});
    if (solve_again(scenario, question, found, control, &typical->sizing, error) != HS_OK) {
        HS_TRY(hs_is_interrupted(control) || hs_error_is_out_of_memory(error) ? error->status : HS_OK);
        hs_notes_add(&found->warnings, "with typical values there is no answer: %s", error->message);
        hs_sizing_free(&typical->sizing);
        typical->sizing = (hs_sizing){0};
    }
    return retry_answer(scenario, question, found, control, typical, error);
}

void hs_typical_sizing_free(hs_typical_sizing *typical) {
    hs_summary_free(&typical->retried);
    hs_sizing_free(&typical->sizing);
}
