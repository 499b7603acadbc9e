#include "study/year/levers.h"

#include "base/calendar.h"
#include "base/numeric.h"
#include "study/parallel.h"
#include "study/scoped.h"
#include "study/year/changes.h"
#include "study/year/hours.h"
#include "study/year/scenario.h"

/* What a year came to, as far as the ranking cares. */
typedef struct {
    hs_verdict verdict;
    double pue;
    double it_J;
    double facility_J;
    double water_m3;
    double cost;
    double trained_gpu_s; /* steps done, times their GPUs and their undisturbed length */
    double gpu_peak_C;
} totals;

typedef struct {
    hs_change change;
    bool ran;
    totals result;
    hs_notes warnings;
} variant;

typedef struct {
    hs_scenario *sized;
    hs_model *model;
    const hs_levers_spec *sizes;
    const hs_year *year;
    const hs_run_control *control;
    size_t count;
    variant *variants;
} ranking;

static totals totals_of(const hs_year *year) {
    const hs_summary *summary = &year->summary;
    double trained_gpu_s = 0;
    for (size_t i = 0; i < summary->job_count; i++) {
        const double step_s = hs_simulation_model(year->simulation)->jobs[i].plan.spec->step_s;
        trained_gpu_s +=
            summary->jobs[i].steps > 0 ? summary->jobs[i].steps * summary->jobs[i].gpus * step_s : 0;
    }
    return (totals){summary->verdict, year->pue,  summary->it_energy_J, summary->facility_energy_J,
                    year->water_m3,   year->cost, trained_gpu_s,        summary->gpu_peak_C};
}

static hs_status run_changed(const ranking *all, variant *one, hs_error *error) {
    HS_SCOPED_SCENARIO *scenario = NULL;
    HS_SCOPED(hs_year_free) hs_year year = {0};
    bool applies = false;
    HS_TRY(hs_scenario_copy(all->sized, &scenario, error));
    HS_TRY(hs_change_make(scenario, all->model, all->sizes, &one->change, &applies, error));
    if (!applies) {
        return HS_OK;
    }
    HS_TRY(hs_year_run(scenario, HS_INNER_CONTROL(all->control), &year, error));
    HS_TRY(hs_check_interrupt(all->control, error));
    one->ran = true;
    one->result = totals_of(&year);
    for (size_t i = 0; i < year.summary.warnings.count; i++) {
        if (!hs_notes_hold(&all->year->summary.warnings, year.summary.warnings.lines[i])) {
            hs_notes_add(&one->warnings, "%s", year.summary.warnings.lines[i]);
        }
    }
    return HS_OK;
}

/* A change that the scenario cannot take is no reason to lose the others. */
static hs_status run_variant(void *context, size_t index, void *unused, hs_error *error) {
    (void)unused;
    const ranking *all = context;
    const hs_status status = run_changed(all, &all->variants[index], error);
    if (status == HS_BAD_INPUT) {
        hs_notes_add(&all->variants[index].warnings, "left out: %s", error->message);
        return HS_OK;
    }
    return status;
}

static double pause_at_s(const ranking *all, bool when_hot) {
    const hs_date start = hs_year_date(all->year, 0);
    const int hour =
        hs_daily_extreme_hour(all->model->site.weather, (int)all->sizes->deferred_hours, when_hot);
    return fmod(HS_DAY_S + HS_HOUR_S * (hour - start.hour) - 60.0 * start.minute, HS_DAY_S);
}

static hs_status plan_variants(ranking *all, hs_arena *arena, hs_error *error) {
    hs_setting in_levers;
    HS_TRY(hs_spec_find(all->sized->spec, "year.levers.supply", true, HS_YEAR_ORIGIN, &in_levers, error));
    HS_TRY(hs_scenario_keep_sizes(all->sized, error));
    HS_TRY(hs_scenario_compile(all->sized, &all->model, error));
    all->sizes = hs_group_child(hs_group_child(all->model->spec->root, "year"), "levers")->values;
    all->variants = HS_NEW(arena, variant, all->model->loop_count + HS_CHANGE_KINDS);
    if (all->variants == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    HS_EACH_CHILD (loop, all->model->spec->root, "loops") {
        all->variants[all->count++].change = (hs_change){.kind = HS_WARMER_SUPPLY, .loop = loop->name};
    }
    for (hs_change_kind kind = HS_WARMER_SUPPLY + 1; kind < HS_CHANGE_KINDS; kind++) {
        all->variants[all->count++].change =
            (hs_change){.kind = kind, .pause_at_s = pause_at_s(all, kind == HS_PAUSE_WHEN_HOT)};
    }
    return HS_OK;
}

static void describe(const hs_levers_spec *sizes, const hs_change *change, hs_unit_system units,
                     hs_text *text) {
    switch (change->kind) {
    case HS_WARMER_SUPPLY:
        hs_text_add(text, "%s supply up %s", change->loop,
                    hs_show(HS_DIFFERENCE, sizes->supply_K, units).text);
        break;
    case HS_MORE_CAPTURE:
        hs_text_add(text, "capture up %g", sizes->capture);
        break;
    case HS_ECO_UPS:
        hs_text_add(text, "UPS at %g %%", 100 * sizes->ups_efficiency);
        break;
    case HS_CLOSER_APPROACH:
        hs_text_add(text, "approach down %s", hs_show(HS_DIFFERENCE, sizes->approach_K, units).text);
        break;
    case HS_POWER_CAP:
        hs_text_add(text, "power cap at %g %%", 100 * sizes->power_cap);
        break;
    default:
        hs_text_add(text, "defer %g %% for %zu hot hours", 100 * sizes->deferrable, sizes->deferred_hours);
    }
}

static hs_lever compare(const totals *before, const totals *after, double work_share) {
    const double saved_J = before->facility_J - after->facility_J / work_share;
    return (hs_lever){.verdict = after->verdict,
                      .pue = after->pue,
                      .work_share = work_share,
                      .saved_J = saved_J,
                      .saved_share = hs_ratio(saved_J, before->facility_J, NAN),
                      .saved_m3 = before->water_m3 - after->water_m3 / work_share,
                      .saved_cost = before->cost - after->cost / work_share,
                      .gpu_peak_C = after->gpu_peak_C};
}

/* A full hall has no room to catch up at night, so a pause in the hot hours is judged against the same pause
   in the cool ones, which is the next variant. */
static hs_lever judge(const ranking *all, const variant *one) {
    if (one->change.kind == HS_PAUSE_WHEN_HOT) {
        return compare(&one[1].result, &one->result, hs_ratio(one->result.it_J, one[1].result.it_J, 1));
    }
    const totals before = totals_of(all->year);
    return compare(&before, &one->result, hs_ratio(one->result.trained_gpu_s, before.trained_gpu_s, 1));
}

static hs_status add_lever(const ranking *all, const variant *one, hs_unit_system units, hs_levers *levers,
                           hs_error *error) {
    static const char *const names[] = {"supply",   "capture",   "ups_efficiency",
                                        "approach", "power_cap", "deferrable"};
    char buffer[256];
    hs_text words = hs_text_in(buffer, sizeof buffer);
    describe(all->sizes, &one->change, units, &words);
    for (size_t i = 0; i < one->warnings.count; i++) {
        hs_notes_add(&levers->warnings, "with %s: %s", buffer, one->warnings.lines[i]);
    }
    if (!one->ran || (one->change.kind == HS_PAUSE_WHEN_HOT && !one[1].ran)) {
        return HS_OK;
    }
    hs_lever lever = judge(all, one);
    lever.name = names[one->change.kind];
    lever.change = hs_arena_text(&levers->arena, buffer);
    lever.loop = one->change.loop != NULL ? hs_arena_text(&levers->arena, one->change.loop) : NULL;
    size_t place = levers->count++;
    for (; place > 0 && lever.saved_J > levers->levers[place - 1].saved_J; place--) {
        levers->levers[place] = levers->levers[place - 1];
    }
    levers->levers[place] = lever;
    const bool whole = lever.change != NULL && (lever.loop != NULL || one->change.loop == NULL);
    return whole ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static void end_ranking(ranking *all) {
    for (size_t i = 0; i < all->count; i++) {
        hs_notes_free(&all->variants[i].warnings);
    }
    hs_model_free(all->model);
    hs_scenario_free(all->sized);
}

hs_status hs_levers_rank(const hs_scenario *scenario, const hs_year *year, hs_unit_system units,
                         const hs_run_control *control, hs_levers *levers, hs_error *error) {
    *levers = (hs_levers){0};
    HS_SCOPED(end_ranking) ranking all = {.year = year, .control = control};
    HS_TRY(hs_scenario_copy(scenario, &all.sized, error));
    HS_TRY(plan_variants(&all, &levers->arena, error));
    HS_TRY(
        hs_parallel_map(&(hs_map){.count = all.count, .context = &all, .work = run_variant}, control, error));
    levers->levers = HS_NEW(&levers->arena, hs_lever, all.count);
    if (levers->levers == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (const variant *one = all.variants; one->change.kind != HS_PAUSE_WHEN_COOL; one++) {
        HS_TRY(add_lever(&all, one, units, levers, error));
    }
    return HS_OK;
}

void hs_levers_free(hs_levers *levers) {
    hs_notes_free(&levers->warnings);
    hs_arena_free(&levers->arena);
}
