#include "schema/loop.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_reset_spec
static const char *const reset_names[] = {"valves", "wet-bulb", NULL};
static const hs_parameter reset_parameters[] = {
    {CHOICE("by", by, reset_names), NEUTRAL("valves"),
     .help = "\"valves\" raises it until some CDU or air handler is at `opening`; "
             "\"wet-bulb\" keeps it `approach` above the wet-bulb, which spares the fans."},
    {LIQUID_TEMPERATURE("highest", highest_C), REQUIRED, .help = "The warmest set point."},
    {NUMBER("opening", opening, HS_FRACTION, 0.1, 1), ASSUMED("0.9"), .help = "The widest that a valve should be."},
    {NUMBER("approach", approach_K, HS_DIFFERENCE, 0, 40), ASSUMED("5 K"), .help = "The set point less the wet-bulb."},
    {NUMBER("time", time_s, HS_DURATION, 1, 86400), ASSUMED("10 min"), .help = "The time constant with which the set point moves."},
};
static const hs_section reset_section = {"reset", "Raises the set point above `supply` when that saves energy.", PARAMETERS(reset_parameters)};
#undef SPEC

#define SPEC hs_sensor_spec
static const hs_parameter sensor_parameters[] = {
    {DELAY("lag", lag_s), ASSUMED("10 s"), .help = "The time constant of a leaving temperature, with that of the coil or evaporator itself."},
    DEAD_TIME,
    FLOW_LAG,
};
static const hs_section sensor_section = {"loop sensor", "What the loop's controllers read, if they have a `gain`.", PARAMETERS(sensor_parameters)};
#undef SPEC

#define SPEC hs_loop_spec
#define WATER_CIRCUIT \
    {TEXT("coolant", coolant), NEUTRAL("water"), .help = "As a pod's `coolant`."}, \
    {LIQUID_TEMPERATURE("supply", supply_C), REQUIRED, LIVE, .help = "The set point of the water sent to the loads."}, \
    {LIQUID_TEMPERATURE("limit", limit_C), UNSET, .help = "The warmest supply allowed, where the water reaches the load."}, \
    {NUMBER("delta_t", delta_t_K, HS_DIFFERENCE, 0.1, 60), ASSUMED("10 K"), .help = "The rise at design load, which sets the design flow."}, \
    {POWER("design_load", design_load_W, 1), SIZED_AS("all that is connected, at full power"), .help = "The heat for which the flow and all unsized equipment are sized."}, \
    {FLOW("flow", flow_m3_s), UNSET, .help = "The design flow. It gives `design_load` if `delta_t` is stated, and otherwise `delta_t`."}, \
    {NUMBER("volume", volume_m3, HS_VOLUME, 1e-4, 1e6), ASSUMED_AS("three minutes of design flow"), .size = true, \
     .help = "All water outside the tank, half on the supply side and half on the return."}, \
    {NUMBER("mixed_share", mixed_share, HS_FRACTION, 0.01, 1), ASSUMED("0.2"), .help = "The share of `volume` that is stirred; the rest moves as a plug."}, \
    {POWER("other_load", other_load_W, 0), NEUTRAL("0 W"), LIVE, .help = "Heat that is not IT load. It counts as facility power."}

static const char *const pumping_names[] = {"variable-primary", "primary-secondary", NULL};
static const hs_parameter loop_parameters[] = {
    WATER_CIRCUIT,
    {POWER("load", load_W, 0), NEUTRAL("0 W"), LIVE, .help = "A plain IT load, at constant design flow. The next three keys are its own, and not those of the loop's equipment."},
    IT_WIRING,
    {NUMBER("achieved_delta_t", achieved_delta_t_K, HS_DIFFERENCE, 0.1, 60), ASSUMED_AS("`delta_t`"), TYPICALLY("0.9", ASSUMED), OF("delta_t"), LIVE,
     .help = "The rise that the coils really reach. A lower one draws more flow for the same heat."},
    {CHOICE("pumping", pumping, pumping_names), NEUTRAL("variable-primary"),
     .help = "Under \"primary-secondary\" each chiller pumps its own design flow, and a decoupler passes the difference."},
    {TEXT("plant", plant), UNSET, .help = "The plant that serves its economiser and its water-cooled chillers."},
};
#define AS_PART(key) {#key, HS_OPTIONAL, &hs_##key##_section},
#define AS_WORD(key) "`" #key "`, "
#define LEFT_OUT(key)

/* Stages stand in the order that the return passes them. */
static const hs_subsection loop_parts[] = {
    {"pump", HS_ALWAYS, &hs_loop_pump_section},
    HS_REJECTION_KINDS(AS_PART, AS_PART)
    {"chiller", HS_ANY, &hs_chiller_section},
    {"staging", HS_ALWAYS, &hs_staging_section},
    {"tank", HS_ANY, &hs_tank_section},
    {"reset", HS_OPTIONAL, &reset_section},
    {"sensor", HS_ALWAYS, &sensor_section},
};
const hs_section hs_loop_section = {
    "loop", "A facility water loop. Its return passes " HS_REJECTION_KINDS(AS_WORD, AS_WORD) "`chiller` and `tank`, in that order.",
    PARAMETERS(loop_parameters), SUBSECTIONS(loop_parts)};

static const hs_parameter plant_parameters[] = {WATER_CIRCUIT};
static const hs_subsection plant_parts[] = {
    {"pump", HS_ALWAYS, &hs_loop_pump_section},
    HS_REJECTION_KINDS(AS_PART, LEFT_OUT)
    {"chiller", HS_ANY, &hs_chiller_section},
    {"staging", HS_ALWAYS, &hs_staging_section},
    {"tank", HS_ANY, &hs_tank_section},
    {"reset", HS_OPTIONAL, &reset_section},
    {"sensor", HS_ALWAYS, &sensor_section},
};
const hs_section hs_plant_section = {
    "plant", "Cooling that loops share: a circuit whose loads are their economisers and condensers. Results list it after the loops.",
    PARAMETERS(plant_parameters), SUBSECTIONS(plant_parts)};
// clang-format on
