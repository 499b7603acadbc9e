#include "study/year/moments.h"

#include <string.h>

static const double SLIGHT_K = 0.01;

hs_status hs_tight_moments_begin(const hs_model *model, hs_arena *arena, hs_tight_moments *moments,
                                 hs_error *error) {
    /* Without jobs or real controllers, a year leaves nothing out. */
    moments->count = model->job_count + model->controller_count > 0 ? hs_reading_count(model) : 0;
    moments->readings = HS_NEW(arena, hs_reading, moments->count);
    bool whole = moments->readings != NULL;
    for (hs_reading_kind kind = 0; kind < HS_READING_KINDS; kind++) {
        moments->of[kind] = (hs_tight_moment){INFINITY, NAN, HS_NEW(arena, double, model->input_count)};
        whole = whole && moments->of[kind].inputs != NULL;
    }
    return whole ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static void note_step(hs_tight_moments *moments, const hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    hs_readings_take(monitor, moments->readings);
    for (const hs_reading *reading = moments->readings; reading < moments->readings + moments->count;
         reading++) {
        hs_tight_moment *moment = &moments->of[reading->kind];
        if (reading->headroom_K < moment->headroom_K - SLIGHT_K) {
            moment->headroom_K = reading->headroom_K;
            moment->time_s = hs_seconds(engine->step.site->began + hs_now(engine)) / 2;
            memcpy(moment->inputs, engine->step.inputs, engine->model->input_count * sizeof *moment->inputs);
        }
    }
}

hs_status hs_tight_moments_advance(hs_tight_moments *moments, hs_simulation *simulation, double time_s,
                                   hs_error *error) {
    for (bool arrived = false; !arrived;) {
        HS_TRY(hs_simulation_step_towards(simulation, time_s, 1, &arrived, error));
        if (moments->count > 0) {
            note_step(moments, hs_simulation_monitor(simulation));
        }
    }
    return HS_OK;
}
