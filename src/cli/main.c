/* Finds the command, runs it, and turns what happened into an exit status. */
#include <string.h>

#include "base/text.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/process.h"

enum { EXIT_UNMET = 1 };

static bool mentions(char *const *words, const char *option) {
    for (; *words != NULL && strcmp(*words, "--") != 0; words++) {
        if (strcmp(*words, option) == 0) {
            return true;
        }
    }
    return false;
}

static hs_status enter_member(hs_call *call, const char *word, hs_error *error) {
    hs_guess guess = {.word = word};
    for (const hs_command *const *member = call->command->members; *member != NULL; member++) {
        if (strcmp((*member)->name, word) == 0) {
            const size_t used = strlen(call->name);
            (void)snprintf(call->name + used, sizeof call->name - used, " %s", word);
            call->command = *member;
            return HS_OK;
        }
        hs_guess_offer(&guess, (*member)->name);
    }
    if (guess.best != NULL) {
        return HS_REFUSE(error, "unknown command \"%s\"; did you mean \"%s %s\"?", word, call->name,
                         guess.best);
    }
    return HS_REFUSE(error, "unknown command \"%s\"; \"%s --help\" lists the commands", word, call->name);
}

static hs_status dispatch(hs_call *call, char *const *words, hs_error *error) {
    const bool help_first = *words != NULL && strcmp(*words, "help") == 0;
    words += help_first;
    for (; call->command->members != NULL && *words != NULL && **words != '-'; words++) {
        HS_TRY(enter_member(call, *words, error));
    }
    if (help_first || mentions(words, "--help") || mentions(words, "-h")) {
        hs_help_print(call->command, call->name, &call->out);
        return HS_OK;
    }
    if (mentions(words, "--version")) {
        hs_terminal_line(&call->out, HS_NORMAL, "heatsoak %s", HS_VERSION);
        return HS_OK;
    }
    if (call->command->members != NULL) {
        hs_help_print(call->command, call->name, &call->err);
        hs_terminal_break(&call->err);
        return *words == NULL ? HS_REFUSE(error, "name a command")
                              : HS_REFUSE(error, "name a command before %s", *words);
    }
    HS_TRY(hs_arguments_read(call, words, error));
    return call->command->run(call, error);
}

int main(int word_count, char **words) {
    hs_process_begin();
    hs_call call = {.command = &hs_program,
                    .name = "heatsoak",

                    .out = hs_terminal_on(stdout),
                    .err = hs_terminal_on(stderr)};
    hs_error error = {0};
    hs_status status = dispatch(&call, words + (word_count > 0), &error);
    if (status == HS_OK) {
        status = hs_process_flush_output(&error);
    }
    hs_call_print_warnings(&call);
    if (status != HS_OK) {
        hs_call_print_error(&call, &error);
    }
    hs_call_free(&call);
    return status == HS_OK && call.unmet ? EXIT_UNMET : (int)status;
}
