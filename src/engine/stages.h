/* The stages of a step, in the order they run. Those that try a step write only Work. */
#ifndef HS_ENGINE_STAGES_H
#define HS_ENGINE_STAGES_H

#include "engine/engine.h"

/* ---- At the step's start. Each returns the time by which the step must end. ---- */

hs_time hs_events_apply(hs_engine *engine);
hs_time hs_inputs_next_change(const hs_engine *engine);
hs_time hs_supply_control(hs_engine *engine);
hs_time hs_policies_control(hs_engine *engine);
hs_time hs_gpus_control(hs_engine *engine);
hs_time hs_jobs_control(hs_engine *engine);
hs_time hs_circuit_control(hs_engine *engine, size_t circuit);
hs_time hs_loop_control(hs_engine *engine, size_t loop);
hs_time hs_room_control(hs_engine *engine);

/* All of them. */
hs_time hs_step_control(hs_engine *engine);

/* ---- Trying a step ---- */

void hs_inputs_read(hs_engine *engine, hs_time time);
void hs_loop_flow(hs_engine *engine, size_t loop);
void hs_circuit_flow(hs_engine *engine, size_t circuit);
void hs_circuit_linearise(hs_engine *engine, size_t circuit);
void hs_loads_gather(hs_engine *engine);
void hs_loop_solve(hs_engine *engine, size_t loop, double plant_C);

/* Parts of those. */
void hs_batch_demand(hs_engine *engine, size_t batch);
void hs_gpus_linearise(hs_engine *engine, size_t circuit);
double hs_circuit_solve(hs_engine *engine, size_t circuit, double sink_C);
double hs_room_solve(hs_engine *engine, double water_C);
void hs_cooling_solve(hs_engine *engine, size_t loop, double inlet_C);

/* All of them. */
void hs_step_try(hs_engine *engine, double step_s);

/* How far the trial moves what leaves the CDUs, which the supply plug hides from the racks for a while. */
double hs_circuit_outlet_change_K(const hs_engine *engine, size_t circuit);

/* ---- Committing it ---- */

void hs_gpus_commit(hs_engine *engine, size_t circuit);
void hs_engine_exchange_classes(hs_engine *engine);
void hs_circuit_commit(hs_engine *engine, size_t circuit);
void hs_loop_commit(hs_engine *engine, size_t loop);
void hs_room_commit(hs_engine *engine);

/* All of those, which is all that the steady start needs. */
void hs_step_commit_heat(hs_engine *engine);

void hs_jobs_commit(hs_engine *engine);
void hs_coolers_meter(hs_engine *engine, size_t loop);
void hs_loads_meter(hs_engine *engine);
void hs_ledger_commit(hs_engine *engine);
void hs_watch_commit(hs_engine *engine);

/* ---- At time zero ---- */

void hs_events_begin(hs_engine *engine, size_t first_event);
void hs_loop_settle_staging(hs_engine *engine, size_t loop);
void hs_watch_begin(hs_engine *engine);
double hs_ledger_stored_J(const hs_engine *engine);

/* Fills Work from State without taking a step, so that signals can be read. */
void hs_step_preview(hs_engine *engine);

/* ---- Shared ---- */

/* Calls `visit` for each circuit, on several threads if that pays. It may write only what is the circuit's
 * own. */
void hs_each_circuit(hs_engine *engine, void (*visit)(hs_engine *engine, size_t circuit));

/* Of the steady state, while whatever had no balance is still pinned. */
void hs_design_faults_find(const hs_engine *engine, hs_notes *faults);

void hs_flows_expire(hs_engine *engine);
double hs_ramp_at(const hs_ramp *ramp, hs_time time);
hs_air hs_air_at(const hs_engine *engine, double time_s);
double hs_node_flow_share(const hs_engine *engine, size_t rack, size_t node);
double hs_rack_rise_share(const hs_engine *engine, size_t rack); /* its rise over its circuit's */
double hs_circuit_set_point_C(const hs_engine *engine, size_t circuit);
double hs_condenser_C(const hs_engine *engine, size_t loop, size_t chiller);
double hs_it_power_W(const hs_engine *engine);
double hs_facility_power_W(const hs_engine *engine);

/* A GPU class's die, a share of the way through the latest step, and its power and clock. */
double hs_gpu_class_die_C(const hs_engine *engine, size_t gpu_class, double share);
double hs_gpu_class_power_W(const hs_engine *engine, size_t gpu_class);
double hs_gpu_class_clock(const hs_engine *engine, size_t gpu_class);

/* A rack's median of (die - supply) / power, and how much hotter than that a die is at its own power. */
double hs_rack_median_K_W(const hs_engine *engine, size_t rack, double share);
double hs_gpu_class_excess_K(const hs_engine *engine, size_t gpu_class, double share, double median_K_W);

/* Those of a GPU class's episodes that lasted until `since` or later, as one. It has the cause of the worst.
 */
hs_episode hs_gpu_class_history(const hs_gpu_class_state *gpu_class, hs_time since);

#endif
