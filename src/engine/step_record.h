/* The record of the step that is being tried, or was just committed. Controllers and signals go by it, so it
   is saved with State. Powers and heats are means over the step. */
#ifndef HS_ENGINE_STEP_RECORD_H
#define HS_ENGINE_STEP_RECORD_H

#include "engine/block.h"
#include "engine/state.h"
#include "schema/end_use.h"

typedef struct {
    double mean_speed;
    double end_speed;
} hs_pump_step;

/* Pumps against their load. */
typedef struct {
    bool command_fresh;
    bool flow_fresh;
    bool at_rest; /* no pump is about to start, and none is changing speed */
    double command;
    double asked_m3_s;
    double flow_m3_s;
    double end_flow_m3_s;
    double pressure; /* across the load, as a share of design */
    double pump_W;
    bool past_run_out; /* some pump is */
} hs_flow_step;

/* A circuit's two pipes for this step, and the temperatures solved for. */
typedef struct {
    double capacity_rate_W_K;
    double parcels; /* that the step moves */
    hs_affine supply_plug;
    hs_affine return_plug;
    hs_lump supply_lump;
    hs_lump return_lump;
    hs_affine supply; /* from the outlet to the load */

    double outlet_C;
    double supply_C;
    double heat_W; /* into the return */
    double inlet_C;
} hs_pipes_step;

typedef struct {
    double flow_m3_s;
    double hot_W_K; /* these three are what `open_W_K` was worked out for */
    double cold_W_K;
    double fouling;
    double open_W_K;
    double start_opening;
    double mean_opening;
    double end_opening;
} hs_cdu_step;

/* At the steady start, the CDUs' outlet that the next round's GPUs will go by. */
typedef struct {
    double outlet_C;
    double move_K; /* that the latest round asked for */
    double share;  /* of such a move that is made */
} hs_outlet_guess;

typedef struct {
    hs_flow_step flow;
    bool openings_fresh;
    uint64_t flow_version; /* changes whenever a plate's conductance may have */
    hs_pipes_step pipes;
    double guessed_supply_C;
    double gpu_W;
    double other_liquid_W;
    double air_W;
    double plates_W;      /* at the guessed supply */
    double plates_W_K;    /* how that changes with the supply */
    hs_affine round_trip; /* from the CDUs' outlet to their inlet */
    double recirculation; /* how far backflow through idle CDUs weakens the others */
    double set_point_C;
    double sink_C;
    double cdu_W;
    double valve_travel_K; /* what the valves' movement in the step does to the outlet */
    double sensor_start_C;
    double peak_die_C;
    double plate_change_K;
    double hottest_plate_C;
    size_t sole_job;  /* the one that holds all its GPUs, or HS_NONE */
    bool fast_path;   /* all its batches are */
    bool pinned;      /* at the steady start, to its set point */
    bool pinned_flow; /* and to its design flow */
    hs_outlet_guess guess;
} hs_circuit_step;

typedef struct {
    double total_opening; /* of its nodes, over their number */
    double least_opening; /* of those that are not shut */
    double drive;
    double flow_share;     /* of design */
    double other_liquid_W; /* these two of one rack */
    double air_W;
} hs_rack_step;

/* What was done to the GPUs of a batch in one rack. */
typedef struct {
    double held_back_s;  /* summed over them, like the next three */
    double missing_work; /* how many GPUs' worth was not done */
    double limited_gpus; /* these two at the step's end */
    double off_gpus;
    double catch_up_s;
    double slowest_clock;
    double slowest_end_clock;
    hs_gpu_mode worst;
} hs_held_sums;

typedef struct {
    size_t job; /* the one that holds it, or HS_NONE */
    bool fast_path;
    bool rests; /* as its set does, so all this is as in the step before */

    double power_W; /* these three for one rack */
    double heat_W;
    double heat_W_K;
    double peak_die_C;
    double end_plate_C; /* the hottest */
    double plate_change_K;

    /* These come last, since every pass over a large hall reads only the above. */
    hs_gpu_demand demand;
    hs_held_sums held; /* only off the fast path */
} hs_batch_step;

/* See gpu/rest.h. */
typedef struct {
    bool settled; /* under these orders, this supply and this flow */
    bool rests;
    bool asks_as_before; /* as its first batch does */
    hs_orders orders;
    double supply_C;
    uint64_t flow_version;
} hs_set_step;

/* When in the step a GPU class went beyond throttling. It holds only for the modes that it newly reached. */
typedef struct {
    double slowed_s;
    double off_s;
} hs_escalation;

typedef struct {
    double entering_C;
    double most_W;
    double heat_W;
    double
        wanted_W; /* to hold the set point and recharge the tanks; less than none if the water is too cold */
    double through_W_K; /* the capacity rate that passes it */
    double power_W;
} hs_stage_step;

typedef struct {
    double weight;   /* its share of the flow that the open tanks of its stage take */
    double wanted_W; /* the cooling that it would take at its full recharge flow */
    double share;    /* of the loop's flow, that a parallel tank is asked to take */
    bool valve_lags;
    double uncooled; /* the share of the loop's flow that the plant does not bring to the set point */
    double parcels;  /* downwards */
    double inlet_C;
    double mean_before_C;
    double bottom_before_C;
} hs_tank_step;

/* What a loop's stages, taken together, do with a given return. */
typedef struct {
    double outlet_C;
    double need_W; /* to reach the set point */
    double exported_W;
    double free_W;      /* by the other rejection stages */
    double to_plant_W;  /* the part of that which the loop's plant takes */
    double precooled_C; /* ahead of the chillers */
    double chiller_W;
    double chiller_power_W;
    double condenser_W;    /* sent to the plant */
    double water_cooled_W; /* the chiller cooling that is part of it */
    bool beyond_curves;
    double rejected_W;   /* by all of those */
    double withheld_W;   /* that they could have taken, had their controllers asked */
    double overcooled_W; /* taken by fans beyond any need */
    double tank_W;       /* into the tanks; negative while they are recharged */
    double buffered_W;   /* the part of that which goes into those in the return */
} hs_cooling;

typedef struct {
    hs_flow_step flow;
    double availability; /* of flow to its loads, as a share of design */
    hs_pipes_step pipes;
    double set_point_C;
    double fixed_heat_W; /* all that does not depend on the supply */
    double primary_pump_W;
    double primary_W_K;
    double wanted_charge_W; /* by its tanks */
    double charge_C;        /* what they are charged at, or the set point if that is colder */
    double plant_C;
    hs_cooling cooling;
    double fan_W;
    double fan_speed;
    double water_m3_s;
    bool converged;

    bool pinned;
    bool pinned_flow;
} hs_loop_step;

typedef struct {
    double heat_W; /* into the air */
    double rise_K; /* from the racks' inlets to their exhausts */
    double exhaust_C;
    double doors_W_K;
    double handlers_W_K; /* wide open, on what the doors leave */
    double conductance_W_K;
    double cooling_W;
    double mass_end_C;
    double mean_C;
    double end_C;
    double before_C;
    double fans_W;
} hs_room_step;

/* What a controller would see with a perfect sensor. A pump's reading and target are negative, so that every
 * output rises with the reading. */
typedef struct {
    double reading;
    double target;
    double noise; /* that the sensor adds at this moment */
    double load;  /* IT power, as a share of design */
    double push;  /* what moves the reading from outside, before the pipes smooth it */
    double jolt;  /* and what does so at once: a change of flow. Only its changes count */
    double least; /* the outputs between which the equipment answers */
    double most;
    bool held; /* it cannot see, or cannot act, and waits */
} hs_measurement;

enum { HS_MOST_SWINGS = 8 };

/* The changes between computing and communicating that a step may pass over; see gpu/swings.h. */
typedef struct {
    size_t count;
    hs_time at[HS_MOST_SWINGS];
    bool computing[HS_MOST_SWINGS + 1]; /* before each, and after the last */
} hs_swings;

/* How a job's GPUs stand at a step's start. */
typedef struct {
    bool troubled; /* a policy acts, or some GPU does not run freely, in a circuit that it uses */
    bool short_of_gpus;
    unsigned actions;
    double cap;
    double catch_up_s;
    hs_time spares_at; /* when those that it waits for will be in it */
} hs_job_survey;

typedef struct {
    double slowest;        /* clock, over the step */
    double slowest_at_end; /* which the others wait for in the next */
    double missing_gpus;   /* how many GPUs' worth of work was not done */
} hs_job_pace;

/* It holds only while the job is active. */
typedef struct {
    hs_job_survey found;
    hs_job_pace pace;
    hs_swings swings;
    double mean; /* over those within the step, as a share of full power */
    double power_W;
    double share; /* these two under its own cap: of its power above idle, and of full clock */
    double clock;
    hs_job_levels levels;
    double lost_before_s;
} hs_job_step;

typedef struct {
    hs_time began;
    double step_s;
    hs_air air; /* at the middle of the step */
    double used_W[HS_END_USES];
    double heat_in_W;
    double unrouted_W;  /* heat that no loop takes */
    bool coarse;        /* it was as short as steps get, and still too long for the tolerance */
    bool passes_swings; /* it may */
    hs_room_step room;

} hs_site_step;

// clang-format off
#define HS_STEP_ARRAYS(X) \
    X(hs_site_step, site, SITE) \
    X(double, inputs, INPUT) \
    X(double, ups_charge_before, SOURCE) \
    X(hs_circuit_step, circuits, CIRCUIT) \
    X(hs_cdu_step, cdus, CDU) \
    X(hs_pump_step, pumps, PUMP) \
    X(hs_rack_step, racks, RACK) \
    X(double, node_openings, NODE) \
    X(hs_set_step, sets, SET) \
    X(hs_batch_step, batches, BATCH) \
    X(double, gpu_power_W, GPU_CLASS) /* those of GPU classes hold only off the fast path */ \
    X(double, start_die_C, GPU_CLASS) /* once the step's power has taken effect */ \
    X(double, end_clocks, GPU_CLASS) \
    X(double, held_back_s, GPU_CLASS) /* throttled, slowed or off */ \
    X(double, held_from_s, GPU_CLASS) \
    X(double, peak_die_C, GPU_CLASS) /* with the ripple */ \
    X(double, end_behind_s, GPU_CLASS) \
    X(hs_gpu_mode, other_modes, GPU_CLASS) /* at the end of a step that is tried, and the start of one committed */ \
    X(hs_gpu_mode, worst_modes, GPU_CLASS) \
    X(hs_escalation, escalations, GPU_CLASS) \
    X(hs_pipes_step, branches, POD_KIND) \
    X(hs_loop_step, loops, LOOP) \
    X(hs_stage_step, stages, STAGE) \
    X(double, chiller_capacity_W, CHILLER) \
    X(double, chiller_loads, CHILLER) /* as a share of what each has available */ \
    X(hs_tank_step, tanks, TANK) \
    X(hs_measurement, measurements, CONTROLLER) \
    X(hs_job_step, jobs, JOB)
// clang-format on

typedef struct {
    HS_STEP_ARRAYS(HS_AS_POINTER)
} hs_step;

#endif
