#include "present/figures/pattern.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"

/* An ending comes before those that it ends in, and the first of each quantity is the usual one. */
// clang-format off
static const hs_key_unit KEY_UNITS[] = {
    {"_K_s", HS_WARMING_RATE, 1},  {"_kW_s", HS_POWER_RATE, 1e3},   {"_Pa_s", HS_VISCOSITY, 1},
    {"_L_min", HS_FLOW, 1 / 6e4},  {"_m3_s", HS_FLOW, 1},           {"_s", HS_DURATION, 1},
    {"_K_W", HS_RESISTANCE, 1},    {"_kW", HS_POWER, 1e3},          {"_W", HS_POWER, 1},
    {"_L_kWh", HS_PLAIN, 1},       {"_kWh", HS_ENERGY, 3.6e6},      {"_C", HS_TEMPERATURE, 1},
    {"_J_K", HS_HEAT_CAPACITY, 1}, {"_kW_K", HS_CONDUCTANCE, 1e3},  {"_J_kg_K", HS_SPECIFIC_HEAT, 1},
    {"_K", HS_DIFFERENCE, 1},      {"_kg_m3", HS_DENSITY, 1},       {"_m3", HS_VOLUME, 1},
    {"_kPa", HS_PRESSURE, 1e3}};
// clang-format on

hs_key_unit hs_unit_of_key(const json_t *item, const char *key) {
    for (const hs_key_unit *unit = KEY_UNITS; unit < KEY_UNITS + HS_COUNT_OF(KEY_UNITS); unit++) {
        const size_t length = strlen(unit->ending);
        if (strlen(key) > length && strcmp(key + strlen(key) - length, unit->ending) == 0) {
            return *unit;
        }
    }
    const char *dot = strrchr(key, '.');
    const hs_shown beside = hs_show_format("%.*sunit", dot != NULL ? (int)(dot + 1 - key) : 0, key);
    const char *given = json_is_string(hs_fact(item, beside.text)) ? beside.text : "unit";
    hs_quantity quantity = HS_QUANTITY_KINDS - 1;
    while (quantity > HS_PLAIN && !hs_fact_is(item, given, hs_quantity_unit(quantity))) {
        quantity--;
    }
    return (hs_key_unit){"", quantity, 1};
}

double hs_figure_number(const json_t *item, const char *key) {
    const hs_key_unit unit = hs_unit_of_key(item, key);
    return hs_without_noise(unit.quantity, hs_fact_number(item, key) * unit.size);
}

hs_key_unit hs_usual_key_unit(hs_quantity quantity) {
    for (size_t i = 0; quantity != HS_PLAIN && i < HS_COUNT_OF(KEY_UNITS); i++) {
        if (KEY_UNITS[i].quantity == quantity) {
            return KEY_UNITS[i];
        }
    }
    return (hs_key_unit){"", quantity, 1};
}

hs_shown hs_show_format(const char *words, ...) {
    hs_shown shown;
    hs_text text = hs_text_in(shown.text, sizeof shown.text);
    va_list arguments;
    va_start(arguments, words);
    hs_text_add_list(&text, words, arguments);
    va_end(arguments);
    return shown;
}

hs_shown hs_show_count(double count) {
    const hs_shown digits = hs_show_format("%.0f", fabs(round(count)));
    const size_t length = strlen(digits.text);
    hs_shown shown = hs_show_format("%s", count <= -0.5 ? "-" : "");
    for (size_t i = 0; i < length; i++) {
        shown =
            hs_show_format("%s%s%c", shown.text, i > 0 && (length - i) % 3 == 0 ? "," : "", digits.text[i]);
    }
    return shown;
}

const char *hs_month_name(double month) {
    static const char *const names[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    return month >= 1 && month <= 12 ? names[(size_t)month - 1] : "";
}

static hs_shown in_fixed_unit(double number, const char *unit) {
    return fabs(number) < 99.95
               ? hs_show_format("%.*f %s", fabs(number) < 1 && number != 0 ? 2 : 1, number, unit)
               : hs_show_format("%s %s", hs_show_count(number).text, unit);
}

/* The forms that are the same in both systems of units. Empty for any other. */
static hs_shown show_plainly(const hs_medium *medium, double value, const char *form) {
    if (form[0] == '.') {
        const bool percent = strchr(form, '%') != NULL;
        return hs_show_format(hs_show_format("%%%.3s%s", form, percent ? " %%" : "").text,
                              percent ? 100 * value : value);
    }
    if (form[0] == '#') {
        return hs_show_format("%s %s%s", hs_show_count(value).text, form + 1, round(value) == 1 ? "" : "s");
    }
    if (strcmp(form, "%") == 0) {
        return hs_show_format("%.1f %%", round(1000 * value) / 10 + 0.0); /* never "-0.0" */
    }
    if (strcmp(form, "hours") == 0) {
        return value > 0 && value < 10 ? hs_show_format("%.2g h", value)
                                       : hs_show_format("%s h", hs_show_count(value).text);
    }
    if (strcmp(form, "energy") == 0) {
        return medium->energy_MWh ? in_fixed_unit(value / 3.6e9, "MWh") : in_fixed_unit(value / 3.6e6, "kWh");
    }
    if (strcmp(form, "count") == 0 || (strcmp(form, "amount") == 0 && value >= 100)) {
        return hs_show_count(value);
    }
    return strcmp(form, "kW") == 0 ? in_fixed_unit(value / 1e3, "kW") : (hs_shown){""};
}

static hs_shown show_number(const hs_medium *medium, const json_t *item, const char *key, const char *form) {
    const hs_key_unit unit = hs_unit_of_key(item, key);
    const double value = hs_figure_number(item, key);
    const hs_shown plain =
        show_plainly(medium, value, form[0] == '\0' && !json_is_real(hs_fact(item, key)) ? "count" : form);
    if (plain.text[0] != '\0') {
        return plain;
    }
    if (strcmp(form, "+") == 0) {
        return hs_show_format("%c%s", value < 0 ? '-' : '+',
                              hs_show(unit.quantity, fabs(value), medium->units).text);
    }
    if (strcmp(form, "exact") == 0) {
        return hs_show_within(unit.quantity, value, hs_fact_number(item, "tolerance"), medium->units);
    }
    return strcmp(form, "cooling") == 0 ? hs_show_cooling(value, medium->units)
                                        : hs_show(unit.quantity, value, medium->units);
}

static void add_typeset(hs_text *text, const char *figure) {
    for (const char *at = figure; *at != '\0'; at++) {
        if (*at == ' ') {
            const bool degrees = (at[1] == 'C' || at[1] == 'F') && !isalpha((unsigned char)at[2]);
            hs_text_add(text, "\u00a0%s", degrees ? "°" : "");
        } else if (*at == '/' && at[1] == 'F' && at[2] == '\0') {
            hs_text_add(text, "/°");
        } else if ((*at == '-' && !isalpha((unsigned char)at[1])) ||
                   (*at == '3' && at > figure && isalpha((unsigned char)at[-1]))) {
            hs_text_add(text, *at == '-' ? "−" : "³");
        } else {
            hs_text_add(text, "%c", *at);
        }
    }
}

/* Half the world would read "07-09 14:00" as September. A year may come first. */
static void add_spelt_date(hs_text *text, const char *date) {
    const char *month = date + strlen(date) - strlen("07-09 14:00");
    add_typeset(text,
                hs_show_format("%g %s %.*s%s%s", strtod(month + 3, NULL), hs_month_name(strtod(month, NULL)),
                               month > date ? 4 : 0, date, month > date ? " " : "", month + 6)
                    .text);
}

static hs_shown piece(const char *text, size_t length) {
    hs_shown shown = {""};
    memcpy(shown.text, text, hs_min_size(length, sizeof shown.text - 1));
    return shown;
}

hs_shown hs_pattern_key(const char *pattern) {
    const char *key = pattern + strcspn(pattern, "{");
    key += *key != '\0';
    return piece(key, strcspn(key, "?:}"));
}

bool hs_is_unlimited(const json_t *item, const char *key) {
    const size_t stem = strlen(key) - strlen(hs_unit_of_key(NULL, key).ending);
    char flag[HS_MESSAGE_SIZE];
    (void)snprintf(flag, sizeof flag, "%.*s_unlimited", (int)stem, key);
    const json_t *found = json_object_get(item, flag);
    return json_is_true(found) || json_number_value(found) > 0;
}

/* `field` starts at its brace. Returns whether it has a value. */
static bool add_field(hs_text *text, const hs_medium *medium, const json_t *item, const char *field) {
    const hs_shown key = hs_pattern_key(field);
    const bool positive = field[1 + strlen(key.text)] == '?';
    const char *after = field + strcspn(field, ":}");
    const hs_shown form = piece(after + 1, *after == ':' ? strcspn(after + 1, "}") : 0);
    const bool unlimited = json_is_null(hs_fact(item, key.text)) && hs_is_unlimited(item, key.text);
    const char *words = unlimited ? "unlimited" : hs_fact_text(item, key.text);
    const double number = positive ? hs_figure_number(item, key.text) : hs_fact_number(item, key.text);
    const bool present = *words != '\0' || (positive ? number > 0 : !isnan(number));
    if (!present || strcmp(form.text, "if") == 0) {
        return present || hs_fact_holds(item, key.text);
    }
    if (*words == '\0' && medium->for_page) {
        add_typeset(text, show_number(medium, item, key.text, form.text).text);
    } else if (*words == '\0') {
        hs_text_add(text, "%s", show_number(medium, item, key.text, form.text).text);
    } else if (medium->for_page && strcmp(form.text, "date") == 0 && strlen(words) >= strlen("07-09 14:00")) {
        add_spelt_date(text, words);
    } else {
        hs_text_add(text, medium->for_page && strcmp(form.text, "code") == 0 ? "`%s`" : "%s", words);
    }
    return true;
}

static bool opens_list(const hs_text *text, const char *clause) {
    return strspn(clause, ",;") > 0 && (text->length == 0 || text->data[text->length - 1] == ' ');
}

/* Adds a clause or its first whole alternative, and leaves `*cursor` at the clause's end. */
static bool add_clause(hs_text *text, const hs_medium *medium, const json_t *item, const char **cursor) {
    const size_t start = text->length;
    if (opens_list(text, *cursor)) {
        *cursor += strspn(*cursor, ",; ");
    }
    bool whole = true;
    bool empty_list = false;
    for (const char *at = *cursor; strchr("|]", *at) == NULL; at = *cursor) {
        if (*at == '[') {
            const bool opens = opens_list(text, ++*cursor);
            const bool added = add_clause(text, medium, item, cursor);
            empty_list = opens ? !added : empty_list;
            ++*cursor;
        } else if (*at == '{') {
            whole = add_field(text, medium, item, at) && whole;
            *cursor = strchr(at, '}') + 1;
        } else {
            *cursor += strcspn(at, "[{|]");
            hs_text_add(text, "%.*s", (int)(*cursor - at), at);
        }
    }
    whole = whole && !empty_list;
    const size_t end = text->length = whole ? text->length : start;
    if (**cursor == '|') {
        ++*cursor;
        const bool other = add_clause(text, medium, item, cursor);
        text->length = whole ? end : text->length;
        whole = whole || other;
    }
    return whole;
}

json_t *hs_pattern_fill(const hs_medium *medium, const json_t *item, const char *pattern) {
    hs_text text = {0};
    const bool whole = add_clause(&text, medium, item, &pattern);
    json_t *filled = whole ? json_stringn(text.data != NULL ? text.data : "", text.length) : NULL;
    free(text.data);
    return filled;
}
