#include "io/json/summary_fields.h"

#include <assert.h>

#include "base/calendar.h"
#include "base/numeric.h"

// clang-format off
#define FIELD(key, member, type, quantity, unit, size, words) \
    {key, offsetof(ITEM, member), HS_FIELD_##type, HS_##quantity, unit, size, words}

/* These take their key from the member's name. */
#define OF_TYPE(type, member, words) FIELD(#member, member, type, PLAIN, "1", 1, words)
#define SHARE(member, words) FIELD(#member, member, REAL, FRACTION, "1", 1, words)
#define SECONDS(member, words) FIELD(#member, member, REAL, DURATION, "s", 1, words)
#define CELSIUS(member, words) FIELD(#member, member, REAL, TEMPERATURE, "degC", 1, words)
#define KELVIN(member, words) FIELD(#member, member, REAL, DIFFERENCE, "K", 1, words)
#define WARMING(member, words) FIELD(#member, member, REAL, WARMING_RATE, "K/s", 1, words)
#define VOLUME(member, words) FIELD(#member, member, REAL, VOLUME, "m3", 1, words)

#define HOURS(key, member, words) FIELD(key, member, REAL, DURATION, "h", HS_HOUR_S, words)
#define KW(key, member, words) FIELD(key, member, REAL, POWER, "kW", 1e3, words)
#define KWH(key, member, words) FIELD(key, member, REAL, ENERGY, "kWh", 1e3 * HS_HOUR_S, words)
#define GPU_HOURS(key, member, words) FIELD(key, member, REAL, PLAIN, "h", 1, words)

#define ITEM hs_summary
static const hs_summary_field run_fields[] = {
    OF_TYPE(VERDICT, verdict, "pass, fail, inconclusive, or none if the scenario has no requirements"),
    OF_TYPE(FLAG, complete, "Whether the run reached its duration"),
    SECONDS(simulated_s, "Time simulated"),
    SECONDS(breach_ahead_s, "When a requirement would be broken, were the run to go on"),
    FIELD("solver_steps", steps, COUNT, PLAIN, "1", 1, "Steps that the solver took"),
    FIELD("coarse_steps", coarse_steps, COUNT, PLAIN, "1", 1, "Of those, the ones that missed `solver.tolerance` even at the shortest length"),
    OF_TYPE(TEXT, limiting_loop, "The loop with the least margin"),
    OF_TYPE(WHOLE, gpus, "GPUs in the scenario"),
    CELSIUS(gpu_peak_C, "Hottest die"),
    KELVIN(gpu_margin_K, "Least margin of a die to its throttle temperature"),
    SECONDS(first_throttle_s, "When a GPU first throttled"),
    SECONDS(first_shutdown_s, "When a GPU first shut down"),
    OF_TYPE(WHOLE, gpus_throttled, "GPUs that throttled at any time, those later shut down included"),
    OF_TYPE(WHOLE, gpus_shut_down, "GPUs that shut down at any time"),
    SHARE(goodput, "The work that all jobs kept, over what their GPUs would do in that time with no cap, pause or fault"),
    SECONDS(first_power_loss_s, "When the UPS first ran out"),
    OF_TYPE(FLAG, load_shed, "Whether GPUs throttled or shut down, or a policy cut the load or held back a job; with requirements, also past the end"),
    OF_TYPE(REAL, ups_load_peak, "Highest load on a UPS, as a share of its `ups_rating`; with requirements, an overload past the end counts too"),
    CELSIUS(room_peak_C, "Warmest room air, if the room is simulated"),
    SECONDS(room_first_over_limit_s, "When the room first passed its limit"),
    WARMING(room_rise_rate_K_s, "Fastest rise of the room's temperature"),
    KWH("it_energy_kWh", it_energy_J, "IT energy"),
    KWH("facility_energy_kWh", facility_energy_J, "Energy of the whole facility, IT included"),
    KWH("gpu_energy_kWh", energy_J[HS_USE_GPUS], "Energy of the GPUs"),
    KWH("other_it_energy_kWh", energy_J[HS_USE_OTHER_IT], "IT energy apart from the GPUs"),
    KWH("cdu_pump_energy_kWh", energy_J[HS_USE_CDU_PUMPS], "Energy of the CDU pumps"),
    KWH("loop_pump_energy_kWh", energy_J[HS_USE_LOOP_PUMPS], "Energy of the facility pumps"),
    KWH("outdoor_fan_energy_kWh", energy_J[HS_USE_OUTDOOR_FANS], "Energy of dry cooler and tower fans"),
    KWH("chiller_energy_kWh", energy_J[HS_USE_CHILLERS], "Energy of the chillers"),
    KWH("room_fan_energy_kWh", energy_J[HS_USE_ROOM_FANS], "Energy of air handlers and liquid-to-air CDUs"),
    KWH("ups_loss_kWh", energy_J[HS_USE_UPS], "Energy lost in the UPS"),
    KWH("distribution_loss_kWh", energy_J[HS_USE_DISTRIBUTION], "Energy lost in distribution"),
    KWH("fixed_energy_kWh", energy_J[HS_USE_FIXED], "Energy of the fixed load and of each loop's other load"),
    KW("facility_peak_kW", facility_peak_W, "Highest power of the whole facility"),
    KW("power_swing_kW", power_swing_W, "Highest IT power less the lowest"),
    FIELD("power_ramp_kW_s", power_ramp_W_s, REAL, POWER_RATE, "kW/s", 1e3, "Largest change of IT power in one second"),
    OF_TYPE(REAL, energy_residual, "Heat in, less heat out and the change in stored heat, as a share of heat in, or of a thousandth of the stored heat if that is more"),
};
#undef ITEM

#define ITEM hs_pod_summary
static const hs_summary_field pod_fields[] = {
    CELSIUS(supply_peak_C, "Warmest supply to the racks"),
    CELSIUS(return_peak_C, "Warmest return from the racks, once the pipework has mixed it"),
    CELSIUS(rack_outlet_peak_C, "Warmest mixed outlet of any rack, before any pipework"),
    WARMING(rise_rate_K_s, "Fastest rise of the supply; only under `require.rise_rate`"),
    CELSIUS(gpu_peak_C, "Hottest die"),
    SHARE(flow_share_min, "Lowest flow, as a share of design flow"),
    KELVIN(dew_point_margin_K, "Least margin of the supply over the room's dew point"),
    SHARE(capture, "Capture ratio from flow and rise, over the whole run"),
    KWH("pump_energy_kWh", pump_energy_J, "Energy of the CDU pumps"),
    SECONDS(first_over_rack_limit_s, "When the supply or return first passed a rack's limit"),
    CELSIUS(supply_min_C, "Coldest supply to the racks"),
    KELVIN(overshoot_K, "The most that the supply was over its set point"),
    KELVIN(undershoot_K, "The most that it was under"),
    SECONDS(settling_s, "The longest from an event, or a job's start or end, until the supply stayed within a quarter of its band, or else 0.5 K; none if it had not by the end"),
    OF_TYPE(REAL, valve_travel, "How far a valve moved in all, in full strokes"),
    SECONDS(first_out_of_band_s, "When the supply first left `require.pod_supply_band`"),
};
#undef ITEM

#define ITEM hs_loop_summary
static const hs_summary_field loop_fields[] = {
    CELSIUS(supply_peak_C, "Warmest supply to the load"),
    CELSIUS(return_peak_C, "Warmest return from the load"),
    SHARE(flow_share_min, "Lowest flow, as a share of design flow"),
    CELSIUS(limit_C, "Limit of the supply"),
    KELVIN(margin_K, "The limit less the peak"),
    SECONDS(first_over_limit_s, "When the supply first passed its limit"),
    SECONDS(over_limit_s, "Time over the limit, in all"),
    SECONDS(first_starved_s, "When, with less flow than it asked for, the return passed the limit plus the design rise"),
    WARMING(rise_rate_K_s, "Fastest rise of the supply"),
    SECONDS(cooling_lost_s, "When the worst cooling deficit began"),
    SECONDS(cooling_back_s, "When it ended"),
    SECONDS(ride_through_s, "From its start to the limit, had nothing come back; none if that is never"),
    SECONDS(margin_s, "How much longer the chillers, or fans, could have taken to restart; none if that is unlimited"),
    FIELD("ride_through_unlimited", ride_through_s, UNLIMITED, PLAIN, "1", 1, "Whether the loop would never have reached its limit"),
    FIELD("margin_unlimited", margin_s, UNLIMITED, PLAIN, "1", 1, "Whether any restart would have been soon enough"),
    SECONDS(ready_s, "When the supply was at its set point and the tank 95 % charged again"),
    VOLUME(tank_volume_m3, "Volume of the tank"),
    SHARE(tank_charge_min, "Lowest charge of the tank"),
    SHARE(tank_usable_min, "Least share of the tank that was at or under the loop's limit"),
    VOLUME(tank_used_m3, "The volume that the cooling drawn from the tank stands for, at its efficiency"),
    VOLUME(hand_volume_m3, "Tank volume by the hand formula, at design load"),
    SECONDS(hand_time_s, "The time without cooling that the hand formula was given"),
    OF_TYPE(COUNT, chiller_starts, "Compressor starts"),
    HOURS("chiller_hours", chiller_s, "Time with any chiller running"),
    HOURS("free_cooling_hours", free_cooling_s, "Time with heat rejected and no chiller running"),
    HOURS("below_freezing_hours", frost_s, "Time with the air under the coolant's freezing point; none unless the coolant goes outdoors"),
    KWH("heat_kWh", heat_J, "Heat into the loop"),
    KWH("chiller_energy_kWh", chiller_energy_J, "Energy of the chillers"),
    KWH("fan_energy_kWh", fan_energy_J, "Energy of dry cooler and tower fans"),
    KWH("pump_energy_kWh", pump_energy_J, "Energy of the pumps"),
    KWH("exported_heat_kWh", exported_J, "Heat exported"),
    VOLUME(water_m3, "Water used by evaporation and blowdown"),
};
#undef ITEM

#define ITEM hs_job_summary
#define JOB_FIELDS \
    OF_TYPE(WHOLE, gpus, "GPUs that the job uses"), \
    OF_TYPE(WHOLE, steps, "Whole steps done and kept; none for a trace or inference"), \
    SECONDS(started_s, "When it started"), \
    SECONDS(finished_s, "When it finished"), \
    KWH("energy_kWh", energy_J, "Energy of its GPUs"), \
    KWH("energy_per_step_kWh", energy_per_step_J, "That energy for each step kept"), \
    OF_TYPE(COUNT, rollbacks, "Returns to a checkpoint"), \
    GPU_HOURS("gpu_hours_lost", gpu_hours_lost, "Its GPUs times how far it is behind the same job undisturbed"), \
    GPU_HOURS("gpu_hours_lost_to_slowdown", gpu_hours_lost_to[HS_LOST_SLOWDOWN], "Of those, lost to slower steps"), \
    GPU_HOURS("gpu_hours_lost_to_rollback", gpu_hours_lost_to[HS_LOST_ROLLBACK], "Of those, lost as work rolled back"), \
    GPU_HOURS("gpu_hours_lost_to_restart", gpu_hours_lost_to[HS_LOST_RESTART], "Of those, lost while down or restarting"), \
    GPU_HOURS("gpu_hours_lost_to_policy", gpu_hours_lost_to[HS_LOST_POLICY], "Of those, lost to extra checkpoints, and while only a policy held it back"), \
    GPU_HOURS("gpu_hours_lost_to_shrinking", gpu_hours_lost_to[HS_LOST_SHRINKING], "Of those, lost by running on fewer nodes"), \
    OF_TYPE(REAL, money_lost, "The GPU-hours lost at the job's price, in its currency"), \
    SHARE(goodput, "The work kept, over what its GPUs would do in that time with no cap, pause or fault"), \
    GPU_HOURS("gpu_hours", gpu_hours, "Its GPUs times the time from when each was free for it to its end, or the run's"), \
    GPU_HOURS("gpu_hours_stranded", gpu_hours_stranded, "Of those, spent idle while it waited for GPUs that other jobs held"), \
    GPU_HOURS("gpu_hours_kept", gpu_hours_kept, "The work kept, in GPU-hours at full speed"), \
    SECONDS(queued_s, "How long after its time it started; of a log, the longest"), \
    OF_TYPE(COUNT, spares_taken, "Spare nodes that joined it"), \
    OF_TYPE(WHOLE, final_gpus, "GPUs that it last worked with; none for a whole log")
static const hs_summary_field job_fields[] = {
    JOB_FIELDS,
    OF_TYPE(COUNT, jobs, "1, or the jobs of its log that the run met"),
    OF_TYPE(COUNT, jobs_finished, "Of those, the ones that finished"),
    OF_TYPE(COUNT, jobs_harmed, "And the ones that lost any time"),
};
static const hs_summary_field logged_job_fields[] = {
    FIELD("id", name, TEXT, PLAIN, "1", 1, "The job's id in its log"),
    OF_TYPE(TEXT, log, "The member of `jobs` that names the log"),
    OF_TYPE(COUNT, line, "Its line in that file"),
    OF_TYPE(TEXT, hosts, "The hosts that it was placed on; none without a map"),
    JOB_FIELDS,
};
#undef ITEM

#define ITEM hs_summary_event
static const hs_summary_field event_fields[] = {
    SECONDS(time_s, "When it happened"),
    OF_TYPE(TEXT, kind, "The kind of event; for a scheduled one, its verb"),
    OF_TYPE(TEXT, target, "What it happened to"),
    OF_TYPE(TEXT, name, "The same by the names of a map, if it has any"),
    FIELD("description", words, TEXT, PLAIN, "1", 1, "The event in words, which may change between versions"),
};
#undef ITEM

#define ITEM hs_throttle_episode
static const hs_summary_field episode_fields[] = {
    OF_TYPE(TEXT, target, "The GPUs, or the racks or pods that hold them"),
    OF_TYPE(TEXT, hosts, "Their hosts, as a hostlist; none without a map"),
    OF_TYPE(WHOLE, gpus, "How many GPUs"),
    OF_TYPE(GPU_MODE, worst, "The worst that befell them: throttle, slowdown or shutdown"),
    OF_TYPE(TEXT, cause, "low flow, warm supply, fouled plate, high power, power lost or power cut"),
    SECONDS(first_s, "When the first was held back"),
    SECONDS(last_s, "When one was last held back"),
    SECONDS(limited_s, "The longest that one of them spent throttled, slowed or off"),
    CELSIUS(peak_C, "Hottest die among them"),
};
#undef ITEM

#define ITEM hs_fault_reach
static const hs_summary_field fault_fields[] = {
    SECONDS(time_s, "When the fault began"),
    OF_TYPE(TEXT, kind, "Its verb"),
    OF_TYPE(TEXT, target, "Its target"),
    OF_TYPE(TEXT, name, "The same by the names of a map, if it has any"),
    OF_TYPE(WHOLE, racks_exposed, "Racks downstream of it"),
    OF_TYPE(WHOLE, gpus_exposed, "GPUs downstream of it"),
    OF_TYPE(TEXT, reached, "The racks among them in which GPUs were then held back; empty if none"),
    OF_TYPE(WHOLE, racks_reached, "How many racks those are"),
    OF_TYPE(WHOLE, gpus_throttled, "GPUs downstream that then throttled"),
    OF_TYPE(WHOLE, gpus_shut_down, "GPUs downstream that then shut down"),
    OF_TYPE(TEXT, hosts_exposed, "The hosts downstream of it, as a hostlist; none without a map"),
    OF_TYPE(TEXT, hosts_reached, "Those among them in which GPUs were then held back"),
};
#undef ITEM

#define ITEM hs_gpu_outlier
static const hs_summary_field outlier_fields[] = {
    OF_TYPE(TEXT, target, "The GPUs"),
    OF_TYPE(TEXT, hosts, "Their hosts, as a hostlist; none without a map"),
    OF_TYPE(WHOLE, gpus, "How many GPUs"),
    KELVIN(excess_K, "Die temperature over the rack's median, at equal power"),
};
#undef ITEM

#define ITEM hs_hunt_summary
static const hs_summary_field hunt_fields[] = {
    OF_TYPE(TEXT, target, "The equipment whose controller hunts"),
    SECONDS(period_s, "From crest to crest"),
    KELVIN(amplitude_K, "Half the swing of the temperature that it holds"),
    SHARE(amplitude_share, "For a pump, half the swing of its flow or pressure, as a share of design"),
    SECONDS(first_s, "The first crest"),
    SECONDS(last_s, "The last"),
};

#define ROWS(fields) fields, HS_COUNT_OF(fields)
const hs_summary_part hs_summary_parts[HS_SUMMARY_PARTS] = {
    [HS_PART_RUN] = {NULL, false, "The run as a whole", ROWS(run_fields)},
    [HS_PART_PODS] = {"pods", true, "Each kind of pod: the worst of its pods, or their sum", ROWS(pod_fields)},
    [HS_PART_LOOPS] = {"loops", true, "Each facility loop", ROWS(loop_fields)},
    [HS_PART_PLANTS] = {"plants", true, "Each rejection plant that loops share", ROWS(loop_fields)},
    [HS_PART_JOBS] = {"jobs", true, "Each job, or the sum of a log's jobs", ROWS(job_fields)},
    [HS_PART_COSTLIEST_JOBS] = {"costliest_jobs", false, "The ten jobs of logs that lost most. The result file has the same for every one, along `logged_job`", ROWS(logged_job_fields)},
    [HS_PART_EVENTS] = {"events", false, "What happened, in order of time", ROWS(event_fields)},
    [HS_PART_THROTTLING] = {"throttling", false, "GPUs held back at about the same time, for the same reason", ROWS(episode_fields)},
    [HS_PART_FAULTS] = {"faults", false, "What lies downstream of each scheduled fault, and what became of it", ROWS(fault_fields)},
    [HS_PART_OUTLIERS] = {"outliers", false, "GPUs well above their rack's median when the run ended", ROWS(outlier_fields)},
    [HS_PART_HUNTING] = {"hunting", false, "Controllers that oscillate of themselves: the latest hunt of each", ROWS(hunt_fields)},
};
// clang-format on

static const void *loop_item(const hs_summary *summary, bool is_plant, size_t index) {
    for (size_t i = 0; i < summary->loop_count; i++) {
        if (summary->loops[i].is_plant == is_plant && index-- == 0) {
            return &summary->loops[i];
        }
    }
    return NULL;
}

static const void *element(const void *items, size_t count, size_t size, size_t index) {
    return index < count ? (const char *)items + index * size : NULL;
}

const void *hs_summary_item(const hs_summary *summary, hs_summary_part_id part, size_t index) {
    switch (part) {
    case HS_PART_PODS:
        return element(summary->pods, summary->pod_count, sizeof *summary->pods, index);
    case HS_PART_LOOPS:
    case HS_PART_PLANTS:
        return loop_item(summary, part == HS_PART_PLANTS, index);
    case HS_PART_JOBS:
        return element(summary->jobs, summary->job_count, sizeof *summary->jobs, index);
    case HS_PART_COSTLIEST_JOBS:
        return element(summary->costliest_jobs, summary->costliest_job_count, sizeof *summary->jobs, index);
    case HS_PART_EVENTS:
        return element(summary->events, summary->event_count, sizeof *summary->events, index);
    case HS_PART_THROTTLING:
        return element(summary->episodes, summary->episode_count, sizeof *summary->episodes, index);
    case HS_PART_FAULTS:
        return element(summary->faults, summary->fault_count, sizeof *summary->faults, index);
    case HS_PART_OUTLIERS:
        return element(summary->outliers, summary->outlier_count, sizeof *summary->outliers, index);
    case HS_PART_HUNTING:
        return element(summary->hunts, summary->hunt_count, sizeof *summary->hunts, index);
    default:
        return element(summary, 1, sizeof *summary, index);
    }
}

const char *hs_summary_item_name(const void *item) {
    static_assert(offsetof(hs_pod_summary, name) == 0 && offsetof(hs_loop_summary, name) == 0 &&
                      offsetof(hs_job_summary, name) == 0,
                  "a named item starts with its name");
    return *(const char *const *)item;
}

bool hs_summary_field_is_text(const hs_summary_field *field) {
    return field->type == HS_FIELD_TEXT || field->type == HS_FIELD_VERDICT ||
           field->type == HS_FIELD_GPU_MODE;
}

double hs_summary_field_number(const hs_summary_field *field, const void *item) {
    const void *value = (const char *)item + field->offset;
    switch (field->type) {
    case HS_FIELD_REAL:
    case HS_FIELD_WHOLE:
        return *(const double *)value / field->unit_size;
    case HS_FIELD_COUNT:
        return (double)*(const size_t *)value;
    case HS_FIELD_UNLIMITED:
        return isinf(*(const double *)value) != 0;
    case HS_FIELD_FLAG:
        return *(const bool *)value;
    case HS_FIELD_VERDICT:
        return *(const hs_verdict *)value;
    case HS_FIELD_GPU_MODE:
        return *(const hs_gpu_mode *)value;
    default:
        return NAN;
    }
}

const char *hs_summary_field_text(const hs_summary_field *field, const void *item) {
    static const char *const modes[HS_GPU_MODES] = {"normal", "throttle", "slowdown", "shutdown"};
    const void *value = (const char *)item + field->offset;
    switch (field->type) {
    case HS_FIELD_TEXT:
        return *(const char *const *)value;
    case HS_FIELD_VERDICT:
        return hs_verdict_name(*(const hs_verdict *)value);
    case HS_FIELD_GPU_MODE:
        return modes[*(const hs_gpu_mode *)value];
    default:
        return NULL;
    }
}
