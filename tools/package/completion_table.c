/* Prints the table that completion.sh looks words up in, made from the commands' tables. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/command.h"

enum { LONGEST_NAME = 128 };

static void print_values(const hs_option *option) {
    if (option->takes == HS_TAKES_INPUT || option->takes == HS_TAKES_OUTPUT) {
        (void)fputs(" <file>", stdout);
    }
    for (const char *const *choice = option->choices; choice != NULL && *choice != NULL; choice++) {
        (void)printf(" %s", *choice);
    }
}

static void print_option(const char *command_name, const char *spelling, const hs_option *option) {
    if (spelling != NULL && hs_option_value(option) != NULL) {
        (void)printf("    ['%s %s']='", command_name, spelling);
        print_values(option);
        (void)puts("'");
    }
}

static void print_command(const hs_command *command, const char *name) {
    static const hs_option *const no_options[] = {NULL};
    static const hs_command *const no_members[] = {NULL};
    const hs_option *const *options = command->options != NULL ? command->options : no_options;
    const hs_command *const *members = command->members != NULL ? command->members : no_members;

    (void)printf("    ['%s']='", name);
    for (size_t i = 0; members[i] != NULL; i++) {
        (void)printf(" %s", members[i]->name);
    }
    for (size_t i = 0; options[i] != NULL; i++) {
        if (hs_option_is_operand(options[i])) {
            print_values(options[i]);
        }
    }
    (void)printf("'\n    ['%s -']='--help --version", name);
    for (size_t i = 0; options[i] != NULL; i++) {
        if (!hs_option_is_operand(options[i])) {
            (void)printf(" %s", options[i]->name);
        }
    }
    (void)puts("'");
    for (size_t i = 0; options[i] != NULL; i++) {
        print_option(name, options[i]->name, options[i]);
        print_option(name, options[i]->alias, options[i]);
    }
    for (size_t i = 0; members[i] != NULL; i++) {
        char member_name[LONGEST_NAME];
        (void)snprintf(member_name, sizeof member_name, "%s %s", name, members[i]->name);
        print_command(members[i], member_name);
    }
}

int main(void) {
    (void)puts("declare -gA _heatsoak_table=(");
    print_command(&hs_program, hs_program.name);
    (void)puts(")");
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
