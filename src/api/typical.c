#include "api/typical.h"

#include <stdlib.h>

#include "base/c_locale.h"
#include "base/numeric.h"
#include "base/threads.h"
#include "engine/engine.h"
#include "model/assumptions.h"

/* Start with `hs_setting setting = {0}`. */
static bool next_best_case(const hs_model *model, const hs_parameter *only, hs_setting *setting) {
    while (hs_assumption_next(model, HS_ASSUMPTIONS_THAT_MATTER, setting)) {
        if ((only == NULL || setting->parameter == only) && !isnan(hs_setting_typical(*setting))) {
            return true;
        }
    }
    return false;
}

/* As next_best_case, but passing over the like settings of further equipment. */
static bool next_parameter(const hs_model *model, hs_setting *setting) {
    while (next_best_case(model, NULL, setting)) {
        hs_setting first = {0};
        if (next_best_case(model, setting->parameter, &first) && first.group == setting->group) {
            return true;
        }
    }
    return false;
}

static double typical_value(hs_setting setting) {
    return hs_clamp(hs_setting_typical(setting), setting.parameter->allowed.low,
                    setting.parameter->allowed.high);
}

/* Of one parameter, or with NULL of all. */
static hs_status set_typical(hs_scenario *scenario, const hs_model *model, const hs_parameter *only,
                             hs_error *error) {
    const hs_origin origin = {.source = HS_FROM_OVERRIDE, .file = "typical"};
    for (hs_setting setting = {0}; next_best_case(model, only, &setting);) {
        hs_setting own;
        HS_TRY(hs_spec_find(scenario->spec, hs_setting_path(setting).text, true, origin, &own, error));
        HS_TRY(hs_setting_set_number(own, typical_value(setting), origin, error));
    }
    return HS_OK;
}

/* A scenario that would be refused is left as it was. */
static hs_status set_if_taken(hs_scenario *scenario, const hs_model *model, const hs_parameter *only,
                              hs_error *error) {
    hs_scenario *changed = NULL;
    hs_model *compiled = NULL;
    hs_status status = hs_scenario_copy(scenario, &changed, error);
    status = status == HS_OK ? set_typical(changed, model, only, error) : status;
    status = status == HS_OK ? hs_scenario_compile(changed, &compiled, error) : status;
    hs_model_free(compiled);
    hs_scenario_free(changed);
    return status == HS_OK ? set_typical(scenario, model, only, error) : status;
}

hs_status hs_typical_apply(hs_scenario *scenario, const hs_model *model, hs_error *error) {
    const hs_status at_once = set_if_taken(scenario, model, NULL, error);
    for (hs_setting setting = {0}; at_once == HS_BAD_INPUT && next_parameter(model, &setting);) {
        const hs_status alone = set_if_taken(scenario, model, setting.parameter, error);
        HS_TRY(alone == HS_BAD_INPUT ? HS_OK : alone);
    }
    return at_once == HS_BAD_INPUT ? HS_OK : at_once;
}

typedef struct {
    const hs_parameter *parameter; /* NULL for all of them */
    enum { CUT_SHORT, REFUSED, HELD, OVERTURNED } result;
    hs_error outcome; /* a failure, or the reason why it overturns */
} retry;

typedef struct {
    const hs_simulation *original;
    const hs_run_control *control;
    size_t threads_in_a_run;
    bool without_scatter; /* but for the retries of scatter itself */
    size_t count;
    retry *retries; /* the first has them all, and is the longest */
    atomic_size_t next;
} retries;

/* One that only ends in mid-transient has shown nothing against the pass. */
static hs_status judge(const retries *all, hs_simulation *simulation, retry *one) {
    hs_simulation_use_threads(simulation, all->threads_in_a_run);
    hs_simulation_heed(simulation, HS_INNER_CONTROL(all->control));
    while (!hs_simulation_is_done(simulation) && !hs_simulation_has_failed(simulation) &&
           !hs_is_interrupted(all->control)) {
        HS_TRY(hs_simulation_step(simulation, &one->outcome));
    }
    hs_summary summary;
    HS_TRY(hs_simulation_summarise(simulation, HS_SUMMARY_BRIEF, &summary, &one->outcome));
    one->result = hs_is_interrupted(all->control) ? CUT_SHORT : HELD;
    if (hs_summary_foresees_failure(&summary)) {
        one->result = OVERTURNED;
        hs_error_write(&one->outcome, HS_OK, "%s", summary.reasons.count > 0 ? summary.reasons.lines[0] : "");
    }
    hs_summary_free(&summary);
    return HS_OK;
}

static hs_status prepare(const retries *all, const retry *one, hs_scenario **scenario, hs_error *error) {
    const hs_model *model = hs_simulation_model(all->original);
    HS_TRY(hs_scenario_copy(hs_simulation_scenario(all->original), scenario, error));
    if (one->parameter == NULL) {
        return hs_typical_apply(*scenario, model, error);
    }
    HS_TRY(all->without_scatter && !hs_parameter_is_scatter(one->parameter)
               ? hs_scenario_remove_scatter(*scenario, error)
               : HS_OK);
    return set_typical(*scenario, model, one->parameter, error);
}

static void run_retry(const retries *all, retry *one) {
    hs_scenario *scenario = NULL;
    hs_simulation *simulation = NULL;
    hs_status status = prepare(all, one, &scenario, &one->outcome);
    status = status == HS_OK ? hs_simulation_create(scenario, &simulation, &one->outcome) : status;
    status = status == HS_OK ? judge(all, simulation, one) : status;
    one->result = status == HS_BAD_INPUT ? REFUSED : one->result;
    one->outcome.status = status == HS_BAD_INPUT ? HS_OK : status;
    hs_simulation_free(simulation);
    hs_scenario_free(scenario);
}

static void run_retries(void *context, size_t member, size_t members) {
    (void)members;
    HS_USE_C_LOCALE();
    retries *all = context;
    for (size_t i = atomic_fetch_add(&all->next, 1); i < all->count && !hs_is_interrupted(all->control);
         i = atomic_fetch_add(&all->next, 1)) {
        if (member == 0) {
            hs_report_progress(all->control, (double)i / (double)all->count);
        }
        run_retry(all, &all->retries[i]);
    }
}

/* Among thousands of distinct GPUs a retry is dear. If all the values together hold there, each alone is
   only a check that none was hidden by another, and symmetry can make that cheap. */
static void run_all(retries *all) {
    const size_t threads = hs_simulation_threads(all->original);
    const bool large =
        hs_simulation_model(all->original)->gpu_classes.count / HS_GPU_CLASSES_FOR_A_THREAD > 1;
    all->threads_in_a_run = large ? threads : 1;
    if (hs_simulation_can_spare_scatter(all->original)) {
        run_retry(all, &all->retries[all->next++]);
        all->without_scatter = all->retries[0].result == HELD;
    }
    hs_team *team = hs_team_create(large ? 1 : hs_min_size(threads, all->count));
    hs_team_run(team, run_retries, all);
    hs_team_free(team);
}

static bool add_overturnings(const hs_model *model, const retry *one, hs_summary *summary) {
    hs_arena *arena = &summary->arena;
    const char *reason = hs_arena_text(arena, one->outcome.message);
    bool whole = reason != NULL;
    for (hs_setting setting = {0};
         whole && one->parameter != NULL && next_best_case(model, one->parameter, &setting);) {
        const hs_overturning found = {hs_arena_text(arena, hs_setting_path(setting).text),
                                      one->parameter->quantity, typical_value(setting), reason};
        summary->overturnings[summary->overturning_count++] = found;
        whole = found.path != NULL;
    }
    summary->overturned_together = one->parameter == NULL ? reason : summary->overturned_together;
    return whole;
}

static hs_status gather(const retries *all, hs_summary *summary, hs_error *error) {
    bool finished = true;
    for (const retry *one = all->retries; one < all->retries + all->count; one++) {
        if (one->outcome.status != HS_OK) {
            *error = one->outcome;
            return error->status;
        }
        if (one->result == OVERTURNED &&
            !add_overturnings(hs_simulation_model(all->original), one, summary)) {
            return HS_OUT_OF_MEMORY(error);
        }
        summary->typical_tried += one->result >= HELD && one->parameter != NULL;
        finished = finished && one->result != CUT_SHORT;
    }
    if (!finished) {
        summary->typical_tried = 0; /* or the pass would be said to hold with them */
        summary->typical_cut_short = true;
        hs_notes_add(&summary->reasons,
                     "Not every best-case default had been tried when the run was interrupted.");
        hs_notes_add(&summary->warnings, "not every best-case default was tried at its typical value");
    }
    return HS_OK;
}

hs_status hs_typical_try(const hs_simulation *simulation, const hs_run_control *control, hs_summary *summary,
                         hs_error *error) {
    const hs_model *model = hs_simulation_model(simulation);
    size_t settings = 0;
    for (hs_setting setting = {0};
         summary->verdict == HS_VERDICT_PASS && next_best_case(model, NULL, &setting);) {
        settings++;
    }
    if (settings == 0) {
        return HS_OK;
    }
    retries all = {simulation, control, .count = 1, .retries = calloc(settings + 1, sizeof(retry))};
    summary->overturnings = HS_NEW(&summary->arena, hs_overturning, settings);
    if (all.retries == NULL || summary->overturnings == NULL) {
        free(all.retries);
        return HS_OUT_OF_MEMORY(error);
    }
    for (hs_setting setting = {0}; next_parameter(model, &setting);) {
        all.retries[all.count++].parameter = setting.parameter;
    }
    hs_begin_phase(control, (hs_phase){.name = "Typical values"});
    run_all(&all);
    hs_report_progress(control, 1);
    const hs_status status = gather(&all, summary, error);
    free(all.retries);
    return status;
}
