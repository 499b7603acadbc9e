#include "engine/drives.h"

#include "engine/faults.h"

void hs_drives_begin(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->drive_count; i++) {
        const hs_drive *drive = &engine->model->drives[i];
        engine->state.inputs[drive->slot].to = drive->start;
        engine->step.inputs[drive->slot] = drive->resting;
    }
    for (hs_input i = 0; i < engine->model->input_count; i++) {
        engine->step.inputs[i] = hs_drives_override(engine, i, engine->step.inputs[i]);
    }
    (void)hs_drives_read_own(engine);
    (void)hs_drives_switch(engine);
}

void hs_drive_command(hs_engine *engine, const hs_drive *drive, double value) {
    hs_site_state *site = engine->state.site;
    engine->state.inputs[drive->slot].to = value;
    site->inputs_move_until = hs_later(site->inputs_move_until, site->now);
}

static double command_or(const hs_engine *engine, const hs_drive *drive, double otherwise) {
    const double command = engine->state.inputs[drive->slot].to;
    return isnan(command) ? otherwise : command;
}

double hs_drives_override(const hs_engine *engine, hs_input input, double value) {
    for (size_t i = 0; i < engine->model->drive_count; i++) {
        const hs_drive *drive = &engine->model->drives[i];
        if (drive->input == input && !hs_drive_is_of_some_pods(drive)) {
            return command_or(engine, drive, value);
        }
    }
    return value;
}

bool hs_drives_read_own(hs_engine *engine) {
    bool changed = false;
    for (size_t i = 0; i < engine->model->drive_count; i++) {
        const hs_drive *drive = &engine->model->drives[i];
        if (hs_drive_is_of_some_pods(drive)) {
            const double value = command_or(engine, drive, hs_input_value(engine, drive->input));
            changed = changed || islessgreater(value, engine->step.inputs[drive->slot]);
            engine->step.inputs[drive->slot] = value;
        }
    }
    return changed;
}

static void trip(hs_engine *engine, const hs_drive *drive, int change) {
    static const hs_event_spec spec = {.verb = HS_DO_TRIP};
    hs_faults_change(engine, &(hs_event){.spec = &spec, .target = drive->target}, change);
}

static bool holds_off(const hs_engine *engine, const hs_drive *drive) {
    return drive->kind == HS_ENABLES && hs_input_value(engine, drive->slot) < 0.5;
}

bool hs_drives_switch(hs_engine *engine) {
    bool switched = false;
    for (size_t i = 0; i < engine->model->drive_count; i++) {
        const hs_drive *drive = &engine->model->drives[i];
        if (drive->kind == HS_ENABLES && holds_off(engine, drive) != (hs_drive_value(engine, drive) < 0.5)) {
            engine->step.inputs[drive->slot] = hs_drive_value(engine, drive);
            trip(engine, drive, holds_off(engine, drive) ? 1 : -1);
            switched = true;
        }
    }
    return switched;
}

void hs_drives_hold(hs_engine *engine, int change) {
    for (size_t i = 0; i < engine->model->drive_count; i++) {
        if (holds_off(engine, &engine->model->drives[i])) {
            trip(engine, &engine->model->drives[i], change);
        }
    }
}
