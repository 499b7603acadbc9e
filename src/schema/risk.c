#include "schema/risk.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_risk_spec
static const char *const rates_names[] = {"given", "published", NULL};
static const hs_parameter risk_parameters[] = {
    {CHOICE("rates", rates, rates_names), NEUTRAL("given"), .help = "\"published\" fills in the rates, repair times and chances of failing on demand that are not given."},
    {NUMBER("precision", precision, HS_FRACTION, 0.001, 1), NEUTRAL("0.1"), .help = "Sampling stops once the 95 % intervals are within this share of the loss, and of the rate of broken requirements."},
    {COUNT("most_runs", most_runs, 1, 10000000), NEUTRAL("5000"), .help = "Or once it has made about this many runs."},
    {NUMBER("life", life_years, HS_PLAIN, 1, 100), ASSUMED("15"), .help = "The years over which capital is paid off."},
    {NUMBER("discount_rate", discount_rate, HS_FRACTION, 0, 1), ASSUMED("0.08"), .help = "For each year."},
    {MONEY("capital", capital), UNSET, .help = "Added to the `cost` of the equipment. A list of cases may have a column of it."},
};
const hs_section hs_risk_section = {"risk", "What only `risk` reads.", PARAMETERS(risk_parameters)};
// clang-format on
