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
    double *command = &engine->state.inputs[drive->slot].to;
    const bool same = *command == value || (isnan(*command) && isnan(value));
    site->commanded = site->commanded || (!same && engine->model->chiller_count > 0);
    *command = value;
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

bool hs_drives_mask(const hs_engine *engine, hs_input input) {
    return !isnan(hs_drives_override(engine, input, NAN));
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

static void command_to_run(hs_engine *engine, const hs_drive *drive, int change) {
    for (size_t i = 0; i < engine->model->unit_count; i++) {
        const hs_equipment *row = &engine->model->units[i];
        if (row->kind == drive->target.kind && hs_target_is_of(&drive->target, row->owner) &&
            hs_target_names(&drive->target, row->at)) {
            engine->state.units[i].run_commands += change;
            if (row->kind == HS_AT_CHILLER) {
                engine->state.chillers[row->index].commanded = engine->state.units[i].run_commands > 0;
            }
        }
    }
}

/* Whether a switch at this value takes its equipment away from its own controls. */
static bool overrides(const hs_drive *drive, double value) {
    return (drive->kind == HS_ENABLES && value < 0.5) || (drive->kind == HS_RUNS && value >= 0.5);
}

static bool holds_off(const hs_engine *engine, const hs_drive *drive) {
    return drive->kind == HS_ENABLES && overrides(drive, hs_input_value(engine, drive->slot));
}

bool hs_drives_switch(hs_engine *engine) {
    bool switched = engine->state.site->commanded;
    engine->state.site->commanded = false;
    for (size_t i = 0; i < engine->model->drive_count; i++) {
        const hs_drive *drive = &engine->model->drives[i];
        const int change = overrides(drive, hs_drive_value(engine, drive)) -
                           overrides(drive, hs_input_value(engine, drive->slot));
        if (change != 0) {
            engine->step.inputs[drive->slot] = hs_drive_value(engine, drive);
            (drive->kind == HS_ENABLES ? trip : command_to_run)(engine, drive, change);
            const hs_event_kind taken = drive->kind == HS_ENABLES ? HS_INPUT_OFF : HS_INPUT_ON;
            hs_step_log_add(&engine->work.log, hs_now(engine),
                            HS_EVENT_BIT(change > 0 ? taken : HS_INPUT_RELEASE),
                            (hs_subject){HS_ABOUT_DRIVE, i, 0});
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
