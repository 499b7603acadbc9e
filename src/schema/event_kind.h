/* The kinds of event that a run reports, each declared once. */
#ifndef HS_SCHEMA_EVENT_KIND_H
#define HS_SCHEMA_EVENT_KIND_H

// clang-format off
/* X(identifier, name in results, words for people) */
#define HS_EVENT_KINDS(X) \
    X(APPLIED, "applied", "a scheduled event; results give its verb as the kind, such as trip, block or set") \
    X(UNDONE, "undone", "back to normal") \
    X(UTILITY_LOST, "utility_lost", "utility lost") \
    X(UTILITY_BACK, "utility_back", "utility back") \
    X(GENERATOR_ON, "generator_on", "generator on") \
    X(GENERATOR_OFF, "generator_off", "generator off") \
    X(GENERATOR_START_FAILED, "generator_start_failed", "generator failed to start") \
    X(UPS_EMPTY, "ups_empty", "UPS empty, and its loads lost") \
    X(UPS_OVERLOAD, "ups_overload", "UPS overloaded, and its loads lost") \
    X(TRANSFER, "transfer", "went over to its other board") \
    X(PUMP_STOP, "pump_stop", "pump stopped") \
    X(PUMP_START, "pump_start", "pump started") \
    X(PUMP_START_FAILED, "pump_start_failed", "pump failed to start") \
    X(LOW_LEVEL, "low_level", "reservoir empty") \
    X(FAN_STOP, "fan_stop", "fans stopped") \
    X(FAN_START, "fan_start", "fans started") \
    X(CHILLER_TRIP, "chiller_trip", "chiller tripped") \
    X(CHILLER_LOW_FLOW, "chiller_low_flow", "chiller tripped on low flow") \
    X(CHILLER_HOT_CONDENSER, "chiller_hot_condenser", "chiller tripped on condenser temperature") \
    X(CHILLER_WARM_WATER, "chiller_warm_water", "chiller will not start on water this warm") \
    X(CHILLER_START, "chiller_start", "chiller started") \
    X(CHILLER_START_FAILED, "chiller_start_failed", "chiller failed to restart") \
    X(CHILLER_LOCKOUT, "chiller_lockout", "chiller locked out") \
    X(CHILLER_STOP, "chiller_stop", "chiller staged off") \
    X(TANK_DISCHARGE, "tank_discharge", "tank discharging") \
    X(TANK_RECHARGE, "tank_recharge", "tank recharging") \
    X(TANK_READY, "tank_ready", "tank ready again") \
    X(COOLING_BACK, "cooling_back", "plant carries the load again") \
    X(OVER_LIMIT, "over_limit", "over its limit") \
    X(WITHIN_LIMIT, "within_limit", "back within its limit") \
    X(THROTTLE, "throttle", "GPUs throttled") \
    X(SLOWDOWN, "slowdown", "GPUs in hardware slowdown") \
    X(SHUTDOWN, "shutdown", "GPUs shut down") \
    X(RECOVERED, "recovered", "GPUs back at full speed") \
    X(JOB_START, "job_start", "job started") \
    X(JOB_CHECKPOINT, "job_checkpoint", "checkpoint saved") \
    X(JOB_CRASH, "job_crash", "job crashed and rolled back") \
    X(JOB_DRAIN, "job_drain", "job drained") \
    X(JOB_MOVE, "job_move", "job stopped to change its nodes") \
    X(JOB_SPARES, "job_spares", "job took spare nodes") \
    X(JOB_RESIZE, "job_resize", "job changed its size") \
    X(JOB_RESTART, "job_restart", "job running again") \
    X(JOB_FINISH, "job_finish", "job finished") \
    X(POLICY_ON, "policy_on", "policy acts") \
    X(POLICY_OFF, "policy_off", "policy stands down") \
    X(INPUT_OFF, "input_off", "held off by an input") \
    X(INPUT_ON, "input_on", "called to run by an input") \
    X(INPUT_RELEASE, "input_release", "left to its own controls")
// clang-format on

#define HS_AS_EVENT_KIND(identifier, name, words) HS_##identifier,
typedef enum { HS_EVENT_KINDS(HS_AS_EVENT_KIND) HS_EVENT_KIND_COUNT } hs_event_kind;

/* A set of kinds, which is how a controller says what it did. */
typedef unsigned long long hs_event_kinds;
#define HS_EVENT_BIT(kind) (1ULL << (unsigned)(kind))

const char *hs_event_kind_name(hs_event_kind kind);
const char *hs_event_kind_words(hs_event_kind kind);

#endif
