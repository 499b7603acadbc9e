/* Turns steps into evenly spaced rows. It only reads the run, so recording never changes a result. */
#ifndef HS_ANALYSIS_RECORDER_H
#define HS_ANALYSIS_RECORDER_H

#include "analysis/records.h"

typedef struct {
    double time_s;
    /* For each recorded signal, one value for each of the model's physical[owner]; otherwise NULL. The layers
       of a loop's tank lie together. */
    const double *values[HS_SIGNAL_COUNT];
} hs_row;

typedef struct {
    bool chosen[HS_SIGNAL_COUNT];
    double interval_s;
    hs_status (*write)(void *context, const hs_row *row, hs_error *error);
    void *context;
} hs_recording;

/* What the scenario's `output` asks for, with no `write` yet. A signal of equipment that it lacks is not
 * chosen. */
hs_recording hs_recording_of(const hs_model *model);

/* One at time zero, one at each multiple of the interval, and one at the end. */
size_t hs_recording_rows(const hs_recording *recording, const hs_model *model);

/* As hs_engine_read, for any signal. */
double hs_monitor_read(const hs_monitor *monitor, hs_signal_id signal, size_t class_index, double share);

typedef double hs_class_reader(const void *context, hs_signal_id signal, size_t class_index);

/* A physical pod's signal, from those of its circuits. */
double hs_pod_combine(const hs_model *model, hs_signal_id signal, size_t pod, hs_class_reader *read,
                      const void *context);

typedef struct hs_recorder hs_recorder;

/* Writes the first row. */
hs_status hs_recorder_create(const hs_monitor *monitor, const hs_recording *recording, hs_recorder **recorder,
                             hs_error *error);

/* Takes in the step that the engine has just committed. */
hs_status hs_recorder_step(hs_recorder *recorder, const hs_monitor *monitor, hs_error *error);

void hs_recorder_free(hs_recorder *recorder);

#endif
