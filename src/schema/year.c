#include "schema/year.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_tariff_spec
static const hs_parameter tariff_parameters[] = {
    {NUMBER("per_kwh", per_kWh, HS_PLAIN, 0, 1e9), UNSET, .help = "The price of a kilowatt-hour."},
    {TABLE("per_kwh_by_time", per_kWh_by_time, 2, HS_DURATION, HS_PLAIN), UNSET,
     .help = "In place of `per_kwh`: rows of rising time of day, and the price from then on."},
    {NUMBER("per_peak_kw", per_peak_kW, HS_PLAIN, 0, 1e9), UNSET, .help = "The monthly charge for each kilowatt of that month's highest hour."},
    {NUMBER("per_m3", per_m3, HS_PLAIN, 0, 1e9), UNSET, .help = "The price of a cubic metre of water."},
};
static const hs_section tariff_section = {"tariff", "Prices, in any one currency.", PARAMETERS(tariff_parameters)};
#undef SPEC

#define SPEC hs_levers_spec
static const hs_parameter levers_parameters[] = {
    {NUMBER("supply", supply_K, HS_DIFFERENCE, 0.1, 30), ASSUMED("3 K"), .help = "How much warmer each loop in turn is run, with its pods and its limit."},
    {NUMBER("capture", capture, HS_FRACTION, 0.001, 1), ASSUMED("0.05"), .help = "What is added to each rack's capture ratio."},
    {NUMBER("ups_efficiency", ups_efficiency, HS_FRACTION, 0.5, 1), ASSUMED("0.99"), .help = "The UPS in eco mode."},
    {NUMBER("approach", approach_K, HS_DIFFERENCE, 0.1, 30), ASSUMED("2 K"),
     .help = "What larger dry coolers and towers take off their approach, up to half of it."},
    {NUMBER("power_cap", power_cap, HS_FRACTION, 0.05, 1), ASSUMED("0.8"), .help = "The cap on training jobs, as a share of `gpu.power`."},
    {NUMBER("deferrable", deferrable, HS_FRACTION, 0.01, 1), ASSUMED("0.2"), .help = "The share of the load that can wait."},
    {COUNT("deferred_hours", deferred_hours, 1, 12), ASSUMED("6"), .help = "The hours of each day for which it waits."},
};
static const hs_section levers_section = {"levers", "The changes that `year --levers` tries, one at a time.", PARAMETERS(levers_parameters)};
#undef SPEC

#define SPEC hs_year_spec
static const hs_parameter year_parameters[] = {
    {TEXT("start", start), DERIVED_AS("the midnight that begins a whole year, or else the first reading"), .help = "As `site.start`."},
    {NUMBER("duration", duration_s, HS_DURATION, 3600, LONGEST_RUN_S), DERIVED_AS("all of the weather"), .help = "The simulated time."},
    {NUMBER("max_step", max_step_s, HS_DURATION, 1, 3600), NEUTRAL("1 h"), .help = "Takes the place of `solver.max_step`."},
    {NUMBER("tolerance", tolerance_K, HS_DIFFERENCE, 1e-4, 10),
     DERIVED_AS("0.5 K; with chillers 0.2 K, or half the way from their supply to its limit if that is less"),
     .help = "Takes the place of `solver.tolerance`. It also bounds how far the outdoor air moves in a step."},
};
static const hs_subsection year_parts[] = {
    {"tariff", HS_OPTIONAL, &tariff_section},
    {"levers", HS_OPTIONAL, &levers_section},
};
const hs_section hs_year_section = {"year", "What only `year` reads.", PARAMETERS(year_parameters), SUBSECTIONS(year_parts)};
// clang-format on
