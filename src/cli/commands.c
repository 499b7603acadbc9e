/* The list of commands, in the order that the help shows them. */
#include <stddef.h>

#include "cli/command.h"

/* Each name stands for the hs_command_NAME that a file of commands/, or this one, defines. */
// clang-format off
#define COMMANDS(X) \
    X(init) \
    X(check) \
    X(tune) \
    X(run) \
    X(size) \
    X(sweep) \
    X(merge) \
    X(year) \
    X(risk) \
    X(starve) \
    X(calc) \
    X(report) \
    X(export) \
    X(fmu) \
    X(inspect) \
    X(compare) \
    X(fit) \
    X(lab) \
    X(reference) \
    /* end */
// clang-format on

#define DECLARE(name) extern const hs_command hs_command_##name;
#define LIST(name) &hs_command_##name,

COMMANDS(DECLARE)

extern const hs_command hs_calc_flow;
extern const hs_command hs_calc_capture;
extern const hs_command hs_calc_cdu;
extern const hs_command hs_calc_plant;
extern const hs_command hs_calc_tank;
extern const hs_command hs_calc_pue;

const hs_command hs_command_calc = {
    .name = "calc",
    .summary = "Do the design-review arithmetic, with its working",
    .description = "A quantity carries its unit, in SI or US units: 108kW, 700RT, 41gpm, 86F or \"10 min\".",
    .members = (const hs_command *const[]){&hs_calc_flow, &hs_calc_capture, &hs_calc_cdu, &hs_calc_plant,
                                           &hs_calc_tank, &hs_calc_pue, NULL},
};

const hs_command hs_program = {
    .name = "heatsoak",
    .summary = "Simulate a liquid-cooled GPU hall when cooling falters",
    .description =
        "Exit status: 0 done, and passed if the scenario has requirements; 1 ran, but failed or was "
        "inconclusive; 2 bad input or usage; 3 could not finish or could not write.",
    .members = (const hs_command *const[]){COMMANDS(LIST) NULL},
};
