/* Scenario text to a libconfig tree.

   libconfig reads numbers differently from version to version, follows includes by itself, passes some
   mistakes in silence (an unclosed comment drops the rest of the file), and calls the others "syntax error".
   So one lexical pass comes first. It names each mistake, and copies the tokens, line for line, in a form
   that every version reads alike. */
#ifndef HS_IO_SCENARIO_SYNTAX_H
#define HS_IO_SCENARIO_SYNTAX_H

#include <libconfig.h>

#include "base/error.h"
#include "base/limits.h"

/* `@include "file"` becomes a string setting whose name starts with this, as no name of the user's can. */
#define HS_INCLUDE_MARK '*'

/* The tree holds only groups, lists and strings: numbers and flags are the strings that were typed. On
   success the caller calls config_destroy. */
hs_status hs_syntax_parse(const char *name, const char *text, config_t *tree, hs_error *error);

#endif
