#include "schema/chiller.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_chiller_spec
static const char *const condenser_names[] = {"air", "water", NULL};
static const hs_parameter chiller_parameters[] = {
    {COUNT("count", count, 1, HS_MOST_CHILLERS), NEUTRAL("1"), .help = "Identical chillers."},
    {POWER("capacity", capacity_W, 1), SIZED_AS("from `capacity_table`, or the design load shared by all the loop's chillers, and a tenth more"),
     .help = "One chiller's cooling at its rating point."},
    {CHOICE("condenser", condenser, condenser_names), NEUTRAL("air"), .help = "\"water\" rejects heat to the loop's `plant`."},
    WIRING("generator"),
    UPKEEP,
    COST_PER("kw"),
    {MONEY("rapid_restart_cost", rapid_restart_cost), UNSET, .help = "For `risk`: what `rapid_restart` adds to each, if it is given."},
    {NUMBER("cop", cop, HS_COP, 0.5, 30), .automatic = "3.0 air-cooled (Carrier 30XA), 6.33 water-cooled (Trane CVHF), from EnergyPlus data sets",
     .basis = HS_PUBLISHED, .help = "Cooling over electric power at the rating point, an air-cooled machine's fans included. It may be given as \"0.56 kW/ton\" or \"10.2 EER\"."},
    {LIQUID_TEMPERATURE("rated_supply", rated_supply_C), .automatic = "6.67 C air-cooled, 5.56 C water-cooled, as for `cop`",
     .basis = HS_PUBLISHED, .help = "Leaving water at the rating point."},
    {AIR_TEMPERATURE("rated_condenser", rated_condenser_C), .automatic = "35 C air-cooled, 29.44 C water-cooled, as for `cop`",
     .basis = HS_PUBLISHED, .help = "Air or water entering the condenser at the rating point."},
    {NUMBER("min_lift", min_lift_K, HS_DIFFERENCE, 1, 80), ASSUMED("15 K"), .help = "The least difference between condensing and evaporating temperature."},
    {NUMBER("no_load_power", no_load_power, HS_FRACTION, 0, 0.9), ASSUMED("0.1"), .help = "The share of full-load power that does not fall with load."},
    {NUMBER("derating", derating_per_K, HS_PER_KELVIN, 0, 0.1), BEST_CASE("0 /K", "0.01 /K", ASSUMED), .help = "Capacity lost for each kelvin of lift above the rating point."},
    {NUMBER("recirculation", recirculation_K, HS_DIFFERENCE, 0, 40), BEST_CASE("0 K", "2 K", ASSUMED), LIVE, .help = "How much warmer than outdoors the air at an air-cooled condenser is."},
    {TABLE("capacity_table", capacity_table, 3, HS_TEMPERATURE, HS_TEMPERATURE, HS_POWER), UNSET,
     .help = "The maker's rows of leaving water, air or water entering the condenser, and capacity: every pairing of those temperatures. It takes the place of `derating`."},
    {TABLE("capacity_curve", capacity_curve, 1, HS_PLAIN), UNSET,
     .help = "Six EnergyPlus coefficients of 1, x, x^2, y, y^2 and xy; x is leaving water and y entering condenser fluid, in C. "
             "With the next four keys it takes the place of the lift-based model."},
    {TABLE("power_curve", power_curve, 1, HS_PLAIN), UNSET, .help = "Six more, for the energy input ratio."},
    {TABLE("part_load_curve", part_load_curve, 1, HS_PLAIN), UNSET, .help = "Three coefficients of power against part-load ratio."},
    {TABLE("curve_supply_range", curve_supply_range, 1, HS_TEMPERATURE), UNSET, .help = "The lowest and highest x. The curves are held there, with a warning."},
    {TABLE("curve_condenser_range", curve_condenser_range, 1, HS_TEMPERATURE), UNSET, .help = "The lowest and highest y."},
    {NUMBER("min_part_load", min_part_load, HS_FRACTION, 0.001, 1), ASSUMED("0.15"), .help = "Below this load the compressor cycles."},
    {SHARE("min_unloading", min_unloading), NEUTRAL("0"), .help = "EnergyPlus's minimum unloading ratio: below this load, hot gas is bypassed and power falls no further."},
    {NUMBER("max_part_load", max_part_load, HS_FRACTION, 0.1, 2), NEUTRAL("1"), .help = "EnergyPlus's maximum part-load ratio: the most that it gives, as a share of its capacity."},
    {DELAY("start_delay", start_delay_s), BEST_CASE("0 s", "2 min", ASSUMED), .help = "From the call of an idle machine to its compressor's start."},
    {DELAY("restart", restart_s), ASSUMED("4 min"), .help = "From the return of power, or the end of a trip, to the compressor's start."},
    {DELAY("rapid_restart", rapid_restart_s), UNSET, .help = "Takes the place of `restart` after a short loss of power; about 45 s for a Trane RTAE."},
    {DELAY("rapid_within", rapid_within_s), ASSUMED("2 min"), .help = "The longest loss of power that `rapid_restart` covers."},
    {DELAY("ramp", ramp_s), ASSUMED("2 min"), .help = "From the compressor's start to full capacity."},
    {DELAY("stagger", stagger_s), BEST_CASE("0 s", "15 s", ASSUMED), .help = "The least time between two compressors' starts."},
    {SHARE("restart_failure", restart_failure), BEST_CASE("0", "0.0051", PUBLISHED), .help = "The chance that a restart fails, and takes `restart` again. The typical one is INL/EXT-21-65055's, as others quote it."},
    {COUNT("restart_attempts", restart_attempts, 1, 100), ASSUMED("3"), .help = "Failed restarts or safety trips in a row, after which it locks out until restored."},
    {DELAY("min_run", min_run_s), ASSUMED("5 min"), .help = "Staging leaves it on at least this long."},
    {DELAY("min_off", min_off_s), ASSUMED("5 min"), .help = "Once staged off, it stays off at least this long."},
    {DELAY("start_to_start", start_to_start_s), BEST_CASE("0 s", "10 min", ASSUMED), .help = "The least time between its own starts, restarts included."},
    {SHARE("min_flow", min_flow), BEST_CASE("0", "0.3", ASSUMED), .help = "Under variable-primary pumping it trips below this share of its design flow."},
    {NUMBER("max_flow", max_flow, HS_FRACTION, 0.5, 100), NO_LIMIT("1.5", ASSUMED),
     .help = "Under variable-primary pumping, the most that it passes, as a share of its design flow. Any more goes by uncooled, and calls another."},
    {LIQUID_TEMPERATURE("restart_limit", restart_limit_C), NO_LIMIT("45 C", ASSUMED), .help = "It does not start while the water that enters it is warmer than this."},
    {DELAY("low_flow_delay", low_flow_delay_s), ASSUMED("10 s"), .help = "How long the flow may stay low before that trip."},
    {NUMBER("condenser_limit", condenser_limit_C, HS_TEMPERATURE, 0, 100), ASSUMED_AS("52 C air-cooled, 45 C water-cooled, and at least 5 K over `rated_condenser`"),
     .help = "The high-pressure cut-out: it trips when the air or water entering the condenser passes this."},
    {PRESSURE("primary_head", primary_head_Pa, 0), ASSUMED("100 kPa"), .help = "Under primary-secondary pumping, the pressure rise of its own pump."},
    TEMPERATURE_CONTROLLER("load, as a share of its capacity,"),
    FEED_FORWARD,
};
static const hs_subsection chiller_parts[] = {{"free_cooling", HS_OPTIONAL, &hs_free_cooling_section}};
const hs_section hs_chiller_section = {"chiller", "Chillers, in parallel, after any free cooling.", PARAMETERS(chiller_parameters), SUBSECTIONS(chiller_parts)};
#undef SPEC

#define SPEC hs_staging_spec
static const char *const after_outage_names[] = {"those-called", "all", NULL};
static const hs_parameter staging_parameters[] = {
    {NUMBER("up", up, HS_FRACTION, 0.1, 1.5), ASSUMED("0.9"), .help = "A chiller is added when the load is above this share of those called."},
    {NUMBER("down", down, HS_FRACTION, 0.05, 1.5), ASSUMED_AS("0.1 under `up`"), .help = "One is shed when the load is below this share of those that would remain."},
    {DELAY("up_delay", up_delay_s), ASSUMED("1 min"), .help = "How long the load must stay high."},
    {DELAY("down_delay", down_delay_s), ASSUMED("10 min"), .help = "How long the load must stay low."},
    {NUMBER("start_offset", start_offset_K, HS_DIFFERENCE, 0.01, 20), ASSUMED("0.1 K"),
     .help = "The first chiller is called when free cooling leaves the water this far over the set point."},
    {FLAG("rotate", rotate), NEUTRAL("true"), .help = "Start the chiller that has run least and stop the one that has run most, in place of scenario order."},
    {CHOICE("after_outage", after_outage, after_outage_names), NEUTRAL("those-called"), .help = "Which chillers start when power returns. Those not needed are then shed in the usual way."},
};
const hs_section hs_staging_section = {"staging", "How many of the loop's chillers run.", PARAMETERS(staging_parameters)};
// clang-format on
