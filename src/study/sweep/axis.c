#include "study/sweep/axis.h"

#include <string.h>

#include "base/numeric.h"

typedef struct {
    size_t count;
    const char **words;
} word_list;

static char *unquoted(char *word) {
    const size_t length = strlen(word);
    if (length < 2 || word[0] != '"' || strchr(word + 1, '"') != word + length - 1) {
        return word;
    }
    word[length - 1] = '\0';
    return word + 1;
}

/* Cuts `text` at each `separator` that is outside brackets and quotes. */
static hs_status split(char *text, char separator, hs_arena *arena, word_list *list, hs_error *error) {
    *list = (word_list){.words = HS_NEW(arena, const char *, strlen(text) + 1)};
    if (list->words == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    int depth = 0;
    bool quoted = false;
    for (char *at = text; text != NULL; at++) {
        quoted = quoted != (*at == '"');
        depth += quoted ? 0 : (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (*at == '\0' || (*at == separator && depth == 0 && !quoted)) {
            char *next = *at != '\0' ? at + 1 : NULL;
            *at = '\0';
            list->words[list->count] = unquoted(hs_trimmed(text));
            if (list->words[list->count++][0] == '\0') {
                return HS_REFUSE(error, "a value is missing");
            }
            text = next;
        }
    }
    return depth == 0 && !quoted ? HS_OK : HS_REFUSE(error, "a bracket or a quote is not closed");
}

static hs_status read_list(hs_axis *axis, char *text, hs_arena *arena, hs_error *error) {
    word_list list;
    HS_TRY(split(text, ',', arena, &list, error));
    axis->count = list.count;
    axis->values = HS_NEW(arena, hs_value, list.count);
    if (axis->values == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < list.count; i++) {
        if (hs_variable_is_numeric(&axis->variable)) {
            HS_TRY(hs_quantity_parse(axis->variable.parameter->quantity, list.words[i],
                                     &axis->values[i].number, error));
        } else {
            axis->values[i] = (hs_value){NAN, list.words[i]};
        }
    }
    return HS_OK;
}

static hs_status read_range(hs_axis *axis, char *text, hs_arena *arena, hs_error *error) {
    word_list list;
    HS_TRY(split(text, ':', arena, &list, error));
    axis->logarithmic = list.count == 4 && strcmp(list.words[3], "log") == 0;
    double count = 0;
    if (list.count != 3U + axis->logarithmic ||
        hs_quantity_parse(HS_PLAIN, list.words[2], &count, error) != HS_OK || count < 1 ||
        count != floor(count)) {
        return HS_REFUSE(
            error, "write a range as FROM:TO:COUNT or FROM:TO:COUNT:log, where COUNT is how many values "
                   "there are, both ends included");
    }
    if (count > HS_MOST_CASES) {
        return HS_REFUSE(error, "the range has %.0f values, and the limit is %d cases", count, HS_MOST_CASES);
    }
    axis->count = (size_t)count;
    HS_TRY(hs_quantity_parse(axis->variable.parameter->quantity, list.words[0], &axis->from, error));
    HS_TRY(hs_quantity_parse(axis->variable.parameter->quantity, list.words[1], &axis->to, error));
    if (axis->count == 1 && axis->from != axis->to) {
        return HS_REFUSE(error, "one value cannot include both ends of the range");
    }
    if (hs_variable_is_count(&axis->variable) && count > fabs(axis->to - axis->from) + 1) {
        return HS_REFUSE(error, "the range does not hold %.0f whole numbers", count);
    }
    return axis->logarithmic && hs_min(axis->from, axis->to) <= 0
               ? HS_REFUSE(error, "both ends of a logarithmic range must be above zero")
               : HS_OK;
}

/* HS_DISTRIBUTIONS unless `text` is a distribution's name, and then brackets. */
static hs_distribution_kind distribution_in(const char *text) {
    hs_distribution_kind kind = 0;
    for (; kind < HS_DISTRIBUTIONS; kind++) {
        const size_t length = strlen(hs_distribution_names[kind]);
        if (strncmp(text, hs_distribution_names[kind], length) == 0 &&
            text[length + strspn(text + length, " ")] == '(' && text[strlen(text) - 1] == ')') {
            break;
        }
    }
    return kind;
}

/* `site.start` is a text, which may be a time into the weather. */
static const hs_parameter START = {.key = "start",
                                   .type = HS_TYPE_NUMBER,
                                   .quantity = HS_DURATION,
                                   .allowed = {0, HS_MOST_DAYS * 86400.0},
                                   .help = "Where in the weather file the run starts, from its beginning."};

static hs_status read_distribution(hs_axis *axis, hs_distribution_kind kind, char *text, hs_arena *arena,
                                   hs_error *error) {
    char *inside = text + strcspn(text, "(") + 1;
    inside[strlen(inside) - 1] = '\0';
    axis->sampled = true;
    if (kind == HS_CHOICE) {
        return read_list(axis, inside, arena, error);
    }
    if (strcmp(axis->variable.identity, "site.start") == 0) {
        axis->variable.parameter = &START;
        axis->variable.given = (hs_value){NAN, NULL};
    }
    if (!hs_variable_is_numeric(&axis->variable)) {
        return HS_REFUSE(error, "this is not a number; draw it from choice(A,B,C)");
    }
    word_list list;
    HS_TRY(split(inside, ',', arena, &list, error));
    return hs_distribution_read(kind, list.words, list.count, axis->variable.parameter, &axis->distribution,
                                error);
}

static hs_status read_values(hs_axis *axis, char *text, hs_arena *arena, hs_error *error) {
    const hs_distribution_kind kind = distribution_in(text);
    const bool numeric = hs_variable_is_numeric(&axis->variable);
    if (kind != HS_DISTRIBUTIONS) {
        return read_distribution(axis, kind, text, arena, error);
    }
    if (numeric && text[strspn(text, "abcdefghijklmnopqrstuvwxyzLNTU_-")] == '(') {
        return HS_REFUSE(
            error,
            "write a distribution as uniform(LOW,HIGH), normal(MEAN,DEVIATION), lognormal(MEDIAN,FACTOR), "
            "triangular(LOW,MODE,HIGH) or choice(A,B,C)");
    }
    return numeric && strchr(text, ':') != NULL ? read_range(axis, text, arena, error)
                                                : read_list(axis, text, arena, error);
}

hs_status hs_axis_read(const hs_spec *spec, const char *text, hs_origin origin, hs_arena *arena,
                       hs_axis *axis, hs_error *error) {
    hs_pairing pairing;
    HS_TRY(hs_pairing_read(text, arena, &pairing, error));
    if (pairing.name == NULL) {
        axis->variable = (hs_variable){.path = text, .origin = origin};
        (void)HS_REFUSE(error, "write PATH=A,B,C, PATH=FROM:TO:COUNT or PATH=uniform(A,B)");
        return hs_variable_blame(&axis->variable, error);
    }
    *axis = (hs_axis){.typed = pairing.value};
    char *values = hs_arena_text(arena, pairing.value);
    HS_TRY(values != NULL ? hs_variable_find(spec, pairing.name, origin, arena, &axis->variable, error)
                          : HS_OUT_OF_MEMORY(error));
    return read_values(axis, values, arena, error) == HS_OK ? HS_OK
                                                            : hs_variable_blame(&axis->variable, error);
}

hs_value hs_axis_value(const hs_axis *axis, size_t index) {
    if (axis->values != NULL) {
        return axis->values[index];
    }
    const double steps = (double)axis->count - 1;
    double value = axis->to;
    if (index + 1 < axis->count) {
        value = axis->logarithmic ? axis->from * pow(axis->to / axis->from, (double)index / steps)
                                  : axis->from + (axis->to - axis->from) * (double)index / steps;
    }
    return (hs_value){hs_variable_is_count(&axis->variable) ? round(value) : value, NULL};
}

hs_value hs_axis_draw(const hs_axis *axis, double share) {
    return axis->values != NULL
               ? axis->values[hs_min_size((size_t)(share * (double)axis->count), axis->count - 1)]
               : (hs_value){hs_distribution_quantile(&axis->distribution, share), NULL};
}
