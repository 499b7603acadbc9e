#include "io/data/trace_columns.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "io/table/heading.h"
#include "io/table/points.h"

enum {
    NOT_POWER = HS_SAYS_AIR | HS_SAYS_NO_READING | HS_HAS_PER_CENT | HS_HAS_COMPOUND_UNIT,
    NOT_PLAIN = NOT_POWER | HS_SAYS_OTHER | HS_SAYS_SUMMARY,
    NOT_BARE = NOT_POWER | HS_SAYS_OTHER | HS_SAYS_TIME | HS_SAYS_INDEX | HS_HAS_UNIT,
    PLAIN_POWERS = 5 /* the first of those below */
};

/* From the surest to the last resort. "GPU 0" goes before any summary, though it does not say power. */
static const hs_preference POWER[] = {
    {HS_SAYS_DRAW | HS_SAYS_INSTANT, NOT_PLAIN},
    {HS_SAYS_DRAW, NOT_PLAIN},
    {HS_SAYS_DRAW, HS_SAYS_EXTREME},
    {HS_SAYS_POWER | HS_SAYS_INSTANT, NOT_PLAIN},
    {HS_SAYS_POWER, NOT_PLAIN},
    {HS_SAYS_GPU | HS_HAS_NUMBER, NOT_BARE | HS_SAYS_SUMMARY | HS_HAS_UNKNOWN_WORD},
    {HS_SAYS_POWER, NOT_PLAIN & ~HS_SAYS_MEAN},
    {HS_SAYS_POWER, NOT_POWER | HS_SAYS_OTHER | HS_SAYS_EXTREME},
    {HS_SAYS_POWER, NOT_POWER | HS_SAYS_EXTREME},
    {HS_SAYS_POWER, NOT_POWER},
    {0, NOT_BARE | HS_SAYS_SUMMARY},
    {0, NOT_BARE | HS_SAYS_EXTREME},
    {0, 0}, /* only for what the user has named */
};

/* Headings of one measure differ only in their digits, or in Prometheus labels. */
static hs_heading_key measure_of(const hs_logged_point *point) {
    hs_heading_key key = hs_heading_squeeze(hs_heading_metric(point->heading).text);
    size_t kept = 0;
    for (const char *letter = key.text; *letter != '\0'; letter++) {
        key.text[kept] = *letter;
        kept += !isdigit((unsigned char)*letter);
    }
    key.text[kept] = '\0';
    return key;
}

/* Grafana heads a column with the name of a host or a GPU, and writes the unit in its cells. */
static bool is_only_a_name(const hs_logged_point *point) {
    return hs_means(hs_heading_meaning(point->heading, NULL), 0, HS_SAYS_POWER);
}

/* Whether it names something, by numbers, labels or unknown words, of which no power is read. */
static bool is_of_another(const hs_points *points, const hs_logged_point *point) {
    for (const hs_logged_point *read = points->at; read < points->at + points->count; read++) {
        if (read->role == HS_ROLE_POWER && read->meaning.whose == point->meaning.whose) {
            return false;
        }
    }
    return point->meaning.whose != 0;
}

/* Whether a point that was left out might as well have been the power. */
static bool rivals(const hs_logged_point *point, const hs_logged_point *chosen, size_t chosen_count) {
    const hs_meaning meaning = point->meaning;
    if (!hs_point_is_free(point) || (point->readings == 0 && point->has_text)) {
        return false;
    }
    if (!hs_means(chosen->meaning, HS_SAYS_POWER, 0)) {
        return hs_means(meaning, HS_SAYS_POWER, NOT_POWER | HS_SAYS_EXTREME) ||
               (meaning.whose != 0 && hs_means(meaning, 0, HS_HAS_UNIT | HS_SAYS_GPU));
    }
    if (!hs_means(meaning, 0, NOT_POWER | HS_SAYS_EXTREME)) {
        return false;
    }
    if (point->readings == 0 && is_only_a_name(chosen)) {
        return true; /* its unit may yet come in its cells, as the chosen one's does */
    }
    if (hs_means(chosen->meaning, HS_SAYS_DRAW | HS_SAYS_INSTANT, 0)) { /* in a long table, of more GPUs */
        return hs_means(meaning, HS_SAYS_POWER, NOT_PLAIN & ~HS_SAYS_MEAN) && point->label != NULL &&
               meaning.whose == 0 && point->readings > chosen->readings;
    }
    const hs_traits lesser = (chosen_count > 1 ? HS_SAYS_SUMMARY : 0) |
                             (hs_means(chosen->meaning, HS_SAYS_GPU, 0) ? HS_SAYS_OTHER : 0);
    return hs_means(meaning, HS_SAYS_POWER, lesser) ||
           (chosen_count == 1 && hs_means(chosen->meaning, HS_SAYS_SUMMARY, 0) && meaning.whose != 0 &&
            hs_means(meaning, 0, HS_SAYS_MEASURE | HS_SAYS_TIME));
}

/* Columns that do not say what they hold are power if a power beside them is their total or their mean. */
static void recognise_parts(hs_points *points) {
    const hs_preference part = {0, HS_SAYS_MEASURE | HS_SAYS_SUMMARY | HS_SAYS_TIME | HS_HAS_PER_CENT};
    double sum = 0;
    double count = 0;
    for (const hs_logged_point *point = points->at; point < points->at + points->count; point++) {
        sum += hs_point_fits(point, part) ? point->mean : 0;
        count += hs_point_fits(point, part) && point->readings > 0;
    }
    bool is_summed_up = false;
    for (const hs_logged_point *point = points->at; point < points->at + points->count; point++) {
        is_summed_up |= count > 1 && hs_means(point->meaning, HS_SAYS_POWER, 0) &&
                        hs_means(point->meaning, HS_SAYS_TOTAL | HS_SAYS_MEAN, 0) &&
                        hs_min(fabs(point->mean - sum), fabs(count * point->mean - sum)) < 0.005 * sum;
    }
    for (hs_logged_point *point = points->at; is_summed_up && point < points->at + points->count; point++) {
        if (hs_point_fits(point, part) && point->readings > 0) { /* so its brackets hold no unit */
            point->meaning.traits = (point->meaning.traits | HS_SAYS_POWER) & ~(hs_traits)HS_HAS_UNIT;
        }
    }
}

static bool is_named(const char *heading, const char *wanted, bool in_part) {
    const hs_heading_key key = hs_heading_squeeze(wanted);
    return in_part ? strstr(hs_heading_squeeze(heading).text, key.text) != NULL
                   : strcmp(heading, wanted) == 0 || strcmp(hs_heading_name(heading).text, key.text) == 0;
}

/* Sets aside all but the points with this name or, failing any, with it as a part. False if none has. */
static bool keep_named(hs_points *points, const char *wanted) {
    for (int in_part = 0; in_part <= 1; in_part++) {
        bool found = false;
        for (const hs_logged_point *point = points->at; point < points->at + points->count; point++) {
            found |= hs_point_is_free(point) && is_named(point->heading, wanted, in_part);
        }
        for (hs_logged_point *point = points->at; found && point < points->at + points->count; point++) {
            point->set_aside |= !is_named(point->heading, wanted, in_part);
        }
        if (found) {
            return true;
        }
    }
    return false;
}

typedef struct {
    size_t count;
    bool alike;     /* but for their digits */
    bool all_named; /* as GPUs or hosts are, with a number and no measure of their own */
    bool doubted;
} choice;

static void take(hs_logged_point *point, choice *made) {
    point->role = HS_ROLE_POWER;
    point->basis =
        hs_means(point->meaning, HS_SAYS_POWER, HS_HAS_UNKNOWN_WORD) ? HS_ROLE_KNOWN : HS_ROLE_GUESSED;
    made->count++;
}

/* Takes all that are as good as `best`. Those headed like it go with it, though they have no reading in the
   first rows, or a number such as that of "node-p50" makes a word. */
static choice take_all_like(hs_points *points, const hs_logged_point *best, hs_preference met, bool given) {
    const hs_heading_key measure = measure_of(best);
    const bool headed = best->heading[0] != '#' || best->label != NULL;
    choice made = {.alike = true, .all_named = true};
    for (hs_logged_point *point = points->at; point < points->at + points->count; point++) {
        const bool same =
            headed && hs_point_is_free(point) && strcmp(measure_of(point).text, measure.text) == 0;
        const bool awaited = point->readings == 0 && (same || (given && !point->has_text)) &&
                             hs_point_fits(point, (hs_preference){0, met.none});
        const bool misnamed = same && hs_means(point->meaning, met.none & HS_SAYS_EXTREME, 0);
        if (point == best || awaited || misnamed || (point->readings > 0 && hs_point_fits(point, met))) {
            take(point, &made);
            made.alike &= same || point == best;
            made.doubted |= misnamed;
            made.all_named &= hs_means(point->meaning, HS_HAS_NUMBER, 0) &&
                              (hs_means(point->meaning, HS_SAYS_GPU, 0) || is_only_a_name(point));
        }
    }
    return made;
}

/* A GPU that lacks the best measure has its own best. Whatever else has watts and a name of its own is not
   left out in silence, since a word such as "max" or "mem" may be only a part of that name. */
static void heed_other_owners(hs_points *points, const hs_logged_point *best, choice *made) {
    for (size_t rank = 1; rank < PLAIN_POWERS && hs_means(best->meaning, HS_SAYS_GPU, 0); rank++) {
        const hs_preference next = {POWER[rank].all | HS_SAYS_GPU, POWER[rank].none};
        for (hs_logged_point *point = points->at; point < points->at + points->count; point++) {
            if (point->readings > 0 && hs_point_fits(point, next) && is_of_another(points, point)) {
                take(point, made);
                made->doubted = true;
            }
        }
    }
    for (const hs_logged_point *point = points->at; point < points->at + points->count; point++) {
        if (point->readings > 0 && hs_point_fits(point, (hs_preference){HS_SAYS_POWER, HS_HAS_PER_CENT}) &&
            point->meaning.whose != 0 && !hs_means(point->meaning, HS_SAYS_TOTAL, HS_HAS_NUMBER) &&
            (is_only_a_name(point) || is_of_another(points, point))) {
            hs_notes_add(
                points->warnings,
                "%s: \"%s\" is left out; name exactly what is wanted in `column` to confirm or change that",
                points->path, point->heading);
            return;
        }
    }
}

static hs_status choose_among(hs_points *points, const hs_preference *preferences, size_t preference_count,
                              bool given, bool of_any_name, hs_error *error) {
    hs_preference met;
    hs_logged_point *best = hs_points_best(points, preferences, preference_count, &met);
    if (best == NULL) {
        return hs_points_refuse(points, HS_ROLE_NONE,
                                points->at[0].label == NULL
                                    ? "no column holds power by its name; set `column`"
                                    : "nothing is named as a power; set `column`",
                                error);
    }
    choice made = take_all_like(points, best, met, given);
    if (!made.alike && !made.all_named && !of_any_name && !given) {
        return hs_points_refuse(
            points, HS_ROLE_POWER,
            "the power could be any of several things; set `column` to one, to a part that "
            "the wanted ones share, or to \"*\" for all",
            error);
    }
    if (best->meaning.whose != 0) {
        heed_other_owners(points, best, &made);
    }
    made.doubted |= !made.alike || hs_means(best->meaning, HS_SAYS_EXTREME | HS_SAYS_OTHER, 0) ||
                    (of_any_name && made.count > 1 &&
                     hs_means(best->meaning, 0, HS_SAYS_POWER | HS_SAYS_GPU | HS_SAYS_OWNER));
    for (hs_logged_point *point = points->at; point < points->at + points->count; point++) {
        made.doubted |= rivals(point, best, made.count);
        point->basis = point->role == HS_ROLE_POWER && given ? HS_ROLE_GIVEN : point->basis;
    }
    if (made.doubted && !given) {
        hs_points_warn_of_guess(points, best, "column");
    }
    return HS_OK;
}

hs_status hs_trace_choose_power(hs_points *points, const char *wanted, bool of_any_name, hs_error *error) {
    static const hs_preference all[] = {{0, HS_SAYS_SUMMARY}, {0, 0}};
    recognise_parts(points);
    if (wanted == NULL) {
        return choose_among(points, POWER, HS_COUNT_OF(POWER) - 1, false, of_any_name, error);
    }
    if (hs_heading_squeeze(wanted).text[0] == '\0') { /* "*" */
        return choose_among(points, all, HS_COUNT_OF(all), true, true, error);
    }
    const bool is_number = wanted[strspn(wanted, "0123456789")] == '\0';
    hs_logged_point *named = NULL;
    const bool is_heading =
        hs_points_match(points, wanted, &named) > 0 && strcmp(named->heading, wanted) == 0;
    const bool is_list = !is_number && !is_heading && wanted[strspn(wanted, "0123456789#,- ")] == '\0';
    if (is_list || !keep_named(points, wanted)) {
        return hs_points_give_all(points, wanted, HS_ROLE_POWER, error);
    }
    HS_TRY(choose_among(points, POWER, HS_COUNT_OF(POWER), true, true, error));
    const size_t position = is_number ? strtoul(wanted, NULL, 10) : 0;
    if (position >= 1 && position <= points->count && points->at[position - 1].role != HS_ROLE_POWER &&
        points->at[0].label == NULL) {
        hs_notes_add(
            points->warnings,
            "%s: `column` is taken as a heading or a part of one; write \"#%s\" if a position is meant",
            points->path, wanted);
    }
    return HS_OK;
}

/* How many of the first rows have the same cell as the first of them. */
static size_t count_like_first(const hs_table *table, size_t column) {
    const char *first = hs_record_cell(&table->sample[0], column);
    size_t count = 0;
    for (size_t i = 0; i < table->sample_count; i++) {
        count += strcmp(hs_record_cell(&table->sample[i], column), first) == 0;
    }
    return count;
}

/* An index that never repeats numbers the rows instead. Beside a host, an instance is only an address. */
static bool names_an_owner(const hs_table *table, const hs_logged_point *point, bool is_long) {
    if (hs_means(point->meaning, HS_SAYS_INDEX, HS_SAYS_GPU | HS_SAYS_OWNER) && point->readings > 0 &&
        count_like_first(table, point->column) == 1) {
        return false;
    }
    if (hs_heading_is(point->heading, "instance") &&
        hs_table_named(table, "host hostname node nodename") != HS_NO_COLUMN) {
        return false;
    }
    return hs_means_owner(point->meaning) ||
           (is_long && hs_means(point->meaning, HS_SAYS_NAME, HS_SAYS_MEASURE | HS_HAS_UNKNOWN_WORD));
}

/* A GPU's UUID needs no other column, and unlike them it does not change when an exporter restarts. */
static void know_channels(hs_table *table, bool is_long) {
    enum { SHORTEST_UUID = 16 };
    const hs_points *columns = &table->columns;
    const hs_logged_point *uuid = NULL;
    for (const hs_logged_point *point = columns->at; point < columns->at + columns->count; point++) {
        const bool is_whole = strlen(hs_record_cell(&table->sample[0], point->column)) >= SHORTEST_UUID;
        uuid = is_whole && hs_means(point->meaning, HS_SAYS_UUID, HS_SAYS_OWNER) &&
                       hs_means_owner(point->meaning)
                   ? point
                   : uuid;
    }
    const bool left_to_the_file = table->hints.channel_column == NULL && table->hints.channels == 0;
    for (hs_logged_point *point = columns->at; point < columns->at + columns->count; point++) {
        if (left_to_the_file && point->role == HS_ROLE_NONE && names_an_owner(table, point, is_long) &&
            (uuid == NULL || point == uuid)) {
            point->role = HS_ROLE_CHANNEL;
        }
        /* pandas writes its index under an empty heading. */
        point->set_aside |= hs_means_owner(point->meaning) || point->heading[0] == '\0';
    }
}

/* A table is long only if its values are not beside a column of power. */
static hs_status list_points(hs_table *table, const char **wanted, hs_points **points, hs_error *error) {
    hs_file_hints *hints = &table->hints;
    hs_logged_point *named = NULL;
    const bool names_column = *wanted != NULL && hs_points_match(&table->columns, *wanted, &named) == 1;
    if (names_column && hints->value_column == NULL &&
        (hints->metric_column != NULL || hs_means(named->meaning, HS_SAYS_VALUE, 0))) {
        hints->value_column = *wanted;
        *wanted = NULL;
    }
    const hs_preference power = {HS_SAYS_POWER, NOT_POWER | HS_SAYS_VALUE};
    if (hints->metric_column == NULL && hints->value_column == NULL &&
        (names_column || hs_points_best(&table->columns, &power, 1, &(hs_preference){0}) != NULL)) {
        hints->metric_column = "none";
    }
    HS_TRY(hs_table_points(table, points, error));
    *wanted = *wanted == NULL && *points == &table->columns ? hints->value_column : *wanted;
    return HS_OK;
}

hs_status hs_trace_choose_columns(hs_table *table, hs_points **points, hs_error *error) {
    const char *channels = table->hints.channel_column;
    const char *wanted = table->hints.column;
    if (channels != NULL && table->hints.channels > 0) {
        return HS_REFUSE(error, "%s: give `channel_column` or `channels`, not both", table->path);
    }
    HS_TRY(channels != NULL && !hs_hint_is_none(channels)
               ? hs_points_give_all(&table->columns, channels, HS_ROLE_CHANNEL, error)
               : HS_OK);
    table->has_channels = true;
    HS_TRY(list_points(table, &wanted, points, error));
    const bool is_long = *points != &table->columns;
    know_channels(table, is_long);
    return hs_trace_choose_power(*points, wanted, is_long, error);
}
