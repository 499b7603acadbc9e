/* Inputs that are driven from outside. State holds the command to each, which is NaN while there is none, and
   the step's record the value in force. */
#ifndef HS_ENGINE_DRIVES_H
#define HS_ENGINE_DRIVES_H

#include "engine/engine.h"

/* Before the steady start, once the scenario's inputs have their values. */
void hs_drives_begin(hs_engine *engine);

/* Takes effect with the next step. */
void hs_drive_command(hs_engine *engine, const hs_drive *drive, double value);

/* The value of a setting, given the scenario's own. */
double hs_drives_override(const hs_engine *engine, hs_input input, double value);

/* Whether a command holds the setting, so that the scenario's events do not show. */
bool hs_drives_mask(const hs_engine *engine, hs_input input);

/* Gives the pods that have inputs of their own their values. Returns whether any has changed. */
bool hs_drives_read_own(hs_engine *engine);

/* At a step's start, stops, calls or frees the equipment whose `enable` or `run` has changed. Returns whether
 * any has, or the chillers have some other change to see. */
bool hs_drives_switch(hs_engine *engine);

/* Lifts (-1) or puts back (1) the trips that hold equipment off, which a `restore` must not end. */
void hs_drives_hold(hs_engine *engine, int change);

/* The command, or what the input rests at without one. */
static inline double hs_drive_value(const hs_engine *engine, const hs_drive *drive) {
    const double command = engine->state.inputs[drive->slot].to;
    return isnan(command) ? drive->resting : command;
}

/* Whether it asks for its action. A cap does so below 1, and any other from one half upwards. */
static inline bool hs_drive_acts(const hs_engine *engine, const hs_drive *drive) {
    return drive->resting > 0 ? hs_drive_value(engine, drive) < 1 : hs_drive_value(engine, drive) >= 0.5;
}

#endif
