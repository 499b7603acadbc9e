#include "io/table/points.h"

#include <string.h>

#include "base/limits.h"
#include "base/numeric.h"
#include "io/table/heading.h"

static const char UNITS[] = "unit units uom engineeringunits";

enum { ROWS_JUDGED = 400, LONGEST_NAME = 512 };

static bool have_one_owner(const hs_table *table, const hs_record *a, const hs_record *b) {
    for (size_t i = 0; i < table->column_count; i++) {
        const hs_role role = table->columns.at[i].role;
        if ((role == HS_ROLE_CHANNEL || role == HS_ROLE_METRIC) &&
            strcmp(hs_record_cell(a, i), hs_record_cell(b, i)) != 0) {
            return false;
        }
    }
    return true;
}

/* Rows count from 1, and `before` leads from each to the last of the same thing, or to 0. A heading that
   names an owner needs the least proof. Numbers may be readings, so they must come round like clockwork. */
static bool takes_turns(const hs_table *table, const hs_logged_point *point, const size_t *before,
                        size_t rows) {
    size_t period[ROWS_JUDGED + 1] = {0}; /* after which each row's value last came back */
    size_t pairs = 0;
    size_t turns = 0;
    size_t returns = 0;
    size_t on_time = 0;
    for (size_t row = 1; row <= rows; row++) {
        const char *cell = hs_record_cell(&table->sample[row - 1], point->column);
        size_t same = before[row];
        size_t steps = 1;
        for (; same > 0 && strcmp(hs_record_cell(&table->sample[same - 1], point->column), cell) != 0;
             steps++) {
            same = before[same];
        }
        const bool returned = same > 0 && steps > 1 && cell[0] != '\0';
        pairs += before[row] > 0;
        turns += steps > 1;
        returns += returned;
        on_time += returned && steps == period[same];
        period[row] = returned ? steps : period[same];
    }
    if (returns < 2 || 3 * returns < turns) {
        return false;
    }
    return (hs_means_owner(point->meaning) && 4 * turns >= pairs) ||
           (point->readings == 0 && 3 * turns >= 2 * pairs && 3 * returns >= 2 * turns) ||
           (2 * turns >= pairs && on_time >= 4 && 3 * on_time >= 2 * returns && 3 * returns >= 2 * turns);
}

hs_logged_point *hs_table_find_turns(const hs_table *table) {
    const size_t rows = hs_min_size(table->sample_count, ROWS_JUDGED);
    size_t before[ROWS_JUDGED + 1] = {0};
    for (size_t row = 1; row <= rows; row++) {
        before[row] = row - 1;
        while (before[row] > 0 &&
               !have_one_owner(table, &table->sample[before[row] - 1], &table->sample[row - 1])) {
            before[row]--;
        }
    }
    for (hs_logged_point *point = table->columns.at; point < table->columns.at + table->column_count;
         point++) {
        if (point->role == HS_ROLE_NONE &&
            hs_means(point->meaning, 0, HS_SAYS_TIME | HS_SAYS_MEASURE | HS_HAS_UNIT) &&
            takes_turns(table, point, before, rows)) {
            return point;
        }
    }
    return NULL;
}

void hs_table_doubt_turns(const hs_table *table) {
    const hs_logged_point *owner =
        table->places == NULL && table->hints.metric_column == NULL ? hs_table_find_turns(table) : NULL;
    if (owner != NULL) {
        hs_notes_add(
            table->warnings,
            "%s: the rows take turns by \"%s\", but are read as one series; keep the rows of only one, "
            "or set `metric_column` to \"none\" to confirm that",
            table->path, owner->heading);
    }
}

/* A column whose first cell names a quantity is surer than one that names sensors, and needs no known
 * heading. */
static hs_logged_point *find_metric(const hs_table *table) {
    const hs_traits not_names = HS_SAYS_MEASURE | HS_SAYS_GPU | HS_SAYS_INDOOR | HS_SAYS_VALUE | HS_SAYS_TIME;
    hs_logged_point *found = NULL;
    int best = 0;
    for (hs_logged_point *point = table->columns.at; point < table->columns.at + table->column_count;
         point++) {
        if (!hs_point_fits(point, (hs_preference){0, not_names}) || hs_heading_is(point->heading, UNITS)) {
            continue;
        }
        const bool is_known = hs_means(point->meaning, HS_SAYS_NAME, HS_HAS_NUMBER | HS_HAS_UNKNOWN_WORD);
        const char *first = hs_record_cell(&table->sample[0], point->column);
        const bool names_measure =
            point->readings == 0 && hs_means(hs_heading_meaning(first, NULL), HS_SAYS_MEASURE, 0);
        const int merit = is_known ? 2 + names_measure : names_measure;
        found = merit > best ? point : found;
        best = merit > best ? merit : best;
    }
    if (best == 1) {
        found->role = HS_ROLE_METRIC;
        hs_points_warn_of_guess(&table->columns, found, "metric_column");
    }
    return found;
}

/* Gives the roles of a long table, or none. */
static hs_status find_long_columns(hs_table *table, hs_logged_point **metric, hs_logged_point **value,
                                   hs_error *error) {
    static const hs_preference values = {HS_SAYS_VALUE, HS_SAYS_NAME | HS_SAYS_EXTREME | HS_SAYS_NO_READING |
                                                            HS_HAS_NUMBER | HS_HAS_UNKNOWN_WORD};
    const hs_file_hints *hints = &table->hints;
    hs_points *columns = &table->columns;
    if (hints->metric_column != NULL && !hs_hint_is_none(hints->metric_column)) {
        HS_TRY(hs_points_give(columns, hints->metric_column, HS_ROLE_METRIC, metric, error));
    }
    if (hints->value_column != NULL) {
        HS_TRY(hs_points_find(columns, hints->value_column, value, error));
        (*value)->basis = HS_ROLE_GIVEN;
    } else {
        *value = hs_points_best(columns, &values, 1, &(hs_preference){0});
    }
    if (*metric != NULL && *value == NULL) {
        return hs_points_refuse(columns, HS_ROLE_NONE, "set `value_column` to the column of values", error);
    }
    if (hints->metric_column == NULL && *value != NULL) {
        *metric = find_metric(table);
    }
    for (size_t i = 0; hints->value_column != NULL && *metric == NULL && i < columns->count; i++) {
        columns->at[i].set_aside = &columns->at[i] != *value && columns->at[i].readings > 0;
    }
    return HS_OK;
}

/* Where several things log a point of one name, each has its own: "CH-1 CHW supply". */
static const char *row_name(const hs_table *table, size_t metric, char buffer[LONGEST_NAME]) {
    if (!table->names_have_owners) {
        return hs_table_cell(table, metric);
    }
    hs_text name = hs_text_in(buffer, LONGEST_NAME);
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns.at[i].role == HS_ROLE_CHANNEL) {
            hs_text_add(&name, "%s ", hs_table_cell(table, i));
        }
    }
    hs_text_add(&name, "%s", hs_table_cell(table, metric));
    return buffer;
}

static hs_status add_name(hs_table *table, const char *name, size_t metric, const hs_logged_point *value,
                          hs_error *error) {
    hs_points *names = &table->names;
    if (names->count == HS_MOST_TRACE_CHANNELS) {
        return HS_REFUSE(error, "%s:%zu: the log has over %d points; export fewer", table->path,
                         table->row.line, HS_MOST_TRACE_CHANNELS);
    }
    const char *label = hs_arena_text(&table->arena, hs_table_cell(table, metric));
    const char *unit = hs_arena_text(&table->arena, hs_table_cell(table, table->unit_column));
    const char *heading = unit != NULL && unit[0] != '\0'
                              ? hs_arena_format(&table->arena, "%s [%s]", name, unit)
                              : hs_arena_text(&table->arena, name);
    names->at = hs_arena_extend(&table->arena, names->at, names->count, sizeof *names->at);
    if (label == NULL || unit == NULL || heading == NULL || names->at == NULL ||
        json_object_set_new_nocheck(table->places, name, json_integer((json_int_t)names->count)) != 0) {
        return HS_OUT_OF_MEMORY(error);
    }
    hs_meaning meaning = hs_heading_meaning(heading, table->layout);
    /* What the heading of the values says holds for every name, but not what their first cells do. */
    meaning.traits |= hs_heading_meaning(value->heading, NULL).traits & (HS_SAYS_POWER | HS_SAYS_AIR);
    names->at[names->count++] =
        (hs_logged_point){heading, value->column, metric, label, unit, .meaning = meaning};
    return HS_OK;
}

static hs_status list_names(hs_table *table, size_t metric, const hs_logged_point *value, hs_error *error) {
    table->unit_column = hs_table_named(table, UNITS);
    if (table->unit_column != HS_NO_COLUMN) {
        table->columns.at[table->unit_column].role = HS_ROLE_UNIT;
    }
    for (hs_logged_point *owner = NULL;
         !table->has_channels && (owner = hs_table_find_turns(table)) != NULL;) {
        owner->role = HS_ROLE_CHANNEL;
        table->names_have_owners = true;
    }
    table->names = (hs_points){table->path, 0, "name", .warnings = table->warnings};
    table->places = json_object();
    HS_TRY(table->places != NULL ? hs_table_next(table, error) : HS_OUT_OF_MEMORY(error));
    while (table->has_row) {
        if (hs_table_cell(table, metric)[0] != '\0') {
            char buffer[LONGEST_NAME];
            const char *name = row_name(table, metric, buffer);
            HS_TRY(json_object_get(table->places, name) == NULL ? add_name(table, name, metric, value, error)
                                                                : HS_OK);
            hs_table_count_cell(&table->names.at[json_integer_value(json_object_get(table->places, name))],
                                hs_table_cell(table, value->column));
        }
        HS_TRY(hs_table_next(table, error));
    }
    return table->names.count > 0 ? hs_table_rewind(table, error)
                                  : hs_table_refuse_columns(table, "no row has the name of a point", error);
}

hs_status hs_table_points(hs_table *table, hs_points **points, hs_error *error) {
    hs_logged_point *metric = NULL;
    hs_logged_point *value = NULL;
    HS_TRY(table->places == NULL ? find_long_columns(table, &metric, &value, error) : HS_OK);
    if (metric != NULL && value != NULL) {
        metric->role = HS_ROLE_METRIC;
        value->role = HS_ROLE_VALUE;
        HS_TRY(list_names(table, metric->column, value, error));
    }
    *points = table->places != NULL ? &table->names : &table->columns;
    return HS_OK;
}

hs_status hs_table_find_point(hs_table *table, const char *name, hs_logged_point **point, hs_error *error) {
    hs_points *points = &table->columns;
    HS_TRY(hs_points_match(points, name, point) == 0 ? hs_table_points(table, &points, error) : HS_OK);
    return hs_points_find(points, name, point, error);
}

bool hs_table_row_is_of(const hs_table *table, const hs_logged_point *point) {
    return point->label == NULL || hs_table_row_point(table) == point;
}

const hs_logged_point *hs_table_row_point(const hs_table *table) {
    char buffer[LONGEST_NAME];
    const json_t *place =
        json_object_get(table->places, row_name(table, table->names.at[0].label_column, buffer));
    return place != NULL ? &table->names.at[json_integer_value(place)] : NULL;
}
