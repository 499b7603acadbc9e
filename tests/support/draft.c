#include "support/draft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "base/random.h"

static double uniform(draft *from) {
    from->key = hs_key(from->key, 1);
    return hs_random_uniform(from->key);
}

bool draft_chance(draft *from, double chance) {
    return uniform(from) < chance;
}

int draft_whole(draft *from, int low, int high) {
    return low + (int)(uniform(from) * (high - low + 1));
}

/* The `|` or `>` that ends the choice which begins at `at`. */
static const char *end_of_choice(const char *at) {
    for (int depth = 0; depth > 0 || (*at != '|' && *at != '>'); at++) {
        depth += (*at == '<') - (*at == '>');
    }
    return at;
}

static bool add_number(draft *to, const char *range) {
    char *rest = NULL;
    const int least = (int)strtol(range, &rest, 10);
    if (rest > range && rest[0] == '.' && rest[1] == '.') {
        hs_text_add(&to->text, "%d", draft_whole(to, least, (int)strtol(rest + 2, NULL, 10)));
        return true;
    }
    const double low = strtod(range, &rest);
    if (rest == range || *rest != '~') {
        return false;
    }
    const double high = strtod(rest + 1, NULL);
    hs_text_add(&to->text, "%.3g",
                low > 0 ? low * pow(high / low, uniform(to)) : hs_between(low, high, uniform(to)));
    return true;
}

static void expand(draft *to, const char *at);

/* `at` is just inside the brackets. Returns what follows them. */
static const char *expand_brackets(draft *to, const char *at) {
    int choices = 1;
    const char *end = end_of_choice(at);
    for (; *end == '|'; end = end_of_choice(end + 1)) {
        choices++;
    }
    if (*at == '?') {
        if (draft_chance(to, to->richness)) {
            expand(to, at + 1);
        }
    } else if (choices > 1 || !add_number(to, at)) {
        for (int skipped = draft_whole(to, 0, choices - 1); skipped > 0; skipped--) {
            at = end_of_choice(at) + 1;
        }
        expand(to, at);
    }
    return end + 1;
}

static void expand(draft *to, const char *at) {
    while (*at != '\0' && *at != '|' && *at != '>') {
        const size_t plain = strcspn(at, "<|>");
        hs_text_add(&to->text, "%.*s", (int)plain, at);
        at = at[plain] == '<' ? expand_brackets(to, at + plain + 1) : at + plain;
    }
}

void draft_add(draft *to, const char *format, ...) {
    hs_text pattern = {0};
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(&pattern, format, arguments);
    va_end(arguments);
    const size_t from = to->text.length;
    expand(to, pattern.data);
    for (size_t i = from; i < to->text.length; i++) {
        if (to->text.data[i] == '\'') {
            to->text.data[i] = '"';
        }
    }
    free(pattern.data);
}
