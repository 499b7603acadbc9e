#include "schema/rejection.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_cooler_rating_spec
#define POINT(air, words) \
    {LIQUID_TEMPERATURE("entering", entering_C), REQUIRED, .help = "The water that enters."}, \
    {LIQUID_TEMPERATURE("leaving", leaving_C), REQUIRED, .help = "The water that leaves."}, \
    {AIR_TEMPERATURE(air, air_C), REQUIRED, .help = (words)}, \
    {FLOW("flow", flow_m3_s), SIZED_AS("the loop's design flow"), .help = "Through all the units together."}, \
    {NUMBER("fan_speed", fan_speed, HS_FRACTION, 0.01, 1), NEUTRAL("1"), .help = "As a share of full speed."}
static const hs_parameter dry_rating_parameters[] = {POINT("dry_bulb", "The air that enters.")};
static const hs_section dry_rating_section = {
    "dry cooler rating", "A datasheet's or a measured point, in place of `approach`. Several are fitted together.", PARAMETERS(dry_rating_parameters)};
static const hs_parameter wet_rating_parameters[] = {POINT("wet_bulb", "Of the air that enters.")};
static const hs_section wet_rating_section = {
    "tower rating", "A datasheet's or a measured point, in place of `approach`. Several are fitted together.", PARAMETERS(wet_rating_parameters)};
#undef SPEC

#define SPEC hs_cooler_spec
#define VISCOSITY \
    {TEXT("rated_coolant", rated_coolant), UNSET, .help = "The coolant for which the rating was given, such as \"water\", if it is not the loop's."}, \
    {NUMBER("viscosity_exponent", viscosity_exponent, HS_PLAIN, 0, 1), .fallback = "0.45", .basis = HS_DERIVED, \
     .help = "The coolant's film conducts as its viscosity to minus this power: Reynolds to the 0.85, by Prandtl to the 0.4."}
#define COIL \
    {LIQUID_TEMPERATURE("leaving", leaving_C), UNSET, .help = "The rated leaving water, in place of `approach`."}, \
    {NUMBER("rated_altitude", rated_altitude_m, HS_LENGTH, -500, 6000), SIZED_AS("the site's"), .help = "The altitude of the rating point."}, \
    {SHARE("min_speed", min_speed), ASSUMED("0.15"), .help = "Below this speed the fans cycle."}, \
    {NUMBER("max_speed", max_speed, HS_FRACTION, 0.01, 1), NEUTRAL("1"), LIVE, .help = "The most that the fans may run at, as under a limit on noise."}, \
    {NUMBER("fouling", fouling, HS_FRACTION, 0, 100), BEST_CASE("0", "0.1", ASSUMED), LIVE, .help = "Added thermal resistance, as a share of the clean resistance."}, \
    {NUMBER("recirculation", recirculation_K, HS_DIFFERENCE, 0, 40), BEST_CASE("0 K", "1 K", ASSUMED), LIVE, .help = "How much warmer than outdoors the entering air is."}, \
    TEMPERATURE_CONTROLLER("fan speed"), \
    FEED_FORWARD
#define COOLER_BANK \
    {COUNT("count", count, 1, 1000), NEUTRAL("1"), .help = "Units that share the load equally, so that some can be tripped."}, \
    {POWER("design_load", design_load_W, 1), SIZED_AS("the loop's"), .help = "The heat that all units reject at the rating point, at the loop's `delta_t`."}, \
    COIL, \
    {NUMBER("still_air", still_air, HS_FRACTION, 0, 0.5), NEUTRAL("0"), .help = "The share of full air flow that draught keeps moving when fans stop."}, \
    {DELAY("restart", restart_s), BEST_CASE("0 s", "20 s", ASSUMED), .help = "From the return of power until the fans turn."}, \
    {NUMBER("cycles", cycles, HS_PLAIN, 1.1, 50), ASSUMED("4"), .help = "Cycles of concentration: blowdown is evaporation / (cycles - 1)."}, \
    WIRING("generator"), \
    UPKEEP, \
    COST_PER("kw")

static const hs_parameter free_cooling_parameters[] = {
    {NUMBER("approach", approach_K, HS_DIFFERENCE, -50, 60), ASSUMED_AS("12 K"), USUALLY(4, 30), .help = "Leaving water less dry-bulb when the coils alone carry `design_load`."},
    {POWER("design_load", design_load_W, 1), SIZED_AS("the group's chillers' capacity"), .help = "The heat that all the group's coils reject at the rating point."},
    {AIR_TEMPERATURE("rated_dry_bulb", rated_air_C), DERIVED_AS("12 K under the loop's supply"), .help = "The air of the rating point."},
    {NUMBER("air_rise", air_rise_K, HS_DIFFERENCE, 0.1, 100), ASSUMED_AS("half of entering water less dry-bulb"), .help = "How much the air warms at the rating point."},
    {POWER("fan_power", fan_power_W, 0), ASSUMED_AS("2 % of `design_load`"), .size = true, .help = "All fans at full speed."},
    VISCOSITY,
    COIL,
};
const hs_section hs_free_cooling_section = {
    "free-cooling coil", "A coil in each chiller, ahead of its evaporator. It works only while that machine could run its compressor.", PARAMETERS(free_cooling_parameters)};

static const hs_parameter dry_cooler_parameters[] = {
    {NUMBER("approach", approach_K, HS_DIFFERENCE, -50, 60), ASSUMED_AS("6 K"), USUALLY(2, 25),
     .help = "Leaving water less dry-bulb at design load, design flow and full fan speed."},
    {AIR_TEMPERATURE("rated_dry_bulb", rated_air_C), SIZED_AS("the site's design dry-bulb"), .help = "The air of the rating point."},
    {NUMBER("air_rise", air_rise_K, HS_DIFFERENCE, 0.1, 100), ASSUMED_AS("half of entering water less dry-bulb"), .help = "How much the air warms at the rating point."},
    {POWER("fan_power", fan_power_W, 0), ASSUMED_AS("2 % of `design_load`"), .size = true, .help = "All fans at full speed."},
    {NUMBER("adiabatic", adiabatic, HS_FRACTION, 0, 0.98), NEUTRAL("0"), LIVE, .help = "How far wetted pads take the air from dry-bulb towards wet-bulb."},
    {AIR_TEMPERATURE("adiabatic_above", adiabatic_above_C), DERIVED_AS("the loop's supply less `approach`"), .help = "The dry-bulb above which the pads are wetted."},
    VISCOSITY,
    COOLER_BANK,
};
static const hs_subsection dry_cooler_parts[] = {{"rating", HS_ANY, &dry_rating_section}};
const hs_section hs_dry_cooler_section = {"dry cooler", "Finned coils with fans that hold the set point.", PARAMETERS(dry_cooler_parameters), SUBSECTIONS(dry_cooler_parts)};

static const hs_parameter tower_parameters[] = {
    {NUMBER("approach", approach_K, HS_DIFFERENCE, -50, 60), ASSUMED_AS("4 K"), USUALLY(1.5, 15),
     .help = "Leaving water less wet-bulb at design load, design flow and full fan speed."},
    {AIR_TEMPERATURE("rated_wet_bulb", rated_air_C), SIZED_AS("the site's design wet-bulb"), .help = "The air of the rating point."},
    {NUMBER("exchanger_approach", exchanger_approach_K, HS_DIFFERENCE, 0, 20), ASSUMED_AS("1.5 K on a loop; none in a plant"),
     .help = "What the plate exchanger between tower and loop adds at design load."},
    {POWER("fan_power", fan_power_W, 0), ASSUMED_AS("1 % of `design_load`"), .size = true, .help = "All fans at full speed."},
    {NUMBER("latent_share", latent_share, HS_FRACTION, 0, 2), UNSET, .help = "Evaporate 1.5 L for each kWh of this share of the heat, in place of what the air takes up."},
    COOLER_BANK,
};
static const hs_subsection tower_parts[] = {{"rating", HS_ANY, &wet_rating_section}};
const hs_section hs_tower_section = {"tower", "Evaporative towers with fans that hold the set point.", PARAMETERS(tower_parameters), SUBSECTIONS(tower_parts)};
#undef SPEC

#define SPEC hs_economiser_spec
static const hs_parameter economiser_parameters[] = {
    {NUMBER("approach", approach_K, HS_DIFFERENCE, 0.05, 30), ASSUMED("1.5 K"), .help = "Leaving water less the plant's supply, at design load and flow."},
    {NUMBER("margin", margin_K, HS_DIFFERENCE, 0, 50), ASSUMED("1 K"),
     .help = "It starts to help when the plant's supply is this far under the loop's return, and is fully open at twice that."},
};
const hs_section hs_economiser_section = {"economiser", "A plate exchanger to the loop's `plant`, ahead of the chillers.", PARAMETERS(economiser_parameters)};
#undef SPEC

#define SPEC hs_export_spec
static const hs_parameter export_parameters[] = {
    {POWER("demand", demand_W, 0), REQUIRED, LIVE, .help = "The most heat that the taker wants."},
    {LIQUID_TEMPERATURE("temperature", temperature_C), ASSUMED("25 C"), LIVE, .help = "The water that comes from the taker."},
    {SHARE("effectiveness", effectiveness), ASSUMED("0.8"), .help = "How far the exchanger can take the loop's return towards `temperature`."},
};
const hs_section hs_export_section = {"export", "Heat sold or reused, taken first from the return.", PARAMETERS(export_parameters)};
// clang-format on
