/* Help, generated from the commands' tables. */
#ifndef HS_CLI_HELP_H
#define HS_CLI_HELP_H

#include "base/text.h"
#include "cli/command.h"
#include "present/terminal/terminal.h"

/* `name` is the command as typed: "heatsoak calc flow". */
void hs_help_print(const hs_command *command, const char *name, const hs_terminal *terminal);

/* The parts, for other forms of help. What follows the name: "SCENARIO --load POWER [OPTIONS]". */
void hs_help_add_usage(hs_text *text, const hs_command *command);

/* "-o, --output FILE" */
void hs_help_add_spelling(hs_text *text, const hs_option *option);

/* The option's help, with its choices and its default. */
void hs_help_add_meaning(hs_text *text, const hs_option *option);

#endif
