/* The options of `sweep` that stand for settings of the scenario's `sweep` group. */
#ifndef HS_CLI_COMMANDS_SWEEP_OPTIONS_H
#define HS_CLI_COMMANDS_SWEEP_OPTIONS_H

#include "api/scenario.h"
#include "cli/words.h"

/* Each that was given takes the place of its setting. */
hs_status hs_call_describe_sweep(hs_call *call, hs_scenario *scenario, hs_error *error);

/* Adds each that was given, for another process to make the same sweep. */
void hs_words_add_sweep(hs_words *words, const hs_call *call);

#endif
