#include "schema/policy.h"

#include "schema/declare.h"

// clang-format off
const char *const hs_action_names[] = {
    "alarm", "cap-power", "checkpoint", "drain", "pause-admission", "hold-new-jobs", "cut-power", "swap", NULL};

#define CONDITION(inside) \
    {TEXT("signal", inside signal), REQUIRED, \
     .help = "A signal of the site, a loop, a pod, a rack, a node or a GPU, such as pod_flow_share, pod_supply_excess, pod_dew_point_margin, pod_leak, " \
             "pod_sensor_silent, pod_gpu_temperature_max, loop_margin, loop_chillers_running, loop_tank_charge, loop_spare_capacity or gpu_excess."}, \
    {TEXT("above", inside above), UNSET, .help = "The condition holds above this value, in the signal's unit."}, \
    {TEXT("below", inside below), UNSET, .help = "Or below this one."}, \
    {TEXT("hysteresis", inside hysteresis), UNSET, .help = "How far the signal must come back before the condition ends."}

#define SPEC hs_condition_spec
static const hs_parameter condition_parameters[] = {CONDITION()};
static const hs_section condition_section = {"condition", "A further condition that must hold too.", PARAMETERS(condition_parameters)};
#undef SPEC

#define SPEC hs_rule_spec
static const hs_parameter rule_parameters[] = {
    {TEXT("name", name), UNSET, .help = "Names the rule in events and in paths."},
    CONDITION(condition.),
    {FIELD("action", actions, HS_TYPE_CHOICES), .choices = hs_action_names, REQUIRED,
     .help = "What is done while the rule holds. A drain waits for a checkpoint under way. "
             "Pausing admission also holds back restarts, which holding new jobs does not. "
             "A swap moves a job off the nodes if it has spares or may shrink."},
    {NUMBER("power_cap", power_cap, HS_FRACTION, HS_LOWEST_POWER_CAP, 1), ASSUMED("0.7"), .help = "For cap-power: the share of `gpu.power` allowed."},
    {DELAY("for", for_s), NEUTRAL("0 s"), .help = "How long the conditions must hold, at every look, before the rule acts."},
    {PERIOD("poll", poll_s), DERIVED_AS("the policy's"), .help = "The time between looks at the signal."},
    {DELAY("latency", latency_s), DERIVED_AS("the policy's"), .help = "From the look to the action, and to its end."},
    {DELAY("hold", hold_s), NEUTRAL("0 s"), .help = "The least time for which the action stays in force."},
};
static const hs_subsection rule_parts[] = {{"and", HS_ANY, &condition_section}};
static const hs_section rule_section = {
    "rule", "A condition and an action. It is judged for each of the smallest things whose signals it reads: node, rack, pod or loop.",
    PARAMETERS(rule_parameters), SUBSECTIONS(rule_parts)};
#undef SPEC

#define SPEC hs_policy_spec
static const hs_parameter policy_parameters[] = {
    PRESET,
    {FIELD("on", on, HS_TYPE_TEXTS), DERIVED_AS("all pods"), .help = "The pods that it protects, such as \"pods.main[0-3]\"."},
    {PERIOD("poll", poll_s), ASSUMED("5 s"), .help = "The time between looks at the signals."},
    {DELAY("latency", latency_s), ASSUMED("1 s"), .help = "From a look to the action."},
};
static const hs_subsection policy_parts[] = {{"rule", HS_ANY, &rule_section}};
const hs_section hs_policy_section = {"policy", "Rules that protect the work or the hardware.", PARAMETERS(policy_parameters), SUBSECTIONS(policy_parts)};
// clang-format on
