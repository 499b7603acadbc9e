#include "cli/shell.h"

#include <string.h>

void hs_shell_add_word(hs_text *command, const char *option, const char *value) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=%.,:/";
    const char *quote = *value != '\0' && value[strspn(value, plain)] == '\0' ? "" : "'";
    hs_text_add(command, " %s%s%s", option != NULL ? option : "", option != NULL ? "=" : "", quote);
    for (; *value != '\0'; value++) {
        hs_text_add(command, *value == '\'' ? "'\\'%c" : "%c", *value);
    }
    hs_text_add(command, "%s", quote);
}

static bool is_among(const char *name, const char *const *names) {
    while (*names != NULL && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

void hs_shell_pass_on(hs_text *command, const hs_call *call, const char *const *names) {
    for (size_t i = 0; i < call->argument_count; i++) {
        const hs_argument *argument = &call->arguments[i];
        const hs_option *option = argument->option;
        const bool continues = i > 0 && argument[-1].option == option && !option->repeats; /* B of "A B" */
        if (argument->given && is_among(option->name, names)) {
            hs_shell_add_word(command, option->takes == HS_TAKES_NOTHING || continues ? NULL : option->name,
                              argument->text);
        }
    }
}
