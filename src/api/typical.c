#include "api/typical.h"

#include <stdlib.h>

#include "base/c_locale.h"
#include "base/numeric.h"
#include "base/threads.h"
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

hs_status hs_typical_apply(hs_scenario *scenario, const hs_model *model, const hs_parameter *only,
                           hs_error *error) {
    const hs_origin origin = {.source = HS_FROM_OVERRIDE, .file = "typical"};
    for (hs_setting setting = {0}; next_best_case(model, only, &setting);) {
        const hs_range allowed = setting.parameter->allowed;
        hs_setting own;
        HS_TRY(hs_spec_find(scenario->spec, hs_setting_path(setting).text, true, origin, &own, error));
        HS_TRY(hs_setting_set_number(own, hs_clamp(hs_setting_typical(setting), allowed.low, allowed.high),
                                     origin, error));
    }
    return HS_OK;
}

typedef struct {
    const hs_parameter *parameter; /* NULL for all of them */
    bool finished;
    bool overturns;
    hs_error outcome; /* a failure, or the reason why it overturns */
} retry;

typedef struct {
    const hs_simulation *original;
    const atomic_bool *interrupted;
    size_t count;
    retry *retries;
    atomic_size_t next;
} retries;

static bool is_interrupted(const retries *all) {
    return all->interrupted != NULL && atomic_load(all->interrupted);
}

/* One that only ends in mid-transient has shown nothing against the pass. */
static hs_status judge(const retries *all, hs_simulation *simulation, retry *one) {
    hs_simulation_heed(simulation, &(hs_run_control){.interrupted = all->interrupted});
    while (!hs_simulation_is_done(simulation) && !hs_simulation_has_failed(simulation) &&
           !is_interrupted(all)) {
        HS_TRY(hs_simulation_step(simulation, &one->outcome));
    }
    hs_summary summary;
    HS_TRY(hs_simulation_summarise(simulation, HS_SUMMARY_BRIEF, &summary, &one->outcome));
    one->overturns = summary.verdict == HS_VERDICT_FAIL || !isnan(summary.breach_ahead_s);
    one->finished = one->overturns || !is_interrupted(all);
    hs_error_write(&one->outcome, HS_OK, "%s",
                   one->overturns && summary.reasons.count > 0 ? summary.reasons.lines[0] : "");
    hs_summary_free(&summary);
    return HS_OK;
}

/* A typical value that the scenario cannot take, such as a capture under its GPUs' own share, overturns
 * nothing. */
static void run_retry(const retries *all, retry *one) {
    hs_scenario *scenario = NULL;
    hs_simulation *simulation = NULL;
    hs_status status = hs_scenario_copy(hs_simulation_scenario(all->original), &scenario, &one->outcome);
    status = status == HS_OK ? hs_typical_apply(scenario, hs_simulation_model(all->original), one->parameter,
                                                &one->outcome)
                             : status;
    status = status == HS_OK ? hs_simulation_create(scenario, &simulation, &one->outcome) : status;
    status = status == HS_OK ? judge(all, simulation, one) : status;
    one->finished = one->finished || status == HS_BAD_INPUT;
    one->outcome.status = status == HS_BAD_INPUT ? HS_OK : status;
    hs_simulation_free(simulation);
    hs_scenario_free(scenario);
}

static void run_retries(void *context, size_t member, size_t members) {
    (void)member;
    (void)members;
    HS_USE_C_LOCALE();
    retries *all = context;
    for (size_t i = atomic_fetch_add(&all->next, 1); i < all->count && !is_interrupted(all);
         i = atomic_fetch_add(&all->next, 1)) {
        run_retry(all, &all->retries[i]);
    }
}

/* The first has them all, and is the longest. */
static void list_retries(retries *all) {
    all->count = 1;
    for (hs_setting setting = {0}; next_best_case(hs_simulation_model(all->original), NULL, &setting);) {
        size_t i = 1;
        while (i < all->count && all->retries[i].parameter != setting.parameter) {
            i++;
        }
        all->retries[i].parameter = setting.parameter;
        all->count += i == all->count;
    }
}

static bool add_overturnings(const hs_model *model, const retry *one, hs_summary *summary) {
    hs_arena *arena = &summary->arena;
    const char *reason = hs_arena_text(arena, one->outcome.message);
    bool whole = reason != NULL;
    for (hs_setting setting = {0};
         whole && one->parameter != NULL && next_best_case(model, one->parameter, &setting);) {
        const hs_overturning found = {
            hs_arena_text(arena, hs_setting_path(setting).text),
            hs_arena_text(arena,
                          hs_show(one->parameter->quantity, hs_setting_typical(setting), HS_UNITS_SI).text),
            reason};
        summary->overturnings[summary->overturning_count++] = found;
        whole = found.path != NULL && found.value != NULL;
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
        if (one->overturns && !add_overturnings(hs_simulation_model(all->original), one, summary)) {
            return HS_OUT_OF_MEMORY(error);
        }
        summary->typical_tried += one->finished && one->parameter != NULL;
        finished = finished && one->finished;
    }
    if (!finished) {
        hs_notes_add(&summary->warnings,
                     "interrupted before every best-case default had been tried at its typical value");
    }
    return HS_OK;
}

hs_status hs_typical_try(const hs_simulation *simulation, const atomic_bool *interrupted, hs_summary *summary,
                         hs_error *error) {
    size_t settings = 0;
    for (hs_setting setting = {0}; summary->verdict == HS_VERDICT_PASS &&
                                   next_best_case(hs_simulation_model(simulation), NULL, &setting);) {
        settings++;
    }
    if (settings == 0) {
        return HS_OK;
    }
    retries all = {simulation, interrupted, .retries = calloc(settings + 1, sizeof(retry))};
    summary->overturnings = HS_NEW(&summary->arena, hs_overturning, settings);
    if (all.retries == NULL || summary->overturnings == NULL) {
        free(all.retries);
        return HS_OUT_OF_MEMORY(error);
    }
    list_retries(&all);
    hs_team *team = hs_team_create(hs_min_size(hs_simulation_threads(simulation), all.count));
    hs_team_run(team, run_retries, &all);
    hs_team_free(team);
    const hs_status status = gather(&all, summary, error);
    free(all.retries);
    return status;
}
