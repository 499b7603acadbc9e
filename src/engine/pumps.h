/* Sets of pumps in parallel against one load. Hydraulics have no inertia, and are solved only when something
 * changes. */
#ifndef HS_ENGINE_PUMPS_H
#define HS_ENGINE_PUMPS_H

#include "base/root.h"
#include "engine/engine.h"

typedef struct {
    const hs_pump_set *pumps;
    double filter_Pa_s_m3;
    double flow_m3_s; /* found by hs_network_flow */
} hs_pump_branch;

/* The unknown is `head`: the square root of the load's pressure over `load_Pa`, with which flow is nearly
 * straight. */
typedef struct {
    hs_engine *engine;
    size_t branch_count;
    hs_pump_branch branches[HS_MOST_CDUS];
    hs_function *load_m3_s; /* of the head */
    void *load;
    double load_Pa;
    double piping_Pa_s2_m6;
    double design_m3_s;
} hs_network;

/* The head at which the load takes a flow, as far as any pump could reach. */
double hs_network_head_for(const hs_network *network, double flow_m3_s);

/* The speed at which the running pumps hold a head. */
double hs_network_speed_for(const hs_network *network, double head);

/* And the head that they hold at a speed. */
double hs_network_head_at(const hs_network *network, double speed);

/* Sets the speeds for the step being tried, and says whether they differ from the last ones. */
bool hs_pumps_move(hs_engine *engine, const hs_pump_set *set, double command);

/* For the speeds that hs_pumps_move has set. */
void hs_network_flow(hs_network *network, hs_flow_step *flow);

/* Duty pumps running, and any standby that is doomed by the draw unable to start. */
void hs_pumps_begin(hs_engine *engine, const hs_pump_set *set, bool enabled, uint64_t key);

/* Stops and starts them. Unless `enabled`, none may run. */
void hs_pumps_sequence(hs_engine *engine, const hs_pump_set *set, bool enabled, hs_flow_step *flow);

/* Whether sequencing and speeds can be left as they are. Whatever could disturb them expires the flow. */
static inline bool hs_pumps_undisturbed(const hs_flow_step *flow) {
    return flow->at_rest && flow->command_fresh && flow->flow_fresh;
}

/* After sequencing: whether the pumps kept their speeds through the latest step, and have no change ahead. */
void hs_pumps_look_for_rest(const hs_engine *engine, size_t first_pump, size_t count, hs_time next_change,
                            hs_flow_step *flow);

size_t hs_pumps_running(const hs_engine *engine, size_t first_pump, size_t count);

void hs_pumps_commit(hs_engine *engine, size_t first_pump, size_t count);

#endif
