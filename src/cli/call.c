#include "cli/call.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file_path.h"
#include "cli/process.h"
#include "io/json/json.h"

void hs_call_free(hs_call *call) {
    hs_scenario_free(call->scenario);
    hs_notes_free(&call->warnings);
    hs_arena_free(&call->arena);
}

const hs_option *hs_command_option(const hs_command *command, const char *name) {
    const hs_option *const *option = command->options;
    while (*option != NULL && strcmp((*option)->name, name) != 0) {
        option++;
    }
    return *option;
}

const hs_argument *hs_call_value(const hs_call *call, const char *name, size_t index) {
    if (hs_command_option(call->command, name) == NULL) {
        (void)fprintf(call->err.stream, "%s asked for %s, which it does not declare\n", call->name, name);
        abort();
    }
    for (size_t i = 0; i < call->argument_count; i++) {
        if (strcmp(call->arguments[i].option->name, name) == 0 && index-- == 0) {
            return &call->arguments[i];
        }
    }
    return NULL;
}

bool hs_call_has(const hs_call *call, const char *name) {
    const hs_argument *argument = hs_call_value(call, name, 0);
    return argument != NULL && argument->given;
}

bool hs_call_has_if_declared(const hs_call *call, const char *name) {
    return hs_command_option(call->command, name) != NULL && hs_call_has(call, name);
}

const char *hs_call_text(const hs_call *call, const char *name) {
    const hs_argument *argument = hs_call_value(call, name, 0);
    return argument == NULL ? NULL : argument->text;
}

double hs_call_number(const hs_call *call, const char *name) {
    const hs_argument *argument = hs_call_value(call, name, 0);
    return argument == NULL ? NAN : argument->number;
}

size_t hs_call_count(const hs_call *call, const char *name) {
    size_t count = 0;
    while (hs_call_value(call, name, count) != NULL) {
        count++;
    }
    return count;
}

const char **hs_call_texts(hs_call *call, const char *name) {
    const size_t count = hs_call_count(call, name);
    const char **texts = HS_NEW(&call->arena, const char *, count + 1);
    for (size_t i = 0; texts != NULL && i < count; i++) {
        texts[i] = hs_call_value(call, name, i)->text;
    }
    return texts;
}

const char *hs_call_output_path(hs_call *call, const char *input, const char *ending) {
    if (hs_call_has(call, "--output")) {
        return hs_call_text(call, "--output");
    }
    const char *name = input + hs_folder_length(input);
    const size_t stem = hs_stem_length(name) > 0 ? hs_stem_length(name) : strlen(name);
    return hs_arena_format(&call->arena, "%.*s%s", (int)stem, name, ending);
}

static const char *text_if_given(const hs_call *call, const char *name) {
    return hs_call_has_if_declared(call, name) ? hs_call_text(call, name) : NULL;
}

static double number_if_given(const hs_call *call, const char *name) {
    return hs_call_has_if_declared(call, name) ? hs_call_number(call, name) : 0;
}

hs_file_hints hs_call_file_hints(const hs_call *call) {
    hs_file_hints hints = {.interval_s = number_if_given(call, "--interval"),
                           .channels = (size_t)number_if_given(call, "--channels"),
                           .longest_gap_s = number_if_given(call, "--longest-gap"),
                           .has_altitude = hs_call_has_if_declared(call, "--altitude"),
                           .altitude_m = number_if_given(call, "--altitude")};
#define TAKE_HINT(key, option) hints.key = text_if_given(call, option);
    HS_TEXT_HINTS(TAKE_HINT)
#undef TAKE_HINT
    return hints;
}

size_t hs_call_threads(const hs_call *call) {
    return hs_call_has(call, "--threads") ? (size_t)hs_call_number(call, "--threads") : hs_process_cores();
}

hs_status hs_call_print_json(const hs_call *call, json_t *taken, hs_error *error) {
    if (json_object_get(taken, "warnings") == NULL) {
        hs_json_set(taken, "warnings", hs_json_notes(&call->warnings));
    }
    /* As ASCII, users' text cannot carry control characters to a terminal. */
    char *text = hs_json_write(taken, JSON_INDENT(2) | (call->out.interactive ? JSON_ENSURE_ASCII : 0));
    json_decref(taken);
    if (text == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    (void)fprintf(call->out.stream, "%s\n", text);
    free(text);
    return HS_OK;
}

/* Further lines of a message are indented, so none can pass for a message of its own. */
static void print_message(const hs_call *call, hs_style style, const char *label, const char *message) {
    (void)fflush(call->out.stream);
    hs_terminal_put(&call->err, style, "%s:", label);
    for (const char *indent = " ";; indent = "  ") {
        const size_t length = strcspn(message, "\n");
        hs_terminal_line(&call->err, HS_NORMAL, "%s%.*s", indent, (int)length, message);
        if (message[length] == '\0') {
            return;
        }
        message += length + 1;
    }
}

hs_status hs_call_print_file_json(const hs_call *call, const char *path, hs_error *error) {
    if (!call->json) {
        return HS_OK;
    }
    json_t *json = json_object();
    hs_json_set_text(json, "file", path);
    return hs_call_print_json(call, json, error);
}

void hs_call_print_warnings(hs_call *call) {
    while (call->warnings_printed < call->warnings.count) {
        const char *warning = call->warnings.lines[call->warnings_printed++];
        hs_text shown = {0};
        hs_text_add_in_units(&shown, warning, call->err.units);
        print_message(call, HS_CAUTION, "warning", shown.cut ? warning : shown.data);
        free(shown.data);
    }
}

void hs_call_print_error(const hs_call *call, const hs_error *error) {
    print_message(call, HS_BAD, "error", error->message);
}
