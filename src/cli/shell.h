/* Writing commands for a POSIX shell. */
#ifndef HS_CLI_SHELL_H
#define HS_CLI_SHELL_H

#include "cli/call.h"

/* Adds a space, and then `value` as one word that a shell takes as it is. Any `option` and "=" go first. */
void hs_shell_add_word(hs_text *command, const char *option, const char *value);

/* Adds those of the call's options that `names` lists, in the order typed. */
void hs_shell_pass_on(hs_text *command, const hs_call *call, const char *const *names);

#endif
