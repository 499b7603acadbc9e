#include "schema/pod.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_rating_spec
static const hs_parameter rating_parameters[] = {
    {POWER("capacity", capacity_W, 1), SIZED_AS("the CDU's share of the design load"), .help = "The heat moved at this point."},
    {NUMBER("approach", approach_K, HS_DIFFERENCE, 0.05, 60), ASSUMED_AS("4 K; to air, 10 K"),
     .help = "Secondary supply less the entering facility water or room air."},
    {FLOW("flow", flow_m3_s), SIZED_AS("in proportion to the design flow"), .help = "The secondary flow."},
    {FLOW("facility_flow", facility_flow_m3_s), SIZED_AS("in proportion to the facility's design flow"),
     .help = "The flow of facility water, or of air."},
};
static const hs_section rating_section = {"rating", "A datasheet point of the CDU's exchanger. Several are fitted together.", PARAMETERS(rating_parameters)};
#undef SPEC

#define SPEC hs_valve_spec
static const char *const trim_names[] = {"matched", "linear", "equal-percentage", "quick-opening", NULL};
static const hs_parameter valve_parameters[] = {
    {DELAY("stroke", stroke_s), ASSUMED("30 s"), .help = "From shut to fully open."},
    {SHARE("opening", opening), UNSET, LIVE, .help = "Holds the valve here, in place of controlling the supply."},
    {CHOICE("characteristic", characteristic, trim_names), ASSUMED("matched"),
     .help = "How its flow follows its opening. \"matched\" makes the CDU's duty proportional to the opening. With an `authority` the default is \"equal-percentage\"."},
    {NUMBER("authority", authority, HS_FRACTION, 0.01, 1), ASSUMED("0.5"), .help = "The open valve's share of the pressure lost across it and the exchanger."},
    {NUMBER("rangeability", rangeability, HS_PLAIN, 2, 1000), ASSUMED("50"), .help = "An equal-percentage valve's greatest flow over the least that it controls."},
    TEMPERATURE_CONTROLLER("opening"),
    FEED_FORWARD,
    WIRING("ups"),
    UPKEEP,
};
static const hs_section valve_section = {"valve", "The valve that holds the CDU's supply. Without power it stays where it is.", PARAMETERS(valve_parameters)};
#undef SPEC

#define SPEC hs_filter_spec
static const hs_parameter filter_parameters[] = {
    {PRESSURE("drop", drop_Pa, 0), BEST_CASE("0 kPa", "30 kPa", ASSUMED), .help = "The clean loss at the CDU's design flow. It goes with flow and viscosity."},
    {NUMBER("loading", loading, HS_PLAIN, 1, 1e4), BEST_CASE("1", "2", ASSUMED), LIVE, .help = "The loss as a multiple of the clean loss."},
};
static const hs_section filter_section = {"filter", "The CDU's filter.", PARAMETERS(filter_parameters)};
#undef SPEC

#define SPEC hs_cdu_spec
static const char *const placement_names[] = {"in-row", "in-rack", NULL};
static const char *const sink_names[] = {"water", "air", NULL};
static const hs_parameter cdu_parameters[] = {
    PRESET,
    {COUNT("count", count, 1, HS_MOST_CDUS), NEUTRAL("1"), .help = "CDUs that run together on one header."},
    {COUNT("redundant", redundant, 0, HS_MOST_CDUS - 1), NEUTRAL("0"), .help = "How many of them auto-sizing takes to be lost: 1 for N+1."},
    {CHOICE("placement", placement, placement_names), NEUTRAL("in-row"), .help = "\"in-rack\" gives each rack `count` CDUs and a circuit of its own."},
    {CHOICE("rejects_to", rejects_to, sink_names), NEUTRAL("water"), .help = "\"air\" is a liquid-to-air CDU, which loads the room."},
    {LIQUID_TEMPERATURE("supply", supply_C), DERIVED_AS("the facility supply or the room, plus the rated approach"), LIVE,
     .help = "The secondary supply that the valve holds."},
    {NUMBER("dew_point_margin", dew_point_margin_K, HS_DIFFERENCE, -50, 20), ASSUMED("2 K"),
     .help = "The supply is kept this far above the room's dew point."},
    {NUMBER("film_exponent", film_exponent, HS_PLAIN, 0, 1), ASSUMED("0.8"),
     .help = "Each side's heat transfer goes with its flow to this power. The sides are equal at the first rating point."},
    {POWER("fan_power", fan_power_W, 0), SIZED_AS("to air, 2 % of the rated heat; otherwise none"), .help = "A liquid-to-air CDU's fans at full speed."},
    UPKEEP,
    COST_PER("kw"),
};
static const hs_subsection cdu_parts[] = {
    {"rating", HS_SOME, &rating_section},
    {"pump", HS_ALWAYS, &hs_cdu_pump_section},
    {"valve", HS_ALWAYS, &valve_section},
    {"filter", HS_ALWAYS, &filter_section},
};
static const hs_section cdu_section = {
    "cdu", "Coolant distribution units. In a list, the first group's supply, placement, sink and flow control serve all.",
    PARAMETERS(cdu_parameters), SUBSECTIONS(cdu_parts)};
#undef SPEC

#define SPEC hs_facility_spec
static const hs_parameter facility_parameters[] = {
    {LIQUID_TEMPERATURE("supply", supply_C), ASSUMED_AS("6 K under the CDU's supply, or 26 C"), LIVE, .help = "The water that enters the CDUs."},
    {NUMBER("flow", flow_m3_s, HS_FLOW, 0, 1e4), SIZED_AS("the CDUs' rated `facility_flow`, and at least the pod's design flow"), LIVE, .help = "The most that one pod can draw."},
    {TEXT("coolant", coolant), NEUTRAL("water"), .help = "As the pod's `coolant`."},
};
static const hs_section facility_section = {"facility", "Fixed facility water, in place of `loop`, to study a pod alone.", PARAMETERS(facility_parameters)};
#undef SPEC

#define SPEC hs_sensor_spec
static const hs_parameter sensor_parameters[] = {
    {DELAY("lag", lag_s), ASSUMED_AS("none, or 5 s if the valve has a `gain`"), TYPICALLY("5 s", ASSUMED),
     .help = "The time constant of the supply temperature sensor, with the exchanger's own. An ideal valve follows that much, and `dead_time`, behind."},
    DEAD_TIME,
    FLOW_LAG,
    {NUMBER("noise", noise_K, HS_DIFFERENCE, 0, 20), BEST_CASE("0 K", "0.1 K", ASSUMED), .help = "The standard deviation of the supply temperature that policies and controllers read."},
    {SHARE("flow_noise", flow_noise), BEST_CASE("0", "0.01", ASSUMED), .help = "The same for flow, as a share of design flow."},
    UPKEEP,
};
static const hs_section sensor_section = {"sensor", "The pod's supply temperature and flow sensors.", PARAMETERS(sensor_parameters)};
#undef SPEC

#define SPEC hs_map_spec
static const hs_parameter map_parameters[] = {
    {FIELD("file", file, HS_TYPE_FILE), REQUIRED, .help = "A table with a row for each host, and columns for its CDU, rack and name."},
    HINT(hosts, "Only these hosts: a hostlist in which * stands for anything, such as \"gpu*\" or \"dgx[001-128]\"."),
    HINT(cdu_column, "The heading of the file's CDUs, if it is not plain."),
    HINT(rack_column, "The same for racks."),
    HINT(host_column, "And for hostnames."),
};
static const hs_section map_section = {
    "map", "The names of the pods' CDUs, racks and nodes. It also gives the counts of pods, CDUs, racks and nodes that the scenario leaves out.",
    PARAMETERS(map_parameters)};
#undef SPEC

#define SPEC hs_pod_spec
static const hs_parameter pod_parameters[] = {
    {COUNT("count", count, 1, 100000), NEUTRAL("1"), .help = "Identical pods."},
    {TEXT("loop", loop), UNSET, .help = "The loop that cools the CDUs."},
    {NUMBER("distance", distance_m, HS_LENGTH, 0, 1e4), NEUTRAL("0 m"), .help = "The pipe between these pods and where the loop's `limit` applies, one way."},
    {NUMBER("branch_volume", branch_volume_m3, HS_VOLUME, 0, 1e5), ASSUMED_AS("`distance` there and back, at 2 m/s"), .size = true,
     .help = "The loop's water in that pipe, for all these pods. It is not part of the loop's `volume`."},
    {TEXT("air_loop", air_loop), UNSET, .help = "The loop that takes the racks' heat to air, unless the room has its own air handlers or rear doors."},
    {TEXT("coolant", coolant), NEUTRAL("pg25"),
     .help = "\"water\"; glycol by volume, such as \"pg25\" or \"eg30\"; by mass, such as \"pg25-mass\"; or a name from `coolants`."},
    {NUMBER("volume", volume_m3, HS_VOLUME, 1e-5, 1e4), ASSUMED_AS("one minute of design flow"), .size = true,
     .help = "One pod's coolant outside the plates, half on the supply side and half on the return."},
    {NUMBER("mixed_share", mixed_share, HS_FRACTION, 0.01, 1), ASSUMED("0.2"), .help = "The share of `volume` that is stirred; the rest moves as a plug."},
    {PRESSURE("piping_drop", piping_drop_Pa, 0), BEST_CASE("0 kPa", "40 kPa", ASSUMED), .help = "The loss between CDUs and racks at design flow."},
    {NUMBER("reservoir", reservoir_m3, HS_VOLUME, 0, 1e3), ASSUMED_AS("a twentieth of `volume`"), .size = true,
     .help = "What can leak from a circuit before its pumps trip on low level."},
};
static const hs_subsection pod_parts[] = {
    {"map", HS_OPTIONAL, &map_section},
    {"facility", HS_OPTIONAL, &facility_section},
    {"cdu", HS_SOME, &cdu_section},
    {"rack", HS_SOME, &hs_rack_section},
    {"gpu", HS_ALWAYS, &hs_gpu_section},
    {"plate", HS_ALWAYS, &hs_plate_section},
    {"sensor", HS_ALWAYS, &sensor_section},
};
const hs_section hs_pod_section = {"pod", "One secondary loop: its CDUs and the racks they serve.", PARAMETERS(pod_parameters), SUBSECTIONS(pod_parts)};
// clang-format on
