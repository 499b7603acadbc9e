/* Weather in a table with a header: a weather service's export, a building's trend log, or weather/. */
#include "io/data/weather_rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "io/data/samples.h"
#include "io/table/heading.h"
#include "io/table/points.h"

/* The first cell below a title's that holds anything but dashes. */
static const char *under(const hs_table *table, const hs_record *title, size_t column) {
    while (++title < table->titles + table->title_count) {
        const char *cell = hs_record_cell(title, column);
        if (cell[strspn(cell, "-")] != '\0') {
            return cell;
        }
    }
    return "";
}

/* A fact above the header, whose value stands beside its name or under it. */
static const char *title_value(const hs_table *table, const char *names) {
    for (size_t row = 0; row < table->title_count; row++) {
        const hs_record *title = &table->titles[row];
        for (size_t i = 0; i < title->count; i++) {
            if (hs_heading_is(title->cells[i], names)) {
                return title->count == 2 && i == 0 ? title->cells[1] : under(table, title, i);
            }
        }
    }
    return "";
}

static double length_m(const hs_table *table, const char *name, const char *value) {
    hs_number number;
    (void)hs_number_parse(value + strspn(value, " "),
                          table->decimal == HS_DECIMAL_COMMA ? HS_DECIMAL_COMMA : HS_DECIMAL_POINT, &number);
    const bool in_feet = hs_heading_has_word(name, "ft feet") || hs_heading_has_word(number.unit, "ft feet");
    return number.value * (in_feet ? 0.3048 : 1);
}

/* In a title, as in "Elevation (m): 900", with its number there, beside it or under it; or else in a column.
 */
static double find_altitude_m(hs_table *table) {
    static const char NAMES[] = "elevation altitude elev";
    for (const hs_record *title = table->titles; title < table->titles + table->title_count; title++) {
        for (size_t i = 0; i < title->count; i++) {
            const char *name = title->cells[i];
            const bool names_altitude =
                (hs_heading_has_word(name, NAMES) || hs_heading_has(name, "abovesea")) &&
                !hs_heading_has_word(name, "ground sun solar");
            const char *within = strrchr(name, strchr(name, '=') != NULL ? '=' : ':');
            const char *values[] = {within != NULL ? within + 1 : "", hs_record_cell(title, i + 1),
                                    under(table, title, i)};
            for (size_t k = 0; names_altitude && k < HS_COUNT_OF(values); k++) {
                if (!isnan(length_m(table, name, values[k]))) {
                    return length_m(table, name, values[k]);
                }
            }
        }
    }
    const size_t column = hs_table_named(table, NAMES);
    const char *first = hs_record_cell(&table->sample[0], column);
    const bool is_fixed = strcmp(first, hs_record_cell(&table->sample[table->sample_count / 2], column)) == 0;
    if (column == HS_NO_COLUMN || !is_fixed) { /* the sun has an elevation too */
        return NAN;
    }
    table->columns.at[column].role = HS_ROLE_ALTITUDE;
    return length_m(table, table->headings[column], first);
}

static double zone_in_titles_s(const hs_table *table) {
    double zone_s = hs_number_or_nan(title_value(table, "utcoffset"), table->decimal);
    zone_s =
        isnan(zone_s) ? HS_HOUR_S * hs_number_or_nan(title_value(table, "timezone"), table->decimal) : zone_s;
    for (const hs_record *title = table->titles; title < table->titles + table->title_count; title++) {
        for (size_t i = 0; i < title->count && isnan(zone_s); i++) {
            zone_s = hs_zone_named_s(title->cells[i]);
        }
    }
    return isnan(zone_s) && table->layout->is_utc ? 0 : zone_s;
}

static void read_titles(hs_table *table, hs_weather_rows *rows) {
    enum { TMY3_NAME = 1, TMY3_STATE = 2, TMY3_ZONE = 3, TMY3_ALTITUDE = 6 };
    hs_text place = hs_text_in(rows->place, sizeof rows->place);
    rows->facts.format = table->layout->name;
    if (table->title_count > 0 && strcmp(table->layout->name, "TMY3") == 0) {
        const hs_record *station = &table->titles[table->title_count - 1];
        hs_text_add(&place, "%s, %s", hs_record_cell(station, TMY3_NAME),
                    hs_record_cell(station, TMY3_STATE));
        rows->altitude_m = hs_number_or_nan(hs_record_cell(station, TMY3_ALTITUDE), table->decimal);
        rows->zone_s = rows->site_zone_s =
            HS_HOUR_S * hs_number_or_nan(hs_record_cell(station, TMY3_ZONE), table->decimal);
        return;
    }
    const char *name = title_value(table, "place city");
    hs_text_add(&place, "%s", strcmp(name, "-") != 0 ? name : "");
    rows->altitude_m = find_altitude_m(table);
    rows->zone_s = zone_in_titles_s(table);
    rows->site_zone_s = HS_HOUR_S * hs_number_or_nan(title_value(table, "localtimezone"), table->decimal);
}

/* The units of air pressure are far enough apart for a reading to show its own. */
static double pressure_by_size_Pa(double reading) {
    static const double units_Pa[] = {1, 100, 1000, 3386.39 /* inHg */, 6894.76 /* psi */, 1e5};
    for (size_t i = 0; i < HS_COUNT_OF(units_Pa); i++) {
        if (hs_is_outdoor_pressure(reading * units_Pa[i])) {
            return reading * units_Pa[i];
        }
    }
    return NAN;
}

static hs_status bind_field(const hs_table *table, hs_air_field field, const hs_logged_point *point,
                            hs_table_column *columns, hs_error *error) {
    hs_table_column *column = &columns[field];
    if (hs_means(point->meaning, HS_HAS_COMPOUND_UNIT, 0) && field == HS_AIR_HUMIDITY) {
        return HS_REFUSE(error,
                         "%s: by its unit, \"%s\" is not relative humidity; set `humidity_column` to "
                         "another, or to \"none\"",
                         table->path, point->heading);
    }
    if (field >= HS_AIR_HUMIDITY) { /* a bare reading shows its unit by its size */
        HS_TRY(hs_table_column_bind(table, point, field == HS_AIR_HUMIDITY ? HS_FRACTION : HS_PRESSURE, NULL,
                                    column, error));
        column->conversion.scale = column->has_unit ? column->conversion.scale : 1;
        column->has_unit = true;
        return HS_OK;
    }
    HS_TRY(hs_table_column_bind(table, point, HS_TEMPERATURE, table->hints.unit, column, error));
    if (!column->has_unit) {
        column->has_unit = columns[HS_AIR_DRY_BULB].has_unit;
        column->conversion = columns[HS_AIR_DRY_BULB].conversion;
    }
    return HS_OK;
}

/* The dry-bulb's rows, with the fields that stand in them. */
static hs_status read_rows(hs_table *table, hs_clock *clock, const hs_logged_point *dry_bulb,
                           hs_table_column *const *beside, hs_weather_rows *rows, hs_error *error) {
    HS_TRY(hs_table_next(table, error));
    while (table->has_row) {
        hs_weather_row row = {.line = table->row.line};
        if (hs_table_row_is_of(table, dry_bulb) && hs_clock_read(table, clock, rows->count, &row.moment)) {
            for (hs_air_field field = HS_AIR_DRY_BULB; field < HS_AIR_FIELDS; field++) {
                row.air[field] = NAN;
                HS_TRY(beside[field] != NULL
                           ? hs_table_column_value(table, beside[field], &row.air[field], error)
                           : HS_OK);
            }
            HS_TRY(hs_weather_rows_add(rows, &row, error));
        }
        HS_TRY(hs_table_next(table, error));
    }
    return hs_clock_finish(table, clock, error);
}

/* A field with times of its own is put on the dry-bulb's, where it has a reading within its usual interval.
 */
static hs_status read_apart(hs_table *table, hs_clock clock, const hs_logged_point *point,
                            hs_table_column *column, hs_air_field field, hs_weather_rows *rows,
                            hs_error *error) {
    hs_samples samples = {0};
    hs_status status = hs_table_rewind(table, error);
    status = status == HS_OK ? hs_samples_read(table, &clock, point, column, &samples, &(double){0}, error)
                             : status;
    status =
        status == HS_OK
            ? hs_samples_put_in_order(&samples, &(hs_sample_origin){table->path, "line", table->warnings},
                                      true, "sort the rows, or export them in UTC", error)
            : status;
    const hs_series *series = &samples.series;
    const double reach_s = hs_samples_interval_s(&samples);
    for (size_t i = 0; status == HS_OK && series->count > 0 && i < rows->count; i++) {
        const double time_s = hs_moment_s(&rows->rows[i].moment);
        const size_t before = hs_series_find(series, time_s);
        const size_t after = hs_min_size(before + 1, series->count - 1);
        const size_t nearest =
            time_s - series->time_s[before] <= series->time_s[after] - time_s ? before : after;
        rows->rows[i].air[field] =
            fabs(series->time_s[nearest] - time_s) <= reach_s ? series->value[nearest] : NAN;
    }
    hs_samples_free(&samples);
    return status;
}

/* Bare humidity is in per cent, unless its readings are all 1 or less. */
static void settle_sizes(hs_weather_rows *rows, bool humidity_is_bare) {
    size_t over_one = 0;
    for (size_t i = 0; i < rows->count; i++) {
        over_one += rows->rows[i].air[HS_AIR_HUMIDITY] > 1.1 && rows->rows[i].air[HS_AIR_HUMIDITY] <= 100;
    }
    for (size_t i = 0; i < rows->count; i++) {
        double *air = rows->rows[i].air;
        air[HS_AIR_HUMIDITY] *= over_one > 0 && humidity_is_bare ? 0.01 : 1;
        air[HS_AIR_PRESSURE] = pressure_by_size_Pa(air[HS_AIR_PRESSURE]);
    }
}

static hs_status read_fields(hs_table *table, const hs_clock *first_clock, hs_logged_point *const *chosen,
                             hs_weather_rows *rows, hs_error *error) {
    hs_table_column columns[HS_AIR_FIELDS] = {0};
    hs_table_column *beside[HS_AIR_FIELDS] = {0};
    hs_clock clocks[HS_AIR_FIELDS] = {0};
    for (hs_air_field field = HS_AIR_DRY_BULB; field < HS_AIR_FIELDS; field++) {
        if (field == HS_AIR_DRY_BULB || chosen[field] != NULL) {
            HS_TRY(bind_field(table, field, chosen[field], columns, error));
            clocks[field] = hs_clock_beside(table, *first_clock, chosen[field]->column);
            const bool apart =
                chosen[field]->label != chosen[0]->label || clocks[field].columns[0] != clocks[0].columns[0];
            beside[field] = apart ? NULL : &columns[field];
        }
    }
    HS_TRY(read_rows(table, &clocks[0], chosen[0], beside, rows, error));
    for (hs_air_field field = HS_AIR_WET_BULB; field < HS_AIR_FIELDS; field++) {
        HS_TRY(chosen[field] != NULL && beside[field] == NULL
                   ? read_apart(table, clocks[field], chosen[field], &columns[field], field, rows, error)
                   : HS_OK);
    }
    for (hs_air_field field = HS_AIR_WET_BULB; field <= HS_AIR_HUMIDITY; field++) {
        rows->promises_humidity |= chosen[field] != NULL;
    }
    settle_sizes(rows,
                 columns[HS_AIR_HUMIDITY].has_bare_numbers && columns[HS_AIR_HUMIDITY].conversion.scale == 1);
    rows->zone_s = isnan(clocks[0].zone_s) ? rows->zone_s : clocks[0].zone_s;
    return HS_OK;
}

static hs_status read_table(hs_table *table, hs_weather_rows *rows, hs_error *error) {
    hs_clock clock;
    hs_points *points = &table->columns;
    hs_logged_point *chosen[HS_AIR_FIELDS] = {0};
    read_titles(table, rows);
    HS_TRY(hs_clock_choose(table, &clock, error));
    const bool names_column =
        table->hints.column != NULL && hs_points_match(points, table->hints.column, chosen) > 0;
    HS_TRY(names_column ? HS_OK : hs_table_points(table, &points, error));
    HS_TRY(hs_weather_choose_points(points, &table->hints, chosen, error));
    HS_TRY(hs_clock_understand(table, true, &clock, error));
    HS_TRY(read_fields(table, &clock, chosen, rows, error));
    hs_clock_doubt_unit(table, &clock);
    rows->pressure_traits = chosen[HS_AIR_PRESSURE] != NULL ? chosen[HS_AIR_PRESSURE]->meaning.traits : 0;
    rows->pressure_traits =
        table->hints.pressure_column != NULL && (rows->pressure_traits & HS_SAYS_SEA_LEVEL) == 0
            ? HS_SAYS_OUTDOOR
            : rows->pressure_traits;
    HS_TRY(hs_file_facts_add(&rows->facts, &table->columns, error));
    return hs_file_facts_add(&rows->facts, &table->names, error);
}

hs_status hs_weather_read_table(hs_weather_rows *rows, hs_error *error) {
    hs_table table;
    HS_TRY(hs_table_open(&table, rows->path, rows->hints, rows->warnings, error));
    const hs_status status = read_table(&table, rows, error);
    hs_table_close(&table);
    return status;
}
