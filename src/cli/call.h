/* One call of a command: its checked arguments, and where its answers go. */
#ifndef HS_CLI_CALL_H
#define HS_CLI_CALL_H

#include <jansson.h>

#include "base/arena.h"
#include "base/notes.h"
#include "base/run_control.h"
#include "cli/command.h"
#include "heatsoak/heatsoak.h"
#include "present/terminal/progress.h"
#include "present/terminal/terminal.h"
#include "schema/file_hints.h"

typedef struct {
    const hs_option *option;
    const char *text;
    double number; /* a quantity in SI, a count, or the index of a choice; otherwise NaN */
    bool given;    /* rather than the fallback */
} hs_argument;

struct hs_call {
    const hs_command *command;
    char name[64]; /* "heatsoak calc flow" */

    hs_argument *arguments;
    size_t argument_count;
    hs_arena arena;        /* freed when the command returns */
    hs_scenario *scenario; /* likewise; NULL until it is loaded */
    hs_progress progress;

    /* These two are NULL in the program. A caller of the library gives them, in place of a file and a
     * terminal. */
    const hs_scenario *given_scenario;
    const hs_run_control *given_control;

    hs_terminal out; /* both carry --units */
    hs_terminal err;
    bool json;
    hs_notes warnings; /* printed when the command returns, if not before */
    size_t warnings_printed;
    bool unmet; /* set by a command that ran, but whose subject failed or was inconclusive: exit status 1 */
};

void hs_call_free(hs_call *call);

/* NULL if the command has no such option. */
const hs_option *hs_command_option(const hs_command *command, const char *name);

/* Options and operands are named as in the command's table. Asking for any other is a bug. */
bool hs_call_has(const hs_call *call, const char *name);
bool hs_call_has_if_declared(const hs_call *call, const char *name);

/* The value given, or else the fallback, or else NULL or NaN. */
const char *hs_call_text(const hs_call *call, const char *name);
double hs_call_number(const hs_call *call, const char *name);

/* For an option that repeats or takes several values: the values in the order typed, then NULL. */
const hs_argument *hs_call_value(const hs_call *call, const char *name, size_t index);
size_t hs_call_count(const hs_call *call, const char *name);

/* The same as one list that ends in NULL. NULL itself when memory runs out. */
const char **hs_call_texts(hs_call *call, const char *name);

/* --output, or else the name of `input` in the working folder with `ending`, such as ".h5", in place of its
   own. NULL when memory runs out. */
const char *hs_call_output_path(hs_call *call, const char *input, const char *ending);

hs_file_hints hs_call_file_hints(const hs_call *call);

/* --threads, or the cores that this process may use. */
size_t hs_call_threads(const hs_call *call);

/* Prints and frees `taken`, first adding "warnings" if it has no such key. */
hs_status hs_call_print_json(const hs_call *call, json_t *taken, hs_error *error);

/* The answer to --json, if that was given, of a command that only writes a file. */
hs_status hs_call_print_file_json(const hs_call *call, const char *path, hs_error *error);

/* Prints the warnings that have not been printed yet. */
void hs_call_print_warnings(hs_call *call);

void hs_call_print_error(const hs_call *call, const hs_error *error);

#endif
