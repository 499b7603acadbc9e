#include "io/table/heading.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/character.h"
#include "base/numeric.h"
#include "base/text.h"

enum { LONGEST_UNIT = 24, MOST_WORDS_IN_A_UNIT = 3 };

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || (unsigned char)c >= 0x80;
}

static hs_heading_key squeeze(const char *text, size_t length) {
    hs_heading_key key = {{0}};
    for (size_t i = 0, kept = 0; i < length && kept + 1 < sizeof key.text; i++) {
        if (is_word_character(text[i])) {
            key.text[kept++] = (char)tolower((unsigned char)text[i]);
        }
    }
    return key;
}

size_t hs_heading_split(const char *text, size_t length, hs_heading_key *letters, bool *word_starts) {
    size_t count = 0;
    bool parted = true;
    for (size_t i = 0; i < length && count + 1 < sizeof letters->text; i++) {
        const size_t sign = hs_character_among(text + i, L"\u00b0\u00b2\u00b3\u00ba\u2103\u2109\u00a0\u2013");
        const bool kept = sign == 0 && is_word_character(text[i]);
        if (kept) {
            word_starts[count] = parted ||
                                 !isdigit((unsigned char)text[i]) != !isdigit((unsigned char)text[i - 1]) ||
                                 (islower((unsigned char)text[i - 1]) && isupper((unsigned char)text[i]));
            letters->text[count++] = (char)tolower((unsigned char)text[i]);
        }
        parted = !kept;
        i += sign > 0 ? sign - 1 : 0;
    }
    word_starts[count] = true;
    return count;
}

hs_heading_key hs_heading_metric(const char *heading) {
    static const char label[] = "__name__=\"";
    const char *name = strstr(heading, label);
    name = name != NULL ? name + strlen(label) : heading;
    hs_heading_key key;
    hs_text text = hs_text_in(key.text, sizeof key.text);
    hs_text_add(&text, "%.*s", (int)strcspn(name, name != heading ? "\"" : "{"), name);
    return key;
}

hs_heading_key hs_heading_squeeze(const char *heading) {
    return squeeze(heading, strlen(heading));
}

static bool is_listed(const char *key, const char *list, bool anywhere) {
    for (size_t length = 0; *list != '\0'; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        for (const char *at = key; (at = strchr(at, *list)) != NULL; at++) {
            if (strncmp(at, list, length) == 0 && (anywhere || (at == key && at[length] == '\0'))) {
                return true;
            }
        }
    }
    return false;
}

bool hs_logged_unit_find(hs_quantity kind, const char *unit, hs_conversion *conversion) {
    static const struct {
        hs_quantity kind;
        const char *unit;
        double scale;
    } logged[] = {
        {HS_POWER, "mW", 1e-3},         {HS_POWER, "milliwatts", 1e-3}, {HS_POWER, "uW", 1e-6},
        {HS_POWER, "\u00b5W", 1e-6},    {HS_DURATION, "us", 1e-6},      {HS_DURATION, "\u00b5s", 1e-6},
        {HS_DURATION, "ns", 1e-9},      {HS_FRACTION, "pct", 0.01},     {HS_FRACTION, "%RH", 0.01},
        {HS_PRESSURE, "mmHg", 133.322}, {HS_PRESSURE, "inHg", 3386.39}, {HS_PRESSURE, "mb", 100}};
    for (size_t i = 0; i < HS_COUNT_OF(logged); i++) {
        const bool case_matters = strcmp(logged[i].unit, "mW") == 0;
        if (logged[i].kind == kind && (case_matters ? strcmp : strcasecmp)(logged[i].unit, unit) == 0) {
            *conversion = (hs_conversion){.scale = logged[i].scale};
            return true;
        }
    }
    return hs_unit_find(kind, unit, conversion);
}

/* The bracket that opens a closing group of words; the "[3]" of "power[3]" is no such group. */
static const char *opening_bracket(const char *heading) {
    const size_t length = strlen(heading);
    if (length < 3 || strchr(")]", heading[length - 1]) == NULL) {
        return NULL;
    }
    const char *open = strchr(heading, heading[length - 1] == ')' ? '(' : '[');
    const char *last = strrchr(heading, heading[length - 1] == ')' ? '(' : '[');
    const bool nested = heading[length - 2] == ')'; /* as in "(J/(kg K))" */
    open = nested ? open : last;
    return open != NULL && open[1 + strspn(open + 1, "0123456789") + 1] != '\0' ? open : NULL;
}

static bool reads_as_unit(const char *text, size_t length, hs_quantity kind, hs_conversion *conversion) {
    if (length == 0 || length >= LONGEST_UNIT) {
        return false;
    }
    char unit[LONGEST_UNIT] = "";
    for (size_t i = 0; i < length; i++) {
        unit[i] = (char)(text[i] == '_' ? '/' : text[i]);
    }
    return hs_logged_unit_find(kind, unit, conversion);
}

static bool is_any_unit(const char *text) {
    for (hs_quantity kind = HS_FRACTION; kind < HS_QUANTITY_KINDS; kind++) {
        hs_conversion ignored;
        if (reads_as_unit(text, strlen(text), kind, &ignored)) {
            return true;
        }
    }
    return false;
}

/* Where the heading's unit of this kind starts, or NULL. The longest reading wins: "L_s" before "s". */
static const char *find_unit(const char *heading, hs_quantity kind, hs_conversion *conversion) {
    const char *open = opening_bracket(heading);
    if (open != NULL) {
        return reads_as_unit(open + 1, strlen(open) - 2, kind, conversion) ? open : NULL;
    }
    const char *found = NULL;
    const size_t length = strlen(heading);
    for (size_t i = length, words = 0; i > 1 && words < MOST_WORDS_IN_A_UNIT; i--) {
        if (heading[i - 1] == '_' || heading[i - 1] == ' ') {
            words++;
            found = reads_as_unit(heading + i, length - i, kind, conversion) ? heading + i : found;
        }
    }
    return found;
}

bool hs_heading_unit(const char *heading, hs_quantity kind, hs_conversion *conversion) {
    if (find_unit(heading, kind, conversion) != NULL ||
        (kind != HS_DURATION && reads_as_unit(heading, strlen(heading), kind, conversion))) {
        return true;
    }
    /* The unit may stand before labels or a remark, as in "Drybulb [C](Hourly)". */
    hs_heading_key rest = hs_heading_metric(heading);
    const char *remark = opening_bracket(rest.text);
    if (remark != NULL && !is_any_unit(remark)) {
        size_t length = (size_t)(remark - rest.text);
        rest.text[length - (length > 0 && remark[-1] == ' ')] = '\0';
    }
    return strcmp(rest.text, heading) != 0 && find_unit(rest.text, kind, conversion) != NULL;
}

static const char *find_any_unit(const char *heading) {
    static const hs_quantity common[] = {HS_FLOW,   HS_POWER,    HS_TEMPERATURE, HS_PRESSURE,
                                         HS_ENERGY, HS_FRACTION, HS_DURATION};
    const char *found = opening_bracket(heading);
    for (size_t i = 0; found == NULL && i < HS_COUNT_OF(common); i++) {
        hs_conversion ignored;
        found = find_unit(heading, common[i], &ignored);
    }
    return found;
}

bool hs_heading_has_any_unit(const char *heading) {
    return find_any_unit(heading) != NULL;
}

hs_heading_key hs_heading_name(const char *heading) {
    const char *unit = find_any_unit(heading);
    return squeeze(heading, unit != NULL ? (size_t)(unit - heading) : strlen(heading));
}

bool hs_heading_is(const char *heading, const char *names) {
    return hs_heading_has(heading, names) && is_listed(hs_heading_name(heading).text, names, false);
}

bool hs_heading_has(const char *heading, const char *parts) {
    return is_listed(hs_heading_squeeze(heading).text, parts, true);
}

bool hs_heading_has_word(const char *heading, const char *words) {
    while (*heading != '\0') {
        size_t length = 0;
        while (is_word_character(heading[length])) {
            length++;
        }
        if (length > 0 && is_listed(squeeze(heading, length).text, words, false)) {
            return true;
        }
        heading += length > 0 ? length : 1;
    }
    return false;
}

bool hs_is_unit(const char *cell) {
    return opening_bracket(cell) == cell || strcmp(cell, "-") == 0 || is_any_unit(cell) ||
           is_listed(hs_heading_squeeze(cell).text,
                     "id idx mhz mib mbs mj yyyymmdd hhmmss gkg kgkg gm3 unit units", false);
}
