/* What the calculators share. Each writes a worksheet, and ends with hs_calc_finish. */
#ifndef HS_CLI_COMMANDS_CALC_CALCULATOR_H
#define HS_CLI_COMMANDS_CALC_CALCULATOR_H

#include "cli/call.h"
#include "present/terminal/worksheet.h"
#include "study/calc/heat_balance.h"

#define HS_CALC_OPTION(option_name, value_name, kind, ...)                                                   \
    HS_OPTION(option_name, .value = (value_name), .takes = HS_TAKES_QUANTITY, .quantity = (kind), __VA_ARGS__)
#define HS_CALC_POWER(name, ...) HS_CALC_OPTION(name, "POWER", HS_POWER, .positive = true, __VA_ARGS__)
#define HS_CALC_FLOW(name, ...) HS_CALC_OPTION(name, "FLOW", HS_FLOW, .positive = true, __VA_ARGS__)
#define HS_CALC_SHARE(name, ...) HS_CALC_OPTION(name, "SHARE", HS_FRACTION, .most = 1, __VA_ARGS__)
#define HS_CALC_DIFFERENCE(name, ...)                                                                        \
    HS_CALC_OPTION(name, "DIFFERENCE", HS_DIFFERENCE, .positive = true, .most = 100, __VA_ARGS__)
#define HS_CALC_TEMPERATURE(name, ...)                                                                       \
    HS_CALC_OPTION(name, "TEMPERATURE", HS_TEMPERATURE, .least = -60, .most = 100, __VA_ARGS__)
#define HS_CALC_COOLANT(name, usual, which)                                                                  \
    HS_OPTION(name, .value = "NAME", .fallback = (usual), .help = which ": water, pg25, eg30-mass and so on")

typedef struct {
    hs_call *call;
    hs_worksheet sheet;
    json_t *extra_json; /* optional: keys that are not values of the sheet */
    hs_style answer_style;
} hs_calc;

/* Returns an option's value, or NaN, and enters it on the sheet: "--delta-t" as "delta_t". */
double hs_calc_option(hs_calc *calc, const char *option);

/* The same for an option whose default is another value, which `remark` names. */
double hs_calc_option_or(hs_calc *calc, const char *option, double otherwise, const char *remark);

hs_status hs_calc_coolant(const hs_calc *calc, const char *option, hs_fluid *coolant, hs_error *error);

/* Enters PREFIXdensity and PREFIXspecific_heat, and warns if the coolant would freeze or boil. */
void hs_calc_properties(hs_calc *calc, const char *prefix, const char *option, const hs_fluid *coolant,
                        const hs_heat_balance *balance);

hs_shown hs_calc_show(const hs_calc *calc, hs_quantity kind, double value);

/* Prints the JSON, or else the sheet and then the answer in words. */
HS_PRINTF(3) hs_status hs_calc_finish(hs_calc *calc, hs_error *error, const char *answer, ...);

#endif
