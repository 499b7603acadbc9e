#include "cli/arguments.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/numeric.h"
#include "base/text.h"
#include "io/output_file.h"

static const double LARGEST_COUNT = 9007199254740992.0; /* 2^53: beyond it a double skips whole numbers */

static hs_status read_choice(hs_argument *argument, hs_error *error) {
    const char *const *choices = argument->option->choices;
    for (size_t i = 0; choices[i] != NULL; i++) {
        if (strcasecmp(choices[i], argument->text) == 0) {
            argument->text = choices[i];
            argument->number = (double)i;
            return HS_OK;
        }
    }
    char allowed[HS_MESSAGE_SIZE];
    hs_text text = hs_text_in(allowed, sizeof allowed);
    hs_text_add_choices(&text, choices);
    return HS_REFUSE(error, "\"%s\" is not a choice; use %s", argument->text, allowed);
}

static hs_status read_number(hs_argument *argument, hs_error *error) {
    const hs_option *option = argument->option;
    const bool is_count = option->takes == HS_TAKES_COUNT;
    const hs_quantity kind = is_count ? HS_PLAIN : option->quantity;
    HS_TRY(hs_quantity_parse(kind, argument->text, &argument->number, error));
    const double value = argument->number;
    if (is_count && (value != floor(value) || value > LARGEST_COUNT)) {
        return HS_REFUSE(error, "%s is not a count; give a whole number", argument->text);
    }
    if (option->positive && value <= 0) {
        return HS_REFUSE(error, "%s is too small; it must be more than zero", argument->text);
    }
    if (value < option->least) {
        return HS_REFUSE(error, "%s is too small; the least allowed is %s", argument->text,
                         hs_show(kind, option->least, HS_UNITS_SI).text);
    }
    if (option->most != 0 && value > option->most) {
        return HS_REFUSE(error, "%s is too large; the most allowed is %s", argument->text,
                         hs_show(kind, option->most, HS_UNITS_SI).text);
    }
    return HS_OK;
}

static hs_status add_argument(hs_call *call, const hs_option *option, const char *text, bool given,
                              hs_error *error) {
    hs_argument *argument = &call->arguments[call->argument_count++];
    *argument = (hs_argument){.option = option, .text = text, .number = NAN, .given = given};
    hs_status status = HS_OK;
    if (option->takes == HS_TAKES_CHOICE) {
        status = read_choice(argument, error);
    } else if (option->takes == HS_TAKES_COUNT || option->takes == HS_TAKES_QUANTITY) {
        status = read_number(argument, error);
    }
    return status == HS_OK ? HS_OK : hs_error_prefix(error, "%s: ", option->name);
}

/* "-5C" is a value, and so is "-" alone. */
static bool looks_like_option(const char *word) {
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1]));
}

static size_t values_taken(const hs_option *option) {
    size_t count = 1;
    for (const char *space = hs_option_value(option); (space = strchr(space, ' ')) != NULL; space++) {
        count++;
    }
    return count;
}

/* `*attached` becomes the value in "--load=1MW" or "-j4", or NULL. */
static hs_status find_option(const hs_call *call, const char *word, const hs_option **found,
                             const char **attached, hs_error *error) {
    char name[64];
    hs_text text = hs_text_in(name, sizeof name);
    const size_t length = strcspn(word, "=");
    hs_text_add(&text, "%.*s", (int)length, word);
    *attached = word[length] == '=' ? word + length + 1 : NULL;

    hs_guess guess = {.word = name};
    const hs_option *aliased = NULL;
    for (const hs_option *const *option = call->command->options; *option != NULL; option++) {
        *found = *option;
        if (strcmp((*option)->name, name) == 0) {
            return HS_OK;
        }
        if ((*option)->alias != NULL && strncmp((*option)->alias, word, 2) == 0) {
            aliased = *option;
        }
        hs_guess_offer(&guess, (*option)->name);
        if (guess.best == NULL && length > 3 && strncmp((*option)->name, name, length) == 0) {
            guess.best = (*option)->name;
            guess.distance = strlen(guess.best) - length;
        }
    }
    /* "-json" is a slip for "--json", not "-j son". */
    if (aliased != NULL && (guess.best == NULL || strcmp(guess.best + 1, name) != 0)) {
        *found = aliased;
        *attached = word[2] == '\0' ? NULL : word + 2 + (word[2] == '=');
        return HS_OK;
    }
    if (guess.best != NULL) {
        return HS_REFUSE(error, "unknown option %s; did you mean %s?", name, guess.best);
    }
    return HS_REFUSE(error, "unknown option %s; \"%s --help\" lists the options", name, call->name);
}

/* "--time 10 min" must not be read as ten seconds. */
static hs_status refuse_loose_unit(const hs_option *option, const char *value, const char *next,
                                   hs_error *error) {
    hs_conversion unused;
    if (option->takes == HS_TAKES_QUANTITY && next != NULL && next[0] != '\0' &&
        !isdigit((unsigned char)next[0]) && hs_unit_find(option->quantity, next, &unused)) {
        return HS_REFUSE(error, "%s: the number and its unit must be one word; write %s%s or \"%s %s\"",
                         option->name, value, next, value, next);
    }
    return HS_OK;
}

/* Leaves `*cursor` on the last word used. */
static hs_status read_option(hs_call *call, char *const **cursor, hs_error *error) {
    const hs_option *option = NULL;
    const char *attached = NULL;
    HS_TRY(find_option(call, **cursor, &option, &attached, error));
    if (option->takes == HS_TAKES_NOTHING) {
        if (attached != NULL) {
            return HS_REFUSE(error, "%s takes no value", option->name);
        }
        return add_argument(call, option, option->name, true, error);
    }
    if (!option->repeats && hs_call_has(call, option->name)) {
        return HS_REFUSE(error, "%s is given twice; give it once", option->name);
    }
    if (option->value_optional && attached == NULL &&
        ((*cursor)[1] == NULL || looks_like_option((*cursor)[1]))) {
        attached = "";
    }
    for (size_t i = 0; i < values_taken(option); i++) {
        const char *value = i == 0 ? attached : NULL;
        if (value == NULL) {
            value = *++*cursor;
            if (value == NULL || looks_like_option(value)) {
                return HS_REFUSE(error, "%s must be followed by %s", option->name, hs_option_value(option));
            }
        }
        HS_TRY(refuse_loose_unit(option, value, (*cursor)[1], error));
        HS_TRY(add_argument(call, option, value, true, error));
    }
    return HS_OK;
}

static hs_status read_operand(hs_call *call, const char *word, hs_error *error) {
    for (const hs_option *const *option = call->command->options; *option != NULL; option++) {
        if (hs_option_is_operand(*option) && ((*option)->repeats || !hs_call_has(call, (*option)->name))) {
            return add_argument(call, *option, word, true, error);
        }
    }
    return HS_REFUSE(
        error,
        "unexpected \"%s\"; a value with a space in it needs quotes, and \"%s --help\" shows the usage", word,
        call->name);
}

static hs_status fill_gaps(hs_call *call, hs_error *error) {
    char missing[HS_MESSAGE_SIZE];
    hs_text text = hs_text_in(missing, sizeof missing);
    for (const hs_option *const *each = call->command->options; *each != NULL; each++) {
        const hs_option *option = *each;
        if (hs_call_has(call, option->name)) {
            continue;
        }
        if (option->required) {
            hs_text_add(&text, "%s%s", text.length > 0 ? ", " : "", option->name);
        } else if (option->fallback != NULL) {
            HS_TRY(add_argument(call, option, option->fallback, false, error));
        }
    }
    if (text.length > 0) {
        return HS_REFUSE(error, "missing %s; \"%s --help\" shows the usage", missing, call->name);
    }
    return HS_OK;
}

static hs_status protect_inputs(const hs_call *call, const char *output, hs_error *error) {
    for (size_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i].option->takes == HS_TAKES_INPUT) {
            HS_TRY(hs_output_protect(output, call->arguments[i].text, error));
        }
    }
    return HS_OK;
}

/* The name does not choose the format, though people expect it to. */
static void warn_of_ending(hs_call *call, const hs_argument *output) {
    static const struct {
        const char *ending;
        const char *advice;
    } formats[] = {{".h5", "`run` writes a result"},
                   {".html", "`report` makes a page from a result"},
                   {".csv", "`export` makes CSV from a result"},
                   {".xlsx", "a spreadsheet opens the CSV that `export` writes"},
                   {".pdf", "a browser prints a report as PDF"}};
    const char *typed = strrchr(output->text, '.');
    const char *written = strrchr(hs_option_value(output->option), '.');
    for (size_t i = 0; typed != NULL && written != NULL && i < HS_COUNT_OF(formats); i++) {
        if (strcasecmp(typed, formats[i].ending) == 0 && strcasecmp(typed, written) != 0) {
            hs_notes_add(&call->warnings, "%s: %s writes a %s file whatever its name; %s", output->text,
                         output->option->name, written, formats[i].advice);
        }
    }
}

static hs_status apply_common_options(hs_call *call, hs_error *error) {
    for (size_t i = 0; i < call->argument_count; i++) {
        const hs_argument *argument = &call->arguments[i];
        if (argument->option == &hs_option_json) {
            call->json = true;
        } else if (argument->option == &hs_option_units) {
            call->out.units = call->err.units = strcmp(argument->text, "us") == 0 ? HS_UNITS_US : HS_UNITS_SI;
        } else if (argument->option->takes == HS_TAKES_OUTPUT) {
            HS_TRY(protect_inputs(call, argument->text, error));
            warn_of_ending(call, argument);
        }
    }
    if (hs_call_has_if_declared(call, "--no-output") && hs_call_has(call, "--output")) {
        return HS_REFUSE(error, "give --output or --no-output, but not both");
    }
    return HS_OK;
}

hs_status hs_arguments_read(hs_call *call, char *const *words, hs_error *error) {
    size_t most = 0;
    for (char *const *word = words; *word != NULL; word++) {
        most++;
    }
    for (const hs_option *const *option = call->command->options; *option != NULL; option++) {
        most++;
    }
    call->arguments = HS_NEW(&call->arena, hs_argument, most);
    if (call->arguments == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    bool only_operands = false;
    for (char *const *word = words; *word != NULL; word++) {
        if (only_operands || !looks_like_option(*word)) {
            HS_TRY(read_operand(call, *word, error));
        } else if (strcmp(*word, "--") == 0) {
            only_operands = true;
        } else {
            HS_TRY(read_option(call, &word, error));
        }
    }
    HS_TRY(fill_gaps(call, error));
    return apply_common_options(call, error);
}
