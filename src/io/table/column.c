#include "io/table/column.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numeric.h"
#include "io/table/heading.h"

hs_status hs_table_column_bind(const hs_table *table, const hs_logged_point *point, hs_quantity kind,
                               const char *unit, hs_table_column *column, hs_error *error) {
    *column = (hs_table_column){point->column, point->heading, point->unit,
                                (point->meaning.traits & HS_HAS_CODED_CELLS) != 0, .kind = kind};
    if (unit != NULL && !hs_logged_unit_find(kind, unit, &column->conversion)) {
        return HS_REFUSE(error, "%s: `unit` is \"%s\", which is not a unit of %s", table->path, unit,
                         hs_quantity_name(kind));
    }
    /* In a long table, the heading of the values holds for every name. */
    const char *shared = table->headings[point->column];
    const char *heading = point->label == NULL || hs_heading_has_any_unit(shared) ? shared : point->heading;
    const char *implied = point->meaning.unit;
    const bool may_be_bare = kind == HS_PLAIN || !hs_heading_has_any_unit(heading);
    /* A heading may have lost the case that tells mW from MW. */
    const bool settles_case =
        unit != NULL && strcasecmp(unit, "mw") == 0 && hs_heading_has_word(heading, "mw");
    column->has_unit = settles_case || hs_heading_unit(heading, kind, &column->conversion) || unit != NULL ||
                       (implied != NULL && hs_logged_unit_find(kind, implied, &column->conversion)) ||
                       (may_be_bare && hs_unit_find(kind, "", &column->conversion));
    return HS_OK;
}

static hs_status look_up_cell_unit(const hs_table *table, hs_table_column *column, const char *unit,
                                   hs_error *error) {
    /* Building management systems add a status, as in "72.5 F {ok}". */
    char name[sizeof column->cell_unit];
    hs_text text = hs_text_in(name, sizeof name);
    hs_text_add(&text, "%.*s", (int)strcspn(unit, "{"), unit);
    if (name[0] == '\0' && column->has_unit) {
        column->cell_conversion = column->conversion;
    } else if (!hs_logged_unit_find(column->kind, name, &column->cell_conversion)) {
        return HS_REFUSE(error, "%s:%zu: \"%s\" in column \"%s\" is not %s, being in \"%s\"", table->path,
                         table->row.line, hs_table_cell(table, column->index), column->heading,
                         hs_quantity_name(column->kind), name);
    }
    text = hs_text_in(column->cell_unit, sizeof column->cell_unit);
    hs_text_add(&text, "%s", unit);
    return HS_OK;
}

static void note_unread(const hs_table *table, hs_table_column *column, const char *cell) {
    if (column->first_unread[0] == '\0' && cell[0] != '\0') {
        hs_text text = hs_text_in(column->first_unread, sizeof column->first_unread);
        hs_text_add(&text, "%s", cell);
    }
    hs_line_list_add(&column->unread, table->row.line, table->row.line);
}

/* As in "0.0 F {fault}". An alarm or an override is still a true reading. */
static bool is_flagged_bad(const char *cell) {
    const char *status = strchr(cell, '{');
    return status != NULL && hs_heading_has_word(status, "fault down stale disabled null");
}

/* Codes 3 and 7 mark a reading as wrong (NOAA's Federal Climate Complex Data Documentation for ISD). */
static double decode(const char *cell) {
    char *code = NULL;
    const double tenths = (double)strtol(cell, &code, 10);
    return code != cell && code[0] == ',' && code[1] != '3' && code[1] != '7' ? tenths / 10 : NAN;
}

/* 1 or 0 for the words of a status point, which may be followed by a flag such as {ok}; otherwise NaN. */
static double status_of(const char *cell) {
    static const char *const words[][2] = {{"off", "on"},     {"stopped", "running"},
                                           {"stop", "run"},   {"inactive", "active"},
                                           {"false", "true"}, {"disabled", "enabled"}};
    size_t length = strcspn(cell, "{");
    length -= length > 0 && cell[length - 1] == ' ';
    for (size_t i = 0; i < 2 * HS_COUNT_OF(words); i++) {
        if (strlen(words[i / 2][i % 2]) == length && strncasecmp(cell, words[i / 2][i % 2], length) == 0) {
            return (double)(i % 2);
        }
    }
    return NAN;
}

hs_status hs_table_column_value(const hs_table *table, hs_table_column *column, double *value,
                                hs_error *error) {
    const char *cell = hs_table_cell(table, column->index);
    if (column->coded) {
        *value = decode(cell) * column->conversion.scale + column->conversion.offset;
        return HS_OK;
    }
    hs_number number;
    const hs_number_outcome outcome = hs_number_parse(cell, table->decimal, &number);
    *value = NAN;
    if (outcome == HS_NOT_A_NUMBER || is_flagged_bad(cell)) {
        *value = (column->kind == HS_PLAIN || column->kind == HS_FRACTION) && !is_flagged_bad(cell)
                     ? status_of(cell)
                     : NAN;
        if (isnan(*value)) {
            note_unread(table, column, cell);
        }
        return HS_OK;
    }
    if (outcome == HS_AMBIGUOUS_NUMBER) {
        return hs_table_refuse_ambiguous(table, table->row.line, cell, error);
    }
    if (number.unit[0] == '\0' && column->first_unit != NULL &&
        strcmp(hs_table_cell(table, table->unit_column), column->first_unit) != 0) {
        number.unit = hs_table_cell(table, table->unit_column);
    }
    const bool bare = number.unit[0] == '\0';
    column->has_bare_numbers |= bare;
    if (bare && !column->has_unit) {
        return HS_REFUSE(
            error,
            "%s:%zu: \"%s\" in column \"%s\" needs the unit of %s; set `unit`, or put it in the heading",
            table->path, table->row.line, cell, column->heading, hs_quantity_name(column->kind));
    }
    if (!bare && strcmp(number.unit, column->cell_unit) != 0) {
        HS_TRY(look_up_cell_unit(table, column, number.unit, error));
    }
    const hs_conversion conversion = bare ? column->conversion : column->cell_conversion;
    *value = number.value * conversion.scale + conversion.offset;
    return isinf(*value) ? HS_REFUSE(error, "%s:%zu: \"%s\" is too large", table->path, table->row.line, cell)
                         : HS_OK;
}

void hs_table_column_warn(const hs_table *table, const hs_table_column *column, const char *remedy) {
    if (column->unread.span_count == 0) {
        return;
    }
    const bool has_text = column->first_unread[0] != '\0';
    hs_notes_add(table->warnings, "%s: column \"%s\" has no number on %s%s%s%s; %s", table->path,
                 column->heading, hs_line_list_show(&column->unread, "line").text,
                 has_text ? " (it says \"" : "", column->first_unread, has_text ? "\")" : "", remedy);
}
