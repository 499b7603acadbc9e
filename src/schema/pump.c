#include "schema/pump.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_workload_control_spec
static const hs_parameter workload_parameters[] = {
    {SHARE("power_weight", power_weight), ASSUMED("0.7"), .help = "The weight of power in the heat index; the rest is die temperature."},
    {FLAG("weight_by_power", weight_by_power), NEUTRAL("false"), .help = "Average the index over GPUs in proportion to their power."},
    {NUMBER("idle_temperature", idle_C, HS_TEMPERATURE, 0, 150), ASSUMED_AS("the CDU's supply"),
     .help = "The die temperature that counts as 0 in the index."},
    {NUMBER("hot_temperature", hot_C, HS_TEMPERATURE, 1, 150), ASSUMED_AS("the GPU's `throttle`"),
     .help = "The die temperature that counts as 1 in the index."},
    {DELAY("precool", precool_s), PUBLISHED("30 s"), .help = "How long before a job's `start` the pumps speed up for it (ProphetStor)."},
    {NUMBER("slew", slew_per_s, HS_PER_SECOND, 1e-5, 100), ASSUMED("0.02 /s"), .help = "The fastest change of the flow asked for, as a share of design flow."},
    {SHARE("dead_band", dead_band), ASSUMED("0.005"), .help = "Changes up to this share of design flow are ignored."},
    {NUMBER("fail_safe", fail_safe_C, HS_TEMPERATURE, 0, 150), ASSUMED_AS("4 K under the GPU's `throttle`"),
     .help = "A die this hot sends the pumps to full speed at once."},
    {PERIOD("period", period_s), PUBLISHED("1 s"), .help = "The time between decisions (ProphetStor's fail-safe reacts within 1 s)."},
};
static const hs_section workload_section = {"workload", "The controller behind `control = \"workload\"`.", PARAMETERS(workload_parameters)};
#undef SPEC

#define SPEC hs_pump_spec
#define PUMP_SET \
    {COUNT("duty", duty, 1, 16), NEUTRAL("1"), .help = "Pumps that run together."}, \
    {COUNT("standby", standby, 0, 16), NEUTRAL("0"), .help = "Pumps that take over from one that trips."}, \
    {NUMBER("speed", speed, HS_FRACTION, 0, 1), NEUTRAL("0.9"), LIVE, \
     .help = "The speed under `control = \"speed\"`. An auto-sized pump gives design flow at 0.9."}, \
    {SHARE("min_speed", min_speed), NEUTRAL("0"), .help = "The slowest that a running pump may turn."}, \
    {NUMBER("flow_share", flow_share, HS_FRACTION, 0, 2), NEUTRAL("1"), LIVE, \
     .help = "Under flow or pressure control, the share of design flow that the set point stands for."}, \
    {DELAY("changeover", changeover_s), ASSUMED("2 s"), .help = "From a pump's trip to the standby's start."}, \
    {DELAY("ramp", ramp_s), ASSUMED("2 s"), .help = "From a pump's start to the speed that is needed."}, \
    {DELAY("coast_down", coast_down_s), ASSUMED("1 s"), .help = "From a pump's trip to its standstill."}, \
    {SHARE("start_failure", start_failure), BEST_CASE("0", "0.00059", PUBLISHED), .help = "The chance that a standby pump does not start when called. The typical one is INL/EXT-21-65055's, as others quote it."}, \
    {TABLE("curve", curve, 2, HS_FLOW, HS_PRESSURE), UNSET, \
     .help = "Datasheet points of flow and pressure rise, for one pump at full speed. Takes the place of `rated_flow` and `rated_head`."}, \
    {FLOW("rated_flow", rated_flow_m3_s), SIZED_AS("design flow at 90 % speed"), .help = "One pump's flow at full speed and `rated_head`."}, \
    {PRESSURE("rated_head", rated_head_Pa, 1), SIZED_AS("design flow at 90 % speed"), \
     .help = "The pressure rise at `rated_flow`. With no flow it is a third higher."}, \
    {NUMBER("efficiency", efficiency, HS_FRACTION, 0.05, 1), ASSUMED("0.75"), .help = "Hydraulic over electric power, at the rated point."}, \
    {NUMBER("fixed_loss", fixed_loss, HS_FRACTION, 0, 0.9), BEST_CASE("0", "0.05", ASSUMED), \
     .help = "The share of rated power that a running pump draws whatever its flow."}, \
    {FLAG("check_valve", check_valve), NEUTRAL("true"), .help = "Without one, coolant runs backwards through a stopped pump."}, \
    CONTROLLER(HS_FRACTION, HS_FRACTION, "0", 5, "speed for an error in flow or pressure as large as its design value"), \
    WIRING("ups"), \
    UPKEEP

static const char *const cdu_control_names[] = {"flow", "pressure", "speed", "delta-t", "workload", NULL};
static const hs_parameter cdu_pump_parameters[] = {
    {CHOICE("control", control, cdu_control_names), NEUTRAL("pressure"),
     .help = "What the pumps hold: the pod's flow, the pressure across its racks, a `speed`, a `delta_t`, or a flow that follows the workload."},
    {NUMBER("delta_t", delta_t_K, HS_DIFFERENCE, 0.1, 60), DERIVED_AS("the rise at design load and flow"), LIVE,
     .help = "The rise held under `control = \"delta-t\"`."},
    PUMP_SET,
};
static const hs_subsection cdu_pump_parts[] = {{"workload", HS_OPTIONAL, &workload_section}};
const hs_section hs_cdu_pump_section = {"CDU pump", "The pumps of one CDU, in parallel.", PARAMETERS(cdu_pump_parameters), SUBSECTIONS(cdu_pump_parts)};

static const char *const loop_control_names[] = {"flow", "pressure", "speed", NULL};
static const hs_parameter loop_pump_parameters[] = {
    {CHOICE("control", control, loop_control_names), NEUTRAL("flow"),
     .help = "\"flow\" holds design flow, and what the valves do not take bypasses them; "
             "\"pressure\" gives only what the valves take; \"speed\" holds `speed`."},
    {PRESSURE("head", head_Pa, 1), ASSUMED("250 kPa"), .help = "The loop's pressure loss at design flow."},
    {SHARE("held_pressure", held_pressure), ASSUMED("0.3"), .help = "Under pressure control, the share of `head` that is held across the valves."},
    {NUMBER("min_flow", min_flow_share, HS_FRACTION, 0.01, 1), ASSUMED("0.25"),
     .help = "Under pressure control, the share of design flow that a bypass keeps moving."},
    PUMP_SET,
};
const hs_section hs_loop_pump_section = {"loop pump", "The pumps of a loop, in parallel.", PARAMETERS(loop_pump_parameters)};
// clang-format on
