/* Weather in a table with a header: TMY3, NSRDB, Open-Meteo, a building management system, or weather/. */
#include "io/data/weather_rows.h"

#include <math.h>
#include <string.h>

#include "base/numeric.h"
#include "io/table/clock.h"
#include "io/table/heading.h"

typedef enum { DRY_BULB, WET_BULB, DEW_POINT, HUMIDITY, PRESSURE, FIELDS } field;

static const char *const NOT_AN_OUTDOOR_READING = "source uncert flag quality status units setpoint min max "
                                                  "indoor inside zone room space supply return";
static const char *const NOT_DRY_BULB = "dew wet apparent feels soil humid enthalpy damper flow pressure";
static const char *const OUTDOOR_AIR = "drybulb outdoor outside ambient airtemp tempair temperature2m oatemp";

static bool heading_is_for(const char *heading, field which) {
    if (hs_heading_has_word(heading, NOT_AN_OUTDOOR_READING)) {
        return false;
    }
    switch (which) {
    case WET_BULB:
        return hs_heading_has(heading, "wetbulb") || hs_heading_has_word(heading, "wb twb oawb");
    case DEW_POINT:
        return hs_heading_has(heading, "dewpoint dewpt") || hs_heading_has_word(heading, "dew tdew dwpt d2m");
    case HUMIDITY:
        return (hs_heading_has(heading, "humidity rhum relhum") &&
                !hs_heading_has(heading, "ratio specific")) ||
               hs_heading_has_word(heading, "rh oarh rh2m");
    case PRESSURE:
        return hs_heading_has(heading,
                              "surfacepressure stationpressure airpressure barometric atmospheric") ||
               hs_heading_is(heading, "pressure pres");
    default:
        return !hs_heading_has(heading, NOT_DRY_BULB) &&
               (hs_heading_has(heading, OUTDOOR_AIR) || hs_heading_has_word(heading, "oat tdb db t2m tamb") ||
                hs_heading_is(heading, "temperature temp"));
    }
}

/* Returns how many columns could hold the field, and gives the first. */
static size_t find_field(const hs_table *table, field which, size_t *column) {
    size_t count = 0;
    *column = HS_NO_COLUMN;
    for (size_t i = 0; i < table->column_count; i++) {
        if (heading_is_for(table->headings[i], which) && count++ == 0) {
            *column = i;
        }
    }
    return count;
}

hs_status hs_weather_find_dry_bulb(const hs_table *table, size_t *column, hs_error *error) {
    if (table->hints.column != NULL) {
        return hs_table_find(table, table->hints.column, column, error);
    }
    return find_field(table, DRY_BULB, column) == 1
               ? HS_OK
               : hs_table_refuse_columns(table, "set `column` to the one with the dry-bulb temperature",
                                         error);
}

bool hs_table_has_weather(const hs_table *table) {
    size_t column = 0;
    hs_error ignored;
    hs_conversion conversion;
    if (table->hints.column != NULL &&
        hs_table_find(table, table->hints.column, &column, &ignored) == HS_OK &&
        hs_heading_unit(table->headings[column], HS_TEMPERATURE, &conversion)) {
        return true;
    }
    const bool has_dry_bulb = find_field(table, DRY_BULB, &column) > 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (hs_heading_has(table->headings[i], "power gpu pwr")) {
            return table->hints.column != NULL && heading_is_for(table->hints.column, DRY_BULB);
        }
    }
    return has_dry_bulb || find_field(table, HUMIDITY, &column) > 0;
}

/* A fact above the header, whose value stands beside its name or under it. */
static const char *title_value(const hs_table *table, const char *names) {
    for (size_t row = 0; row < table->title_count; row++) {
        const hs_record *title = &table->titles[row];
        for (size_t i = 0; i < title->count; i++) {
            if (hs_heading_is(title->cells[i], names) && title->count == 2 && i == 0) {
                return title->cells[1];
            }
            if (hs_heading_is(title->cells[i], names) && row + 1 < table->title_count) {
                return hs_record_cell(title + 1, i);
            }
        }
    }
    return "";
}

static void read_titles(const hs_table *table, hs_weather_rows *rows) {
    enum { TMY3_NAME = 1, TMY3_STATE = 2, TMY3_ALTITUDE = 6 };
    hs_text place = hs_text_in(rows->place, sizeof rows->place);
    if (table->title_count == 1 && hs_table_named(table, "etrn") != HS_NO_COLUMN) {
        rows->facts.format = "TMY3";
        hs_text_add(&place, "%s, %s", hs_record_cell(table->titles, TMY3_NAME),
                    hs_record_cell(table->titles, TMY3_STATE));
        rows->altitude_m = hs_number_or_nan(hs_record_cell(table->titles, TMY3_ALTITUDE), table->decimal);
        return;
    }
    rows->facts.format = title_value(table, "locationid")[0] != '\0' ? "NSRDB" : "CSV";
    const char *name = title_value(table, "place city");
    hs_text_add(&place, "%s", strcmp(name, "-") != 0 ? name : "");
    const char *altitude = title_value(table, "elevation altitude");
    hs_error ignored;
    if (hs_quantity_parse(HS_LENGTH, altitude, &rows->altitude_m, &ignored) != HS_OK) {
        rows->altitude_m = hs_number_or_nan(altitude, table->decimal);
    }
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

/* Humidity is in per cent, unless no reading is above 1. */
static const char *humidity_unit(const hs_table *table, size_t column) {
    for (size_t i = 0; i < table->sample_count; i++) {
        const double reading = hs_number_or_nan(hs_record_cell(&table->sample[i], column), table->decimal);
        if (reading > 1 && reading <= 100) {
            return "%";
        }
    }
    return "";
}

static hs_status bind_field(const hs_table *table, field which, const char *temperature_unit, size_t index,
                            hs_table_column *columns, hs_error *error) {
    hs_table_column *column = &columns[which];
    if (which == HUMIDITY) {
        return hs_table_column_bind(table, index, HS_FRACTION, humidity_unit(table, index), column, error);
    }
    if (which == PRESSURE) {
        return hs_table_column_bind(table, index, HS_PRESSURE, "Pa", column, error);
    }
    HS_TRY(hs_table_column_bind(table, index, HS_TEMPERATURE, temperature_unit, column, error));
    if (!column->has_unit) {
        column->has_unit = columns[DRY_BULB].has_unit;
        column->conversion = columns[DRY_BULB].conversion;
    }
    return HS_OK;
}

static hs_status bind_fields(const hs_table *table, hs_file_facts *facts, hs_table_column *columns,
                             hs_error *error) {
    const bool is_nsrdb = strcmp(facts->format, "NSRDB") == 0;
    const char *unit = table->hints.unit == NULL && is_nsrdb ? "C" : table->hints.unit;
    hs_text used = hs_text_in(facts->columns, sizeof facts->columns);
    for (field which = DRY_BULB; which < FIELDS; which++) {
        size_t index = HS_NO_COLUMN;
        if (which == DRY_BULB) {
            HS_TRY(hs_weather_find_dry_bulb(table, &index, error));
        } else if (find_field(table, which, &index) > 1) {
            hs_notes_add(table->warnings, "%s: of several columns like \"%s\", that one is used", table->path,
                         table->headings[index]);
        }
        columns[which] = (hs_table_column){.index = index};
        if (index != HS_NO_COLUMN) {
            HS_TRY(bind_field(table, which, unit, index, columns, error));
            hs_text_add(&used, "%s%s", which == DRY_BULB ? "" : ", ", table->headings[index]);
        }
    }
    return HS_OK;
}

static hs_status read_row(const hs_table *table, hs_moment moment, hs_table_column *columns,
                          hs_weather_rows *rows, hs_error *error) {
    double values[FIELDS];
    for (field which = DRY_BULB; which < FIELDS; which++) {
        values[which] = NAN;
        if (columns[which].index != HS_NO_COLUMN) {
            HS_TRY(hs_table_column_value(table, &columns[which], &values[which], error));
        }
    }
    const hs_weather_row row = {.line = table->row.line,
                                .moment = moment,
                                .dry_bulb_C = values[DRY_BULB],
                                .wet_bulb_C = values[WET_BULB],
                                .dew_point_C = values[DEW_POINT],
                                .relative_humidity = values[HUMIDITY],
                                .pressure_Pa = pressure_by_size_Pa(values[PRESSURE])};
    return hs_weather_rows_add(rows, &row, error);
}

static hs_status read_table(hs_table *table, hs_weather_rows *rows, hs_error *error) {
    hs_table_column columns[FIELDS];
    hs_clock clock;
    read_titles(table, rows);
    HS_TRY(bind_fields(table, &rows->facts, columns, error));
    HS_TRY(hs_clock_find(table, true, &clock, error));
    HS_TRY(hs_table_next(table, error));
    while (table->has_row) {
        hs_moment moment;
        if (hs_clock_read(table, &clock, rows->count, &moment)) {
            HS_TRY(read_row(table, moment, columns, rows, error));
        }
        HS_TRY(hs_table_next(table, error));
    }
    return hs_clock_finish(table, &clock, error);
}

hs_status hs_weather_read_table(hs_weather_rows *rows, const hs_file_hints *hints, hs_error *error) {
    hs_table table;
    HS_TRY(hs_table_open(&table, rows->path, hints, rows->warnings, error));
    const hs_status status = read_table(&table, rows, error);
    hs_table_close(&table);
    return status;
}
