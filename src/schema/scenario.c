#include "schema/scenario.h"

#include "schema/declare.h"
#include "schema/event.h"
#include "schema/job.h"
#include "schema/loop.h"
#include "schema/pod.h"
#include "schema/policy.h"
#include "schema/room.h"
#include "schema/sweep.h"
#include "schema/year.h"

// clang-format off
#define SPEC hs_site_spec
static const hs_parameter site_parameters[] = {
    {AIR_TEMPERATURE("dry_bulb", dry_bulb_C), ASSUMED("35 C"), LIVE,
     .help = "The design dry-bulb, and the outdoor air of a run that has no weather file."},
    {AIR_TEMPERATURE("wet_bulb", wet_bulb_C), ASSUMED_AS("at 40 % relative humidity"), LIVE,
     .help = "The design wet-bulb."},
    {NUMBER("altitude", altitude_m, HS_LENGTH, -500, 6000), DERIVED_AS("from the weather file's mean pressure, or sea level"),
     .help = "Sets the pressure of outdoor air, unless a weather file gives the station's own."},
    {FIELD("weather", weather, HS_TYPE_FILE), UNSET,
     .help = "A weather file (EPW, TMY3, TMY2, ISD-lite or CSV), or one that is built in: \"greensboro\", \"miami\", \"sand-point\" or \"hot-dry-day\"."},
    {TEXT("start", start), NEUTRAL("first"),
     .help = "Where in the weather file the run starts: \"first\", \"hottest\", \"most-humid\", \"coldest\", "
             "a date such as \"07-21 15:00\", or a time from its beginning."},
    FILE_HINTS("The file's column or point of dry-bulb temperature, by its name or position."),
    HINT(wet_bulb_column, "The file's column or point of wet-bulb temperature, or \"none\"."),
    HINT(dew_point_column, "The same for dew point, or \"none\"."),
    HINT(humidity_column, "The same for relative humidity, or \"none\"."),
    HINT(pressure_column, "The same for the station's pressure, or \"none\"."),
    HINT(time_zone, "The site's standard time, such as \"UTC-7\", to which the file's times are moved."),
    {PERIOD("longest_gap", hints.longest_gap_s), UNSET, .help = "The longest gap in the file that may be filled in; otherwise 6 h."},
};
static const hs_section site_section = {"site", "The outdoor air.", PARAMETERS(site_parameters)};
#undef SPEC

#define SPEC hs_power_spec
#define AS_THE_SITE .automatic = "the site's", .basis = HS_NEUTRAL
#define POWER_UPKEEP UPKEEP_OF("", upkeep, "a switchboard"), UPKEEP_OF("generator_", generator_upkeep, "a generator"), UPKEEP_OF("ups_", ups_upkeep, "a UPS")
static const hs_parameter board_parameters[] = {
    {TEXT("fed_from", fed_from), UNSET, .help = "An earlier board whose utility and generator it shares. It then has only its UPS, as a mechanical UPS does."},
    {DELAY("generator_start", generator_start_s), AS_THE_SITE, .help = "As under `power`, as are the rest."},
    {SHARE("generator_failure", generator_failure), AS_THE_SITE, .help = "The chance that its generator does not start."},
    {DELAY("load_step_time", load_step_s), AS_THE_SITE, .help = "Between its generator's steps of load."},
    {DELAY("ups_runtime", ups_runtime_s), AS_THE_SITE, .help = "How long its UPS lasts."},
    {POWER("ups_rating", ups_rating_W, 1), AS_THE_SITE, .help = "The load at which it lasts that long."},
    {PERIOD("ups_recharge", ups_recharge_s), AS_THE_SITE, .help = "How long its UPS takes to fill."},
    {DELAY("transfer_back", transfer_back_s), AS_THE_SITE, .help = "From the utility's return until the load leaves its generator."},
    {DELAY("transfer_gap", transfer_gap_s), AS_THE_SITE, .help = "The break in supply during that transfer."},
    POWER_UPKEEP,
};
static const hs_section board_section = {"board", "A switchboard, with its own utility, generator and UPS.", PARAMETERS(board_parameters)};

static const hs_parameter power_parameters[] = {
    {DELAY("generator_start", generator_start_s), ASSUMED("30 s"),
     .help = "From loss of the utility until the generator carries its load, which includes the UPS."},
    {SHARE("generator_failure", generator_failure), BEST_CASE("0", "0.0022", PUBLISHED),
     .help = "The chance that the generator does not start in an outage. The typical one is INL/EXT-21-65055's, as others quote it."},
    {DELAY("load_step_time", load_step_s), ASSUMED("10 s"), .help = "The generator takes on equipment with `load_step = 2` this long after the first, and so on."},
    {DELAY("ups_runtime", ups_runtime_s), ASSUMED("10 min"), .help = "How long a full UPS lasts with no supply."},
    {POWER("ups_rating", ups_rating_W, 1), UNSET,
     .help = "The load at which it lasts that long. With this, runtime goes inversely with load, and a quarter more than this overloads it."},
    {PERIOD("ups_recharge", ups_recharge_s), ASSUMED("4 h"), .help = "How long an empty UPS takes to fill."},
    {DELAY("transfer_back", transfer_back_s), BEST_CASE("0 s", "15 min", ASSUMED),
     .help = "From the utility's return until the load leaves the generator."},
    {DELAY("transfer_gap", transfer_gap_s), BEST_CASE("0 s", "100 ms", ASSUMED),
     .help = "The break in supply during the transfer back. Any break stops the chillers again."},
    {NUMBER("ups_efficiency", ups_efficiency, HS_FRACTION, 0.5, 1), BEST_CASE("1", "0.96", ASSUMED), LIVE,
     .help = "About 0.96 for double conversion and 0.99 in eco mode. Applies to the IT load."},
    {NUMBER("ups_no_load_loss", ups_no_load_loss, HS_FRACTION, 0, 0.2), BEST_CASE("0", "0.005", ASSUMED),
     .help = "A further constant loss, as a share of the installed UPS capacity."},
    {POWER("ups_capacity", ups_capacity_W, 0), SIZED_AS("the design IT load"), .help = "The capacity of one UPS path."},
    {NUMBER("ups_redundancy", ups_redundancy, HS_PLAIN, 1, 4), NEUTRAL("1"),
     .help = "Installed capacity over `ups_capacity`: 2 for 2N."},
    {NUMBER("distribution_loss", distribution_loss, HS_FRACTION, 0, 0.5), BEST_CASE("0", "0.02", ASSUMED), LIVE,
     .help = "Loss in transformers and distribution, as a share of the IT load."},
    {POWER("fixed_load", fixed_load_W, 0), BEST_CASE("0 W", "0.004", ASSUMED), OF("ups_capacity"), LIVE,
     .help = "Lighting, offices and the like. Their heat does not reach the plant."},
    {TEXT("loss_loop", loss_loop), DERIVED_AS("the room's air handlers, or else the coldest loop"),
     .help = "The loop that takes the heat of the electrical losses."},
    {YEARLY("outage_rate", outage_rate), UNSET, .help = "For `risk`: how often the utility is lost, to every board at once."},
    {NUMBER("outage_length", outage_length_s, HS_DURATION, 0.01, 7 * 86400), ASSUMED("30 min"), .help = "For `risk`: the median length of such an outage."},
    {NUMBER("outage_spread", outage_spread, HS_PLAIN, 1, 10), ASSUMED("3"), .help = "For `risk`: the lengths are lognormal, and two in three lie within this factor of the median."},
    {YEARLY("sag_rate", sag_rate), UNSET, .help = "For `risk`: how often the voltage sags enough to drop the chillers."},
    {NUMBER("sag_length", sag_length_s, HS_DURATION, 0.01, 60), ASSUMED("0.2 s"), .help = "For `risk`: how long a sag lasts."},
    POWER_UPKEEP,
};
static const hs_subsection power_parts[] = {{"boards", HS_NAMED, &board_section}};
static const hs_section power_section = {"power", "The site's own utility, generator and UPS, and the electrical losses.", PARAMETERS(power_parameters), SUBSECTIONS(power_parts)};
#undef SPEC

#define SPEC hs_coolant_spec
static const hs_parameter coolant_parameters[] = {
    {TABLE("table", table, 4, HS_TEMPERATURE, HS_DENSITY, HS_SPECIFIC_HEAT, HS_VISCOSITY), REQUIRED,
     .help = "Rows of rising temperature, density, specific heat and viscosity."},
    {NUMBER("freezing", freezing_C, HS_TEMPERATURE, -120, 30), ASSUMED("0 C"), .help = "A warning is given below it."},
    {NUMBER("boiling", boiling_C, HS_TEMPERATURE, 30, 400), ASSUMED("100 C"), .help = "A warning is given above it."},
};
static const hs_section coolant_section = {"coolant", "A coolant of your own, for `coolant` to name.", PARAMETERS(coolant_parameters)};
#undef SPEC

#define SPEC hs_require_spec
static const hs_parameter require_parameters[] = {
    {FLAG("no_throttle", no_throttle), NEUTRAL("false"), .help = "No GPU may throttle."},
    {FLAG("no_shutdown", no_shutdown), NEUTRAL("false"), .help = "No GPU may shut down, nor pass `shutdown` with its protection off."},
    {FLAG("supply_limit", supply_limit), NEUTRAL("false"), .help = "No loop's supply may pass its `limit`, nor its load be starved of flow."},
    {FLAG("room_limit", room_limit), NEUTRAL("false"), .help = "The room may not pass its `limit`."},
    {FLAG("rack_limits", rack_limits), NEUTRAL("false"), .help = "No rack may pass its `supply_limit` or `return_limit`."},
    {NUMBER("gpu_limit", gpu_limit_C, HS_TEMPERATURE, 0, 200), UNSET, .help = "No die may pass this temperature."},
    {NUMBER("rise_rate", rise_rate_K_s, HS_WARMING_RATE, 1e-6, 100), UNSET,
     .help = "No loop's or pod's supply, nor the room, may warm faster than this."},
    {NUMBER("rise_window", rise_window_s, HS_DURATION, 1, 86400), ASSUMED("1 min"),
     .help = "The time over which a rate of rise is measured."},
    {PERIOD("ready_within", ready_within_s), UNSET,
     .help = "From a loop's loss of cooling until it is ready for the next: its supply at the set point, and its tank recharged."},
    {NUMBER("pod_supply_band", pod_supply_band_K, HS_DIFFERENCE, 0.01, 100), UNSET, .help = "No pod's supply may be further than this from its set point, on either side."},
};
static const hs_section require_section = {"require", "What a run must meet to pass.", PARAMETERS(require_parameters)};
#undef SPEC

#define SPEC hs_output_spec
static const char *const detail_names[] = {"pod", "rack", "gpu", NULL};
static const hs_parameter output_parameters[] = {
    {NUMBER("interval", interval_s, HS_DURATION, 0.001, LONGEST_RUN_S), NEUTRAL("1 s"),
     .help = "The time between recorded rows. It never changes the solution."},
    {CHOICE("detail", detail, detail_names), NEUTRAL("rack"), .help = "The smallest equipment that is recorded."},
    {COUNT("tank_layers", tank_layers, 0, 1000), NEUTRAL("20"), .help = "The heights at which each tank's temperature is recorded."},
};
static const hs_section output_section = {"output", "What the result file holds.", PARAMETERS(output_parameters)};
#undef SPEC

#define SPEC hs_solver_spec
static const hs_parameter solver_parameters[] = {
    {NUMBER("max_step", max_step_s, HS_DURATION, 0.001, 86400), NEUTRAL("1 min"), .help = "The longest time step."},
    {NUMBER("tolerance", tolerance_K, HS_DIFFERENCE, 1e-4, 10), NEUTRAL("0.1 K"), USUALLY(1e-4, 0.5),
     .help = "How far a coolant temperature may move in one step. A peak may be off by as much, though it is seldom."},
    {FLAG("symmetry", symmetry), NEUTRAL("true"), .help = "Solve identical pods, racks and GPUs once. The result is the same."},
    {FLAG("average_swings", average_swings), NEUTRAL("false"),
     .help = "Run jobs at their mean power, add their ripple in closed form, and take policies and flow control as settled. "
             "For runs of days or more."},
    {FLAG("settle_controllers", settle_controllers), NEUTRAL("false"),
     .help = "Take controllers that have a `gain` as settled too, as `year` does. They then droop, but never overshoot or hunt."},
    {LIQUID_TEMPERATURE("initial_temperature", initial_C), UNSET,
     .help = "Start all coolant and plates at this temperature, in place of the steady state."},
};
static const hs_section solver_section = {"solver", "Numerical settings.", PARAMETERS(solver_parameters)};
#undef SPEC

#define SPEC hs_scenario_spec
static const hs_parameter scenario_parameters[] = {
    {COUNT("format", format, 1, 1), NEUTRAL("1"), .help = "The version of the scenario format."},
    {TEXT("title", title), UNSET, .help = "A line for reports."},
    {PERIOD("duration", duration_s), NEUTRAL("30 min"), .help = "The simulated time."},
    {COUNT("seed", seed, 0, 2147483647), NEUTRAL("0"), .help = "Selects the random draws: scatter, jitter, noise and failed starts."},
    {FIELD("out_of_service", out_of_service, HS_TYPE_TEXTS), UNSET, .help = "Targets that are tripped from before the steady start, as for maintenance."},
};
static const hs_subsection scenario_parts[] = {
    {"site", HS_ALWAYS, &site_section},
    {"power", HS_ALWAYS, &power_section},
    {"coolants", HS_NAMED, &coolant_section},
    {"pods", HS_NAMED, &hs_pod_section},
    {"loops", HS_NAMED, &hs_loop_section},
    {"plants", HS_NAMED, &hs_plant_section},
    {"room", HS_ALWAYS, &hs_room_section},
    {"jobs", HS_NAMED, &hs_job_section},
    {"policies", HS_NAMED, &hs_policy_section},
    {"events", HS_ANY, &hs_event_section},
    {"require", HS_ALWAYS, &require_section},
    {"output", HS_ALWAYS, &output_section},
    {"solver", HS_ALWAYS, &solver_section},
    {"sweep", HS_OPTIONAL, &hs_sweep_section},
    {"risk", HS_OPTIONAL, &hs_risk_section},
    {"year", HS_OPTIONAL, &hs_year_section},
};
const hs_section hs_scenario_section = {"scenario", "The top level.", PARAMETERS(scenario_parameters), SUBSECTIONS(scenario_parts)};
// clang-format on
