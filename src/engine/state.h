/* State: what the plant holds at one moment. With the record of the latest step (step_record.h) it is all
   that the future hangs on, and the two lie in one block. */
#ifndef HS_ENGINE_STATE_H
#define HS_ENGINE_STATE_H

#include "base/numeric.h"
#include "control/fault.h"
#include "control/flow_control.h"
#include "control/pi.h"
#include "control/power.h"
#include "control/pump_set.h"
#include "control/staging.h"
#include "engine/block.h"
#include "physics/column.h"
#include "physics/gpu.h"

/* A value that moves in a straight line between two times, or follows an event's column from `begins`. */
typedef struct {
    double from;
    double to;
    hs_time begins;
    hs_time ends;
    size_t follows; /* one more than the event's index; 0 for none */
} hs_ramp;

static inline double hs_ramp_at(const hs_ramp *ramp, hs_time time) {
    if (time >= ramp->ends || isnan(ramp->from)) {
        return ramp->to;
    }
    return hs_between(ramp->from, ramp->to,
                      (double)(time - ramp->begins) / (double)(ramp->ends - ramp->begins));
}

typedef struct {
    hs_time next_at;
    hs_time undo_at;
    hs_time applied_at; /* the latest time; -HS_NEVER before the first */
    bool met_restore;   /* since then, one that may have ended it on some of its equipment */
    bool stands;        /* applied, and neither ended nor wholly restored */
    hs_ramp before;     /* what a `set` replaced */
} hs_event_state;

/* What the events in force have done to a unit of any kind. All zeroes is healthy. */
typedef struct {
    int count[HS_FAULT_VERBS];
    hs_factor factor; /* of `block` or `wear` */
    hs_factor fouling;
    double amount; /* a leak in m3/s, or a sensor's added lag in s */
    hs_ramp drift_K;
} hs_faults;

typedef struct {
    hs_faults faults;
    int run_commands;   /* inputs that have it run */
    double opening;     /* of a valve */
    bool running;       /* these three of a unit in a bank */
    hs_time able_since; /* HS_NEVER while it is tripped or without power */
    hs_time lateness;   /* as a chiller's */
    bool on_backup;
    bool transferring;
    hs_time transfer_at;
} hs_unit_state;

typedef struct {
    double stirred_C;
    double plug[HS_COLUMN_CELLS(HS_PIPE_PARCELS)];
} hs_pipe;

/* Supply and return of a closed circuit. Each is stirred where it meets the load. */
typedef struct {
    hs_pipe supply_side;
    hs_pipe return_side;
    double outlet_C; /* of the CDUs or the plant, in the latest step */
    double inlet_C;
} hs_pipes;

typedef struct {
    hs_pipes pipes;
    hs_instrument supply_sensor;
    double sensor_C; /* its reading */
    double leaked_m3;
    bool low_level;
    hs_flow_request request;
    double viscosity_at_C;
    double facility_draw; /* as a share of design */
    unsigned actions;     /* of the rules that act on all of it */
    unsigned any_actions; /* and of those that act on any part */
    bool slow_path;       /* some batch is on it */
} hs_circuit_state;

/* What jobs and policies have in hand for a set of GPUs. */
typedef struct {
    size_t holder; /* a job's row, or HS_NONE */
    double cap;
    unsigned actions;
} hs_orders;

static inline bool hs_orders_are_same(const hs_orders *a, const hs_orders *b) {
    return a == b || (a->holder == b->holder && a->cap == b->cap && a->actions == b->actions);
}

typedef struct {
    hs_orders orders;
    hs_time idle_since; /* while it has no holder; HS_NEVER while a job that left it counts that as its own
                           loss */
    uint32_t served;    /* how many of its first claimants have started */
    bool shunned;       /* it has been swapped out of a job */
} hs_set_state;

/* See gpu/queue.h. */
typedef enum { HS_UNLISTED, HS_LISTED, HS_DROPPED } hs_listing;

typedef struct {
    size_t arrived; /* of the Model's `arrivals` */
    size_t active_count;
    bool untidy;
    bool grown;
} hs_queue;

/* Of the jobs of one member of `jobs`. */
typedef struct {
    double steps;
    double lost_s;
} hs_job_totals;

typedef struct {
    bool slow_path; /* some GPU is held back, off or behind its job */
    bool ever_fouled;
    bool ever_tripped;
    hs_gpu_mode worst; /* in the latest step off the fast path */
    double limited_gpus;
    double off_gpus;
    double catch_up_s;
    double hottest_plate_C;
    double hottest_W_K; /* from that plate to the supply, at the steady start */
} hs_batch_state;

/* What events have done to a GPU class. */
typedef struct {
    int trips;
    hs_factor fouling;
    hs_time reboot_at; /* while off */
} hs_gpu_class_state;

typedef struct {
    bool recharging;
    double mean_C;
    double owed_spread; /* diffusion too slight to have been worth a pass yet */
} hs_tank_state;

typedef struct {
    hs_pipes pipes;
    hs_staging staging;
    hs_time latest_start;
    double reset_C;
    double draw; /* the flow that the valves take, as a share of design */
} hs_loop_state;

typedef struct {
    hs_pi pi;
    hs_instrument sensor;
    hs_instrument load;
    double pace; /* of its output at the latest scan, in strokes a second */
    hs_time nudged_until;
} hs_controller_state;

typedef struct {
    double air_C;
    double mass_C;
} hs_room_state;

typedef struct {
    double in_J;
    double out_J;
    double first_stored_J;
} hs_ledger;

typedef struct {
    hs_time now;
    hs_time proposed_step;
    size_t steps;
    bool swapped; /* the two pairs of GPU temperatures, an odd number of times */
    hs_time next_event;
    hs_time inputs_move_until;
    bool commanded; /* a plant with chillers has had an input changed since the latest step */
    hs_queue queue;
    hs_time next_connection; /* of a unit, by its transfer switch or its step of a generator's load */
    bool it_unpowered;       /* some of it */
    hs_room_state room;
    hs_ledger ledger;
} hs_site_state;

/* A step is tried into other_plate_C and other_die_C, and committed by swapping the two pairs, after which
   they hold its start. The fast path keeps die_C only for a die with a heat capacity. */
// clang-format off
#define HS_STATE_ARRAYS(X) \
    X(hs_site_state, site, SITE) \
    X(hs_ramp, inputs, INPUT) \
    X(hs_event_state, events, EVENT) \
    X(hs_unit_state, units, UNIT) \
    X(bool, powered, UNIT) \
    X(bool, available, UNIT) /* powered, and not tripped */ \
    X(hs_power, sources, SOURCE) \
    X(hs_circuit_state, circuits, CIRCUIT) \
    X(hs_pump, pumps, PUMP) \
    X(hs_factor, blockages, NODE) \
    X(hs_set_state, sets, SET) \
    X(hs_batch_state, batches, BATCH) \
    X(double, plate_C, GPU_CLASS) \
    X(double, die_C, GPU_CLASS) \
    X(double, other_plate_C, GPU_CLASS) \
    X(double, other_die_C, GPU_CLASS) \
    X(hs_gpu_mode, modes, GPU_CLASS) /* these three are zero for a GPU that runs freely */ \
    X(double, behind_s, GPU_CLASS) \
    X(hs_gpu_class_state, gpu_classes, GPU_CLASS) \
    X(hs_pipes, branches, POD_KIND) \
    X(hs_loop_state, loops, LOOP) \
    X(hs_chiller, chillers, CHILLER) \
    X(hs_tank_state, tanks, TANK) \
    X(double, tank_cells, TANK_CELL) \
    X(hs_controller_state, controllers, CONTROLLER) \
    X(hs_job, jobs, JOB) \
    X(hs_listing, listings, JOB) \
    X(uint32_t, active, JOB) \
    X(hs_job_totals, finished, JOB_DESIGN) \
    X(hs_rule_state, rules, RULE)
// clang-format on

typedef struct {
    HS_STATE_ARRAYS(HS_AS_POINTER)
} hs_state;

#endif
