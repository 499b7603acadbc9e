/* Prints heatsoak(1), made from the commands' tables. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/help.h"

enum { LONGEST_PART = 2048 };

/* One line of text, in which roff takes nothing for a request and prints what can be pasted in a shell. */
static void print_line(const char *text) {
    (void)fputs("\\&", stdout);
    for (; *text != '\0'; text++) {
        switch (*text) {
        case '\\':
            (void)fputs("\\e", stdout);
            break;
        case '-':
            (void)fputs("\\-", stdout);
            break;
        case '\'':
            (void)fputs("\\(aq", stdout);
            break;
        case '\n':
            (void)fputs("\n\\&", stdout);
            break;
        default:
            (void)putchar(*text);
        }
    }
    (void)putchar('\n');
}

static void print_option(const hs_option *option) {
    char buffer[LONGEST_PART];
    hs_text spelling = hs_text_in(buffer, sizeof buffer);
    hs_help_add_spelling(&spelling, option);
    (void)puts(".TP\n.B");
    print_line(spelling.data);
    hs_text meaning = hs_text_in(buffer, sizeof buffer);
    hs_help_add_meaning(&meaning, option);
    print_line(meaning.data);
}

static void print_examples(const char *const *examples) {
    (void)puts(".PP\nFor example:\n.RS");
    for (; *examples != NULL; examples++) {
        (void)puts(".HP 4\nheatsoak");
        print_line(*examples);
    }
    (void)puts(".RE");
}

static void print_members(const hs_command *parent, const char *parent_name);

static void print_command(const hs_command *command, const char *name) {
    char buffer[LONGEST_PART];
    hs_text line = hs_text_in(buffer, sizeof buffer);
    hs_text_add(&line, "%s ", name);
    hs_help_add_usage(&line, command);
    (void)puts(".SS");
    print_line(line.data);
    line = hs_text_in(buffer, sizeof buffer);
    hs_text_add(&line, "%s. %s", command->summary, command->description != NULL ? command->description : "");
    print_line(line.data);
    for (const hs_option *const *option = command->options; option != NULL && *option != NULL; option++) {
        print_option(*option);
    }
    if (command->examples != NULL) {
        print_examples(command->examples);
    }
    print_members(command, name);
}

static void print_members(const hs_command *parent, const char *parent_name) {
    for (const hs_command *const *member = parent->members; member != NULL && *member != NULL; member++) {
        char name[LONGEST_PART];
        (void)snprintf(name, sizeof name, "%s %s", parent_name, (*member)->name);
        print_command(*member, name);
    }
}

int main(int count, char **words) {
    if (count != 3) {
        (void)fputs("Usage: heatsoak_man_page DATA_FOLDER DOC_FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    (void)printf(
        ".\\\" -*- coding: utf-8 -*-\n"
        ".TH HEATSOAK 1 \"\" \"heatsoak %s\" \"User Commands\"\n.nh\n.ad l\n"
        ".SH NAME\nheatsoak \\- %s\n"
        ".SH SYNOPSIS\n.B heatsoak\n.I COMMAND\n.RI [ OPTIONS ]\n"
        ".SH DESCRIPTION\n"
        "heatsoak follows heat from each GPU's cold plate through the CDU loop to tanks, chillers and "
        "dry coolers.\nIt tells you who throttles, when, what that costs the job, and whether the "
        "design passes.\n.PP\nEvery command answers\n.B \\-\\-help\nand\n.BR \\-\\-version .\n.PP\n",
        HS_VERSION, hs_program.summary);
    print_line(hs_program.description);
    (void)puts(".SH COMMANDS");
    print_members(&hs_program, hs_program.name);
    (void)printf(".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n"
                 ".SH FILES\nBelow the installation's prefix, such as /usr:\n"
                 ".TP\n.I %s\nCopies of the built-in scenarios, presets and weather.\n"
                 ".TP\n.I %s\nThe manual, which starts at README.md.\n",
                 words[1], words[2]);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
