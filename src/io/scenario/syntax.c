#include "io/scenario/syntax.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/c_locale.h"
#include "base/numeric.h"
#include "base/text.h"
#include "io/scenario/tokens.h"

typedef struct {
    hs_scanner scanner;
    hs_token token; /* the next one to be used */
    hs_text clean;
    int clean_line;
    int blamed_line;
    int include_count;
    hs_token *keys; /* of all the groups that are open, outermost first */
    size_t key_count;
    hs_error *error;
} checker;

#define REFUSE_AT(self, token, ...)                                                                          \
    ((self)->blamed_line = (token).line, HS_REFUSE((self)->error, __VA_ARGS__))
#define SPELT(token) (int)hs_min_size((size_t)(token).length, HS_LONGEST_KEY), (token).start

static bool at_mark(const checker *self, const char *marks) {
    return self->token.kind == HS_TOKEN_MARK && strchr(marks, self->token.start[0]) != NULL;
}

static bool is_word(hs_token token, const char *word) {
    return (size_t)token.length == strlen(word) && strncasecmp(token.start, word, strlen(word)) == 0;
}

static hs_status advance(checker *self) {
    const hs_status status = hs_scanner_next(&self->scanner, &self->token, self->error);
    self->blamed_line = self->token.line;
    return status;
}

/* The token after the next. A bad one is refused when its turn comes. */
static hs_token peek(const checker *self) {
    hs_scanner ahead = self->scanner;
    hs_token token;
    hs_error ignored;
    return hs_scanner_next(&ahead, &token, &ignored) == HS_OK ? token : (hs_token){.start = ""};
}

static bool starts_setting(const checker *self) {
    const char after = peek(self).start[0];
    return self->token.kind == HS_TOKEN_WORD && (after == '=' || after == ':');
}

/* Writes `before`, the token unless `with_token` is false, and `after` on the token's line, and moves on. */
static hs_status pass_on(checker *self, const char *before, bool with_token, const char *after) {
    for (; self->clean_line < self->token.line; self->clean_line++) {
        hs_text_add(&self->clean, "\n");
    }
    hs_text_add(&self->clean, "%s%.*s%s", before, with_token ? self->token.length : 0, self->token.start,
                after);
    return advance(self);
}

static hs_status refuse_unexpected(checker *self, const char *wanted) {
    if (self->token.kind == HS_TOKEN_END) {
        return HS_REFUSE(self->error, "the text ends where %s should be", wanted);
    }
    return HS_REFUSE(self->error, "expected %s, but found %.*s", wanted, SPELT(self->token));
}

static hs_status check_number(checker *self, bool in_list) {
    const hs_token number = self->token;
    const char *after = number.start + number.length;
    const size_t more_digits = *after == ',' ? strspn(after + 1, "0123456789") : 0;
    if (more_digits > 0 && (!in_list || (after[1] == '0' && more_digits > 1))) {
        return HS_REFUSE(
            self->error,
            "%.*s,%.*s could mean two things: write a decimal point, and no separator between thousands",
            SPELT(number), (int)hs_min_size(more_digits, HS_LONGEST_KEY), after + 1);
    }
    HS_TRY(pass_on(self, "\"", true, "\""));
    if (self->token.line == number.line && self->token.kind == HS_TOKEN_WORD && !starts_setting(self)) {
        const int unit_length = (int)hs_min_size(strcspn(self->token.start, " ;,)]}#\r\n"), HS_LONGEST_KEY);
        return HS_REFUSE(self->error, "a number with a unit goes in quotes: \"%.*s %.*s\"", SPELT(number),
                         unit_length, self->token.start);
    }
    return HS_OK;
}

static hs_status check_word(checker *self) {
    const hs_token word = self->token;
    if (is_word(word, "true") || is_word(word, "false")) {
        return pass_on(self, is_word(word, "true") ? "\"true\"" : "\"false\"", false, "");
    }
    if (starts_setting(self)) {
        return HS_REFUSE(self->error,
                         "expected a value before the setting %.*s; settings belong in a group, { ... }",
                         SPELT(word));
    }
    if (is_word(word, "yes") || is_word(word, "no") || is_word(word, "on") || is_word(word, "off")) {
        return HS_REFUSE(self->error,
                         "write true or false in place of %.*s, or put it in quotes if it is a word",
                         SPELT(word));
    }
    if (is_word(word, "nan") || is_word(word, "inf")) {
        return HS_REFUSE(self->error, "%.*s is not a finite number", SPELT(word));
    }
    return HS_REFUSE(self->error, "a word goes in quotes: \"%.*s\"", SPELT(word));
}

static hs_status check_key(checker *self, size_t first_key) {
    const hs_token key = self->token;
    if (key.kind != HS_TOKEN_WORD) {
        return refuse_unexpected(self, "the name of a setting (no quotes, a letter first)");
    }
    if (memchr(key.start, '.', (size_t)key.length) != NULL) {
        return HS_REFUSE(self->error,
                         "%.*s is a path, which only --set takes; in a file, a.b = 1 is a = { b = 1; }",
                         SPELT(key));
    }
    if (key.length > HS_LONGEST_KEY || is_word(key, "true") || is_word(key, "false")) {
        return HS_REFUSE(self->error, "%.*s cannot be a name: at most %d characters, and not true or false",
                         SPELT(key), HS_LONGEST_KEY);
    }
    if (self->key_count - first_key == HS_MOST_KEYS_IN_GROUP) {
        return HS_REFUSE(self->error, "a group may hold at most %d names", HS_MOST_KEYS_IN_GROUP);
    }
    for (size_t i = first_key; i < self->key_count; i++) {
        const hs_token earlier = self->keys[i];
        if (earlier.length == key.length && memcmp(earlier.start, key.start, (size_t)key.length) == 0) {
            return HS_REFUSE(self->error, "%.*s is given twice in one group; it is first on line %d",
                             SPELT(key), earlier.line);
        }
    }
    self->keys[self->key_count++] = key;
    return pass_on(self, "", true, "=");
}

static hs_status check_include(checker *self) {
    if (++self->include_count > HS_MOST_KEYS_IN_GROUP) {
        return HS_REFUSE(self->error, "a file may have at most %d includes", HS_MOST_KEYS_IN_GROUP);
    }
    HS_TRY(pass_on(self, "", false, ""));
    if (self->token.kind != HS_TOKEN_STRING) {
        return refuse_unexpected(self, "a file's name in quotes after @include");
    }
    hs_text_add(&self->clean, "%c%d=", HS_INCLUDE_MARK, self->include_count);
    return pass_on(self, "", true, "");
}

static hs_status check_closed(checker *self, hs_token opening, const char *closing, const char *rewritten) {
    if (self->token.kind == HS_TOKEN_END) {
        return REFUSE_AT(self, opening, "a %c opens on this line and is never closed with %s",
                         opening.start[0], closing);
    }
    if (!at_mark(self, closing)) {
        return HS_REFUSE(self->error, "found %.*s, but the %c on line %d is still open and needs its %s",
                         SPELT(self->token), opening.start[0], opening.line, closing);
    }
    return pass_on(self, rewritten, false, "");
}

static hs_status skip_separators(checker *self) {
    while (at_mark(self, ";,")) {
        HS_TRY(advance(self));
    }
    return HS_OK;
}

static bool at_closing(const checker *self) {
    return self->token.kind == HS_TOKEN_END || at_mark(self, "})]");
}

static hs_status check_value(checker *self, int depth, bool in_list);

static hs_status check_setting(checker *self, int depth, size_t first_key) {
    const hs_token key = self->token;
    HS_TRY(check_key(self, first_key));
    if (!at_mark(self, "=:")) {
        return REFUSE_AT(self, key, "expected = after %.*s", SPELT(key));
    }
    HS_TRY(advance(self));
    return check_value(self, depth, false);
}

static hs_status check_settings(checker *self, int depth) {
    const size_t first_key = self->key_count;
    while (!at_closing(self)) {
        HS_TRY(self->token.kind == HS_TOKEN_INCLUDE ? check_include(self)
                                                    : check_setting(self, depth, first_key));
        hs_text_add(&self->clean, ";");
        HS_TRY(skip_separators(self));
    }
    self->key_count = first_key;
    return HS_OK;
}

static hs_status check_items(checker *self, int depth) {
    while (!at_closing(self)) {
        HS_TRY(check_value(self, depth, true));
        if (at_mark(self, ",")) {
            HS_TRY(advance(self));
            hs_text_add(&self->clean, "%s", at_closing(self) ? "" : ",");
        } else if (!at_closing(self)) {
            return refuse_unexpected(self, "a comma between the items of a list, or its closing bracket");
        }
    }
    return HS_OK;
}

static hs_status check_brackets(checker *self, int depth) {
    const hs_token opening = self->token;
    if (depth > HS_MOST_NESTING) {
        return HS_REFUSE(self->error, "groups and lists may be nested at most %d deep", HS_MOST_NESTING);
    }
    const bool is_group = at_mark(self, "{");
    const char *list_closing = at_mark(self, "(") ? ")" : "]";
    HS_TRY(pass_on(self, is_group ? "{" : "(", false, ""));
    HS_TRY(is_group ? check_settings(self, depth) : check_items(self, depth));
    return check_closed(self, opening, is_group ? "}" : list_closing, is_group ? "}" : ")");
}

static hs_status check_value(checker *self, int depth, bool in_list) {
    switch (self->token.kind) {
    case HS_TOKEN_NUMBER:
        return check_number(self, in_list);
    case HS_TOKEN_WORD:
        return check_word(self);
    case HS_TOKEN_INCLUDE:
        return HS_REFUSE(self->error, "@include goes where a setting could, inside { }");
    case HS_TOKEN_STRING:
        /* Neighbouring strings are joined, except in a list, where a forgotten comma is likelier. */
        do {
            HS_TRY(pass_on(self, "", true, ""));
        } while (!in_list && self->token.kind == HS_TOKEN_STRING);
        return HS_OK;
    default:
        return at_mark(self, "{([") ? check_brackets(self, depth + 1) : refuse_unexpected(self, "a value");
    }
}

/* Braces round the whole text are allowed, as when one group is copied out of a list. */
static hs_status check_text(checker *self) {
    HS_TRY(advance(self));
    const hs_token opening = self->token;
    const bool braced = at_mark(self, "{");
    if (braced) {
        HS_TRY(advance(self));
    }
    HS_TRY(check_settings(self, 0));
    if (braced) {
        HS_TRY(check_closed(self, opening, "}", ""));
        HS_TRY(skip_separators(self));
    }
    if (self->token.kind != HS_TOKEN_END) {
        return braced ? refuse_unexpected(self, "nothing after the group")
                      : HS_REFUSE(self->error, "this %.*s closes nothing", SPELT(self->token));
    }
    hs_text_add(&self->clean, "\n");
    return HS_OK;
}

static hs_status build_tree(checker *self, config_t *tree) {
    if (self->clean.cut) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    HS_USE_C_LOCALE(); /* for what it restores: libconfig leaves the thread in the global locale */
    config_init(tree);
    if (config_read_string(tree, self->clean.data) == CONFIG_TRUE) {
        return HS_OK;
    }
    self->blamed_line = config_error_line(tree);
    const hs_status status = HS_REFUSE(self->error, "%s", config_error_text(tree));
    config_destroy(tree);
    return status;
}

hs_status hs_syntax_parse(const char *name, const char *text, config_t *tree, hs_error *error) {
    checker self = {.scanner = {.cursor = text, .line = 1}, .clean_line = 1, .error = error};
    self.keys = malloc(sizeof *self.keys * HS_MOST_KEYS_IN_GROUP * (HS_MOST_NESTING + 1));
    if (self.keys == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    hs_status status = check_text(&self);
    if (status == HS_OK) {
        status = build_tree(&self, tree);
    }
    if (status == HS_BAD_INPUT) {
        hs_error_prefix(error, "%s:%d: ", name, self.blamed_line);
    }
    free(self.keys);
    free(self.clean.data);
    return status;
}
