/* The one setter: text to a checked value. */
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "schema/spec_private.h"

/* The scalars of a value, unquoted, in order, whatever brackets they stood in. */
typedef struct {
    size_t count;
    char **words;
    size_t shortest_row; /* among innermost brackets */
    size_t longest_row;
} word_list;

/* Copies one quoted or bare word to `word`, and returns what follows it; NULL if a quote is not closed. */
static const char *read_word(const char *text, const char *stops, char *word) {
    size_t length = 0;
    if (*text != '"') {
        length = strcspn(text, stops);
        memcpy(word, text, length);
        text += length;
        while (length > 0 && isspace((unsigned char)word[length - 1])) {
            length--;
        }
        word[length] = '\0';
        return text;
    }
    for (text++; *text != '"'; text++) {
        if (*text == '\0') {
            return NULL;
        }
        text += text[0] == '\\' && (text[1] == '"' || text[1] == '\\');
        word[length++] = *text;
    }
    word[length] = '\0';
    return text + 1;
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\n");
}

/* A bare path or hostlist may hold indices, commas and all. Returns its length up to the last bracket. */
static size_t indexed_length(const char *word) {
    const size_t open = strcspn(word, "[],()");
    const size_t close = open + strcspn(word + open, "]()");
    if (word[open] != '[') {
        return 0;
    }
    return word[close] == ']' ? close + 1 + indexed_length(word + close + 1) : open + 1;
}

static hs_status split_words(hs_arena *scratch, const char *text, word_list *list, hs_error *error) {
    const size_t length = strlen(text);
    char *room = HS_NEW(scratch, char, 2 * length + 2);
    *list = (word_list){.words = HS_NEW(scratch, char *, length + 1), .shortest_row = length};
    if (room == NULL || list->words == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    size_t row = 0;
    for (text = skip_spaces(text); *text != '\0' || row > 0; text = skip_spaces(text)) {
        if (*text == '\0' || strchr("()[]", *text) != NULL) {
            list->shortest_row = row > 0 && row < list->shortest_row ? row : list->shortest_row;
            list->longest_row = row > list->longest_row ? row : list->longest_row;
            row = 0;
            text += *text != '\0';
        } else if (*text == ',') {
            text++;
        } else {
            const size_t indexed = *text == '"' ? 0 : indexed_length(text);
            memcpy(room, text, indexed);
            text = read_word(text + indexed, indexed > 0 ? ",()" : ",()[]", room + indexed);
            if (text == NULL) {
                return HS_REFUSE(error, "a quote is not closed");
            }
            list->words[list->count++] = room;
            room += strlen(room) + 1;
            row++;
        }
    }
    return HS_OK;
}

/* Text that only starts with a quote is taken as it stands. */
static char *unquote(hs_arena *arena, const char *text) {
    char *word = HS_NEW(arena, char, strlen(text) + 1);
    if (word != NULL) {
        const char *rest = read_word(skip_spaces(text), "", word);
        if (rest == NULL || *skip_spaces(rest) != '\0') {
            memcpy(word, text, strlen(text) + 1);
        }
    }
    return word;
}

static hs_status refuse_range(const hs_parameter *parameter, const char *word, double value,
                              hs_error *error) {
    const hs_range allowed = parameter->allowed;
    if (parameter->type == HS_TYPE_COUNT && value != floor(value)) {
        return HS_REFUSE(error, "%s is not a whole number", word);
    }
    if (parameter->type == HS_TYPE_COUNT) {
        return HS_REFUSE(error, "%s is out of range; allowed: %.0f to %.0f", word, allowed.low, allowed.high);
    }
    if (parameter->quantity == HS_FRACTION && strchr(word, '%') == NULL && value / 100 >= allowed.low &&
        value / 100 <= allowed.high && value >= 2 * allowed.high) {
        return HS_REFUSE(error, "%s is out of range; allowed: %g to %g, or a percentage such as \"%g %%\"",
                         word, allowed.low, allowed.high, value);
    }
    return HS_REFUSE(error, "%s is out of range; allowed: %s to %s", word,
                     hs_show(parameter->quantity, allowed.low, HS_UNITS_SI).text,
                     hs_show(parameter->quantity, allowed.high, HS_UNITS_SI).text);
}

/* `word` is the number as the user wrote it, or NULL. */
static hs_status admit(const hs_parameter *parameter, const char *word, double number, double *value,
                       hs_error *error) {
    const hs_range allowed = parameter->allowed;
    const double rounding = 1e-12 * fabs(number);
    if (!(number >= allowed.low - rounding && number <= allowed.high + rounding) || isinf(number) ||
        (parameter->type == HS_TYPE_COUNT && number != floor(number))) {
        const hs_shown shown = hs_show_exactly(parameter->quantity, number);
        return refuse_range(parameter, word != NULL ? word : shown.text, number, error);
    }
    *value = fmin(fmax(number, allowed.low), allowed.high);
    return HS_OK;
}

hs_status hs_parameter_parse(const hs_parameter *parameter, const char *word, double *value,
                             hs_error *error) {
    double number = NAN;
    HS_TRY(hs_quantity_parse(parameter->quantity, word, &number, error));
    return admit(parameter, word, number, value, error);
}

static hs_status parse_choice(const char *const *choices, const char *word, unsigned *index,
                              hs_error *error) {
    hs_guess guess = {.word = word};
    for (unsigned i = 0; choices[i] != NULL; i++) {
        if (strcasecmp(choices[i], word) == 0) {
            *index = i;
            return HS_OK;
        }
        hs_guess_offer(&guess, choices[i]);
    }
    char allowed[HS_MESSAGE_SIZE / 2];
    hs_text text = hs_text_in(allowed, sizeof allowed);
    hs_text_add_choices(&text, choices);
    if (guess.best != NULL) {
        return HS_REFUSE(error, "\"%s\" is not allowed; did you mean \"%s\"? Allowed: %s", word, guess.best,
                         allowed);
    }
    return HS_REFUSE(error, "\"%s\" is not allowed; allowed: %s", word, allowed);
}

/* A scenario file could not hold such text, so a Spec that did could not be written out. */
static hs_status check_text(const char *word, hs_error *error) {
    for (; *word != '\0'; word++) {
        if ((unsigned char)*word < ' ' && *word != '\t') {
            return HS_REFUSE(error, "the text holds a control character (code %d)", *word);
        }
    }
    return HS_OK;
}

static hs_status set_scalar(hs_setting setting, const char *word, hs_error *error) {
    static const char *const flags[] = {"false", "true", NULL};
    const hs_parameter *parameter = setting.parameter;
    void *field = hs_setting_field(setting);
    double number = NAN;
    unsigned index = 0;
    switch (parameter->type) {
    case HS_TYPE_NUMBER:
        return hs_parameter_parse(parameter, word, field, error);
    case HS_TYPE_COUNT:
        HS_TRY(hs_parameter_parse(parameter, word, &number, error));
        *(size_t *)field = (size_t)number;
        return HS_OK;
    case HS_TYPE_FLAG:
        HS_TRY(parse_choice(flags, word, &index, error));
        *(bool *)field = index == 1;
        return HS_OK;
    case HS_TYPE_CHOICE:
        return parse_choice(parameter->choices, word, field, error);
    default:
        break;
    }
    HS_TRY(check_text(word, error));
    *(const char **)field = word;
    return HS_OK;
}

static hs_status set_table(hs_setting setting, const word_list *list, hs_error *error) {
    const size_t columns = setting.parameter->column_count;
    if (columns > 1 && list->count > 0 && (list->shortest_row != columns || list->longest_row != columns)) {
        return HS_REFUSE(error, "each row needs %zu values in round brackets, the first being %s", columns,
                         hs_quantity_name(setting.parameter->columns[0]));
    }
    double *cells = HS_NEW(setting.group->arena, double, list->count);
    if (cells == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < list->count; i++) {
        if (hs_quantity_parse(setting.parameter->columns[i % columns], list->words[i], &cells[i], error) !=
            HS_OK) {
            return hs_error_prefix(error, "row %zu: ", i / columns + 1);
        }
    }
    *(hs_rows *)hs_setting_field(setting) = (hs_rows){list->count / columns, cells};
    return HS_OK;
}

static hs_status set_list(hs_setting setting, const char *text, hs_error *error) {
    word_list list;
    HS_TRY(split_words(setting.group->arena, text, &list, error));
    if (setting.parameter->type == HS_TYPE_TABLE) {
        return set_table(setting, &list, error);
    }
    if (setting.parameter->type == HS_TYPE_TEXTS) {
        for (size_t i = 0; i < list.count; i++) {
            HS_TRY(check_text(list.words[i], error));
        }
        *(hs_texts *)hs_setting_field(setting) = (hs_texts){list.count, (const char *const *)list.words};
        return HS_OK;
    }
    unsigned chosen = 0;
    for (size_t i = 0; i < list.count; i++) {
        unsigned index = 0;
        HS_TRY(parse_choice(setting.parameter->choices, list.words[i], &index, error));
        chosen |= 1U << index;
    }
    *(unsigned *)hs_setting_field(setting) = chosen;
    return HS_OK;
}

static hs_status set_value(hs_setting setting, const char *text, hs_error *error) {
    const hs_type type = setting.parameter->type;
    if (type == HS_TYPE_TABLE || type == HS_TYPE_TEXTS || type == HS_TYPE_CHOICES) {
        return set_list(setting, text, error);
    }
    const char *word = unquote(setting.group->arena, text);
    return word != NULL ? set_scalar(setting, word, error) : HS_OUT_OF_MEMORY(error);
}

hs_status hs_setting_set(hs_setting setting, const char *text, hs_origin origin, hs_error *error) {
    if (!hs_origin_keep(setting.group, &origin)) {
        return HS_OUT_OF_MEMORY(error);
    }
    if (set_value(setting, text, error) != HS_OK) {
        return hs_error_place(error, origin, hs_setting_path(setting).text);
    }
    setting.group->origins[hs_setting_index(setting)] = origin;
    return HS_OK;
}

hs_status hs_setting_set_number(hs_setting setting, double value, hs_origin origin, hs_error *error) {
    const hs_parameter *parameter = setting.parameter;
    void *field = hs_setting_field(setting);
    if (!hs_origin_keep(setting.group, &origin)) {
        return HS_OUT_OF_MEMORY(error);
    }
    if (parameter->type == HS_TYPE_FLAG) {
        *(bool *)field = value != 0;
    } else if (parameter->type == HS_TYPE_CHOICE) {
        *(unsigned *)field = (unsigned)value;
    } else if (admit(parameter, NULL, value, &value, error) != HS_OK) {
        return hs_error_place(error, origin, hs_setting_path(setting).text);
    } else if (parameter->type == HS_TYPE_COUNT) {
        *(size_t *)field = (size_t)value;
    } else {
        *(double *)field = value;
    }
    setting.group->origins[hs_setting_index(setting)] = origin;
    return HS_OK;
}

static void clear_value(hs_setting setting) {
    void *field = hs_setting_field(setting);
    switch (setting.parameter->type) {
    case HS_TYPE_NUMBER:
        *(double *)field = NAN;
        break;
    case HS_TYPE_COUNT:
        *(size_t *)field = 0;
        break;
    case HS_TYPE_FLAG:
        *(bool *)field = false;
        break;
    case HS_TYPE_CHOICE:
    case HS_TYPE_CHOICES:
        *(unsigned *)field = 0;
        break;
    case HS_TYPE_TEXT:
    case HS_TYPE_FILE:
        *(const char **)field = NULL;
        break;
    case HS_TYPE_TEXTS:
        *(hs_texts *)field = (hs_texts){0};
        break;
    case HS_TYPE_TABLE:
        *(hs_rows *)field = (hs_rows){0};
        break;
    }
}

void hs_setting_reset(hs_setting setting) {
    clear_value(setting);
    if (setting.parameter->fallback != NULL) {
        hs_error impossible; /* a default is a bare scalar, and a test reads every one */
        (void)set_scalar(setting, setting.parameter->fallback, &impossible);
    }
    setting.group->origins[hs_setting_index(setting)] =
        (hs_origin){.source = HS_FROM_DEFAULT, .basis = setting.parameter->basis};
}

double hs_group_settle(hs_group *group, double *field, double automatic) {
    if (isnan(*field)) {
        const size_t offset = (size_t)((char *)field - (char *)group->values);
        size_t i = 0;
        while (group->section->parameters[i].offset != offset) {
            i++;
            assert(i < group->section->parameter_count);
        }
        *field = automatic;
        group->origins[i].source = HS_FROM_AUTOMATIC;
    }
    return *field;
}
