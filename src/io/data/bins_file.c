/* Temperature bins: a row for each outdoor temperature, with the hours spent at it. */
#include "io/data/data_files.h"

#include <math.h>
#include <stdlib.h>

#include "base/calendar.h"
#include "base/limits.h"
#include "io/data/weather_rows.h"
#include "io/table/heading.h"

static bool is_total_row(const hs_table *table) {
    for (size_t i = 0; i < table->row.count; i++) {
        if (hs_heading_is(hs_table_cell(table, i), "total totals sum grandtotal")) {
            return true;
        }
    }
    return false;
}

static hs_status bind_columns(hs_table *table, hs_table_column *temperature, hs_table_column *hours,
                              hs_error *error) {
    hs_logged_point *point = NULL;
    HS_TRY(hs_weather_choose_dry_bulb(&table->columns, table->hints.column, &point, error));
    HS_TRY(hs_table_column_bind(table, point, HS_TEMPERATURE, table->hints.unit, temperature, error));
    const size_t index =
        hs_table_named(table, "hours hour hrs h hoursperyear hoursyear annualhours duration");
    if (table->hints.value_column != NULL) {
        HS_TRY(hs_points_give(&table->columns, table->hints.value_column, HS_ROLE_VALUE, &point, error));
    } else if (index != HS_NO_COLUMN) {
        point = &table->columns.at[index];
    } else {
        return hs_table_refuse_columns(table, "set `value_column` to the column of hours", error);
    }
    return hs_table_column_bind(table, point, HS_DURATION, "h", hours, error);
}

static hs_status read_bin(const hs_table *table, hs_table_column *temperature, hs_table_column *hours,
                          hs_bins *bins, hs_error *error) {
    double dry_bulb_C = NAN;
    double duration_s = NAN;
    HS_TRY(hs_table_column_value(table, temperature, &dry_bulb_C, error));
    HS_TRY(hs_table_column_value(table, hours, &duration_s, error));
    if (!hs_is_outdoor_temperature(dry_bulb_C)) {
        return HS_REFUSE(error, "%s:%zu: \"%s\" is not an outdoor temperature", table->path, table->row.line,
                         hs_table_cell(table, temperature->index));
    }
    if (!(duration_s >= 0)) {
        return HS_REFUSE(error, "%s:%zu: \"%s\" is not a number of hours, 0 or more", table->path,
                         table->row.line, hs_table_cell(table, hours->index));
    }
    if (bins->count == HS_MOST_BINS) {
        return HS_REFUSE(error, "%s:%zu: there are over %d bins", table->path, table->row.line, HS_MOST_BINS);
    }
    bins->dry_bulb_C[bins->count] = dry_bulb_C;
    bins->hours[bins->count++] = duration_s / HS_HOUR_S;
    return HS_OK;
}

static hs_status read_bins(hs_table *table, hs_bins *bins, hs_error *error) {
    hs_table_column temperature = {0};
    hs_table_column hours = {0};
    HS_TRY(bind_columns(table, &temperature, &hours, error));
    HS_TRY(hs_table_next(table, error));
    while (table->has_row) {
        if (!is_total_row(table)) {
            HS_TRY(read_bin(table, &temperature, &hours, bins, error));
        }
        HS_TRY(hs_table_next(table, error));
    }
    double total_h = 0;
    for (size_t i = 0; i < bins->count; i++) {
        total_h += bins->hours[i];
    }
    if (total_h == 0) {
        return HS_REFUSE(error, "%s: the bins hold no hours", table->path);
    }
    if (fabs(total_h - 8760) > 48) {
        hs_notes_add(table->warnings, "%s: the bins add up to %g hours, where a year has 8760", table->path,
                     total_h);
    }
    return HS_OK;
}

hs_status hs_bins_read(const char *path, const hs_file_hints *hints, hs_bins *bins, hs_notes *warnings,
                       hs_error *error) {
    *bins = (hs_bins){0};
    hs_table table;
    HS_TRY(hs_table_open(&table, path, hints, warnings, error));
    bins->dry_bulb_C = calloc(HS_MOST_BINS, sizeof *bins->dry_bulb_C);
    bins->hours = calloc(HS_MOST_BINS, sizeof *bins->hours);
    const bool has_room = bins->dry_bulb_C != NULL && bins->hours != NULL;
    const hs_status status = has_room ? read_bins(&table, bins, error) : HS_OUT_OF_MEMORY(error);
    if (status != HS_OK) {
        hs_bins_free(bins);
    }
    hs_table_close(&table);
    return status;
}

void hs_bins_free(hs_bins *bins) {
    free(bins->dry_bulb_C);
    free(bins->hours);
    *bins = (hs_bins){0};
}
