#include "cli/help.h"

#include <string.h>

#include "present/terminal/grid.h"

enum { LONGEST_PART = 1024 };

void hs_help_add_usage(hs_text *text, const hs_command *command) {
    for (const hs_option *const *each = command->options; each != NULL && *each != NULL; each++) {
        const hs_option *option = *each;
        if (hs_option_is_operand(option)) {
            hs_text_add(text, option->required ? "%s%s " : "[%s%s] ", option->name,
                        option->repeats ? "..." : "");
        } else if (option->required) {
            hs_text_add(text, "%s %s ", option->name, hs_option_value(option));
        }
    }
    hs_text_add(text, "%s[OPTIONS]", command->members != NULL ? "COMMAND " : "");
}

void hs_help_add_spelling(hs_text *text, const hs_option *option) {
    if (option->alias != NULL) {
        hs_text_add(text, "%s, ", option->alias);
    }
    hs_text_add(text, "%s", option->name);
    if (hs_option_value(option) != NULL) {
        hs_text_add(text, option->value_optional ? " [%s]" : " %s", hs_option_value(option));
    }
}

void hs_help_add_meaning(hs_text *text, const hs_option *option) {
    hs_text_add(text, "%s", option->help);
    if (option->choices != NULL) {
        hs_text_add(text, ": ");
        hs_text_add_choices(text, option->choices);
    }
    if (option->fallback != NULL) {
        hs_text_add(text, " (default %s)", option->fallback);
    }
    if (option->repeats && !hs_option_is_operand(option)) {
        hs_text_add(text, " (may be repeated)");
    }
}

static void print_members(const hs_command *command, const char *name, const hs_terminal *terminal) {
    hs_terminal_heading(terminal, "Commands");
    hs_grid grid = {.align = "ll"};
    for (const hs_command *const *member = command->members; *member != NULL; member++) {
        HS_GRID_ROW(&grid, (*member)->name, (*member)->summary);
    }
    hs_grid_flush(&grid, terminal);
    hs_terminal_break(terminal);
    hs_terminal_line(terminal, HS_NORMAL, "\"%s COMMAND --help\" describes a command.", name);
}

static void print_options(const hs_command *command, const hs_terminal *terminal) {
    hs_terminal_heading(terminal, "Arguments");
    hs_grid grid = {.align = "ll"};
    for (const hs_option *const *option = command->options; *option != NULL; option++) {
        char buffers[2][LONGEST_PART];
        hs_text spelling = hs_text_in(buffers[0], LONGEST_PART);
        hs_text meaning = hs_text_in(buffers[1], LONGEST_PART);
        hs_help_add_spelling(&spelling, *option);
        hs_help_add_meaning(&meaning, *option);
        HS_GRID_ROW(&grid, spelling.data, meaning.data);
    }
    HS_GRID_ROW(&grid, "-h, --help", "Show this help");
    hs_grid_flush(&grid, terminal);
}

void hs_help_print(const hs_command *command, const char *name, const hs_terminal *terminal) {
    static const char USAGE[] = "Usage: ";
    char buffer[LONGEST_PART];
    hs_text usage = hs_text_in(buffer, sizeof buffer);
    hs_text_add(&usage, "%s ", name);
    hs_help_add_usage(&usage, command);

    hs_terminal_wrap(terminal, HS_NORMAL, 0, command->summary);
    hs_terminal_break(terminal);
    hs_terminal_put(terminal, HS_STRONG, "%s", USAGE);
    hs_terminal_wrap(terminal, HS_NORMAL, strlen(USAGE), usage.data);
    if (command->members != NULL) {
        print_members(command, name, terminal);
    } else {
        print_options(command, terminal);
    }
    if (command->description != NULL) {
        hs_terminal_break(terminal);
        hs_terminal_wrap(terminal, HS_NORMAL, 0, command->description);
    }
    if (command->examples != NULL) {
        hs_terminal_heading(terminal, command->examples[1] == NULL ? "Example" : "Examples");
        for (const char *const *example = command->examples; *example != NULL; example++) {
            hs_terminal_line(terminal, HS_NORMAL, "  heatsoak %s", *example);
        }
    }
}
