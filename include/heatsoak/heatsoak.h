/* heatsoak: what happens in a liquid-cooled GPU hall when cooling falters.

   Load a scenario, make a simulation of it, step it and read its signals. Quantities are SI, with
   temperatures in degrees Celsius. Text is UTF-8, with a decimal point whatever the locale.

   A function that returns anything but HS_OK has filled in `error`, and has set any object or text that it
   was to make to NULL. No argument may be NULL, except to a function that frees. Strings are copied.

   Different objects may be used on different threads at once. So may one object, by functions that take it
   as const. */
#ifndef HEATSOAK_HEATSOAK_H
#define HEATSOAK_HEATSOAK_H

#include <stdbool.h>
#include <stddef.h>

#include "heatsoak/error.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct hs_scenario hs_scenario;
typedef struct hs_simulation hs_simulation;

/* Of the library in use, as "MAJOR.MINOR.PATCH". */
const char *hs_version(void);

/* ---- Scenarios ---- */

hs_status hs_scenario_load(const char *path, hs_scenario **scenario, hs_error *error);

/* `name` stands for the text in messages, and the files that it names are found as if it were a file there.
 */
hs_status hs_scenario_from_text(const char *name, const char *text, hs_scenario **scenario, hs_error *error);

/* Copies share the data files that have been read. */
hs_status hs_scenario_copy(const hs_scenario *scenario, hs_scenario **copy, hs_error *error);

/* As --set does: hs_scenario_set(scenario, "loops.warm.tank.volume", "200 m3", &error). After a refusal the
   scenario is as it was. */
hs_status hs_scenario_set(hs_scenario *scenario, const char *path, const char *value, hs_error *error);

/* Fixes everything that was left to be auto-sized at its present size, so that later changes do not resize
 * it. */
hs_status hs_scenario_keep_sizes(hs_scenario *scenario, hs_error *error);

/* Has the scenario last as long as any can, for a caller that decides when to stop. */
hs_status hs_scenario_set_open_ended(hs_scenario *scenario, hs_error *error);

/* Copies a data file, which is then read wherever a setting gives exactly `name`, in this scenario and in the
 * copies that are made of it from now on. */
hs_status hs_scenario_supply_file(hs_scenario *scenario, const char *name, const void *bytes, size_t size,
                                  hs_error *error);

void hs_scenario_free(hs_scenario *scenario);

/* ---- Simulations ---- */

/* At time zero, in steady state. The scenario may be changed or freed afterwards. */
hs_status hs_simulation_create(const hs_scenario *scenario, hs_simulation **simulation, hs_error *error);

/* The same, with inputs for hs_simulation_set. Each is one of:
     a setting that may change during a run   "loops.cold.supply"
     the same for some pods only              "pods.main[2].cdu.supply"
     an action on pods, racks or nodes        "pods.main[0-3].cap-power"
     the command to what can be tripped       "loops.cold.chiller[1].enable"
     a call for a pump or a chiller to run    "loops.cold.chiller[2].run" */
hs_status hs_simulation_create_with_inputs(const hs_scenario *scenario, const char *const *inputs,
                                           size_t count, hs_simulation **simulation, hs_error *error);

/* `input` is a place in that list. The value holds from now on, whatever the scenario's events set. This
 * allocates nothing, and its cost never grows. */
hs_status hs_simulation_set(hs_simulation *simulation, size_t input, double value, hs_error *error);

/* Hands the input back to the scenario. */
hs_status hs_simulation_release(hs_simulation *simulation, size_t input, hs_error *error);

/* A copy that goes on exactly as the original would. */
hs_status hs_simulation_fork(const hs_simulation *simulation, hs_simulation **copy, hs_error *error);

/* All that the simulation's future and its summary hang on. The caller passes `*snapshot` to free(). */
hs_status hs_simulation_save(const hs_simulation *simulation, void **snapshot, size_t *size, hs_error *error);

/* Takes a snapshot that this build saved, in any process, from a simulation with the same scenario, data
   files, inputs and injected events. After a refusal the simulation is as it was. */
hs_status hs_simulation_restore(hs_simulation *simulation, const void *snapshot, size_t size,
                                hs_error *error);

void hs_simulation_free(hs_simulation *simulation);

/* Lets a simulation of many distinct GPUs step on up to this many threads; at first it uses one. The results
   do not change. */
void hs_simulation_use_threads(hs_simulation *simulation, size_t threads);

/* Takes one step, of the length that the solver chooses. Does nothing once the simulation is done. After
   HS_FAILED, here or below, the simulation can only be read and freed. */
hs_status hs_simulation_step(hs_simulation *simulation, hs_error *error);

/* Steps until exactly `time_s` from the start, or the end of the scenario if that is sooner, as it is for
   INFINITY. Does nothing if that time has passed. */
hs_status hs_simulation_advance_to(hs_simulation *simulation, double time_s, hs_error *error);

/* The same steps, but no more than `most_steps` of them, so that the caller can show progress or give up. */
hs_status hs_simulation_step_towards(hs_simulation *simulation, double time_s, size_t most_steps,
                                     bool *arrived, hs_error *error);

double hs_simulation_time_s(const hs_simulation *simulation);
bool hs_simulation_is_done(const hs_simulation *simulation);

/* Adds an event in scenario syntax: "do = \"trip\"; target = \"utility\"; for = \"5 min\";". It happens at
   once unless it has an `at`, which must not be in the past. After a refusal the simulation is as it was. */
hs_status hs_simulation_inject(hs_simulation *simulation, const char *event, hs_error *error);

/* How many loops, pods, racks and so on have the signal. */
hs_status hs_simulation_signal_count(const hs_simulation *simulation, const char *signal, size_t *count,
                                     hs_error *error);

/* A signal of the result file, now; for a power, its mean over the latest step. `index` names physical
   equipment in scenario order. */
hs_status hs_simulation_read(const hs_simulation *simulation, const char *signal, size_t index, double *value,
                             hs_error *error);

/* A handle, which serves for any simulation in this process, and how many values this one has. */
hs_status hs_simulation_find_signal(const hs_simulation *simulation, const char *signal, size_t *handle,
                                    size_t *count, hs_error *error);

/* As hs_simulation_read, for every index at once. `count` must be the signal's. */
hs_status hs_simulation_read_all(const hs_simulation *simulation, size_t handle, double *values, size_t count,
                                 hs_error *error);

/* As hs_simulation_step_towards, and adds each step's value of the signals, times its length, to `integrals`,
 * which holds all their indices end to end. So a power gives its energy, which samples of it would not. */
hs_status hs_simulation_integrate_towards(hs_simulation *simulation, double time_s, size_t most_steps,
                                          const size_t *handles, size_t count, double *integrals,
                                          bool *arrived, hs_error *error);

/* The simulation's "settings", "signals" and "inputs" with their units, and the "names" of its loops, pods
   and so on. The caller passes `*json` to free(). */
hs_status hs_simulation_describe_json(const hs_simulation *simulation, char **json, hs_error *error);

/* The summary so far, as `run --json` prints it. The caller passes `*json` to free(). */
hs_status hs_simulation_summary_json(const hs_simulation *simulation, char **json, hs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
