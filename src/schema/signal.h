/* The signal table: what a run can record, chart or act on. The engine has a reader for each row. */
#ifndef HS_SCHEMA_SIGNAL_H
#define HS_SCHEMA_SIGNAL_H

#include <stddef.h>

#include "base/units.h"

/* Also the second dimension in a result file. A layer belongs to a loop's tank. */
typedef enum {
    HS_OF_SITE,
    HS_OF_LOOP,
    HS_OF_LAYER,
    HS_OF_TANK,
    HS_OF_BOARD,
    HS_OF_POD,
    HS_OF_JOB,
    HS_OF_RACK,
    HS_OF_NODE,
    HS_OF_GPU,
    HS_OWNERS
} hs_owner;

/* A recorded row holds the value at its time, or the mean or the peak over the interval that ends there.
   A total adds up, and a worst case is taken, over the circuits of a pod with in-rack CDUs. */
typedef enum { HS_INSTANT, HS_MEAN, HS_PEAK } hs_reduction;
typedef enum { HS_TOTAL, HS_AVERAGE, HS_HIGHEST, HS_LOWEST } hs_combination;

/* What a board runs on. The numbers are those of `board_supply`. */
typedef enum { HS_ON_UTILITY, HS_ON_GENERATOR, HS_ON_BATTERY, HS_ON_NOTHING } hs_supply;

/* Why a GPU is held back. The numbers are those of `gpu_cause`. */
typedef enum {
    HS_NO_CAUSE,
    HS_HIGH_POWER,
    HS_LOW_FLOW,
    HS_WARM_SUPPLY,
    HS_FOULED_PLATE,
    HS_POWER_LOST,
    HS_POWER_CUT,
    HS_CAUSES
} hs_cause;

// clang-format off
/* X(name, owner, quantity, reduction, combination, description) */
#define HS_SIGNALS(X) HS_ENGINE_SIGNALS(X) HS_MONITOR_SIGNALS(X)
#define HS_ENGINE_SIGNALS(X) \
    X(it_power, SITE, POWER, MEAN, TOTAL, "IT power") \
    X(facility_power, SITE, POWER, MEAN, TOTAL, "Power of the whole facility, IT included") \
    X(dry_bulb, SITE, TEMPERATURE, INSTANT, TOTAL, "Outdoor dry-bulb temperature") \
    X(wet_bulb, SITE, TEMPERATURE, INSTANT, TOTAL, "Outdoor wet-bulb temperature") \
    X(room_temperature, SITE, TEMPERATURE, INSTANT, TOTAL, "Air at the racks' inlets") \
    X(ups_charge, SITE, FRACTION, INSTANT, TOTAL, "Charge of the emptiest UPS") \
    X(loop_supply_temperature, LOOP, TEMPERATURE, INSTANT, TOTAL, "Loop supply where it reaches the load") \
    X(loop_return_temperature, LOOP, TEMPERATURE, INSTANT, TOTAL, "Loop return where it leaves the load") \
    X(loop_outlet_temperature, LOOP, TEMPERATURE, INSTANT, TOTAL, "Loop supply where it leaves the plant") \
    X(loop_set_point, LOOP, TEMPERATURE, INSTANT, TOTAL, "Loop set point, after any reset") \
    X(loop_margin, LOOP, DIFFERENCE, INSTANT, TOTAL, "Loop limit less its supply") \
    X(loop_flow, LOOP, FLOW, INSTANT, TOTAL, "Loop flow") \
    X(loop_heat, LOOP, POWER, MEAN, TOTAL, "Heat into the loop, pumps included") \
    X(loop_free_cooling, LOOP, POWER, MEAN, TOTAL, "Heat taken by economiser, dry coolers and towers") \
    X(loop_exported_heat, LOOP, POWER, MEAN, TOTAL, "Heat exported") \
    X(loop_chiller_cooling, LOOP, POWER, MEAN, TOTAL, "Heat taken by chillers") \
    X(loop_pumps_running, LOOP, PLAIN, INSTANT, TOTAL, "Pumps running") \
    X(loop_chillers_running, LOOP, PLAIN, INSTANT, TOTAL, "Chillers running") \
    X(loop_spare_capacity, LOOP, FRACTION, INSTANT, TOTAL, "Capacity of the chillers that are able to run, beyond their load, as a share of the loop's heat") \
    X(loop_chiller_power, LOOP, POWER, MEAN, TOTAL, "Chiller power") \
    X(loop_fan_power, LOOP, POWER, MEAN, TOTAL, "Dry cooler and tower fan power") \
    X(loop_fan_speed, LOOP, FRACTION, INSTANT, TOTAL, "Speed of the fastest outdoor fans, times the share of the time that they run") \
    X(loop_pump_power, LOOP, POWER, MEAN, TOTAL, "Loop pump power") \
    X(loop_water_use, LOOP, FLOW, MEAN, TOTAL, "Evaporation and blowdown") \
    X(loop_tank_charge, LOOP, FRACTION, INSTANT, TOTAL, "Charge of the tanks, by volume, but for those in the return") \
    X(loop_tank_usable, LOOP, FRACTION, INSTANT, TOTAL, "Share of those tanks at or under the loop's limit; with no limit, within a tenth of `delta_t` of the supply") \
    X(loop_tank_flow, LOOP, FLOW, INSTANT, TOTAL, "Flow down through the main tanks; negative while they recharge") \
    X(loop_tank_outlet_temperature, LOOP, TEMPERATURE, INSTANT, TOTAL, "Water at the bottom of the main tanks that are open") \
    X(loop_tank_temperature, LAYER, TEMPERATURE, INSTANT, TOTAL, "Temperature of the main tanks that are open, from the top layer down") \
    X(tank_charge, TANK, FRACTION, INSTANT, TOTAL, "Charge of one tank") \
    X(tank_flow, TANK, FLOW, INSTANT, TOTAL, "Flow down through it; negative while it recharges") \
    X(tank_top_temperature, TANK, TEMPERATURE, INSTANT, TOTAL, "Water at its top") \
    X(tank_outlet_temperature, TANK, TEMPERATURE, INSTANT, TOTAL, "Water at its bottom") \
    X(board_supply, BOARD, PLAIN, PEAK, TOTAL, "What the board runs on, at worst") \
    X(board_power, BOARD, POWER, MEAN, TOTAL, "Power of the equipment on the board and on those that it feeds, electrical losses aside") \
    X(board_ups_power, BOARD, POWER, MEAN, TOTAL, "Power of the equipment on the board's UPS") \
    X(board_ups_charge, BOARD, FRACTION, INSTANT, TOTAL, "Charge of the board's UPS") \
    X(pod_supply_temperature, POD, TEMPERATURE, INSTANT, HIGHEST, "Pod supply where it reaches the racks") \
    X(pod_return_temperature, POD, TEMPERATURE, INSTANT, HIGHEST, "Pod return where it leaves the racks") \
    X(pod_outlet_temperature, POD, TEMPERATURE, INSTANT, HIGHEST, "Pod supply where it leaves the CDUs") \
    X(pod_set_point, POD, TEMPERATURE, INSTANT, HIGHEST, "Pod set point, above the dew point") \
    X(pod_flow, POD, FLOW, INSTANT, TOTAL, "Pod flow") \
    X(pod_pressure, POD, PRESSURE, INSTANT, HIGHEST, "Pressure across the racks") \
    X(pod_pump_power, POD, POWER, MEAN, TOTAL, "CDU pump power") \
    X(pod_pumps_running, POD, PLAIN, INSTANT, TOTAL, "CDU pumps running") \
    X(pod_pump_speed, POD, FRACTION, INSTANT, HIGHEST, "Speed of the fastest CDU pump") \
    X(pod_valve_opening, POD, FRACTION, INSTANT, HIGHEST, "Opening of the widest CDU valve") \
    X(pod_it_power, POD, POWER, MEAN, TOTAL, "Power of the pod's racks") \
    X(pod_cdu_heat, POD, POWER, MEAN, TOTAL, "Heat moved by the CDUs") \
    X(pod_capture, POD, FRACTION, INSTANT, AVERAGE, "Capture ratio from flow and rise, pump heat aside") \
    X(pod_gpu_temperature_max, POD, TEMPERATURE, PEAK, HIGHEST, "Hottest die in the pod") \
    X(pod_held_back, POD, FRACTION, MEAN, AVERAGE, "Share of the time that the pod's GPUs spent throttled, slowed or off") \
    X(pod_dew_point_margin, POD, DIFFERENCE, INSTANT, LOWEST, "Pod supply less the room's dew point") \
    X(pod_supply_excess, POD, DIFFERENCE, INSTANT, HIGHEST, "Pod supply over its set point, as the sensor reads it") \
    X(pod_flow_share, POD, FRACTION, INSTANT, LOWEST, "Pod flow over design flow, as the sensor reads it") \
    X(pod_flow_delivered, POD, FRACTION, INSTANT, LOWEST, "Pod flow as the sensor reads it, over design flow or the lower flow that delta-T or workload control asks for") \
    X(pod_sensor_silent, POD, PLAIN, INSTANT, HIGHEST, "1 while the pod's sensors give no readings") \
    X(pod_leak, POD, PLAIN, INSTANT, HIGHEST, "1 while the pod leaks") \
    X(job_power, JOB, POWER, MEAN, TOTAL, "Power of the job's GPUs") \
    X(job_step_time, JOB, DURATION, INSTANT, TOTAL, "Length of the job's latest step; of a log, the longest") \
    X(job_steps, JOB, PLAIN, INSTANT, TOTAL, "Steps done and not rolled back") \
    X(job_time_lost, JOB, DURATION, INSTANT, TOTAL, "How far the job is behind the same job undisturbed; of a log, the sum over its jobs") \
    X(rack_gpu_temperature_max, RACK, TEMPERATURE, PEAK, TOTAL, "Hottest die in the rack") \
    X(rack_gpus_throttled, RACK, PLAIN, INSTANT, TOTAL, "GPUs in the rack that are throttled or slowed") \
    X(rack_gpus_shut_down, RACK, PLAIN, INSTANT, TOTAL, "GPUs in the rack that are off") \
    X(rack_gpu_state, RACK, PLAIN, PEAK, TOTAL, "Worst state of any GPU in the rack") \
    X(rack_held_back, RACK, FRACTION, MEAN, TOTAL, "Share of the time that the rack's GPUs spent throttled, slowed or off") \
    X(node_flow, NODE, FLOW, INSTANT, TOTAL, "Node flow") \
    X(gpu_temperature, GPU, TEMPERATURE, INSTANT, TOTAL, "Die temperature") \
    X(gpu_power, GPU, POWER, MEAN, TOTAL, "GPU power") \
    X(gpu_clock, GPU, FRACTION, INSTANT, TOTAL, "GPU clock, as a share of full speed") \
    X(gpu_excess, GPU, DIFFERENCE, INSTANT, TOTAL, "Die temperature over its rack's median, at equal power") \
    X(gpu_held_back, GPU, FRACTION, MEAN, TOTAL, "Share of the time that the GPU spent throttled, slowed or off") \
    X(gpu_state, GPU, PLAIN, PEAK, TOTAL, "Worst state of the GPU")
/* Those that go by what has happened earlier in the run. */
#define HS_MONITOR_SIGNALS(X) \
    X(gpu_cause, GPU, PLAIN, PEAK, TOTAL, "What first held the GPU back, in the episode that it is in")
// clang-format on

#define HS_AS_SIGNAL(name, owner, quantity, reduction, combination, description) HS_SIGNAL_##name,
typedef enum { HS_SIGNALS(HS_AS_SIGNAL) HS_SIGNAL_COUNT } hs_signal_id;

typedef struct {
    const char *name;
    hs_owner owner;
    hs_quantity quantity;
    hs_reduction reduction;
    hs_combination combination;
    const char *description;
} hs_signal;

extern const hs_signal hs_signals[HS_SIGNAL_COUNT];

/* What the numbers 0, 1 and so on stand for, ending in NULL; NULL for a signal that is a measure. */
const char *const *hs_signal_meanings(hs_signal_id signal);

/* "loop", "pod" and so on: the dimension's name. */
const char *hs_owner_name(hs_owner owner);

/* Refuses an unknown name with the nearest known one. */
hs_status hs_signal_find(const char *name, hs_signal_id *id, hs_error *error);

#endif
