/* Reading a command's arguments against its table. getopt_long is not used: it cannot take two values, and it
   accepts abbreviations that a later option would break. */
#ifndef HS_CLI_ARGUMENTS_H
#define HS_CLI_ARGUMENTS_H

#include "cli/call.h"

/* `words` follow the command's name and end in NULL. */
hs_status hs_arguments_read(hs_call *call, char *const *words, hs_error *error);

#endif
