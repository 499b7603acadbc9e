/* A loop's margin in seconds. The run is repeated with its stopped chillers, or fans, never coming back,
   which gives the cooling that it can go without before it reaches its limit; what the real run went without
   is taken from that. */
#include "base/numeric.h"
#include "engine/summarise.h"

/* A loop that lasts this long, and several times its real wait, is taken to last for ever. */
static const hs_time LEAST_HORIZON = 3600 * HS_SECOND;

static hs_status run_without_cooling(hs_engine *trial, const hs_gap *gap, hs_loop_summary *sums,
                                     hs_error *error) {
    const hs_loop_watch *watch = &trial->state.loops[trial->what_if.loop].watch;
    const hs_time wait =
        gap->ended != HS_NEVER ? gap->ended - gap->began : trial->model->duration - gap->began;
    const hs_time horizon = gap->began + hs_later(LEAST_HORIZON, 4 * wait);
    double shortfall_J = 0;
    double shortfall_W = 0;
    while (hs_now(trial) < gap->began || (!watch->supply.over && hs_now(trial) < horizon)) {
        HS_TRY(hs_engine_step(trial, hs_now(trial) < gap->began ? gap->began : horizon, error));
        const hs_loop_work *work = &trial->work.loops[trial->what_if.loop];
        shortfall_W = hs_now(trial) > gap->began ? work->ring.heat_W - work->cooling.rejected_W : 0;
        shortfall_J += shortfall_W * trial->work.site->step_s;
    }
    if (!watch->supply.over) {
        sums->ride_through_s = INFINITY;
        sums->margin_s = isnan(sums->first_over_limit_s) ? INFINITY : NAN;
        return HS_OK;
    }
    const hs_time reached = hs_later(watch->supply.changed_at, gap->began);
    shortfall_J -= shortfall_W * hs_seconds(hs_now(trial) - reached);
    sums->ride_through_s = hs_seconds(reached - gap->began);
    if (gap->ended != HS_NEVER && shortfall_J > 0) {
        const double margin_s = sums->ride_through_s * (1 - gap->shortfall_J / shortfall_J);
        sums->margin_s = isnan(sums->first_over_limit_s) ? hs_max(margin_s, 0) : hs_min(margin_s, 0);
    }
    return HS_OK;
}

hs_status hs_summarise_margins(const hs_engine *engine, hs_summary *summary, hs_error *error) {
    for (size_t i = 0; i < summary->loop_count; i++) {
        if (isnan(summary->loops[i].cooling_lost_s) || isnan(summary->loops[i].limit_C)) {
            continue;
        }
        hs_engine trial;
        HS_TRY(hs_engine_create(engine->model, &trial, error));
        hs_engine_start(&trial, NULL);
        trial.what_if = (hs_what_if){i, engine->state.loops[i].watch.worst_gap};
        const hs_status status = run_without_cooling(&trial, &trial.what_if.gap, &summary->loops[i], error);
        hs_engine_free(&trial);
        HS_TRY(status);
    }
    return HS_OK;
}
