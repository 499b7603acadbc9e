#include "schema/tank.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_tank_spec
static const char *const placement_names[] = {"parallel", "series", "return", "chiller", NULL};
static const hs_parameter tank_parameters[] = {
    {COUNT("count", count, 1, HS_MOST_TANKS), NEUTRAL("1"), .help = "Like tanks side by side, each with its own valve. With `placement = \"chiller\"` there is one for each chiller."},
    {NUMBER("volume", volume_m3, HS_VOLUME, 0, 1e6), SIZED_AS("from `capacity`, or its share of the hand formula's, until the chillers are back at full capacity"),
     .help = "Of each tank. 0 stands for none."},
    {NUMBER("capacity", capacity_J, HS_ENERGY, 0, 1e15), UNSET,
     .help = "In place of `volume`, the usable cooling of each, as in \"500 ton-h\": what it gives at the loop's design return and its own `efficiency`."},
    {FLAG("mixed", mixed), NEUTRAL("false"), .help = "A buffer vessel that is fully mixed, so that `efficiency` does not apply."},
    {NUMBER("height", height_m, HS_LENGTH, 0.1, 200), ASSUMED_AS("twice the diameter"), .help = "The depth of the water."},
    {NUMBER("efficiency", efficiency, HS_FRACTION, 0.2, 1), ASSUMED("0.8"), USUALLY(0.5, 0.95),
     .help = "The share of the volume delivered at design flow before the outlet has risen by a tenth of an inlet step."},
    {CHOICE("placement", placement, placement_names), NEUTRAL("parallel"), .help = "Across supply and return; in the supply line; in the return, ahead of all cooling; or in each chiller's outlet."},
    {DELAY("valve_time", valve_time_s), BEST_CASE("0 s", "30 s", ASSUMED), .help = "How long parallel tanks' valves take to pass the whole flow. Without power they stay where they are."},
    TEMPERATURE_CONTROLLER("a parallel tank's valve"),
    WIRING("ups"),
    UPKEEP,
    COST_PER("m3"),
    {NUMBER("trickle", trickle, HS_FRACTION, 0, 0.5), NEUTRAL("0"), .help = "The share of design flow that keeps a full parallel tank fresh."},
    {SHARE("recharge_flow", recharge_flow), ASSUMED("0.25"), .help = "The most that recharges the parallel tanks, as a share of design flow."},
    {LIQUID_TEMPERATURE("charge_temperature", charge_C), DERIVED_AS("the loop's supply"),
     .help = "A parallel tank charged colder than the supply is blended with return water."},
    {SHARE("charge", charge), BEST_CASE("1", "0.985", ASSUMED), .help = "The charge at the start: cold water below, design return above. A parallel tank recharges once it is under 0.98."},
    {TABLE("profile", profile, 1, HS_TEMPERATURE), UNSET, .help = "Starting temperatures of equal layers from top to bottom, in place of `charge`."},
    {NUMBER("wall_loss", wall_loss_W_K, HS_CONDUCTANCE, 0, 1e8), BEST_CASE("0 W/K", "0.6", ASSUMED), OF("volume"), .help = "Between the whole tank and outdoor air."},
    {NUMBER("diffuser_height", diffuser_height_m, HS_LENGTH, 0.001, 20), ASSUMED_AS("a twentieth of `height`"),
     .help = "The inlet's opening, for the Froude number."},
    {NUMBER("diffuser_length", diffuser_length_m, HS_LENGTH, 0.01, 1e4), ASSUMED_AS("round a circle of half the tank's area"),
     .help = "The inlet's length, for the Froude number."},
    {COUNT("cells", cells, 20, HS_MOST_TANK_CELLS), NEUTRAL("100"), .help = "The resolution. Mixing comes from `efficiency`, not from this."},
};
const hs_section hs_tank_section = {"tank", "Tanks, which are stratified and warm at the top unless they are `mixed`.", PARAMETERS(tank_parameters)};
// clang-format on
