#include "analysis/recorder.h"

#include <stdlib.h>

#include "analysis/episodes.h"
#include "base/numeric.h"
#include "engine/gpu/gpus.h"
#include "engine/signals.h"
#include "model/places.h"

typedef struct {
    hs_signal_id signal;
    size_t class_count;
    double *in_step;  /* for each class */
    double *gathered; /* for each class, since the last row; NULL for an instant */
    double *physical;
} track;

struct hs_recorder {
    hs_arena arena;
    hs_recording recording;
    hs_time interval;
    hs_time last_row;
    bool in_rack_cdus;
    size_t track_count;
    track tracks[HS_SIGNAL_COUNT];
    uint32_t *class_of[HS_OWNERS];
    bool shares_classes[HS_OWNERS]; /* if not, each has the class of its own index */
};

hs_recording hs_recording_of(const hs_model *model) {
    static const hs_owner smallest[] = {
        [HS_DETAIL_POD] = HS_OF_JOB, [HS_DETAIL_RACK] = HS_OF_RACK, [HS_DETAIL_GPU] = HS_OF_GPU};
    hs_recording recording = {.interval_s = model->output->interval_s};
    for (hs_signal_id signal = 0; signal < HS_SIGNAL_COUNT; signal++) {
        recording.chosen[signal] = model->physical[hs_signals[signal].owner] > 0 &&
                                   hs_signals[signal].owner <= smallest[model->output->detail];
    }
    return recording;
}

size_t hs_recording_rows(const hs_recording *recording, const hs_model *model) {
    const hs_time interval = hs_time_from(recording->interval_s);
    return (size_t)(1 + (model->duration + interval - 1) / interval);
}

double hs_monitor_read(const hs_monitor *monitor, hs_signal_id signal, size_t class_index, double share) {
    if (signal != HS_SIGNAL_gpu_cause) {
        return hs_engine_read(monitor->engine, signal, class_index, share);
    }
    if (!(hs_gpu_class_held_share(monitor->engine, class_index) > 0)) {
        return HS_NO_CAUSE;
    }
    /* No episode has begun at the steady start. */
    return hs_now(monitor->engine) > 0 ? monitor->latest_episodes[class_index].cause
                                       : hs_cause_of_heat(monitor->engine, class_index);
}

static void read_track(const hs_monitor *monitor, const track *one, double share) {
    if (one->signal != HS_SIGNAL_gpu_cause) {
        hs_engine_read_all(monitor->engine, one->signal, share, one->in_step);
        return;
    }
    for (size_t i = 0; i < one->class_count; i++) {
        one->in_step[i] = hs_monitor_read(monitor, one->signal, i, share);
    }
}

static double combine(hs_combination how, double so_far, double value, double count) {
    switch (how) {
    case HS_TOTAL:
        return so_far + value;
    case HS_AVERAGE:
        return so_far + (value - so_far) / count;
    case HS_HIGHEST:
        return fmax(so_far, value);
    default:
        return fmin(so_far, value);
    }
}

double hs_pod_combine(const hs_model *model, hs_signal_id signal, size_t pod, hs_class_reader *read,
                      const void *context) {
    const hs_pod_kind *kind = hs_place_kind(model, HS_OF_POD, pod);
    const uint32_t *circuit_of =
        model->circuit_of + kind->first_circuit + (pod - kind->first_pod) * kind->circuits;
    double value = read(context, signal, circuit_of[0]);
    for (size_t i = 1; i < kind->circuits; i++) {
        value = combine(hs_signals[signal].combination, value, read(context, signal, circuit_of[i]),
                        (double)i + 1);
    }
    return value;
}

static double read_from_array(const void *values, hs_signal_id signal, size_t class_index) {
    (void)signal;
    return ((const double *)values)[class_index];
}

static const double *spread_out(const hs_recorder *recorder, const hs_model *model, const track *one,
                                const double *values) {
    const hs_owner owner = hs_signals[one->signal].owner;
    if (owner == HS_OF_POD && recorder->in_rack_cdus) {
        for (size_t i = 0; i < model->physical[owner]; i++) {
            one->physical[i] = hs_pod_combine(model, one->signal, i, read_from_array, values);
        }
        return one->physical;
    }
    if (!recorder->shares_classes[owner]) {
        return values;
    }
    for (size_t i = 0; i < model->physical[owner]; i++) {
        one->physical[i] = values[recorder->class_of[owner][i]];
    }
    return one->physical;
}

static hs_status write_row(hs_recorder *recorder, const hs_monitor *monitor, hs_time time, double share,
                           hs_error *error) {
    hs_row row = {.time_s = hs_seconds(time)};
    for (const track *one = recorder->tracks; one < recorder->tracks + recorder->track_count; one++) {
        const bool instant = one->gathered == NULL || time == 0;
        if (instant) {
            read_track(monitor, one, share);
        }
        row.values[one->signal] =
            spread_out(recorder, monitor->engine->model, one, instant ? one->in_step : one->gathered);
    }
    recorder->last_row = time;
    return recorder->recording.write(recorder->recording.context, &row, error);
}

static bool add_track(hs_recorder *recorder, const hs_model *model, hs_signal_id signal) {
    const hs_owner owner = hs_signals[signal].owner;
    const size_t classes = hs_place_class_count(model, owner);
    const bool instant = hs_signals[signal].reduction == HS_INSTANT;
    const track one = {signal, classes, HS_NEW(&recorder->arena, double, classes),
                       instant ? NULL : HS_NEW(&recorder->arena, double, classes),
                       HS_NEW(&recorder->arena, double, model->physical[owner])};
    recorder->tracks[recorder->track_count++] = one;
    if (recorder->class_of[owner] == NULL) {
        recorder->class_of[owner] = HS_NEW(&recorder->arena, uint32_t, model->physical[owner]);
        for (size_t i = 0; recorder->class_of[owner] != NULL && i < model->physical[owner]; i++) {
            recorder->class_of[owner][i] = (uint32_t)hs_place_class(model, owner, i);
            recorder->shares_classes[owner] |= recorder->class_of[owner][i] != i;
        }
    }
    return one.in_step != NULL && (instant || one.gathered != NULL) && one.physical != NULL &&
           recorder->class_of[owner] != NULL;
}

hs_status hs_recorder_create(const hs_monitor *monitor, const hs_recording *recording, hs_recorder **recorder,
                             hs_error *error) {
    const hs_engine *engine = monitor->engine;
    hs_recorder *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    made->recording = *recording;
    made->interval = hs_time_from(recording->interval_s);
    for (size_t i = 0; i < engine->model->pod_kind_count; i++) {
        made->in_rack_cdus = made->in_rack_cdus || engine->model->pod_kinds[i].circuits > 1;
    }
    bool ready = true;
    for (hs_signal_id signal = 0; ready && signal < HS_SIGNAL_COUNT; signal++) {
        ready = !recording->chosen[signal] || add_track(made, engine->model, signal);
    }
    const hs_status status = ready ? write_row(made, monitor, 0, 1, error) : HS_OUT_OF_MEMORY(error);
    if (status != HS_OK) {
        hs_recorder_free(made);
        return status;
    }
    *recorder = made;
    return HS_OK;
}

/* Takes in the part of the step that lies between two times, both within one row's interval. */
static void gather(const hs_recorder *recorder, hs_time from, hs_time to) {
    const bool fresh = from == recorder->last_row;
    const double weight = (double)(to - from) / (double)(to - recorder->last_row);
    for (const track *one = recorder->tracks; one < recorder->tracks + recorder->track_count; one++) {
        const bool mean = hs_signals[one->signal].reduction == HS_MEAN;
        for (size_t i = 0; one->gathered != NULL && i < one->class_count; i++) {
            const double value = one->in_step[i];
            const double merged =
                mean ? hs_between(one->gathered[i], value, weight) : hs_max(one->gathered[i], value);
            one->gathered[i] = fresh ? value : merged;
        }
    }
}

hs_status hs_recorder_step(hs_recorder *recorder, const hs_monitor *monitor, hs_error *error) {
    const hs_engine *engine = monitor->engine;
    const hs_time began = engine->step.site->began;
    const hs_time now = hs_now(engine);
    for (const track *one = recorder->tracks; one < recorder->tracks + recorder->track_count; one++) {
        if (one->gathered != NULL) {
            read_track(monitor, one, 1);
        }
    }
    for (hs_time from = began; from < now;) {
        const hs_time row = hs_earlier(recorder->last_row + recorder->interval, engine->model->duration);
        gather(recorder, from, hs_earlier(row, now));
        if (row <= now) {
            HS_TRY(write_row(recorder, monitor, row, (double)(row - began) / (double)(now - began), error));
        }
        from = row > from ? row : now;
    }
    return HS_OK;
}

void hs_recorder_free(hs_recorder *recorder) {
    if (recorder != NULL) {
        hs_arena_free(&recorder->arena);
        free(recorder);
    }
}
