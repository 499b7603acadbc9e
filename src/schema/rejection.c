#include "schema/rejection.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_cooler_spec
#define COOLER_BANK \
    {COUNT("count", count, 1, 1000), NEUTRAL("1"), .help = "Units that share the load equally, so that some can be tripped."}, \
    {LIQUID_TEMPERATURE("leaving", leaving_C), UNSET, .help = "The rated leaving water, in place of `approach`."}, \
    {POWER("design_load", design_load_W, 1), SIZED_AS("the loop's"), .help = "The heat that all units reject at the rating point, at the loop's `delta_t`."}, \
    {NUMBER("rated_altitude", rated_altitude_m, HS_LENGTH, -500, 6000), SIZED_AS("the site's"), .help = "The altitude of the rating point."}, \
    {SHARE("min_speed", min_speed), ASSUMED("0.15"), .help = "Below this speed the fans cycle."}, \
    {NUMBER("still_air", still_air, HS_FRACTION, 0, 0.5), NEUTRAL("0"), .help = "The share of full air flow that draught keeps moving when fans stop."}, \
    {NUMBER("fouling", fouling, HS_FRACTION, 0, 100), BEST_CASE("0", "0.1", ASSUMED), LIVE, .help = "Added thermal resistance, as a share of the clean resistance."}, \
    {NUMBER("recirculation", recirculation_K, HS_DIFFERENCE, 0, 40), BEST_CASE("0 K", "1 K", ASSUMED), LIVE, .help = "How much warmer than outdoors the entering air is."}, \
    {DELAY("restart", restart_s), BEST_CASE("0 s", "20 s", ASSUMED), .help = "From the return of power until the fans turn."}, \
    {NUMBER("cycles", cycles, HS_PLAIN, 1.1, 50), ASSUMED("4"), .help = "Cycles of concentration: blowdown is evaporation / (cycles - 1)."}, \
    FEED(feed, "generator")

static const hs_parameter dry_cooler_parameters[] = {
    {NUMBER("approach", approach_K, HS_DIFFERENCE, -50, 60), ASSUMED_AS("6 K"), USUALLY(2, 25),
     .help = "Leaving water less dry-bulb at design load, design flow and full fan speed."},
    {AIR_TEMPERATURE("rated_dry_bulb", rated_air_C), SIZED_AS("the site's design dry-bulb"), .help = "The air of the rating point."},
    {NUMBER("air_rise", air_rise_K, HS_DIFFERENCE, 0.1, 100), ASSUMED_AS("half of entering water less dry-bulb"), .help = "How much the air warms at the rating point."},
    {POWER("fan_power", fan_power_W, 0), ASSUMED_AS("2 % of `design_load`"), .size = true, .help = "All fans at full speed."},
    {NUMBER("adiabatic", adiabatic, HS_FRACTION, 0, 0.98), NEUTRAL("0"), LIVE, .help = "How far wetted pads take the air from dry-bulb towards wet-bulb."},
    {AIR_TEMPERATURE("adiabatic_above", adiabatic_above_C), DERIVED_AS("the loop's supply less `approach`"), .help = "The dry-bulb above which the pads are wetted."},
    COOLER_BANK,
};
const hs_section hs_dry_cooler_section = {"dry cooler", "Finned coils with fans that hold the set point.", PARAMETERS(dry_cooler_parameters)};

static const hs_parameter tower_parameters[] = {
    {NUMBER("approach", approach_K, HS_DIFFERENCE, -50, 60), ASSUMED_AS("4 K"), USUALLY(1.5, 15),
     .help = "Leaving water less wet-bulb at design load, design flow and full fan speed."},
    {AIR_TEMPERATURE("rated_wet_bulb", rated_air_C), SIZED_AS("the site's design wet-bulb"), .help = "The air of the rating point."},
    {NUMBER("exchanger_approach", exchanger_approach_K, HS_DIFFERENCE, 0, 20), ASSUMED_AS("1.5 K on a loop; none in a plant"),
     .help = "What the plate exchanger between tower and loop adds at design load."},
    {POWER("fan_power", fan_power_W, 0), ASSUMED_AS("1 % of `design_load`"), .size = true, .help = "All fans at full speed."},
    COOLER_BANK,
};
const hs_section hs_tower_section = {"tower", "Evaporative towers with fans that hold the set point.", PARAMETERS(tower_parameters)};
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
