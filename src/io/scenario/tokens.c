#include "io/scenario/tokens.h"

#include <stdbool.h>
#include <string.h>

#include "base/character.h"
#include "base/numeric.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Word processors show these as the end of a line, so they end a comment too. */
static const char *const soft_breaks[] = {"\v", "\f", "\xC2\x85", "\u2028", "\u2029"};
static const char *const curly_quotes[] = {"\u201c", "\u201d", "\u201e", "\u2018", "\u2019",
                                           "\u00ab", "\u00bb", "\u2033", "\uff02"};
static const char *const dashes[] = {"\u2212", "\u2013", "\u2014", "\u2011"};

#define LENGTH_OF_ANY(text, forms) length_of_any(text, forms, HS_COUNT_OF(forms))

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The length of the form that `text` starts with, or 0. */
static size_t length_of_any(const char *text, const char *const *forms, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (starts_with(text, forms[i])) {
            return strlen(forms[i]);
        }
    }
    return 0;
}

/* Line ends of all three kinds count once. */
static void step(hs_scanner *scanner) {
    const char *at = scanner->cursor++;
    scanner->line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

/* 0 if there is none. Windows' `copy` puts a Ctrl-Z after the files that it joins. */
static size_t measure_blank(const char *at) {
    const hs_character character = hs_character_at(at);
    const bool blank =
        hs_character_is_space(character.code) || hs_character_is_invisible(character.code) || *at == '\x1A';
    return blank ? character.bytes : LENGTH_OF_ANY(at, soft_breaks);
}

static const char *end_of_line(const char *at) {
    while (*at != '\0' && *at != '\n' && *at != '\r' &&
           ((*at >= ' ' && *at <= '~') || LENGTH_OF_ANY(at, soft_breaks) == 0)) {
        at++;
    }
    return at;
}

/* False if a comment is never closed; the scanner then stays at its start. */
static bool skip_blanks_and_comments(hs_scanner *scanner) {
    for (;;) {
        const char *at = scanner->cursor;
        const size_t blank = measure_blank(at);
        if (blank > 0) {
            scanner->cursor += blank;
        } else if (*at == '\n' || *at == '\r') {
            step(scanner);
        } else if (*at == '#' || starts_with(at, "//")) {
            scanner->cursor = end_of_line(at);
        } else if (starts_with(at, "/*")) {
            hs_scanner inside = {.cursor = at + 2, .line = scanner->line};
            while (*inside.cursor != '\0' && !starts_with(inside.cursor, "*/")) {
                step(&inside);
            }
            if (*inside.cursor == '\0') {
                return false;
            }
            *scanner = (hs_scanner){.cursor = inside.cursor + 2, .line = inside.line};
        } else {
            return true;
        }
    }
}

static hs_status measure_string(const char *start, size_t *length, hs_error *error) {
    bool curly = false;
    const char *at = start + 1;
    for (; *at != '"'; at++) {
        if (*at == '\0' || *at == '\n' || *at == '\r') {
            return HS_REFUSE(error, "a string opens on this line and is not closed on it%s",
                             curly ? "; a curly quote does not close it, only a straight one (\")" : "");
        }
        if (*at == '\\' && at[1] != '"' && at[1] != '\\') {
            return HS_REFUSE(error,
                             "a backslash in a string may only come before \" or \\; write a path with /");
        }
        if ((unsigned char)*at < ' ' && *at != '\t') {
            return HS_REFUSE(error, "a string holds a control character (code %d)", *at);
        }
        curly = curly || LENGTH_OF_ANY(at, curly_quotes) > 0;
        at += *at == '\\';
    }
    /* This quote opens the next string. */
    if (curly && strspn(at + 1, LETTERS DIGITS "-") > 0) {
        return HS_REFUSE(error, "a curly quote does not close a string, only a straight one (\")");
    }
    *length = (size_t)(at - start) + 1;
    return HS_OK;
}

/* 0 if there are no digits. */
static size_t measure_number(const char *start) {
    const char *at = start + (*start == '+' || *start == '-');
    size_t digits = strspn(at, DIGITS);
    at += digits;
    if (*at == '.') {
        digits += strspn(at + 1, DIGITS);
        at += 1 + strspn(at + 1, DIGITS);
    }
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        at = strspn(exponent, DIGITS) > 0 ? exponent + strspn(exponent, DIGITS) : at;
    }
    return digits > 0 ? (size_t)(at - start) : 0;
}

/* Refuses 1_000, 1.2.3, 0x1F and 5km. */
static hs_status check_end_of_number(const char *start, size_t length, hs_error *error) {
    const char *after = start + length;
    const int typed = (int)hs_min_size(strcspn(start, " ;,)]}#\r\n"), 40);
    if (strspn(after, "_'.") > 0 && strspn(after + 1, DIGITS) > 0) {
        return HS_REFUSE(error, "write %.*s with no separator between thousands", typed, start);
    }
    if (starts_with(start, "0x") || starts_with(start, "0X")) {
        return HS_REFUSE(error, "write %.*s as a decimal number", typed, start);
    }
    if (strspn(after, LETTERS "%") > 0 || starts_with(after, "\u00b0")) {
        return HS_REFUSE(error, "%.*s is not a number; one with a unit goes in quotes, as in \"5 min\"",
                         typed, start);
    }
    return HS_OK;
}

static hs_status refuse_character(const char *at, hs_error *error) {
    if (LENGTH_OF_ANY(at, curly_quotes) > 0) {
        return HS_REFUSE(error,
                         "a curly (smart) quote, as word processors type; use straight double quotes (\")");
    }
    if (LENGTH_OF_ANY(at, dashes) > 0) {
        return HS_REFUSE(error, "a typeset minus or dash; use the plain one (-)");
    }
    if (*at == '\'' || *at == '`') {
        return HS_REFUSE(error, "strings go in double quotes (\")");
    }
    if (*at == '%' || starts_with(at, "\u00b0")) {
        return HS_REFUSE(error, "a number with a unit goes in quotes, as in \"85 %%\" or \"30 C\"");
    }
    if ((unsigned char)*at >= 0x80U) {
        const hs_character found = hs_character_at(at);
        return HS_REFUSE(error,
                         "found %.*s (U+%04X); outside strings and comments, only ASCII letters, digits and "
                         "marks may stand",
                         (int)found.bytes, at, (unsigned)found.code);
    }
    if (*at < ' ' || *at == 0x7F) {
        return HS_REFUSE(error, "a control character (code %d); is this a text file?", *at);
    }
    return HS_REFUSE(error, "'%c' cannot stand here, outside a string or a comment", *at);
}

static hs_status measure(const char *at, hs_token_kind *kind, size_t *length, hs_error *error) {
    if (*at == '"') {
        *kind = HS_TOKEN_STRING;
        return measure_string(at, length, error);
    }
    *length = measure_number(at);
    if (*length > 0) {
        *kind = HS_TOKEN_NUMBER;
        return check_end_of_number(at, *length, error);
    }
    if (strspn(at, LETTERS) > 0) {
        /* Dots are taken in, so that a.b = 1 can be explained as a whole. */
        *kind = HS_TOKEN_WORD;
        *length = strspn(at, LETTERS DIGITS "_-.");
    } else if (starts_with(at, "@include")) {
        *kind = HS_TOKEN_INCLUDE;
        *length = strlen("@include");
    } else if (*at == '\0') {
        *kind = HS_TOKEN_END;
    } else if (strchr("=:;,{}()[]", *at) != NULL) {
        *kind = HS_TOKEN_MARK;
        *length = 1;
    } else {
        return refuse_character(at, error);
    }
    return HS_OK;
}

hs_status hs_scanner_next(hs_scanner *scanner, hs_token *token, hs_error *error) {
    const bool closed = skip_blanks_and_comments(scanner);
    *token = (hs_token){.start = scanner->cursor, .line = scanner->line};
    if (!closed) {
        return HS_REFUSE(error, "a comment opens here with /* and is never closed with */");
    }
    size_t length = 0;
    HS_TRY(measure(scanner->cursor, &token->kind, &length, error));
    token->length = (int)length;
    scanner->cursor += length;
    return HS_OK;
}
