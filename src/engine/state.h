/* State: all that changes as a run goes on. It is one block without pointers, so a copy of it is a fork;
   hs_state is only a view of that block. */
#ifndef HS_ENGINE_STATE_H
#define HS_ENGINE_STATE_H

#include "analysis/summary.h"
#include "analysis/trackers.h"
#include "control/flow_control.h"
#include "control/power.h"
#include "control/pump_set.h"
#include "control/staging.h"
#include "physics/column.h"

/* A value that moves in a straight line between two times, or follows an event's column from `begins`. */
typedef struct {
    double from;
    double to;
    hs_time begins;
    hs_time ends;
    size_t follows; /* one more than the event's index; 0 for none */
} hs_ramp;

typedef struct {
    hs_time next_at;
    hs_time undo_at;
    hs_time applied_at; /* the latest time; -HS_NEVER before the first */
    bool met_restore;   /* since then, one that may have ended it on some of its equipment */
    hs_ramp before;     /* what a `set` replaced */
} hs_event_state;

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
    int trips;
    int power_trips;
    int sticks;
    hs_fault fouling;
    double opening;
} hs_cdu_state;

typedef struct {
    int silences;
    int lags;
    int drifts;
    double added_lag_s;
    hs_ramp drift_K;
    double lagged_C;
} hs_sensor_state;

typedef struct {
    double supply_peak_C;
    double return_peak_C;
    double gpu_peak_C;
    double supply_low_margin_K; /* over the dew point */
    double coldest_C;
    double hottest_C; /* coolant or plate */
    double flow_share_min;
    double past_run_out_s;
    double pump_J;
    double captured_J;
    double it_J;
    hs_time over_rack_limit_at;
    hs_trend supply_trend;
    hs_trend plate_trend;
    double unexplained_C; /* at the end of the step before */
    hs_gpu_mode reported; /* the worst mode for which an event has been given */
    hs_time last_held_back;
} hs_circuit_watch;

typedef struct {
    hs_pipes pipes;
    hs_fault facility;
    hs_sensor_state sensor;
    int leaks;
    double leak_m3_s;
    double leaked_m3;
    bool low_level;
    hs_flow_request request;
    double viscosity_at_C;
    double facility_draw; /* as a share of design */
    unsigned actions;     /* of the rules that act on it */
    double cap;
    bool slow_path; /* some batch is */
    hs_circuit_watch watch;
} hs_circuit_state;

typedef struct {
    int trips;
    hs_fault blockage;
} hs_rack_state;

typedef struct {
    bool slow_path; /* some GPU class needs more than the fast path */
    bool ever_fouled;
    double limited_gpus;
    double off_gpus;
    double catch_up_s;
    double hottest_plate_C;
    /* The hottest plate as it would be with its first cooling, over the supply: what is left when this is
       taken away is free of the load's ripple. */
    double shadow_K;
    double shadow_W_K;
} hs_batch_state;

typedef enum {
    HS_HIGH_POWER,
    HS_LOW_FLOW,
    HS_WARM_SUPPLY,
    HS_FOULED_PLATE,
    HS_POWER_LOST,
    HS_POWER_CUT
} hs_cause;

/* A time in which a GPU was held back, with no long break. All zeroes is none. */
typedef struct {
    hs_gpu_mode worst;
    hs_cause cause;
    bool throttled;
    hs_time first;
    hs_time last;
    double held_back_s;
    double peak_C;
} hs_episode;

enum { HS_LATEST_EPISODE, HS_EARLIER_EPISODES /* taken as one */, HS_EPISODES };

/* All zeroes is a GPU that has never been held back. The fast path does not touch it. */
typedef struct {
    double behind_s;
    hs_gpu_mode mode;
    int trips;
    hs_fault fouling;
    hs_time reboot_at; /* while off */
    hs_episode episodes[HS_EPISODES];
} hs_gpu_class_state;

typedef struct {
    int trips;
    bool running;
    hs_time ready_at;
} hs_fan;

typedef struct {
    int trips;
    int sticks;
    double valve;
    bool recharging;
    double mean_C;
    double owed_spread; /* diffusion too slight to have been worth a pass yet */
} hs_tank_state;

/* A spell in which a plant did not carry its load. */
typedef struct {
    hs_time began;
    hs_time ended;
    double shortfall_J;
    bool awaits_chillers;
} hs_gap;

/* One that cost less than a few seconds of the design load is the load's own swing. */
static inline bool hs_gap_is_notable(const hs_gap *gap, const hs_loop *loop) {
    return gap->shortfall_J > 3 * loop->spec->design_load_W;
}

/* A loop's losses of cooling or of flow, and its recovery from them. */
typedef struct {
    hs_gap gap; /* `began` is HS_NEVER while there is none */
    hs_gap worst_gap;
    hs_time first_gap_at; /* these two of the notable ones */
    hs_time last_gap_ended;
    bool stalled; /* at some time */
    hs_time starved_at;
    double first_supply_C;
    double first_return_C;
    double first_charge;
    double charge_min;
    hs_trend tank_draw; /* as a share of the design load */
    hs_trend load_W;
    double most_rejected_W;
    hs_event_kind tank_report;
    hs_time ready_at;
} hs_outage_watch;

typedef struct {
    hs_limit_gauge supply;
    hs_lookback rise;
    hs_trend trend;
    hs_outage_watch outage;
    double coldest_C;
    double hottest_C;
    bool beyond_curves;
    size_t chiller_starts;
    double chiller_s;
    double free_cooling_s;
    double heat_J;
    double chiller_J;
    double fan_J;
    double pump_J;
    double exported_J;
    double water_m3;
} hs_loop_watch;

typedef struct {
    hs_pipes pipes;
    hs_staging staging;
    hs_time latest_start;
    hs_tank_state tank;
    double reset_C;
    double draw; /* the flow that the valves take, as a share of design */
    hs_loop_watch watch;
} hs_loop_state;

typedef struct {
    double air_C;
    double mass_C;
    hs_limit_gauge gauge;
    hs_lookback rise;
    hs_trend trend;
} hs_room_state;

typedef struct {
    double in_J;
    double out_J;
    double first_stored_J;
} hs_ledger;

typedef struct {
    hs_time first_throttle;
    hs_time first_shutdown;
    hs_time it_power_lost;
    bool load_was_capped; /* or drained, by a policy */
    double used_J[HS_END_USES];
    double facility_peak_W;
    double it_lowest_W;
    double it_highest_W;
    hs_lookback it_ramp;
    hs_time trend_window;
} hs_site_watch;

typedef struct {
    hs_time now;
    hs_time proposed_step;
    size_t steps;
    bool classes_exchanged; /* an odd number of times */
    hs_time next_event;
    hs_time inputs_move_until;
    hs_power power;
    hs_room_state room;
    hs_ledger ledger;
    hs_site_watch watch;
} hs_site_state;

/* Each array is indexed as the Model's of the same name. */
typedef struct {
    hs_site_state *site;
    hs_ramp *inputs;
    hs_event_state *events;
    hs_circuit_state *circuits;
    hs_cdu_state *cdus;
    hs_pump *pumps;
    hs_rack_state *racks;
    hs_fault *nodes;
    hs_batch_state *batches;
    double *plate_C;
    double *die_C; /* kept by the fast path only if the die has a heat capacity */
    /* A step is tried into these, and committed by exchanging the two pairs, after which they hold its start.
     */
    double *other_plate_C;
    double *other_die_C;
    hs_gpu_class_state *gpu_classes;
    hs_loop_state *loops;
    hs_chiller *chillers;
    hs_fan *fans;
    double *tank_cells;
    hs_job *jobs;
    hs_rule_state *rules;
} hs_state;

#endif
