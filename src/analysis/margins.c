/* A loop's margins in time, found by running again with its stopped chillers, or fans, starting late. No
   formula will do: ramps, mixing in the tank and the delay of the pipes all move the answer. */
#include "analysis/outage.h"
#include "analysis/summarise.h"
#include "base/numeric.h"
#include "engine/plant/fans.h"

static const hs_time RESOLUTION = HS_SECOND;

/* A loop has found a new balance once its shortfall, over a window, is under this share of its design load.
 */
static const hs_time WINDOW = 600 * HS_SECOND;
static const double BALANCED = 0.002;
/* One that lasts this long is taken to last for ever. */
static const hs_time HORIZON = 86400 * HS_SECOND;

typedef struct {
    size_t loop;
    const hs_outage_watch *real;
    hs_time real_breach; /* HS_NEVER if the limit held */
    hs_time real_end;
    hs_engine base; /* as far on as all the trials still to come are alike */
    hs_engine trial;
} search;

typedef struct {
    hs_time breach; /* HS_NEVER if the limit held */
    hs_time first_start;
} outcome;

static hs_status advance(hs_engine *engine, hs_time until, hs_error *error) {
    while (hs_now(engine) < until) {
        HS_TRY(hs_engine_step(engine, until, error));
    }
    return HS_OK;
}

static bool tried_a_start(const hs_engine *engine) {
    bool tried = false;
    for (size_t i = 0; i < engine->work.site->entry_count && !tried; i++) {
        const hs_log_entry *entry = &engine->work.entries[i];
        const bool of_chiller =
            entry->event_kind == HS_CHILLER_START || entry->event_kind == HS_CHILLER_START_FAILED;
        const bool of_fans = entry->event_kind == HS_FAN_START && entry->subject.kind == HS_ABOUT_COOLERS;
        tried = engine->what_if.of_chillers ? of_chiller && entry->subject.index == engine->what_if.loop
                                            : of_fans && hs_what_if_delays_fans(engine, entry->subject.index);
    }
    return tried;
}

/* The plant holds its set point again, and nothing too warm is left to reach the load. */
static bool has_recovered(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const hs_cooling *cooling = &engine->work.loops[loop].cooling;
    return engine->state.loops[loop].watch.outage.gap.began == HS_NEVER &&
           (design->plant == HS_NONE ||
            engine->state.loops[design->plant].watch.outage.gap.began == HS_NEVER) &&
           cooling->rejected_W >= cooling->need_W * (1 - 1e-6) &&
           hs_outage_oncoming_C(engine, loop) <= design->spec->limit_C;
}

/* Heat that only warms a shared plant's water has not been got rid of. */
static double kept_W(const hs_engine *engine, size_t loop) {
    const size_t plant = engine->model->loops[loop].plant;
    return hs_outage_shortfall_W(engine, loop) +
           (plant != HS_NONE ? hs_outage_shortfall_W(engine, plant) : 0);
}

/* An event that did no harm in the real run may do some in a trial, as when a tank is isolated with its warm
   slug. The utility's return is the same in both. */
static hs_time last_event_at(const hs_model *model, hs_time until) {
    hs_time last = 0;
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        const hs_event_spec *spec = event->spec;
        const bool undone = !isnan(spec->for_s) && event->target.kind != HS_AT_UTILITY;
        if (hs_time_from(spec->at_s) < until && !hs_target_is_in_pod(&event->target)) {
            last = hs_later(last, hs_time_from(spec->at_s + (undone ? spec->for_s : 0)));
        }
    }
    return hs_earlier(last, until);
}

/* A trial that restarts sooner may recover before a further fault that kept the real run's gap open, or
   before whatever else broke the limit. */
static hs_time last_trouble_at(const search *at, hs_time lateness) {
    const bool open = hs_gap_is_notable(&at->real->gap, &at->trial.model->loops[at->loop]);
    if (open) {
        return lateness < 0 ? at->real_end : at->real->gap.began;
    }
    return hs_later(at->real->last_gap_ended, at->real_breach != HS_NEVER ? at->real_breach : 0);
}

/* Runs the trial until the limit is passed or, after the real run's last trouble, it no longer can be. */
static hs_status try_lateness(search *at, hs_time lateness, outcome *found, hs_error *error) {
    hs_engine *trial = &at->trial;
    const hs_loop *loop = &trial->model->loops[at->loop];
    const hs_loop_watch *watch = &trial->state.loops[at->loop].watch;
    const hs_time last_trouble =
        hs_later(last_trouble_at(at, lateness), last_event_at(trial->model, at->real_end));
    hs_time window_began = hs_later(hs_now(trial), last_trouble);
    double shortfall_J = 0;
    bool safe = false;
    trial->what_if.lateness = lateness;
    *found = (outcome){HS_NEVER, HS_NEVER};
    while (!safe && found->breach == HS_NEVER && hs_now(trial) < last_trouble + HORIZON) {
        HS_TRY(hs_engine_step(trial, HS_NEVER, error));
        const hs_site_work *site = trial->work.site;
        found->breach = hs_earlier(watch->supply.first_over, watch->outage.starved_at);
        found->first_start =
            tried_a_start(trial) ? hs_earlier(found->first_start, site->began) : found->first_start;
        if (site->began > last_trouble) {
            shortfall_J += kept_W(trial, at->loop) * site->step_s;
            safe = has_recovered(trial, at->loop);
        }
        if (hs_now(trial) >= window_began + WINDOW) {
            safe = safe || (shortfall_J < BALANCED * loop->spec->design_load_W * hs_seconds(WINDOW) &&
                            hs_outage_oncoming_C(trial, at->loop) <= loop->spec->limit_C);
            window_began = hs_now(trial);
            shortfall_J = 0;
        }
    }
    return HS_OK;
}

typedef struct {
    bool some_wait;
    hs_time longest_restart;
} starters;

static void add_starter(starters *found, bool waits, double restart_s) {
    found->some_wait = found->some_wait || waits;
    found->longest_restart = hs_later(found->longest_restart, hs_time_from(restart_s));
}

/* The chillers, or fans, that the what-if delays. */
static starters survey(const hs_engine *engine) {
    const hs_model *model = engine->model;
    const hs_loop *loop = &model->loops[engine->what_if.loop];
    starters found = {0};
    for (size_t i = loop->first_chiller;
         engine->what_if.of_chillers && i < loop->first_chiller + loop->chiller_count; i++) {
        add_starter(&found, engine->state.chillers[i].called && !engine->state.chillers[i].running,
                    model->chillers[i]->restart_s);
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        for (size_t kind = 0; hs_what_if_delays_fans(engine, i) && kind < HS_COOLER_KINDS; kind++) {
            const hs_cooler_design *bank = &model->loops[i].coolers[kind];
            if (bank->spec != NULL) {
                add_starter(&found, hs_fans_running_share(engine, bank->first_fan, bank->spec->count) < 1,
                            bank->spec->restart_s);
            }
        }
    }
    return found;
}

/* A trial that holds is a start for all later ones, which are the same until its first start. */
static hs_status holds_at(search *at, hs_time lateness, bool *holds, hs_error *error) {
    outcome found;
    hs_engine_copy(&at->trial, &at->base);
    HS_TRY(try_lateness(at, lateness, &found, error));
    *holds = found.breach == HS_NEVER;
    at->base.what_if.lateness = lateness;
    return *holds && found.first_start != HS_NEVER ? advance(&at->base, found.first_start, error) : HS_OK;
}

/* The limit holds at `safe` and not at `unsafe`. The answer errs on the safe side. */
static hs_status bisect(search *at, hs_time safe, hs_time unsafe, double *margin_s, hs_error *error) {
    while (unsafe - safe > hs_later(RESOLUTION, safe / 1000)) {
        const hs_time middle = safe + hs_later((unsafe - safe) / 2 / RESOLUTION, 1) * RESOLUTION;
        bool holds = false;
        HS_TRY(holds_at(at, middle, &holds, error));
        *(holds ? &safe : &unsafe) = middle;
    }
    *margin_s = hs_seconds(safe);
    return HS_OK;
}

/* From the start of the worst gap, whatever an earlier one did. HS_NEVER if the limit is never reached. */
static hs_status find_ride_through(search *at, hs_time *ride, hs_error *error) {
    const hs_time began = at->real->worst_gap.began;
    hs_loop_watch *watch = &at->trial.state.loops[at->loop].watch;
    outcome found;
    hs_engine_copy(&at->trial, &at->base);
    HS_TRY(advance(&at->trial, began, error));
    watch->supply.first_over = watch->supply.over ? began : HS_NEVER;
    watch->outage.starved_at = HS_NEVER;
    HS_TRY(try_lateness(at, HS_NEVER, &found, error));
    *ride = found.breach == HS_NEVER ? HS_NEVER : found.breach - began;
    return HS_OK;
}

/* Leaves the margin as it is if the limit is passed even when everything restarts at once. */
static hs_status find_deficit(search *at, double *margin_s, hs_error *error) {
    const hs_time soonest = -survey(&at->base).longest_restart;
    bool holds = false;
    HS_TRY(soonest < 0 ? holds_at(at, soonest, &holds, error) : HS_OK);
    return holds ? bisect(at, soonest, 0, margin_s, error) : HS_OK;
}

static hs_status find_margins(search *at, hs_loop_summary *sums, hs_error *error) {
    hs_time ride = 0;
    hs_engine_start(&at->base, NULL);
    at->base.what_if = at->trial.what_if = (hs_what_if){at->loop, at->real->worst_gap.awaits_chillers, 0};
    HS_TRY(advance(&at->base, at->real->first_gap_at, error));
    HS_TRY(find_ride_through(at, &ride, error));
    if (ride == HS_NEVER && !survey(&at->trial).some_wait) {
        return HS_OK; /* the gap had another cause, such as a pump */
    }
    sums->ride_through_s = ride == HS_NEVER ? INFINITY : hs_seconds(ride);
    if (isnan(sums->first_over_limit_s) && isnan(sums->first_starved_s)) {
        /* The search includes no lateness at all, which a run that ended early has not shown to be safe. */
        double margin_s = INFINITY;
        HS_TRY(ride != HS_NEVER ? bisect(at, -RESOLUTION, ride, &margin_s, error) : HS_OK);
        if (margin_s >= 0) {
            sums->margin_s = margin_s;
            return HS_OK;
        }
    }
    return find_deficit(at, &sums->margin_s, error);
}

static hs_status search_loop(const hs_engine *engine, const hs_model *model, size_t loop,
                             hs_loop_summary *sums, hs_error *error) {
    if (isnan(sums->cooling_lost_s) || isnan(sums->limit_C)) {
        return HS_OK;
    }
    const hs_loop_watch *watch = &engine->state.loops[loop].watch;
    search at = {.loop = loop,
                 .real = &watch->outage,
                 .real_breach = hs_earlier(watch->supply.first_over, watch->outage.starved_at),
                 .real_end = hs_now(engine)};
    hs_status status = hs_engine_create(model, &at.base, error);
    status = status == HS_OK ? hs_engine_create(model, &at.trial, error) : status;
    at.base.threads = engine->threads;
    status = status == HS_OK ? find_margins(&at, sums, error) : status;
    hs_engine_free(&at.trial);
    hs_engine_free(&at.base);
    return status;
}

/* Threads that a model is too small to use within its steps take a loop each. */
static int loops_at_once(const hs_engine *engine, const hs_model *model) {
    const size_t threads = hs_min_size(engine->threads, model->loop_count);
    return model->gpu_classes.count < HS_GPU_CLASSES_FOR_A_THREAD && threads > 1 ? (int)threads : 1;
}

hs_status hs_summarise_margins(const hs_engine *engine, const hs_model *model, hs_summary *summary,
                               hs_error *error) {
    hs_status status = HS_OK;
#pragma omp parallel for ordered schedule(dynamic) num_threads(loops_at_once(engine, model))
    for (size_t i = 0; i < summary->loop_count; i++) {
        hs_error trouble;
        const hs_status found = search_loop(engine, model, i, &summary->loops[i], &trouble);
#pragma omp ordered
        if (found != HS_OK && status == HS_OK) {
            status = found;
            *error = trouble;
        }
    }
    return status;
}
