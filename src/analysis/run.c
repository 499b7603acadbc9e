#include "analysis/run.h"

#include <string.h>

#include "analysis/design_faults.h"
#include "analysis/monitor.h"
#include "engine/events.h"
#include "engine/steady.h"
#include "engine/step.h"

#define HS_VIEW hs_monitor
static const hs_block_array MONITOR[] = {HS_MONITOR_ARRAYS(HS_AS_ARRAY)
                                             HS_AS_ARRAY(hs_log_entry, log.entries, LOG_ENTRY)};

hs_status hs_run_create(const hs_model *model, hs_run *run, hs_error *error) {
    run->monitor = (hs_monitor){.engine = &run->engine, .log.room = hs_space_size(model, HS_PER_LOG_ENTRY)};
    HS_TRY(hs_engine_create(model, &run->engine, error));
    return hs_block_create(model, MONITOR, HS_COUNT_OF(MONITOR), &run->monitor, &run->monitor.block, error);
}

void hs_run_free(hs_run *run) {
    hs_block_free(&run->monitor.block);
    hs_engine_free(&run->engine);
}

void hs_run_start(hs_run *run, hs_notes *faults) {
    const double swing_K = hs_steady_find(&run->engine);
    hs_design_faults_find(&run->engine, swing_K, faults);
    hs_steady_release(&run->engine);
    hs_monitor_begin(&run->monitor);
}

void hs_run_restore(hs_run *run, const void *snapshot, const void *records) {
    hs_engine_restore(&run->engine, snapshot);
    memcpy(run->monitor.block.bytes, records, run->monitor.block.size);
}

void hs_run_copy(hs_run *run, const hs_monitor *original) {
    run->engine.interrupted = original->engine->interrupted;
    hs_run_restore(run, original->engine->snapshot.bytes, original->block.bytes);
}

hs_status hs_run_carry(hs_run *run, const hs_run *original, hs_error *error) {
    const hs_model *model = original->engine.model;
    HS_TRY(hs_engine_carry(&run->engine, &original->engine, error));
    hs_events_begin(&run->engine, model->event_count);
    return hs_block_carry(&run->monitor.block, run->engine.model, &run->monitor, model, &original->monitor,
                          error);
}

hs_status hs_run_step(hs_run *run, hs_time until, hs_error *error) {
    HS_TRY(hs_engine_step(&run->engine, until, error));
    hs_monitor_step(&run->monitor);
    return HS_OK;
}
