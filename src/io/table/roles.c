#include "io/table/roles.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "io/table/heading.h"

enum { HEADINGS_LISTED = 12 };

const char *hs_role_name(hs_role role) {
    static const char *const names[HS_ROLE_COUNT] = {
        NULL,       "time",      "channel",  "metric",   "value",    "unit",  "power", "dry-bulb",
        "wet-bulb", "dew point", "humidity", "pressure", "altitude", "CDU",   "rack",  "host",
        "position", "job",       "start",    "end",      "elapsed",  "nodes", "GPUs"};
    return names[role];
}

bool hs_hint_is_none(const char *hint) {
    return hint != NULL && strcasecmp(hint, "none") == 0;
}

typedef enum { EXACTLY, BUT_FOR_PUNCTUATION, BUT_FOR_THE_UNIT, BUT_FOR_THE_OWNER, LIKENESSES } likeness;

static bool is_like(const hs_logged_point *point, const char *name, likeness how) {
    const char *heading = how == BUT_FOR_THE_OWNER && point->label != NULL ? point->label : point->heading;
    if (how == EXACTLY) {
        return strcmp(heading, name) == 0;
    }
    const hs_heading_key key =
        how == BUT_FOR_THE_UNIT ? hs_heading_name(heading) : hs_heading_squeeze(heading);
    return key.text[0] != '\0' && strcmp(key.text, hs_heading_squeeze(name).text) == 0;
}

/* Reads "3", "#3" or, if `last` is not NULL, "3-5". */
static bool read_positions(const hs_points *points, const char *text, size_t *first, size_t *last) {
    char *end = NULL;
    *first = strtoul(text + (text[0] == '#'), &end, 10);
    const size_t to = last != NULL && *end == '-' ? strtoul(end + 1 + (end[1] == '#'), &end, 10) : *first;
    *(last != NULL ? last : first) = to;
    return *end == '\0' && *first >= 1 && *first <= to && to <= points->count &&
           strcmp(points->noun, "column") == 0;
}

size_t hs_points_match(const hs_points *points, const char *name, hs_logged_point **point) {
    size_t matches = 0;
    size_t position = 0;
    if (name[0] == '#' && read_positions(points, name, &position, NULL)) {
        *point = &points->at[position - 1];
        return 1;
    }
    for (likeness how = EXACTLY; how < LIKENESSES && matches == 0; how++) {
        for (size_t i = 0; i < points->count; i++) {
            if (is_like(&points->at[i], name, how)) {
                *point = &points->at[i];
                matches++;
            }
        }
    }
    return matches;
}

hs_status hs_points_find(const hs_points *points, const char *name, hs_logged_point **point,
                         hs_error *error) {
    const size_t matches = hs_points_match(points, name, point);
    size_t position = 0;
    if (matches == 0 && read_positions(points, name, &position, NULL)) {
        *point = &points->at[position - 1];
    } else if (matches != 1) {
        char problem[HS_MESSAGE_SIZE];
        hs_text text = hs_text_in(problem, sizeof problem);
        hs_text_add(&text, "%s %s is %s\"%s\"", matches == 0 ? "no" : "more than one", points->noun,
                    strcmp(points->noun, "column") == 0 ? "headed " : "", name);
        (void)hs_points_refuse(points, HS_ROLE_NONE, problem, error);
        return HS_BAD_INPUT;
    }
    return HS_OK;
}

static hs_status give(const hs_points *points, hs_logged_point *point, hs_role role, hs_error *error) {
    if (point->role != role && point->role != HS_ROLE_NONE &&
        (point->basis == HS_ROLE_GIVEN || point->role == HS_ROLE_TIME)) {
        return HS_REFUSE(error, "%s: \"%s\" cannot be both the %s and the %s", points->path, point->heading,
                         hs_role_name(point->role), hs_role_name(role));
    }
    point->role = role;
    point->basis = HS_ROLE_GIVEN;
    return HS_OK;
}

hs_status hs_points_give(hs_points *points, const char *name, hs_role role, hs_logged_point **point,
                         hs_error *error) {
    HS_TRY(hs_points_find(points, name, point, error));
    return give(points, *point, role, error);
}

hs_status hs_points_give_all(hs_points *points, const char *list, hs_role role, hs_error *error) {
    hs_logged_point *point = NULL;
    const bool is_one_name =
        list[strspn(list, "0123456789#,- ")] != '\0' && hs_points_match(points, list, &point) > 0;
    do {
        const size_t length = is_one_name ? strlen(list) : strcspn(list, ",");
        char item[HS_MESSAGE_SIZE];
        hs_text text = hs_text_in(item, sizeof item);
        hs_text_add(&text, "%.*s", (int)length, list);
        size_t first = 0;
        size_t last = 0;
        const bool is_range = read_positions(points, item, &first, &last) && last > first;
        HS_TRY(is_range ? HS_OK : hs_points_give(points, item, role, &point, error));
        for (size_t i = first; is_range && i <= last; i++) {
            HS_TRY(give(points, &points->at[i - 1], role, error));
        }
        list += length + strspn(list + length, ", ");
    } while (*list != '\0');
    return HS_OK;
}

hs_logged_point *hs_points_best(const hs_points *points, const hs_preference *preferences, size_t count,
                                hs_preference *met) {
    hs_logged_point *best = NULL;
    for (size_t tried = 0; tried < 2 * count && best == NULL; tried++) {
        *met = preferences[tried < count ? tried : tried - count];
        for (hs_logged_point *point = points->at; point < points->at + points->count; point++) {
            const bool usable = point->readings > 0 || (tried >= count && met->all != 0);
            if (usable && hs_point_fits(point, *met) && (best == NULL || point->readings > best->readings)) {
                best = point;
            }
        }
    }
    return best;
}

void hs_points_warn_of_guess(const hs_points *points, hs_logged_point *point, const char *hint) {
    point->basis = HS_ROLE_GUESSED;
    hs_notes_add(points->warnings, "%s: \"%s\" is guessed to be the %s; set `%s` to confirm or change that",
                 points->path, point->heading, hs_role_name(point->role), hint);
}

hs_status hs_points_refuse(const hs_points *points, hs_role role, const char *problem, hs_error *error) {
    char buffer[HS_MESSAGE_SIZE];
    hs_text text = hs_text_in(buffer, sizeof buffer);
    size_t listed = 0;
    for (const hs_logged_point *point = points->at; point < points->at + points->count; point++) {
        if ((role == HS_ROLE_NONE || point->role == role) && listed++ < HEADINGS_LISTED) {
            hs_text_add(&text, "%s\"%s\"", listed > 1 ? ", " : "", point->heading);
        }
    }
    if (listed > HEADINGS_LISTED) {
        hs_text_add(&text, " and %zu more", listed - HEADINGS_LISTED);
    }
    char line[24] = "";
    text = hs_text_in(line, sizeof line);
    hs_text_add(&text, "%s%.0zu", points->line > 0 ? ":" : "", points->line);
    return HS_REFUSE(error, "%s%s: %s; %s %ss are %s", points->path, line, problem,
                     role == HS_ROLE_NONE ? "the" : "those", points->noun, buffer);
}
