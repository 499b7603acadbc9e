/* Work: the step that is being tried or was just committed, and what is cached between steps. Like State it
   is one block without pointers. Powers and heats are means over the step. */
#ifndef HS_ENGINE_WORK_H
#define HS_ENGINE_WORK_H

#include "engine/state.h"

typedef enum {
    HS_ABOUT_SUPPLY,
    HS_ABOUT_EVENT,
    HS_ABOUT_CIRCUIT,
    HS_ABOUT_CDU_PUMP, /* `part` is the CDU x HS_MOST_PUMPS + the pump */
    HS_ABOUT_GPUS,     /* `part` is its hs_breadth */
    HS_ABOUT_LOOP,
    HS_ABOUT_LOOP_PUMP,
    HS_ABOUT_CHILLER,
    HS_ABOUT_COOLERS, /* `part` is their kind */
    HS_ABOUT_TANK,
    HS_ABOUT_ROOM,
    HS_ABOUT_AIR_HANDLERS,
    HS_ABOUT_JOB,
    HS_ABOUT_RULE /* `part` is the instance */
} hs_subject_kind;

/* The least equipment that holds a GPU class and those that crossed a threshold at the same moment. */
typedef enum { HS_ITS_NODES, HS_ITS_RACKS, HS_ITS_CIRCUITS } hs_breadth;

typedef struct {
    hs_subject_kind kind;
    size_t index;
    size_t part;
} hs_subject;

typedef struct {
    hs_time time;
    hs_event_kind event_kind;
    hs_subject subject;
} hs_log_entry;

typedef struct {
    double mean_speed;
    double end_speed;
} hs_pump_work;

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
} hs_flow_work;

/* A pipe loop's two pipes for this step, and the temperatures solved for. */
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
} hs_pipes_work;

typedef struct {
    double flow_m3_s;
    double hot_W_K; /* these three are what `open_W_K` was worked out for */
    double cold_W_K;
    double fouling;
    double open_W_K;
    double start_opening;
    double mean_opening;
    double end_opening;
} hs_cdu_work;

/* At the steady start, the CDUs' outlet that the next round's GPUs will go by. */
typedef struct {
    double outlet_C;
    double move_K; /* that the latest round asked for */
    double share;  /* of such a move that is made */
} hs_outlet_guess;

typedef struct {
    hs_flow_work flow;
    bool openings_fresh;
    uint64_t flow_version; /* changes whenever a plate's conductance may have */
    hs_pipes_work pipes;
    double guessed_supply_C;
    double gpu_W;
    double other_liquid_W;
    double air_W;
    double plates_W;      /* at the guessed supply */
    double plates_W_K;    /* how that changes with the supply */
    hs_affine round_trip; /* from the CDUs' outlet to their inlet */
    double recirculation; /* how far backflow through idle CDUs weakens the others */
    double set_point_C;
    double cdu_W;
    double valve_travel_K; /* what the valves' movement in the step does to the outlet */
    double sensor_start_C;
    double peak_die_C;
    double plate_change_K;
    double hottest_plate_C;
    double unexplained_C; /* the same, less its shadow */
    size_t sole_job;      /* the one that holds all its GPUs, or HS_NONE */
    bool fast_path;       /* all its batches are */
    bool pinned;          /* at the steady start, to its set point */
    bool pinned_flow;     /* and to its design flow */
    hs_outlet_guess guess;
} hs_circuit_work;

typedef struct {
    double total_opening; /* of its nodes, over their number */
    double least_opening; /* of those that are not shut */
    double drive;
    double other_liquid_W; /* of one rack */
} hs_rack_work;

/* A synchronous job repeats a few step lengths, so each batch keeps its coefficients for that many. */
enum { HS_CACHED_STEPS = 4 };

typedef struct {
    double step_s;
    double slope_W_K; /* of the batch's heat against the supply */
    double shadow_K_W;
    size_t used_at;
} hs_step_cache;

typedef struct {
    uint64_t flow_version;
    hs_step_cache cached[HS_CACHED_STEPS];
    size_t slot;

    size_t job; /* the one that holds it, or HS_NONE */
    hs_gpu_demand demand;
    double job_clock;
    bool fast_path;

    double power_W; /* these three for one rack */
    double heat_W;
    double heat_W_K;
    double peak_die_C;
    double end_plate_C; /* the hottest */
    double plate_change_K;
} hs_batch_work;

/* A GPU class outside the fast path. */
typedef struct {
    hs_gpu_step step;
    double outlet_C;
    double outlet_slope; /* these three against the supply */
    double plate_slope;
    double die_slope;
} hs_gpu_class_work;

/* What a plant does with a given return. */
typedef struct {
    double outlet_C;
    double need_W; /* to reach the set point */
    double exported_W;
    double economiser_W;
    double cooler_W[HS_COOLER_KINDS];
    double cooler_entering_C[HS_COOLER_KINDS];
    bool cooler_flat_out[HS_COOLER_KINDS];
    double precooled_C;
    double chiller_W;
    double chiller_power_W;
    double condenser_W;    /* sent to the plant */
    double water_cooled_W; /* the chiller cooling that is part of it */
    bool beyond_curves;
    double rejected_W; /* by all of those */
    double tank_share; /* of the flow, that a parallel tank is asked to take */
    bool tank_valve_lags;
    double tank_parcels; /* downwards */
    double tank_inlet_C;
    double tank_W; /* into it; negative while it is recharged */
} hs_cooling;

typedef struct {
    hs_flow_work flow;
    double availability; /* of flow to its loads, as a share of design */
    hs_pipes_work pipes;
    double set_point_C;
    double fixed_heat_W; /* all that does not depend on the supply */
    double primary_pump_W;
    double primary_W_K;
    double wanted_charge_W;
    double plant_C;
    hs_cooling cooling;
    double fan_W;
    double water_m3_s;
    bool converged;
    double tank_mean_before_C;
    double tank_bottom_before_C;
    bool pinned;
    bool pinned_flow;
} hs_loop_work;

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
} hs_room_work;

typedef struct {
    double power_W;
    double clock; /* under its own cap */
    hs_job_levels levels;
    double lost_before_s;
} hs_job_work;

typedef struct {
    hs_time began;
    double step_s;
    hs_air air; /* at the middle of the step */
    double used_W[HS_END_USES];
    double heat_in_W;
    double unrouted_W; /* heat that no loop takes */
    double ups_charge_before;
    uint64_t jobs_holding; /* their GPUs */
    hs_room_work room;
    size_t entry_count;
} hs_site_work;

typedef struct {
    hs_site_work *site;
    double *inputs;
    hs_circuit_work *circuits;
    hs_cdu_work *cdus;
    hs_pump_work *pumps;
    hs_rack_work *racks;
    double *node_openings;
    hs_batch_work *batches;
    double *conductance_W_K;
    hs_plate_responses responses[HS_CACHED_STEPS];
    hs_gpu_class_work *gpu_classes;
    hs_loop_work *loops;
    double *chiller_capacity_W;
    hs_job_work *jobs;
    hs_log_entry *entries;
    size_t most_entries;
    double *scratch;
} hs_work;

#endif
