#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/character.h"
#include "base/numeric.h"
#include "base/unit_table.h"

enum { LONGEST_QUANTITY = 96, DIGITS_OF_A_DOUBLE = 17 };

static const char digits[] = "0123456789";

typedef struct {
    char text[LONGEST_QUANTITY];
} plain_text;

/* What word processors, web pages and datasheets put in place of plain characters. */
static const struct {
    const char *typeset;
    const char *plain;
} typeset_forms[] = {
    {"\u2011", "-"}, {"\u2215", "/"}, {"\u2212", "-"}, {"\u2013", "-"},  {"\u00b0", " "}, {"\u00ba", " "},
    {"\u02da", " "}, {"\u2103", "C"}, {"\u2109", "F"}, {"\u212a", "K"},  {"\u00b3", "3"}, {"\u2082", "2"},
    {"\u00b7", " "}, {"\u22c5", " "}, {"\u2113", "L"}, {"degrees", " "}, {"degree", " "}, {"deg", " "},
};

/* False if the text is too long to be a quantity. */
static bool make_plain(const char *typed, plain_text *plain) {
    hs_text text = hs_text_in(plain->text, sizeof plain->text);
    while (*typed != '\0' && !text.cut) {
        /* Letters and digits are most of a heading, of which a file may have thousands. */
        if (isalnum((unsigned char)*typed) && tolower((unsigned char)*typed) != 'd' &&
            text.length + 1 < sizeof plain->text) {
            plain->text[text.length++] = *typed++;
            plain->text[text.length] = '\0';
            continue;
        }
        size_t form = 0;
        while (form < HS_COUNT_OF(typeset_forms) &&
               strncasecmp(typed, typeset_forms[form].typeset, strlen(typeset_forms[form].typeset)) != 0) {
            form++;
        }
        const hs_character character = hs_character_at(typed);
        if (hs_character_is_space(character.code) || hs_character_is_invisible(character.code)) {
            hs_text_add(&text, "%s", hs_character_is_space(character.code) ? " " : "");
            typed += character.bytes;
        } else if (form < HS_COUNT_OF(typeset_forms)) {
            hs_text_add(&text, "%s", typeset_forms[form].plain);
            typed += strlen(typeset_forms[form].typeset);
        } else {
            hs_text_add(&text, "%c", *typed++);
        }
    }
    return !text.cut;
}

/* Drops what only separates the parts of a unit, so that J/(kg K), J/kg-K and J/kgK are one. */
static plain_text squeezed(const char *unit, size_t length) {
    plain_text result = {{0}};
    size_t kept = 0;
    for (size_t i = 0; i < length && kept + 1 < sizeof result.text; i++) {
        const bool joins = i > 0 && i + 1 < length && strchr("-.*^", unit[i]) != NULL;
        if (!joins && strchr(" ()", unit[i]) == NULL) {
            result.text[kept++] = unit[i];
        }
    }
    return result;
}

/* Case is free, except where milli and mega are both in use: of watts, joules and litres. */
static bool same_unit(const char *typed, const char *known) {
    const bool prefixed = (known[0] == 'm' || known[0] == 'M') && strspn(known + 1, "WJL") > 0;
    return strcasecmp(typed, known) == 0 && (!prefixed || typed[0] == known[0]);
}

static const hs_unit *find_unit(hs_quantity kind, const char *unit, size_t length) {
    const plain_text typed = squeezed(unit, length);
    const hs_unit_table *table = hs_unit_table_of(kind);
    for (size_t u = 0; u < table->unit_count; u++) {
        const char *const *spellings = table->units[u].spellings;
        for (size_t s = 0; s < HS_MOST_SPELLINGS && spellings[s] != NULL; s++) {
            if (tolower((unsigned char)typed.text[0]) == tolower((unsigned char)spellings[s][0]) &&
                same_unit(typed.text, squeezed(spellings[s], strlen(spellings[s])).text)) {
                return &table->units[u];
            }
        }
    }
    return NULL;
}

static double to_si(const hs_unit *unit, double number) {
    return unit->per < 0 ? unit->times / (-unit->per * number)
                         : (number - unit->zero) * unit->times / unit->per;
}

static double from_si(const hs_unit *unit, double value) {
    return unit->per < 0 ? to_si(unit, value) : value * unit->per / unit->times + unit->zero;
}

/* Reads a decimal number and moves past it and any spaces. strtod alone would also take nan, inf and hex. */
static bool take_number(const char **cursor, double *number) {
    const char *start = *cursor + strspn(*cursor, " ");
    char *end = NULL;
    *number = strtod(start, &end);
    const size_t length = (size_t)(end - start);
    *cursor = end + strspn(end, " ");
    return length > 0 && strspn(start, "+-.0123456789eE") >= length;
}

/* "9 min 30 s": every part has a unit, smaller than the one before. */
static bool parse_compound_duration(const char *text, double *seconds) {
    double previous_s = INFINITY;
    *seconds = 0;
    while (*text != '\0') {
        double number = 0;
        if (!take_number(&text, &number) || signbit(number)) {
            return false;
        }
        const size_t length = strcspn(text, " .0123456789");
        const hs_unit *unit = find_unit(HS_DURATION, text, length);
        if (unit == NULL || squeezed(text, length).text[0] == '\0' || to_si(unit, 1) >= previous_s) {
            return false;
        }
        previous_s = to_si(unit, 1);
        *seconds += to_si(unit, number);
        text += length + strspn(text + length, " ");
    }
    return true;
}

/* Adds "C, F or K". */
static void add_units(hs_quantity kind, hs_text *text) {
    const hs_unit_table *table = hs_unit_table_of(kind);
    for (size_t u = 0; u < table->unit_count; u++) {
        const char *name = table->units[u].spellings[0];
        const char *before = u + 1 < table->unit_count ? ", " : " or ";
        hs_text_add(text, "%s%s", u == 0 ? "" : before, name[0] != '\0' ? name : "no unit");
    }
}

static bool starts_more_digits(const char *rest) {
    const size_t separator = rest[0] != '\0' && strchr(",_'.", rest[0]) != NULL ? 1 : 0;
    return strspn(rest + separator, digits) > 0;
}

static hs_status refuse_unit(hs_quantity kind, const char *typed, const char *unit, hs_error *error) {
    char buffer[160];
    hs_text allowed = hs_text_in(buffer, sizeof buffer);
    add_units(kind, &allowed);
    const char *name = hs_quantity_name(kind);
    if (unit[0] == '\0') {
        return HS_REFUSE(error, "%s needs a unit: %s takes %s", typed, name, buffer);
    }
    if (starts_more_digits(unit)) {
        return HS_REFUSE(
            error, "\"%s\" could mean two things: write a decimal point, and no separator between thousands",
            typed);
    }
    for (hs_quantity other = HS_FRACTION; other < HS_QUANTITY_KINDS; other++) {
        if (other != kind && kind != HS_DURATION && find_unit(other, unit, strlen(unit)) != NULL) {
            return HS_REFUSE(error, "\"%s\" has the unit of %s, but this is %s, which takes %s", typed,
                             hs_quantity_name(other), name, buffer);
        }
    }
    return HS_REFUSE(error, "\"%s\" has a unit that does not fit: %s takes %s", typed, name, buffer);
}

hs_status hs_quantity_parse(hs_quantity kind, const char *text, double *value, hs_error *error) {
    plain_text plain;
    const char *rest = plain.text;
    double number = 0;
    if (!make_plain(text, &plain)) {
        return HS_REFUSE(error, "the text is too long for %s", hs_quantity_name(kind));
    }
    if (!take_number(&rest, &number)) {
        return HS_REFUSE(error, "\"%s\" is not %s: it does not start with a finite decimal number", text,
                         hs_quantity_name(kind));
    }
    const hs_unit *unit = find_unit(kind, rest, strlen(rest));
    if (unit != NULL) {
        number = to_si(unit, number);
    } else if (kind != HS_DURATION || !parse_compound_duration(plain.text, &number)) {
        return refuse_unit(kind, text, rest, error);
    }
    if (!isfinite(number)) {
        return HS_REFUSE(error, "\"%s\" is too large", text);
    }
    *value = number;
    return HS_OK;
}

bool hs_unit_find(hs_quantity kind, const char *unit, hs_conversion *conversion) {
    plain_text plain;
    const hs_unit *found = make_plain(unit, &plain) ? find_unit(kind, plain.text, strlen(plain.text)) : NULL;
    found = found != NULL && found->per > 0 ? found : NULL;
    if (found != NULL) {
        *conversion = (hs_conversion){.scale = found->times / found->per, .offset = to_si(found, 0)};
    }
    return found != NULL;
}

static const hs_unit *unit_to_show(hs_quantity kind, double value, hs_unit_system system) {
    const hs_unit_table *table = hs_unit_table_of(kind);
    const hs_unit *best = &table->units[0];
    double reached = -1;
    /* Sea level is 0 m, not 0 mm. */
    const double size = kind == HS_LENGTH && value == 0 ? 1 : fabs(value);
    for (size_t u = 0; u < table->unit_count; u++) {
        const hs_unit *unit = &table->units[u];
        if ((unit->shown & (1U << system)) != 0 && unit->shown_from <= size && unit->shown_from > reached) {
            best = unit;
            reached = unit->shown_from;
        }
    }
    return best;
}

/* Whole digits are never traded for an exponent, and there is no "-0". */
static hs_shown print(double number, int figures, const hs_unit *unit) {
    hs_shown shown;
    const char *name = unit->spellings[0];
    const bool whole = fabs(number) >= pow(10, figures - 1) && fabs(number) < 1e15;
    (void)snprintf(shown.text, sizeof shown.text, whole ? "%.*f%s%s" : "%.*g%s%s", whole ? 0 : figures,
                   number == 0 ? 0 : number, name[0] != '\0' ? " " : "", name);
    return shown;
}

/* In two units, such as "9 min 30 s", rounded to the smaller. */
static hs_shown show_long_duration(double seconds) {
    static const struct {
        const char *large, *small;
        double small_s, small_in_large;
    } steps[] = {{"min", "s", 1, 60}, {"h", "min", 60, 60}, {"d", "h", 3600, 24}};
    const size_t step = (size_t)(seconds >= 7200) + (size_t)(seconds >= 3 * 86400);
    const double count = round(seconds / steps[step].small_s);
    const double rest = fmod(count, steps[step].small_in_large);
    hs_shown shown;
    hs_text text = hs_text_in(shown.text, sizeof shown.text);
    hs_text_add(&text, "%.15g %s", (count - rest) / steps[step].small_in_large, steps[step].large);
    if (rest > 0) {
        hs_text_add(&text, " %.0f %s", rest, steps[step].small);
    }
    return shown;
}

/* Down to the seconds, such as "6 min 50.5 s". */
static hs_shown show_in_seconds(double seconds, int decimals) {
    const double rounded = round(seconds * pow(10, decimals)) / pow(10, decimals);
    const double hours = rounded >= 7200 ? floor(rounded / 3600) : 0;
    const double minutes = floor(rounded / 60) - 60 * hours;
    hs_shown shown;
    hs_text text = hs_text_in(shown.text, sizeof shown.text);
    if (hours > 0) {
        hs_text_add(&text, "%.0f h ", hours);
    }
    hs_text_add(&text, "%.0f min", minutes);
    if (fmod(rounded, 60) > 0) {
        hs_text_add(&text, " %.*f s", decimals, fmod(rounded, 60));
    }
    return shown;
}

double hs_without_noise(hs_quantity kind, double value) {
    static const double least[HS_QUANTITY_KINDS] = {
        [HS_DIFFERENCE] = 1e-4, [HS_WARMING_RATE] = 1e-6, [HS_DURATION] = 1e-6,
        [HS_POWER] = 1e-3,      [HS_POWER_RATE] = 1e-3,   [HS_ENERGY] = 1e-3,
        [HS_FLOW] = 1e-12,      [HS_VOLUME] = 1e-7,       [HS_PRESSURE] = 1e-3};
    return fabs(value) < least[kind] ? 0 : value;
}

hs_shown hs_show(hs_quantity kind, double value, hs_unit_system system) {
    if (!isfinite(value)) {
        return isnan(value) ? (hs_shown){"none"} : (hs_shown){"unlimited"};
    }
    if (kind == HS_DURATION && value >= 120) {
        return show_long_duration(value);
    }
    if (kind == HS_DURATION && value <= -120 && value > -7200) { /* "-3 min 59 s" could be read two ways */
        return print(value, 3, &hs_unit_table_of(kind)->units[0]);
    }
    const hs_unit *unit = unit_to_show(kind, value, system);
    const double number = from_si(unit, value);
    if (kind == HS_TEMPERATURE) {
        return print(round(number * 10) / 10, 6, unit);
    }
    return print(number, kind == HS_DIFFERENCE || kind == HS_DURATION ? 3 : 4, unit);
}

hs_shown hs_show_cooling(double power_W, hs_unit_system system) {
    hs_shown shown;
    hs_text text = hs_text_in(shown.text, sizeof shown.text);
    hs_text_add(&text, "%s", hs_show(HS_POWER, power_W, system).text);
    const hs_unit *ton = find_unit(HS_POWER, "RT", strlen("RT"));
    if (system == HS_UNITS_US && isfinite(power_W) && ton != NULL) {
        hs_text_add(&text, " (%s)", print(from_si(ton, power_W), 4, ton).text);
    }
    return shown;
}

static double read_back(hs_quantity kind, const hs_shown *shown) {
    double read = NAN;
    hs_error ignored;
    return hs_quantity_parse(kind, shown->text, &read, &ignored) == HS_OK ? read : NAN;
}

hs_shown hs_show_within(hs_quantity kind, double value, double tolerance, hs_unit_system system) {
    const hs_unit *unit = unit_to_show(kind, value, system);
    hs_shown shown = hs_show(kind, value, system);
    for (int figures = 4; figures <= DIGITS_OF_A_DOUBLE && fabs(read_back(kind, &shown) - value) > tolerance;
         figures++) {
        shown = kind == HS_DURATION && value >= 120 ? show_in_seconds(value, figures - 4)
                                                    : print(from_si(unit, value), figures, unit);
    }
    return shown;
}

hs_shown hs_show_exactly(hs_quantity kind, double value) {
    enum { TYPED_FIGURES = 9 };
    const hs_unit_table *table = hs_unit_table_of(kind);

    /* A value that somebody typed is short in some unit, most likely the usual one. */
    const hs_unit *usual = unit_to_show(kind, value, HS_UNITS_SI);
    hs_shown shown = print(from_si(usual, value), TYPED_FIGURES, usual);
    for (size_t u = 0; u < table->unit_count && read_back(kind, &shown) != value; u++) {
        shown = print(from_si(&table->units[u], value), TYPED_FIGURES, &table->units[u]);
    }
    for (int figures = 15; figures <= DIGITS_OF_A_DOUBLE && read_back(kind, &shown) != value; figures++) {
        shown = print(value, figures, &table->units[0]);
    }
    return shown;
}

static bool is_word_letter(char letter) {
    return letter != '\0' && (isalnum((unsigned char)letter) || strchr("/_", letter) != NULL);
}

/* If `words` start with a unit that only SI shows, converts `number` and returns the unit's length. */
static size_t convert_written(double number, const char *words, hs_unit_system system, hs_shown *shown) {
    for (hs_quantity kind = 0; kind < HS_QUANTITY_KINDS; kind++) {
        const hs_unit_table *table = hs_unit_table_of(kind);
        for (const hs_unit *unit = table->units; unit < table->units + table->unit_count; unit++) {
            const size_t length = strlen(unit->spellings[0]);
            if (unit->shown == HS_SHOWN_SI && strncmp(words, unit->spellings[0], length) == 0 &&
                !is_word_letter(words[length])) {
                *shown = hs_show(kind, to_si(unit, number), system);
                return length;
            }
        }
    }
    return 0;
}

void hs_text_add_in_units(hs_text *text, const char *message, hs_unit_system system) {
    bool quoted = false;
    hs_text_add(text, "%s", "");
    for (const char *at = message; *at != '\0';) {
        const bool starts_word = at == message || strchr(" (", at[-1]) != NULL;
        const char *unit = at;
        double number = 0;
        hs_shown shown;
        const bool is_figure = system != HS_UNITS_SI && !quoted && starts_word && *at != ' ' &&
                               take_number(&unit, &number) && unit[-1] == ' ';
        const size_t length = is_figure ? convert_written(number, unit, system, &shown) : 0;
        if (length > 0) {
            hs_text_add(text, "%s", shown.text);
            at = unit + length;
        } else {
            const size_t bytes = hs_character_at(at).bytes;
            quoted ^= *at == '"' || *at == '`';
            hs_text_add(text, "%.*s", (int)bytes, at);
            at += bytes;
        }
    }
}

const char *hs_quantity_unit(hs_quantity kind) {
    return hs_unit_table_of(kind)->stored;
}

const char *hs_quantity_name(hs_quantity kind) {
    return hs_unit_table_of(kind)->name;
}
