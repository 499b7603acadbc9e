/* What is remembered of a run: the peaks, crossings and totals that its summary is made from. */
#ifndef HS_ANALYSIS_RECORDS_H
#define HS_ANALYSIS_RECORDS_H

#include "analysis/hunt.h"
#include "analysis/trackers.h"
#include "engine/engine.h"

/* A pod's supply against its set point. */
typedef struct {
    double supply_min_C;
    double overshoot_K;
    double undershoot_K;
    double settling_s;
    bool unsettled;
    double valve_travel;
    hs_time out_of_band_at;
} hs_regulation_monitor;

typedef struct {
    double push; /* as the pipework smooths it */
    hs_hunt_detector detector;
} hs_controller_monitor;

typedef struct {
    hs_regulation_monitor regulation;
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
    double rack_outlet_peak_C;
    hs_time over_rack_limit_at;
    hs_time over_gpu_limit_at;
    hs_time over_throttle_at; /* these two only matter with protection off */
    hs_time over_shutdown_at;
    hs_drift supply_drift;
    hs_drift plate_drift;
    double calm_plate_C; /* the hottest, without the load's ripple, at the end of the step before */
    bool held_back;      /* some of its GPUs were, and the timeline has not told of their recovery */
    hs_time last_held_back;
} hs_circuit_monitor;

/* A rack's outlet is read in samples, so that the last drops of a coast-down do not count alone. */
typedef struct {
    double other_K;    /* its CPUs and switches over the supply */
    double outlet_C;   /* the latest sample */
    hs_time outlet_at; /* its middle */
    double filled_s;   /* of design flow, in the one being taken */
    double filled_Cs;  /* the same, times its temperature */
    hs_time began;
} hs_rack_monitor;

/* A time in which a GPU was held back, with no long break. All zeroes is none. */
typedef struct {
    hs_gpu_mode worst;
    hs_cause cause;
    bool throttled;
    hs_time first;
    double last_s;
    double held_back_s;
    double peak_C;
} hs_episode;

/* A time in which a plant did not carry its load. */
typedef struct {
    hs_time began;
    hs_time ended;
    double shortfall_J;
    bool awaits_chillers;
} hs_deficit;

/* One that cost less than a few seconds of the design load is the load's own swing. */
static inline bool hs_deficit_is_notable(const hs_deficit *deficit, const hs_loop *loop) {
    return deficit->shortfall_J > 3 * loop->spec->design_load_W;
}

/* A loop's losses of cooling or of flow, and its recovery from them. */
typedef struct {
    hs_deficit deficit; /* `began` is HS_NEVER while there is none */
    hs_deficit worst_deficit;
    hs_time first_deficit_at; /* these two of the notable ones */
    hs_time last_deficit_ended;

    hs_time starved_at;
    double first_supply_C;
    double first_return_C;
    double first_charge;
    double charge_min;
    double usable_min;
    hs_drift tank_draw; /* as a share of the design load */
    hs_drift load_W;
    double most_rejected_W;
    hs_event_kind tank_news; /* the latest that the timeline has told */
    hs_time ready_at;
    hs_time unready_since;     /* the first loss of cooling since it was last ready; HS_NEVER if none */
    hs_time was_unready_since; /* the same, kept once it is ready */
    hs_time ready_too_late_at;
} hs_outage_monitor;

typedef struct {
    hs_limit_tracker supply;
    hs_lookback rise;
    hs_drift drift;
    hs_outage_monitor outage;
    double flow_share_min;
    double coldest_C;
    double hottest_C;
    bool beyond_curves;
    bool charge_is_out_of_reach; /* at the start */
    size_t chiller_starts;
    double chiller_s;
    double free_cooling_s;
    double frost_s;
    double heat_J;
    double chiller_J;
    double fan_J;
    double pump_J;
    double exported_J;
    double water_m3;
} hs_loop_monitor;

typedef struct {
    hs_time first_throttle;
    hs_time first_shutdown;
    hs_time it_power_lost;
    hs_time latest_upset; /* a scheduled event, or a job's start or end */
    bool load_was_capped; /* or drained, by a policy */
    bool job_was_held;    /* from starting, by one */
    size_t coarse_steps;
    hs_time first_coarse_step;
    double used_J[HS_END_USES];
    double coldest_air_C;
    double facility_peak_W;
    double ups_load_peak; /* as a share of the rating; NaN if no UPS has one */
    size_t fullest_ups;   /* its source */
    double it_lowest_W;
    double it_highest_W;
    hs_lookback it_ramp;
    hs_time drift_window;
    hs_time ripple_from; /* when following the plates' ripple must begin, to be right by the time that it is
                            needed */
    hs_limit_tracker room;
    hs_lookback room_rise;
    hs_drift room_drift;
} hs_site_monitor;

// clang-format off
#define HS_MONITOR_ARRAYS(X) \
    X(hs_site_monitor, site, SITE) \
    X(hs_circuit_monitor, circuits, CIRCUIT) \
    X(hs_lookback, pod_rises, CIRCUIT) /* only under `rise_rate` */ \
    X(hs_rack_monitor, racks, RACK) \
    X(double, ripple_K, BATCH) /* its hottest plate over the supply, had its cooling stayed as it was at the start */ \
    X(hs_episode, earlier_episodes, GPU_CLASS) /* taken as one */ \
    X(hs_episode, latest_episodes, GPU_CLASS) /* but for the fields that change with every step, which follow */ \
    X(hs_gpu_mode, episode_worst, GPU_CLASS) \
    X(double, episode_last_s, GPU_CLASS) \
    X(double, episode_held_back_s, GPU_CLASS) \
    X(double, episode_peak_C, GPU_CLASS) \
    X(hs_controller_monitor, controllers, CONTROLLER) \
    X(hs_loop_monitor, loops, LOOP)
// clang-format on

/* A monitor reads its engine after each step, and never writes to it. */
typedef struct {
    const hs_engine *engine;
    HS_MONITOR_ARRAYS(HS_AS_POINTER)
    hs_step_log log; /* of the latest step: the engine's entries, and its own */
    hs_block block;
} hs_monitor;

static inline bool hs_load_was_shed(const hs_site_monitor *seen) {
    return seen->load_was_capped || seen->job_was_held ||
           hs_earlier(seen->first_throttle, seen->first_shutdown) != HS_NEVER;
}

static inline hs_stretch hs_latest_stretch(const hs_engine *engine, double before, double after) {
    return (hs_stretch){engine->step.site->began, hs_now(engine), before, after};
}

static inline void hs_monitor_drift(const hs_monitor *monitor, hs_drift *drift, double before, double after) {
    const hs_stretch stretch = hs_latest_stretch(monitor->engine, before, after);
    hs_drift_take(drift, &stretch, monitor->engine->model->duration, monitor->site->drift_window);
}

static inline void hs_monitor_log(hs_monitor *monitor, hs_time time, hs_event_kinds happened, size_t unit) {
    if (happened != 0) {
        hs_step_log_add(&monitor->log, time, happened, (hs_subject){HS_ABOUT_UNIT, unit, 0});
    }
}

#endif
