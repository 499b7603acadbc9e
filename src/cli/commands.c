/* The list of commands, in the order that the help shows them. */
#include <stddef.h>

#include "cli/command.h"

/* Each name stands for the hs_command_NAME that a file of commands/ defines. */
// clang-format off
#define COMMANDS(X) \
    X(init) \
    X(check) \
    X(run) \
    X(size) \
    X(sweep) \
    X(merge) \
    X(year) \
    X(starve) \
    X(calc) \
    X(report) \
    X(export) \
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

const hs_command hs_program = {
    .name = "heatsoak",
    .summary = "Simulate a liquid-cooled GPU hall when cooling falters",
    .description =
        "Exit status: 0 done, and passed if the scenario has requirements; 1 ran, but failed or was "
        "inconclusive; 2 bad input or usage; 3 could not finish or could not write.",
    .members = (const hs_command *const[]){COMMANDS(LIST) NULL},
};
