#include "base/hostlist.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/limits.h"

enum { MOST_DIGITS = 18 };
static const char DIGITS[] = "0123456789";

typedef struct {
    hs_host_visitor *visit;
    void *context;
    hs_error *error;
    size_t visited;
    char name[HS_LONGEST_HOSTNAME + 1];
} expansion;

static hs_status refuse_range(const expansion *self) {
    return HS_REFUSE(self->error, "write a range of hosts as gpu[001-064] or gpu[1,3,8-9]");
}

static bool read_number(const char **rest, unsigned long long *number, int *width) {
    const size_t digits = strspn(*rest, DIGITS);
    *number = strtoull(*rest, NULL, 10);
    *width = (int)digits;
    *rest += digits;
    return digits > 0 && digits <= MOST_DIGITS;
}

static hs_status expand(expansion *self, size_t length, const char *rest, const char *end);

/* A range is padded with zeroes to the width of its first number. */
static hs_status expand_brackets(expansion *self, size_t length, const char *rest, const char *end) {
    const char *after = memchr(rest, ']', (size_t)(end - rest));
    while (after != NULL && rest < after) {
        unsigned long long first = 0;
        int width = 0;
        rest++;
        bool sound = read_number(&rest, &first, &width);
        unsigned long long last = first;
        if (*rest == '-') {
            rest++;
            sound = read_number(&rest, &last, &(int){0}) && sound && last >= first;
        }
        if (!sound || (*rest != ',' && rest != after)) {
            return refuse_range(self);
        }
        for (unsigned long long number = first; number <= last; number++) {
            hs_text digits = hs_text_in(self->name + length, sizeof self->name - length);
            hs_text_add(&digits, "%0*llu", width, number);
            HS_TRY(expand(self, digits.cut ? sizeof self->name : length + digits.length, after + 1, end));
        }
    }
    return after != NULL ? HS_OK : refuse_range(self);
}

/* The name so far is `length` long, and the rest of its pattern runs up to `end`. */
static hs_status expand(expansion *self, size_t length, const char *rest, const char *end) {
    for (; rest < end && *rest != '[' && *rest != ']' && length < sizeof self->name; rest++) {
        self->name[length++] = *rest;
    }
    if (length > HS_LONGEST_HOSTNAME) {
        return HS_REFUSE(self->error, "a name may have up to %d characters", HS_LONGEST_HOSTNAME);
    }
    if (rest < end) {
        return *rest == '[' ? expand_brackets(self, length, rest, end) : refuse_range(self);
    }
    if (++self->visited > HS_MOST_GPUS) {
        return HS_REFUSE(self->error, "a list may name up to %d hosts", HS_MOST_GPUS);
    }
    self->name[length] = '\0';
    return self->visit(self->context, self->name, self->error);
}

hs_status hs_hostlist_each(const char *list, hs_host_visitor *visit, void *context, hs_error *error) {
    expansion self = {.visit = visit, .context = context, .error = error};
    while (*(list += strspn(list, ", ")) != '\0') {
        const char *end = list;
        for (bool within = false; *end != '\0' && (within || *end != ','); end++) {
            within = *end == '[' || (within && *end != ']');
        }
        const char *last = end;
        while (last[-1] == ' ') {
            last--;
        }
        HS_TRY(expand(&self, 0, list, last));
        list = end;
    }
    return HS_OK;
}

int hs_compare_naturally(const char *a, const char *b) {
    const int as_text = strcasecmp(a, b);
    while (*a != '\0' && *b != '\0') {
        size_t length = 1;
        int order = tolower((unsigned char)*a) - tolower((unsigned char)*b);
        if (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            length = strspn(a, DIGITS);
            order =
                length != strspn(b, DIGITS) ? (int)length - (int)strspn(b, DIGITS) : strncmp(a, b, length);
        }
        if (order != 0) {
            return order;
        }
        a += length;
        b += length;
    }
    return *a != *b ? (unsigned char)*a - (unsigned char)*b : as_text;
}

/* Slurm reads a range only at a name's end. */
typedef struct {
    int stem;
    int width; /* 0 if it ends in no number */
    unsigned long long number;
} numbered;

static numbered split(const char *name) {
    const int length = (int)strlen(name);
    int stem = length;
    while (stem > 0 && length - stem < MOST_DIGITS && isdigit((unsigned char)name[stem - 1])) {
        stem--;
    }
    return (numbered){stem, length - stem, strtoull(name + stem, NULL, 10)};
}

static bool share_stem(const char *name, const char *other) {
    const numbered a = split(name);
    const numbered b = split(other);
    return a.width > 0 && b.width > 0 && a.stem == b.stem && strncmp(name, other, (size_t)a.stem) == 0;
}

/* Whether `name` would come next in a range that begins at `first` and has reached `last`. */
static bool continues(const char *first, const char *last, const char *name) {
    const numbered next = split(name);
    const int width = split(first).width;
    return next.number == split(last).number + 1 &&
           (next.width == width || (next.width > width && name[next.stem] != '0'));
}

static void write_ranges(const char *const *names, size_t count, hs_text *text) {
    const int stem = split(names[0]).stem;
    hs_text_add(text, "%.*s", stem, names[0]);
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && continues(names[first], names[last], names[last + 1])) {
            last++;
        }
        hs_text_add(text, "%c%s%s%s", first == 0 ? '[' : ',', names[first] + stem, last > first ? "-" : "",
                    last > first ? names[last] + stem : "");
    }
    hs_text_add(text, "]");
}

static int by_name(const void *a, const void *b) {
    return hs_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

void hs_hostlist_write(const char **names, size_t count, hs_text *text) {
    if (count > 1) {
        qsort((void *)names, count, sizeof *names, by_name);
    }
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(names[i], names[distinct - 1]) != 0) {
            names[distinct++] = names[i];
        }
    }
    for (size_t first = 0, end = 1; first < distinct; first = end++) {
        while (end < distinct && share_stem(names[first], names[end])) {
            end++;
        }
        hs_text_add(text, "%s%s", first > 0 ? "," : "", end - first == 1 ? names[first] : "");
        if (end - first > 1) {
            write_ranges(names + first, end - first, text);
        }
    }
}
