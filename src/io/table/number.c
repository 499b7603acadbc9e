#include "io/table/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/character.h"

enum { MOST_DIGITS = 60, MOST_MARKS = 8 };

/* Digits, and the marks that stand among them. */
typedef struct {
    char digits[MOST_DIGITS];
    size_t digit_count;
    struct {
        char mark; /* '.', ',', or ' ' for one that can only part thousands */
        size_t after_digits;
    } marks[MOST_MARKS];
    size_t mark_count;
} numeral;

/* The character at `text` and its length, where a full-width form (U+FF01 on) counts as its ASCII twin. */
static char narrow(const char *text, size_t *length) {
    const bool wide = text[0] == '\xEF' && text[1] == '\xBC' && text[2] != '\0';
    *length = wide ? 3 : 1;
    return (char)(wide ? (unsigned char)text[2] - 0x60 : text[0]);
}

static bool starts_with_digit(const char *text) {
    size_t length = 0;
    const char c = narrow(text, &length);
    return c >= '0' && c <= '9';
}

static size_t spacer_length(const char *text) {
    return hs_character_among(text, L" \u00a0\u202f\u2009'\u2019");
}

static const char *take_numeral(const char *text, numeral *n) {
    n->digit_count = 0;
    n->mark_count = 0;
    for (;;) {
        size_t length = 0;
        for (; starts_with_digit(text) && n->digit_count < MOST_DIGITS; text += length) {
            n->digits[n->digit_count++] = narrow(text, &length);
        }
        const char mark = narrow(text, &length);
        const bool punctuation = mark == '.' || mark == ',';
        length = punctuation ? length : spacer_length(text);
        if (length == 0 || !starts_with_digit(text + length) || n->mark_count == MOST_MARKS) {
            return text + (*text == '.' && n->mark_count == 0); /* as in "5." */
        }
        n->marks[n->mark_count].mark = (char)(punctuation ? mark : ' ');
        n->marks[n->mark_count++].after_digits = n->digit_count;
        text += length;
    }
}

/* Whether the first `count` marks part `whole_digits` digits into threes. */
static bool parts_thousands(const numeral *n, size_t count, size_t whole_digits) {
    for (size_t i = 0; i < count; i++) {
        if (n->marks[i].mark != n->marks[0].mark ||
            n->marks[i].after_digits + 3 * (count - i) != whole_digits) {
            return false;
        }
    }
    return count == 0 ||
           (n->marks[0].after_digits >= 1 && n->marks[0].after_digits <= 3 && n->digits[0] != '0');
}

static hs_number_outcome count_whole_digits(const numeral *n, hs_decimal_mark decimal, size_t *whole_digits,
                                            hs_decimal_mark *proof) {
    *whole_digits = n->digit_count;
    if (n->mark_count == 0) {
        return HS_A_NUMBER;
    }
    const size_t last = n->mark_count - 1;
    const char mark = n->marks[last].mark;
    const hs_decimal_mark as_decimal = mark == '.' ? HS_DECIMAL_POINT : HS_DECIMAL_COMMA;
    const bool may_be_whole = parts_thousands(n, n->mark_count, n->digit_count);
    const bool may_be_decimal = mark != ' ' && (last == 0 || mark != n->marks[0].mark) &&
                                parts_thousands(n, last, n->marks[last].after_digits);
    if (may_be_decimal && (!may_be_whole || decimal == as_decimal)) {
        *whole_digits = n->marks[last].after_digits;
        *proof = may_be_whole ? HS_DECIMAL_UNKNOWN : as_decimal;
        return HS_A_NUMBER;
    }
    if (may_be_decimal && decimal == HS_DECIMAL_UNKNOWN) {
        return HS_AMBIGUOUS_NUMBER;
    }
    return may_be_whole ? HS_A_NUMBER : HS_NOT_A_NUMBER;
}

static size_t exponent_length(const char *text) {
    if (text[0] != 'e' && text[0] != 'E') {
        return 0;
    }
    const size_t start = text[1] == '-' || text[1] == '+' ? 2 : 1;
    const size_t digits = strspn(text + start, "0123456789");
    return digits > 0 && digits <= 3 ? start + digits : 0;
}

static double convert(const numeral *n, size_t whole_digits, const char *exponent, size_t length) {
    char plain[MOST_DIGITS + 8];
    memcpy(plain, n->digits, whole_digits);
    plain[whole_digits] = '.';
    memcpy(plain + whole_digits + 1, n->digits + whole_digits, n->digit_count - whole_digits);
    memcpy(plain + n->digit_count + 1, exponent, length);
    plain[n->digit_count + 1 + length] = '\0';
    return strtod(plain, NULL);
}

hs_number_outcome hs_number_parse(const char *cell, hs_decimal_mark decimal, hs_number *number) {
    *number = (hs_number){.value = NAN, .unit = ""};
    const bool bracketed = cell[0] == '(';
    const size_t minus = hs_character_among(cell, L"-\u2212\u2013\uff0d");
    numeral n;
    const char *rest = take_numeral(cell + (bracketed || cell[0] == '+' ? 1 : minus), &n);
    if (n.digit_count == 0 || starts_with_digit(rest)) {
        return HS_NOT_A_NUMBER;
    }
    size_t whole_digits = 0;
    const hs_number_outcome outcome = count_whole_digits(&n, decimal, &whole_digits, &number->proof);
    const size_t length = exponent_length(rest);
    const double size = convert(&n, whole_digits, rest, length);
    rest += length;

    const bool accountants_minus = minus == 0 && strcmp(rest, bracketed ? ")" : "-") == 0;
    if (!isfinite(size) || (bracketed && !accountants_minus)) {
        return HS_NOT_A_NUMBER;
    }
    number->value = minus > 0 || accountants_minus ? -size : size;
    number->unit = accountants_minus ? "" : rest + spacer_length(rest);
    return outcome;
}

double hs_number_or_nan(const char *cell, hs_decimal_mark decimal) {
    hs_number number;
    return hs_number_parse(cell, decimal, &number) == HS_A_NUMBER && number.unit[0] == '\0' ? number.value
                                                                                            : NAN;
}
