#include "io/scenario/syntax.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/c_locale.h"
#include "base/character.h"
#include "base/numeric.h"
#include "base/text.h"

#define MARKS "=:;,{}()[]"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define WORD_CHARACTERS LETTERS DIGITS "_-." /* with the dot, so that a.b = 1 can be explained as a whole */

/* For "%.*s": some bytes, a word, or whatever stands up to the next space or mark. */
#define SHOWN(at, length) (int)hs_min_size(length, HS_LONGEST_KEY), (at)
#define WORD(at) SHOWN(at, word_length(at))
#define TYPED(at) SHOWN(at, strcspn(at, " \t;,)]}#\r\n"))

/* Word processors show all of these as the end of a line, so each ends a comment. */
static const wchar_t LINE_ENDS[] = L"\n\r\v\f\x85\u2028\u2029";
static const wchar_t CURLY_QUOTES[] = L"\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb\u2033\uff02";

typedef struct {
    const char *opening;
    size_t name_count;
    const char *names[HS_MOST_KEYS_IN_GROUP];
} bracket;

typedef struct {
    const char *text;
    const char *at; /* the next token; after a refusal, the place to blame */
    bool wants_value;
    int include_count;
    hs_text copy;
    hs_error *error;
    int depth;                         /* -1 once the text has ended */
    bracket open[HS_MOST_NESTING + 1]; /* the first is the whole text, which may have braces round it */
} lexer;

static bool starts_with(const char *at, const char *start) {
    return strncmp(at, start, strlen(start)) == 0;
}

static bool ends_line(const char *at) {
    return at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

static int line_at(const lexer *self, const char *place) {
    int line = 1;
    for (const char *at = self->text; at < place; at++) {
        line += ends_line(at);
    }
    return line;
}

/* Stops at a comment that is never closed. Windows' `copy` puts a Ctrl-Z after the files that it joins. */
static const char *next_token(const char *at) {
    for (;;) {
        const hs_character next = hs_character_at(at);
        if (*at == '#' || starts_with(at, "//")) {
            while (*at != '\0' && !hs_character_among(at, LINE_ENDS)) {
                at++;
            }
        } else if (starts_with(at, "/*") && strstr(at + 2, "*/") != NULL) {
            at = strstr(at + 2, "*/") + 2;
        } else if (hs_character_is_space(next.code) || hs_character_is_invisible(next.code) ||
                   hs_character_among(at, LINE_ENDS) || *at == '\x1A') {
            at += next.bytes;
        } else {
            return at;
        }
    }
}

/* Writes the next `length` bytes as `format` says, and then only the line ends up to the next token. */
static hs_status pass_on(lexer *self, size_t length, const char *format) {
    hs_text_add(&self->copy, format, (int)length, self->at);
    for (const char *next = next_token(self->at + length); self->at < next; self->at++) {
        if (ends_line(self->at)) {
            hs_text_add(&self->copy, "\n");
        }
    }
    return self->copy.cut ? HS_OUT_OF_MEMORY(self->error) : HS_OK;
}

static hs_status measure_string(const char *start, size_t *length, hs_error *error) {
    bool curly = false;
    const char *at = start + 1;
    for (; *at != '"' && *at != '\0' && *at != '\n' && *at != '\r'; at += *at == '\\' ? 2 : 1) {
        if (*at == '\\' && at[1] != '"' && at[1] != '\\') {
            return HS_REFUSE(error,
                             "a backslash in a string may only come before \" or \\; write a path with /");
        }
        if ((unsigned char)*at < ' ' && *at != '\t') {
            return HS_REFUSE(error, "a string holds a control character (code %d)", *at);
        }
        curly = curly || hs_character_among(at, CURLY_QUOTES);
    }
    /* A quote with a word right after it was meant to open the next string. */
    if (curly && (*at != '"' || strspn(at + 1, LETTERS DIGITS "-") > 0)) {
        return HS_REFUSE(error, "a curly quote does not close a string, only a straight one (\")");
    }
    *length = (size_t)(at + 1 - start);
    return *at == '"' ? HS_OK : HS_REFUSE(error, "a string opens on this line and is not closed on it");
}

static hs_status refuse_unexpected(const lexer *self, const char *wanted) {
    static const struct {
        const wchar_t *characters;
        const char *advice;
    } slips[] = {
        {CURLY_QUOTES, "a curly (smart) quote, as word processors type; use straight double quotes (\")"},
        {L"\u2212\u2013\u2014\u2011", "a typeset minus or dash; use the plain one (-)"},
        {L"'`", "strings go in double quotes (\")"},
        {L"%\u00b0", "a number with a unit goes in quotes, as in \"85 %\" or \"30 C\""}};
    for (size_t i = 0; i < HS_COUNT_OF(slips); i++) {
        if (hs_character_among(self->at, slips[i].characters)) {
            return HS_REFUSE(self->error, "%s", slips[i].advice);
        }
    }
    const hs_character found = hs_character_at(self->at);
    if (starts_with(self->at, "/*")) {
        return HS_REFUSE(self->error, "a comment opens here with /* and is never closed with */");
    }
    if (found.code == '\0') {
        return HS_REFUSE(self->error, "the text ends where %s should be", wanted);
    }
    if (found.code < ' ' || found.code > '~') {
        return HS_REFUSE(self->error,
                         "found %.*s (U+%04X); only printable ASCII may stand outside strings and comments",
                         (int)found.bytes, found.code < 0xA0 ? "?" : self->at, (unsigned)found.code);
    }
    size_t length = strchr(MARKS, *self->at) != NULL ? 1 : 1 + strspn(self->at + 1, WORD_CHARACTERS);
    HS_TRY(found.code == '"' ? measure_string(self->at, &length, self->error) : HS_OK);
    return HS_REFUSE(self->error, "expected %s, but found %.*s", wanted, SHOWN(self->at, length));
}

static bool in_list(const lexer *self) {
    return self->depth > 0 && *self->open[self->depth].opening != '{';
}

static size_t word_length(const char *at) {
    return strspn(at, LETTERS) > 0 ? strspn(at, WORD_CHARACTERS) : 0;
}

static bool is_word(const char *at, const char *word) {
    return word_length(at) == strlen(word) && strncasecmp(at, word, strlen(word)) == 0;
}

static bool starts_setting(const char *at) {
    return word_length(at) > 0 && hs_character_among(next_token(at + word_length(at)), L"=:");
}

/* 0 if there are no digits. */
static size_t number_length(const char *start) {
    const char *mantissa = start + (*start == '+' || *start == '-');
    const char *end = mantissa + strspn(mantissa, DIGITS);
    end += *end == '.' ? 1 + strspn(end + 1, DIGITS) : 0;
    if (end == mantissa + (*mantissa == '.')) {
        return 0;
    }
    const char *exponent = *end == 'e' || *end == 'E' ? end + 1 + (end[1] == '+' || end[1] == '-') : "";
    return (size_t)((strspn(exponent, DIGITS) > 0 ? exponent + strspn(exponent, DIGITS) : end) - start);
}

/* As a string, which libconfig can neither wrap round nor read as octal. */
static hs_status pass_number(lexer *self, size_t length) {
    const char *after = self->at + length;
    const char *unit = after + strspn(after, " \t");
    const size_t digits = *after != '\0' ? strspn(after + 1, DIGITS) : 0;
    if (digits > 0 && *after == ',' && (!in_list(self) || (after[1] == '0' && digits > 1))) {
        return HS_REFUSE(
            self->error,
            "%.*s,%.*s could mean two things: write a decimal point, and no separator between thousands",
            TYPED(self->at), TYPED(after + 1));
    }
    if (word_length(after) > 0 || (digits > 0 && strchr("_'.", *after) != NULL)) {
        return HS_REFUSE(self->error,
                         "%.*s is not a number; write a decimal one with no separator between thousands, and "
                         "put one with a unit in quotes, as in \"5 min\"",
                         TYPED(self->at));
    }
    return word_length(unit) > 0 && !starts_setting(unit)
               ? HS_REFUSE(self->error, "a number with a unit goes in quotes: \"%.*s %.*s\"", TYPED(self->at),
                           TYPED(unit))
               : pass_on(self, length, "\"%.*s\"");
}

static hs_status pass_string(lexer *self) {
    size_t length = 0;
    HS_TRY(measure_string(self->at, &length, self->error));
    return pass_on(self, length, "%.*s");
}

/* Square brackets become round ones, within which libconfig lets values differ in kind. */
static hs_status pass_opening(lexer *self) {
    if (self->depth == HS_MOST_NESTING) {
        return HS_REFUSE(self->error, "groups and lists may be nested at most %d deep", HS_MOST_NESTING);
    }
    self->open[++self->depth].opening = self->at;
    self->open[self->depth].name_count = 0;
    self->wants_value = in_list(self);
    return pass_on(self, 1, in_list(self) ? "(" : "{");
}

static hs_status pass_closing(lexer *self) {
    const char *opening = self->open[self->depth].opening;
    const char *needed = *opening != '\0' ? strchr("{}()[]", *opening) + 1 : "";
    if (*self->at == '\0' && *needed != '\0') {
        self->at = opening;
        return HS_REFUSE(self->error, "a %c opens on this line and is never closed with %c", *opening,
                         *needed);
    }
    if (*self->at != *needed) {
        return *needed == '\0'
                   ? HS_REFUSE(self->error, "this %c closes nothing", *self->at)
                   : HS_REFUSE(self->error, "found %c, but the %c on line %d is still open and needs its %c",
                               *self->at, *opening, line_at(self, opening), *needed);
    }
    self->wants_value = false;
    return --self->depth < 0 ? pass_on(self, *needed != '\0', "\n")
                             : pass_on(self, 1, *needed == '}' ? "}" : ")");
}

static hs_status pass_value(lexer *self) {
    const char *at = self->at;
    self->wants_value = false;
    if (*at == '"') {
        /* libconfig joins neighbouring strings, but in a list a forgotten comma is likelier. */
        HS_TRY(pass_string(self));
        self->wants_value = *self->at == '"' && !in_list(self);
        return HS_OK;
    }
    if (number_length(at) > 0) {
        return pass_number(self, number_length(at));
    }
    if (is_word(at, "true") || is_word(at, "false")) {
        return pass_on(self, word_length(at), is_word(at, "true") ? "\"true\"" : "\"false\"");
    }
    if (starts_setting(at)) {
        return HS_REFUSE(self->error,
                         "expected a value before the setting %.*s; settings belong in a group, { ... }",
                         WORD(at));
    }
    if (word_length(at) > 0) {
        return HS_REFUSE(self->error,
                         "a word goes in quotes: \"%.*s\"; only a finite number, true or false goes without",
                         WORD(at));
    }
    return hs_character_among(at, L"{([") ? pass_opening(self) : refuse_unexpected(self, "a value");
}

/* libconfig takes quadratic time over a group's names, and would not say which one is given twice. */
static hs_status pass_name(lexer *self, size_t length) {
    const char *name = self->at;
    bracket *group = &self->open[self->depth];
    if (memchr(name, '.', length) != NULL) {
        return HS_REFUSE(self->error,
                         "%.*s is a path, which only --set takes; in a file, a.b = 1 is a = { b = 1; }",
                         WORD(name));
    }
    if (length > HS_LONGEST_KEY || is_word(name, "true") || is_word(name, "false")) {
        return HS_REFUSE(self->error, "%.*s cannot be a name: at most %d characters, and not true or false",
                         WORD(name), HS_LONGEST_KEY);
    }
    if (group->name_count == HS_MOST_KEYS_IN_GROUP) {
        return HS_REFUSE(self->error, "a group may hold at most %d names", HS_MOST_KEYS_IN_GROUP);
    }
    for (size_t i = 0; i < group->name_count; i++) {
        if (strncmp(group->names[i], name, length) == 0 && word_length(group->names[i]) == length) {
            return HS_REFUSE(self->error, "%.*s is given twice in one group; it is first on line %d",
                             WORD(name), line_at(self, group->names[i]));
        }
    }
    if (!starts_setting(name)) {
        /* Before an ordinary token the = was forgotten. Anything else may itself be the mistake. */
        const char *next = next_token(name + length);
        if (*next == '\0' || strchr(WORD_CHARACTERS MARKS, *next) != NULL) {
            return HS_REFUSE(self->error, "expected = after %.*s", WORD(name));
        }
        self->at = next;
        char wanted[sizeof "= after " + HS_LONGEST_KEY];
        (void)snprintf(wanted, sizeof wanted, "= after %.*s", WORD(name));
        return refuse_unexpected(self, wanted);
    }
    group->names[group->name_count++] = name;
    self->wants_value = true;
    HS_TRY(pass_on(self, length, "%.*s="));
    return pass_on(self, 1, "");
}

static hs_status pass_include(lexer *self) {
    if (++self->include_count > HS_MOST_KEYS_IN_GROUP) {
        return HS_REFUSE(self->error, "a file may have at most %d includes", HS_MOST_KEYS_IN_GROUP);
    }
    hs_text_add(&self->copy, "%c%d", HS_INCLUDE_MARK, self->include_count);
    HS_TRY(pass_on(self, strlen("@include"), "="));
    return *self->at == '"' ? pass_string(self)
                            : refuse_unexpected(self, "a file's name in quotes after @include");
}

/* libconfig needs no separator after a setting, and some versions refuse a comma at the end of a list. */
static hs_status pass_token(lexer *self) {
    const char *at = self->at;
    if (strchr("})]", *at) != NULL && (!self->wants_value || in_list(self))) {
        return pass_closing(self);
    }
    if (self->wants_value) {
        return pass_value(self);
    }
    if (in_list(self)) {
        self->wants_value = true;
        return *at == ','
                   ? pass_on(self, 1, hs_character_among(next_token(at + 1), L")]") ? "" : ",")
                   : refuse_unexpected(self, "a comma between the items of a list, or its closing bracket");
    }
    if (*at == ';' || *at == ',') {
        return pass_on(self, 1, "");
    }
    if (starts_with(at, "@include")) {
        return pass_include(self);
    }
    return word_length(at) > 0 ? pass_name(self, word_length(at))
                               : refuse_unexpected(self, "the name of a setting (no quotes, a letter first)");
}

/* Braces round the whole text are allowed, as when one group is copied out of a list. */
static hs_status pass_text(lexer *self) {
    HS_TRY(pass_on(self, 0, ""));
    self->open[0].opening = *self->at == '{' ? self->at : "";
    HS_TRY(pass_on(self, *self->at == '{', ""));
    while (self->depth >= 0 || *self->at == ';' || *self->at == ',') {
        HS_TRY(pass_token(self));
    }
    return *self->at == '\0' ? HS_OK : refuse_unexpected(self, "nothing after the group");
}

hs_status hs_syntax_parse(const char *name, const char *text, config_t *tree, hs_error *error) {
    HS_USE_C_LOCALE(); /* for what it restores: libconfig leaves the thread in the global locale */
    lexer *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    self->text = self->at = text;
    self->error = error;
    config_init(tree);
    hs_status status = pass_text(self);
    if (status == HS_BAD_INPUT) {
        hs_error_prefix(error, "%s:%d: ", name, line_at(self, self->at));
    } else if (status == HS_OK && config_read_string(tree, self->copy.data) != CONFIG_TRUE) {
        status = HS_REFUSE(error, "%s:%d: %s", name, config_error_line(tree), config_error_text(tree));
    }
    if (status != HS_OK) {
        config_destroy(tree);
    }
    free(self->copy.data);
    free(self);
    return status;
}
