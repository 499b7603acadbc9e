#include "io/table/points.h"

#include <string.h>

enum { MOST_LABELS = 5000 };

typedef struct {
    size_t label;
    size_t value;
    size_t unit;
} long_columns;

static long_columns find_long_columns(const hs_table *table) {
    const size_t label =
        hs_table_named(table, "point pointname pointid object objectname name tag tagname item "
                              "itemname itemreference trend trendname series sensor signal");
    return (long_columns){label, hs_table_named(table, "value presentvalue reading"),
                          hs_table_named(table, "unit units uom engineeringunits")};
}

static bool is_long(long_columns columns) {
    return columns.label != HS_NO_COLUMN && columns.value != HS_NO_COLUMN;
}

static hs_logged_point column_point(const hs_table *table, size_t column) {
    return (hs_logged_point){table->headings[column], column, HS_NO_COLUMN, NULL};
}

static hs_status describe_row(hs_table *table, long_columns columns, hs_logged_point *point,
                              hs_error *error) {
    const char *label = hs_arena_text(&table->arena, hs_table_cell(table, columns.label));
    const char *unit = hs_table_cell(table, columns.unit);
    const char *heading =
        label != NULL && unit[0] != '\0' ? hs_arena_format(&table->arena, "%s [%s]", label, unit) : label;
    *point = (hs_logged_point){heading, columns.value, columns.label, label};
    return heading != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status list_labels(hs_table *table, long_columns columns, hs_logged_point *points, size_t *count,
                             hs_error *error) {
    size_t latest = 0; /* rows keep to one point or take them in turn, so the search starts here */
    HS_TRY(hs_table_next(table, error));
    while (table->has_row) {
        size_t tried = 0;
        for (; tried < *count && !hs_table_row_is_of(table, &points[latest]); tried++) {
            latest = (latest + 1) % *count;
        }
        if (tried == MOST_LABELS) {
            return HS_REFUSE(error, "%s:%zu: the log has over %d points; export fewer", table->path,
                             table->row.line, MOST_LABELS);
        }
        if (tried == *count && hs_table_cell(table, columns.label)[0] != '\0') {
            latest = (*count)++;
            HS_TRY(describe_row(table, columns, &points[latest], error));
        }
        HS_TRY(hs_table_next(table, error));
    }
    return hs_table_rewind(table, error);
}

hs_status hs_table_points(hs_table *table, const hs_logged_point **points, size_t *count, hs_error *error) {
    const long_columns columns = find_long_columns(table);
    hs_logged_point *found =
        HS_NEW(&table->arena, hs_logged_point, is_long(columns) ? MOST_LABELS : table->column_count);
    *points = found;
    *count = 0;
    if (found == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    if (is_long(columns)) {
        return list_labels(table, columns, found, count, error);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        if (hs_table_is_numeric(table, i)) {
            found[(*count)++] = column_point(table, i);
        }
    }
    return HS_OK;
}

static hs_status find_label(hs_table *table, const char *name, hs_logged_point *point, hs_error *error) {
    const hs_logged_point *points = NULL;
    size_t count = 0;
    HS_TRY(hs_table_points(table, &points, &count, error));
    if (count == 0) {
        return hs_table_refuse_columns(table, "no row has the name of a point", error);
    }
    const char **headings = HS_NEW(&table->arena, const char *, count);
    if (headings == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        headings[i] = points[i].heading;
    }
    const hs_table widened = {
        .path = table->path, .header = table->header, .headings = headings, .column_count = count};
    size_t index = 0;
    HS_TRY(hs_table_find(&widened, name, &index, error));
    *point = points[index];
    return HS_OK;
}

hs_status hs_table_find_point(hs_table *table, const char *name, hs_logged_point *point, hs_error *error) {
    size_t column = 0;
    const hs_status status = hs_table_find(table, name, &column, error);
    if (status == HS_OK) {
        *point = column_point(table, column);
    }
    return status != HS_OK && is_long(find_long_columns(table)) ? find_label(table, name, point, error)
                                                                : status;
}

bool hs_table_row_is_of(const hs_table *table, const hs_logged_point *point) {
    return point->label == NULL || strcmp(hs_table_cell(table, point->label_column), point->label) == 0;
}
