#include "schema/room.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_air_handler_spec
static const hs_parameter air_handler_parameters[] = {
    {COUNT("count", count, 1, 1000), NEUTRAL("1"), .help = "Units that share the load equally."},
    {POWER("capacity", capacity_W, 1), SIZED_AS("its share of the room's design load, and a fifth more"),
     .help = "One unit with its valve open, at the room's and the loop's set points."},
    {POWER("fan_power", fan_power_W, 0), ASSUMED_AS("5 % of `capacity`"), .size = true, .help = "One unit's fans at full speed. They slow with the room's load."},
    {DELAY("restart", restart_s), BEST_CASE("0 s", "20 s", ASSUMED), .help = "From the return of power until the fans turn."},
    WIRING("generator"),
    UPKEEP,
    COST_PER("kw"),
};
static const hs_section air_handler_section = {"air handler", "Coils with valves that hold the room's temperature.", PARAMETERS(air_handler_parameters)};
#undef SPEC

#define SPEC hs_rear_door_spec
static const hs_parameter rear_door_parameters[] = {
    {NUMBER("share", share, HS_FRACTION, 0.01, 1), ASSUMED("0.8"), .help = "The share of the room's design load that the doors take at the set points."},
    {NUMBER("conductance", conductance_W_K, HS_CONDUCTANCE, 1e-3, 1e10), SIZED_AS("from `share`"), .help = "All doors' heat over (rack exhaust - entering water)."},
};
static const hs_section rear_door_section = {"rear door", "Passive coils in the racks' exhaust. They need no power but the loop's pumps.", PARAMETERS(rear_door_parameters)};
#undef SPEC

#define SPEC hs_room_spec
static const hs_parameter room_parameters[] = {
    {AIR_TEMPERATURE("temperature", temperature_C), PUBLISHED("27 C"), LIVE,
     .help = "The air at the racks' inlets; the default is the top of ASHRAE's recommended range. "
             "It is a set point with air handlers, and fixed with neither those nor rear doors."},
    {AIR_TEMPERATURE("dew_point", dew_point_C), ASSUMED("12 C"), LIVE, .help = "Coolant below it would sweat."},
    {AIR_TEMPERATURE("limit", limit_C), UNSET, .help = "The warmest air allowed at the racks' inlets."},
    {TEXT("loop", loop), DERIVED_AS("the pods' `air_loop`"), .help = "The loop of the air handlers and rear doors."},
    {NUMBER("air_rise", air_rise_K, HS_DIFFERENCE, 1, 40), ASSUMED("12 K"), .help = "From rack inlet to exhaust at design load."},
    {NUMBER("volume", volume_m3, HS_VOLUME, 1, 1e8), ASSUMED_AS("25 m3 for each rack"), .size = true, .help = "The room's air."},
    {NUMBER("mass", mass_J_K, HS_HEAT_CAPACITY, 0, 1e13), ASSUMED_AS("200 kJ/K for each rack"), .size = true,
     .help = "The metal and structure that follow the air."},
    {PERIOD("mass_time", mass_time_s), ASSUMED("5 min"), .help = "The time constant with which they follow it."},
};
static const hs_subsection room_parts[] = {
    {"air_handler", HS_OPTIONAL, &air_handler_section},
    {"rear_door", HS_OPTIONAL, &rear_door_section},
};
const hs_section hs_room_section = {"room", "The air round the racks, as one well-mixed volume.", PARAMETERS(room_parameters), SUBSECTIONS(room_parts)};
// clang-format on
