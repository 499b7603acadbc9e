/* A loop's margins in time, found by running again with longer restarts of its chillers, or fans. No
   formula will do: ramps, mixing in the tank and the delay of the pipes all move the answer. */
#include <string.h>

#include "analysis/outage.h"
#include "analysis/run.h"
#include "analysis/summarise.h"
#include "base/numeric.h"
#include "engine/bank.h"

static const hs_time RESOLUTION = HS_SECOND;
static const hs_time LONGEST_STRIDE = 64 * HS_SECOND;

/* A loop has found a new balance once its shortfall, over a window, is under this share of its design load.
 */
static const hs_time WINDOW = 600 * HS_SECOND;
static const double BALANCED = 0.002;
/* One that lasts this long is taken to last for ever. */
static const hs_time HORIZON = 86400 * HS_SECOND;
static const hs_time BEYOND_THE_HORIZON = HS_NEVER / 4;

typedef struct {
    const hs_run_control *control;
    size_t reruns;
    size_t loop;
    bool of_chillers; /* or else of the loop's fans, and its plant's */
    const hs_outage_monitor *real;
    hs_time real_breach; /* HS_NEVER if the limit held */
    hs_time real_end;
    hs_run base; /* as far on as all the reruns still to come are alike */
    hs_run rerun;
    hs_run parting; /* the rerun as its first restart was due to end */
    hs_time safe;   /* the latenesses that are known to hold, and not to */
    hs_time unsafe;
} search;

typedef struct {
    hs_time breach;      /* HS_NEVER if the limit held */
    hs_time first_ready; /* when the first restart was due to end; HS_NEVER if there was none */
    bool parted;
} outcome;

/* The chillers, or fans, whose restarts are made longer. */
typedef struct {
    bool some_wait;
    hs_time first_ready; /* of those that are restarting */
    hs_time longest_restart;
} starters;

static void add_starter(starters *found, bool waits, hs_time ready_at, double restart_s) {
    found->some_wait = found->some_wait || waits;
    found->first_ready = hs_earlier(found->first_ready, ready_at);
    found->longest_restart = hs_later(found->longest_restart, hs_time_from(restart_s));
}

/* Makes every restart, those under way included, longer by `lateness`. */
static starters delay(const search *at, hs_engine *engine, hs_time lateness) {
    const hs_model *model = engine->model;
    const hs_loop *loop = &model->loops[at->loop];
    starters found = {.first_ready = HS_NEVER};
    const hs_loop *chilled =
        loop->chiller_count == 0 && loop->plant != HS_NONE ? &model->loops[loop->plant] : loop;
    for (size_t i = chilled->first_chiller;
         at->of_chillers && i < chilled->first_chiller + chilled->chiller_count; i++) {
        hs_chiller *chiller = &engine->state.chillers[i];
        chiller->lateness = lateness;
        add_starter(&found, (chiller->called || chilled->has_coils) && !chiller->running,
                    chiller->wait_began >= 0 ? hs_chiller_ready_at(chiller) : HS_NEVER,
                    model->chillers[i]->restart_s);
    }
    for (const hs_stage *stage = model->stages;
         !at->of_chillers && stage < model->stages + model->stage_count; stage++) {
        const bool delayed = stage->rejection != NULL && !isnan(stage->restart_s) &&
                             (stage->loop == at->loop || stage->loop == loop->plant);
        for (size_t i = 0; delayed && i < stage->units.count; i++) {
            hs_unit_state *unit = &engine->state.units[stage->units.first + i];
            unit->lateness = lateness;
            add_starter(&found, !unit->running,
                        unit->able_since >= 0 ? hs_bank_ready_at(unit, stage->restart_s) : HS_NEVER,
                        stage->restart_s);
        }
    }
    return found;
}

/* How many reruns it will take is not known, so progress only tends to the end. */
static hs_status step(const search *at, hs_run *run, hs_time until, hs_error *error) {
    const double through = hs_min((double)hs_now(&run->engine) / (double)at->real_end, 1);
    hs_report_progress(at->control, 1 - 4 / (4 + (double)at->reruns + through));
    HS_TRY(hs_check_interrupt(at->control, error));
    return hs_run_step(run, until, error);
}

static hs_status advance(const search *at, hs_run *run, hs_time until, hs_error *error) {
    while (hs_now(&run->engine) < until) {
        HS_TRY(step(at, run, until, error));
    }
    return HS_OK;
}

/* The plant holds its set point again, and nothing too warm is left to reach the load. */
static bool has_recovered(const hs_monitor *monitor, size_t loop) {
    const hs_engine *engine = monitor->engine;
    const hs_loop *design = &engine->model->loops[loop];
    const hs_cooling *cooling = &engine->step.loops[loop].cooling;
    return monitor->loops[loop].outage.deficit.began == HS_NEVER &&
           (design->plant == HS_NONE || monitor->loops[design->plant].outage.deficit.began == HS_NEVER) &&
           cooling->rejected_W >= cooling->need_W * (1 - 1e-6) &&
           hs_outage_oncoming_C(engine, loop) <= design->spec->limit_C;
}

/* Heat that only warms a shared plant's water has not been got rid of. */
static double kept_W(const hs_engine *engine, size_t loop) {
    const size_t plant = engine->model->loops[loop].plant;
    return hs_outage_shortfall_W(engine, loop) +
           (plant != HS_NONE ? hs_outage_shortfall_W(engine, plant) : 0);
}

/* An event that did no harm in the real run may do some in a rerun, as when a tank is isolated with its warm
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

/* A rerun that restarts sooner may recover before a further fault that kept the real run's deficit open, or
   before whatever else broke the limit. */
static hs_time last_trouble_at(const search *at, hs_time lateness) {
    const bool open = hs_deficit_is_notable(&at->real->deficit, &at->rerun.engine.model->loops[at->loop]);
    if (open) {
        return lateness < 0 ? at->real_end : at->real->deficit.began;
    }
    return hs_later(at->real->last_deficit_ended, at->real_breach != HS_NEVER ? at->real_breach : 0);
}

/* Goes on with the rerun until the limit is passed or, after the real run's last trouble, it no longer can
 * be. */
static hs_status try_lateness(search *at, hs_time lateness, outcome *found, hs_error *error) {
    hs_engine *engine = &at->rerun.engine;
    const hs_loop *loop = &engine->model->loops[at->loop];
    const hs_loop_monitor *seen = &at->rerun.monitor.loops[at->loop];
    const hs_time last_trouble =
        hs_later(last_trouble_at(at, lateness), last_event_at(engine->model, at->real_end));
    hs_time window_began = hs_later(hs_now(engine), last_trouble);
    double shortfall_J = 0;
    bool safe = false;
    *found = (outcome){HS_NEVER, delay(at, engine, lateness).first_ready, false};
    while (!safe && found->breach == HS_NEVER && hs_now(engine) < last_trouble + HORIZON) {
        if (hs_now(engine) == found->first_ready) {
            hs_run_copy(&at->parting, &at->rerun.monitor);
            found->parted = true;
        }
        HS_TRY(
            step(at, &at->rerun, found->first_ready > hs_now(engine) ? found->first_ready : HS_NEVER, error));
        const hs_site_step *site = engine->step.site;
        found->breach = hs_earlier(seen->supply.first_over, seen->outage.starved_at);
        found->first_ready = found->parted
                                 ? found->first_ready
                                 : hs_earlier(found->first_ready, delay(at, engine, lateness).first_ready);
        if (site->began > last_trouble) {
            shortfall_J += kept_W(engine, at->loop) * site->step_s;
            safe = has_recovered(&at->rerun.monitor, at->loop);
        }
        if (hs_now(engine) >= window_began + WINDOW) {
            safe = safe || (shortfall_J < BALANCED * loop->spec->design_load_W * hs_seconds(WINDOW) &&
                            hs_outage_oncoming_C(engine, at->loop) <= loop->spec->limit_C);
            window_began = hs_now(engine);
            shortfall_J = 0;
        }
    }
    at->reruns++;
    return HS_OK;
}

/* A rerun that holds is a start for all later ones, which are the same until its first restart is over. */
static hs_status probe(search *at, hs_time lateness, hs_error *error) {
    outcome found;
    hs_run_copy(&at->rerun, &at->base.monitor);
    HS_TRY(try_lateness(at, lateness, &found, error));
    *(found.breach == HS_NEVER ? &at->safe : &at->unsafe) = lateness;
    if (found.breach == HS_NEVER && found.parted) {
        hs_run_copy(&at->base, &at->parting.monitor);
    }
    return HS_OK;
}

/* The answer errs on the safe side. */
static hs_status bisect(search *at, double *margin_s, hs_error *error) {
    while (at->unsafe - at->safe > hs_later(RESOLUTION, at->safe / 1000)) {
        HS_TRY(
            probe(at, at->safe + hs_later((at->unsafe - at->safe) / 2 / RESOLUTION, 1) * RESOLUTION, error));
    }
    *margin_s = hs_seconds(at->safe);
    return HS_OK;
}

static bool is_bracketed(const search *at) {
    return at->safe > -HS_NEVER && at->unsafe < HS_NEVER;
}

/* In ever longer strides, from just under the guess. */
static hs_status bracket_guess(search *at, double guess_s, hs_time soonest, hs_error *error) {
    hs_time lateness = hs_earlier(hs_time_from(floor(guess_s)), at->unsafe) - RESOLUTION;
    for (hs_time stride = RESOLUTION;
         stride <= LONGEST_STRIDE && lateness > soonest && lateness < at->unsafe && lateness > at->safe;
         stride *= 2) {
        HS_TRY(probe(at, lateness, error));
        lateness += at->safe == lateness ? stride : -stride;
    }
    return HS_OK;
}

/* From the start of the worst deficit, whatever an earlier one did, with no start of any kind. NaN if nothing
   was waiting to start, so that the deficit had another cause, such as a pump. */
static hs_status find_ride_through(search *at, double *ride_s, hs_error *error) {
    const hs_time began = at->real->worst_deficit.began;
    hs_loop_monitor *seen = &at->rerun.monitor.loops[at->loop];
    outcome found;
    hs_run_copy(&at->rerun, &at->base.monitor);
    HS_TRY(advance(at, &at->rerun, began, error));
    seen->supply.first_over = seen->supply.over ? began : HS_NEVER;
    seen->outage.starved_at = HS_NEVER;
    HS_TRY(try_lateness(at, HS_NEVER, &found, error));
    if (found.breach != HS_NEVER) {
        *ride_s = hs_seconds(found.breach - began);
    } else if (delay(at, &at->rerun.engine, HS_NEVER).some_wait) {
        *ride_s = INFINITY;
    }
    return HS_OK;
}

/* A standby that is called starts as it always would, and may save a restart that never ends. The search
   takes in no lateness at all, which a run that ended early has not shown to be safe. */
static hs_status find_spare_time(search *at, double *margin_s, hs_error *error) {
    outcome found;
    hs_run_copy(&at->rerun, &at->base.monitor);
    HS_TRY(try_lateness(at, BEYOND_THE_HORIZON, &found, error));
    if (found.first_ready == HS_NEVER || found.breach == HS_NEVER) {
        *margin_s = found.first_ready == HS_NEVER ? NAN : INFINITY;
        return HS_OK;
    }
    at->safe = hs_later(at->safe, -RESOLUTION);
    at->unsafe = hs_earlier(at->unsafe, hs_later(found.breach - (found.first_ready - BEYOND_THE_HORIZON), 0));
    return bisect(at, margin_s, error);
}

/* NaN if the limit is passed even when everything restarts at once. */
static hs_status find_lacking_time(search *at, hs_time soonest, double *margin_s, hs_error *error) {
    at->safe = -HS_NEVER;
    at->unsafe = hs_earlier(at->unsafe, 0);
    *margin_s = NAN;
    HS_TRY(soonest < 0 ? probe(at, soonest, error) : HS_OK);
    return is_bracketed(at) ? bisect(at, margin_s, error) : HS_OK;
}

static hs_status find_margins(search *at, hs_loop_summary *sums, hs_error *error) {
    const hs_model *model = at->base.engine.model;
    hs_time trouble = at->real->first_deficit_at;
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        trouble = event->target.kind != HS_AT_SETTING ? hs_earlier(trouble, hs_time_from(event->spec->at_s))
                                                      : trouble;
    }
    hs_run_start(&at->base, NULL);
    HS_TRY(advance(at, &at->base, trouble, error));
    const hs_time soonest = -delay(at, &at->base.engine, 0).longest_restart;
    const double guessed_excess_s = sums->margin_s - sums->ride_through_s;
    sums->margin_s = sums->ride_through_s = NAN;
    HS_TRY(find_ride_through(at, &sums->ride_through_s, error));
    if (isnan(sums->ride_through_s)) {
        return HS_OK;
    }
    const double guess_s = sums->ride_through_s + guessed_excess_s;
    HS_TRY(isfinite(guess_s) ? bracket_guess(at, guess_s, soonest, error) : HS_OK);
    if (is_bracketed(at)) {
        return bisect(at, &sums->margin_s, error);
    }
    HS_TRY(at->unsafe > 0 ? find_spare_time(at, &sums->margin_s, error) : HS_OK);
    return at->unsafe <= 0 ? find_lacking_time(at, soonest, &sums->margin_s, error) : HS_OK;
}

hs_status hs_summarise_margin(const hs_monitor *monitor, size_t loop, const hs_model *model,
                              const hs_run_control *control, hs_loop_summary *sums, hs_error *error) {
    const hs_loop *real = &monitor->engine->model->loops[loop];
    const hs_loop_monitor *seen = &monitor->loops[loop];
    search at = {.control = control,
                 .of_chillers = seen->outage.worst_deficit.awaits_chillers,
                 .real = &seen->outage,
                 .real_breach = hs_earlier(seen->supply.first_over, seen->outage.starved_at),
                 .real_end = hs_now(monitor->engine),
                 .safe = -HS_NEVER};
    at.unsafe = at.real_breach != HS_NEVER ? 0 : HS_NEVER;
    while (model->loops[at.loop].is_plant != real->is_plant ||
           strcmp(model->loops[at.loop].group->name, real->group->name) != 0) {
        at.loop++;
    }
    hs_run *const runs[] = {&at.base, &at.rerun, &at.parting};
    hs_status status = HS_OK;
    for (size_t i = 0; i < HS_COUNT_OF(runs) && status == HS_OK; i++) {
        status = hs_run_create(model, runs[i], error);
    }
    if (status == HS_OK) {
        hs_engine_use_threads(&at.base.engine, control->threads);
        hs_engine_use_threads(&at.rerun.engine, control->threads);
        status = find_margins(&at, sums, error);
    }
    for (size_t i = 0; i < HS_COUNT_OF(runs); i++) {
        hs_run_free(runs[i]);
    }
    return status;
}
