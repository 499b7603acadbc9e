/* What a run came to. A thing that never happened, or does not apply, is NaN. */
#ifndef HS_ANALYSIS_SUMMARY_H
#define HS_ANALYSIS_SUMMARY_H

#include "model/model.h"
#include "physics/gpu.h"
#include "schema/end_use.h"

typedef enum { HS_VERDICT_NONE, HS_VERDICT_PASS, HS_VERDICT_FAIL, HS_VERDICT_INCONCLUSIVE } hs_verdict;

const char *hs_verdict_name(hs_verdict verdict);

static inline bool hs_verdict_is_unmet(hs_verdict verdict) {
    return verdict == HS_VERDICT_FAIL || verdict == HS_VERDICT_INCONCLUSIVE;
}

/* Without any, the verdict is HS_VERDICT_NONE. */
bool hs_has_requirements(const hs_require_spec *require);

typedef struct {
    double time_s;
    hs_event_kind event_kind;
    const char *kind;   /* "chiller_start"; for a scheduled event, its verb */
    const char *target; /* "loops.warm.chiller[2]" */
    const char *words;  /* for people: "chiller started" */
    const char *name;   /* the target by the names of a map, or NULL */
} hs_summary_event;

/* One kind of pod: the worst of its pods, or their sum. */
typedef struct {
    const char *name;
    double supply_peak_C;
    double return_peak_C;
    double rack_outlet_peak_C;
    double rise_rate_K_s; /* only under `rise_rate` */
    double gpu_peak_C;
    double flow_share_min; /* of design flow */
    double dew_point_margin_K;
    double capture; /* from flow and rise, over the whole run */
    double pump_energy_J;
    double first_over_rack_limit_s;

    double supply_min_C;
    double overshoot_K; /* these two from the set point */
    double undershoot_K;
    double settling_s;   /* the longest, from the upset before it; NaN if it had not settled at the end */
    double valve_travel; /* in strokes */
    double first_out_of_band_s;

} hs_pod_summary;

typedef struct {
    const char *name;
    bool is_plant;
    double supply_peak_C;
    double return_peak_C;
    double flow_share_min; /* of design flow */
    double limit_C;
    double margin_K; /* limit less peak */
    double first_over_limit_s;
    double over_limit_s;    /* in all */
    double first_starved_s; /* when, for want of flow, the return passed the limit plus the design rise */
    double rise_rate_K_s;

    /* The worst episode in which the plant did not carry the load. */
    double cooling_lost_s;
    double cooling_back_s;
    double ride_through_s; /* from its start to the limit, if nothing that stopped came back; infinite if
                              never */
    double margin_s;       /* how much longer every restart of chillers, or fans, could have taken */
    double ready_s; /* when, after it, the supply was at its set point and the tank 95 % charged again */

    double tank_volume_m3;
    double tank_charge_min;
    double tank_usable_min;
    double tank_used_m3;   /* the volume that the cooling drawn from it stands for, at its efficiency */
    double hand_volume_m3; /* by the hand formula, for hand_time_s at design load */
    double hand_time_s;

    size_t chiller_starts;
    double chiller_s;      /* with any chiller running */
    double free_cooling_s; /* with heat rejected and no chiller running */
    double frost_s;        /* with the air under the freezing point of a coolant that stands outdoors */
    double heat_J;
    double chiller_energy_J;
    double fan_energy_J;
    double pump_energy_J;
    double exported_J;
    double water_m3;
} hs_loop_summary;

/* One job, or the sum of a log's. */
typedef struct {
    const char *name; /* of a job in a log, its id */
    const char *log;  /* these three only for such a job */
    const char *hosts;
    size_t line;
    size_t jobs;
    size_t jobs_finished;
    size_t jobs_harmed;
    double gpus;
    double final_gpus;
    double steps; /* whole ones; NaN for a trace or inference */
    double started_s;
    double finished_s;
    double queued_s;
    double energy_J;
    double energy_per_step_J;
    size_t rollbacks;
    size_t spares_taken;
    double gpu_hours;
    double gpu_hours_kept;
    double gpu_hours_stranded;
    double goodput;
    double gpu_hours_lost;
    double gpu_hours_lost_to[HS_JOB_ACCOUNTS]; /* by hs_job_account; HS_USEFUL is unused */
    double money_lost;
} hs_job_summary;

/* GPUs that were held back at about the same time, for the same reason. */
typedef struct {
    const char *target; /* names them, or the racks or pods that hold them */
    const char *hosts;  /* a hostlist, or NULL without a map */
    double gpus;
    hs_gpu_mode worst;
    const char
        *cause; /* "low flow", "warm supply", "fouled plate", "high power", "power lost" or "power cut" */
    double first_s;
    double last_s;
    double limited_s; /* the longest that one of them spent throttled, slowed or off */
    double peak_C;
} hs_throttle_episode;

/* What lies downstream of a scheduled fault, and what became of it from then on. */
typedef struct {
    double time_s;
    const char *kind;
    const char *target;
    const char *reached; /* the racks in which GPUs were then held back; "" if none */
    const char *name;    /* these three by the names of a map, or NULL */
    const char *hosts_exposed;
    const char *hosts_reached;
    double racks_exposed;
    double gpus_exposed;
    double racks_reached;
    double gpus_throttled;
    double gpus_shut_down;
} hs_fault_reach;

/* A GPU well above its rack's median at equal power, when the run ended. */
typedef struct {
    const char *target;
    const char *hosts;
    double gpus;
    double excess_K;
} hs_gpu_outlier;

/* A controller's own oscillation. A pump's amplitude is a share of its design flow or pressure. */
typedef struct {
    const char *target;
    double period_s;
    double amplitude_K;
    double amplitude_share;
    double first_s;
    double last_s;
} hs_hunt_summary;

/* A best-case default whose typical value turns a pass into a failure. */
typedef struct {
    const char *path;
    hs_quantity quantity;
    double value;
    const char *reason;
} hs_overturning;

typedef struct {
    hs_arena arena;
    hs_verdict verdict;
    hs_notes reasons; /* for the verdict, and what qualifies it, as sentences */
    hs_notes warnings;
    double breach_ahead_s; /* when a requirement would be broken, were the run to go on */
    bool complete;         /* the run reached its duration */
    double simulated_s;
    size_t steps;
    size_t coarse_steps; /* that missed `solver.tolerance` even at the shortest length */
    double energy_residual;
    const char *limiting_loop; /* NULL if no loop has a limit */

    double gpus;
    double gpu_peak_C;
    double gpu_margin_K; /* to `throttle`, in the pod where it was least */
    double first_throttle_s;
    double first_shutdown_s;
    double gpus_throttled;
    double gpus_shut_down;
    double goodput;
    double first_power_loss_s; /* when the UPS first ran out */
    bool load_shed;            /* by the GPUs or a policy, within the run or past its end */
    double ups_load_peak;      /* as a share of the rating; NaN if no UPS has one */

    double room_peak_C; /* these three are NaN for a room of fixed temperature */
    double room_first_over_limit_s;
    double room_rise_rate_K_s;

    double energy_J[HS_END_USES];
    double it_energy_J;
    double facility_energy_J;
    double facility_peak_W;
    double power_swing_W;  /* of IT power, from its lowest to its highest */
    double power_ramp_W_s; /* its largest change in one second */

    size_t pod_count;
    hs_pod_summary *pods;
    size_t loop_count; /* plants included */
    hs_loop_summary *loops;
    size_t job_count;
    hs_job_summary *jobs;
    size_t logged_job_count; /* none but in a full summary */
    hs_job_summary *logged_jobs;
    size_t costliest_job_count;
    hs_job_summary *costliest_jobs;
    size_t event_count;
    hs_summary_event *events; /* in order of time */
    size_t episode_count;
    hs_throttle_episode *episodes;
    size_t fault_count;
    hs_fault_reach *faults;
    size_t outlier_count;
    hs_gpu_outlier *outliers;
    size_t hunt_count;
    hs_hunt_summary *hunts;

    size_t typical_tried; /* how many settings; none unless a pass was tried again */
    bool typical_cut_short;
    size_t overturning_count;
    hs_overturning *overturnings;
    const char *overturned_together; /* the reason, if all of them at once turn it */
} hs_summary;

/* Whether a requirement was broken, or would be were the run to go on. */
static inline bool hs_summary_foresees_failure(const hs_summary *summary) {
    return summary->verdict == HS_VERDICT_FAIL || !isnan(summary->breach_ahead_s);
}

void hs_summary_free(hs_summary *summary);

#endif
