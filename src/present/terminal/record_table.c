#include "present/terminal/record_table.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "present/terminal/grid.h"

hs_shown hs_show_count(double count) {
    char digits[32];
    const int length = snprintf(digits, sizeof digits, "%lld", llround(count));
    hs_shown shown;
    hs_text text = hs_text_in(shown.text, sizeof shown.text);
    for (int i = 0; i < length; i++) {
        hs_text_add(&text, "%s%c", i > 0 && (length - i) % 3 == 0 ? "," : "", digits[i]);
    }
    return shown;
}

static const void *record_at(const hs_record_table *table, const void *records, size_t index) {
    return (const char *)records + index * table->record_size;
}

static double value_of(const hs_record_column *column, const void *record) {
    const double value = *(const double *)(const void *)((const char *)record + column->offset);
    return column->role == HS_COLUMN_NONZERO && fabs(value) < 1e-6 ? NAN : value;
}

static void add_cell(hs_grid *grid, const hs_record_column *column, double value, hs_unit_system units) {
    const bool alarm = column->role == HS_COLUMN_BREACH || (column->role == HS_COLUMN_MARGIN && value < 0);
    if (isnan(value)) {
        hs_grid_cell(grid, HS_FAINT, "-");
    } else if (isinf(value)) {
        hs_grid_cell(grid, HS_NORMAL, "unlimited");
    } else if (column->quantity == HS_FRACTION) {
        hs_grid_cell(grid, HS_NORMAL, "%.1f %%", round(1000 * value) / 10 + 0.0); /* never "-0.0" */
    } else if (column->role == HS_COLUMN_COUNT) {
        hs_grid_cell(grid, HS_NORMAL, "%s", hs_show_count(value).text);
    } else {
        hs_grid_cell(grid, alarm ? HS_BAD : HS_NORMAL, "%s", hs_show(column->quantity, value, units).text);
    }
}

static bool column_has_value(const hs_record_table *table, const hs_record_column *column,
                             const void *records, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isnan(value_of(column, record_at(table, records, i)))) {
            return true;
        }
    }
    return false;
}

static bool record_has_value(const hs_record_table *table, const void *record) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (!isnan(value_of(&table->columns[i], record))) {
            return true;
        }
    }
    return false;
}

void hs_record_table_print(const hs_terminal *terminal, const hs_record_table *table, const void *records,
                           size_t count) {
    assert(table->column_count < HS_GRID_MOST_COLUMNS);
    const hs_record_column *shown[HS_GRID_MOST_COLUMNS];
    size_t shown_count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (column_has_value(table, &table->columns[i], records, count)) {
            shown[shown_count++] = &table->columns[i];
        }
    }
    if (shown_count == 0) {
        return;
    }
    char align[HS_GRID_MOST_COLUMNS + 1] = "l";
    memset(align + 1, 'r', shown_count);
    hs_grid grid = {.align = align};
    hs_grid_cell(&grid, HS_NORMAL, "%s", "");
    for (size_t column = 0; column < shown_count; column++) {
        hs_grid_cell(&grid, HS_FAINT, "%s", shown[column]->heading);
    }
    for (size_t i = 0; i < count; i++) {
        const void *record = record_at(table, records, i);
        if (record_has_value(table, record)) {
            hs_grid_cell(&grid, HS_NORMAL, "%s", *(const char *const *)record);
            for (size_t column = 0; column < shown_count; column++) {
                add_cell(&grid, shown[column], value_of(shown[column], record), terminal->units);
            }
        }
    }
    hs_terminal_heading(terminal, table->title);
    hs_grid_flush(&grid, terminal);
}
