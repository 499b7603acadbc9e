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
#include "physics/moist_air.h"

static const double MMHG_PA = 133.322;

/* Something said of the whole file. Its unit may stand in any of its texts. */
typedef struct {
    const char *name;
    const char *value; /* empty if the file does not say */
    const char *unit;
    hs_logged_point *column; /* or NULL */
} fact;

/* Within the cell after ":" or "=", or beside it, or under it, past any row of dashes or units. */
static fact fact_at(const hs_table *table, const hs_record *title, size_t column, bool is_number) {
    const char *name = title->cells[column];
    const char *within = strrchr(name, strchr(name, '=') != NULL ? '=' : ':');
    const char *const near[] = {within != NULL ? within + 1 + strspn(within + 1, " \t") : "",
                                hs_record_cell(title, column + 1)};
    for (size_t i = 0; i < HS_COUNT_OF(near); i++) {
        if (hs_is_number_or_time(near[i]) ||
            (!is_number && near[i][0] != '\0' && column == 0 && title->count == i + 1)) {
            return (fact){name, near[i], hs_record_cell(title, column + i + 1), NULL};
        }
    }
    fact found = {name, "", "", NULL};
    while (++title < table->titles + table->title_count && found.value[0] == '\0') {
        const char *cell = hs_record_cell(title, column);
        const bool is_value = is_number ? hs_is_number_or_time(cell) : cell[strspn(cell, "-")] != '\0';
        found.unit = is_value || found.unit[0] != '\0' ? found.unit : cell;
        found.value = is_value ? cell : "";
    }
    return found;
}

/* Above the header, by its name. */
static fact find_in_titles(const hs_table *table, const char *names, bool is_altitude) {
    for (const hs_record *title = table->titles; title < table->titles + table->title_count; title++) {
        for (size_t i = 0; i < title->count; i++) {
            const char *name = title->cells[i];
            const bool is_named =
                is_altitude ? (hs_heading_has_word(name, names) || hs_heading_has(name, "abovesea")) &&
                                  !hs_heading_has_word(name, "ground sun solar")
                            : hs_heading_is(name, names);
            if (is_named && fact_at(table, title, i, is_altitude).value[0] != '\0') {
                return fact_at(table, title, i, is_altitude);
            }
        }
    }
    return (fact){"", "", "", NULL};
}

/* Above the header, or else in a column that stays the same, as the sun's elevation does not. */
static fact find_fact(const hs_table *table, const char *names, bool is_altitude) {
    const fact above = find_in_titles(table, names, is_altitude);
    const size_t column = hs_table_named(table, names);
    if (above.value[0] != '\0' || column == HS_NO_COLUMN) {
        return above;
    }
    const char *first = "";
    size_t others = 0;
    for (size_t i = 0; i < table->sample_count; i++) {
        const char *cell = hs_record_cell(&table->sample[i], column);
        first = first[0] != '\0' ? first : cell;
        others += cell[0] != '\0' && strcmp(cell, first) != 0;
    }
    return is_altitude && 3 * others > table->sample_count
               ? above
               : (fact){table->headings[column], first, "", &table->columns.at[column]};
}

static double find_altitude_m(const hs_table *table) {
    static const double HIGHEST_LIKELY_M = 3000;
    const fact found = find_fact(table, "elevation altitude elev stationelevation siteelevation", true);
    hs_number number;
    (void)hs_number_parse(found.value,
                          table->decimal == HS_DECIMAL_COMMA ? HS_DECIMAL_COMMA : HS_DECIMAL_POINT, &number);
    hs_heading_key said;
    hs_text text = hs_text_in(said.text, sizeof said.text);
    hs_text_add(&text, "%s %s %s", number.unit, found.unit, found.name);
    if (found.column != NULL) {
        found.column->role = HS_ROLE_ALTITUDE;
    }
    if (hs_heading_has_word(said.text, "ft feet")) {
        return 0.3048 * number.value;
    }
    if (number.value > HIGHEST_LIKELY_M && !table->hints.has_altitude &&
        strcmp(table->layout->name, "CSV") == 0 && !hs_heading_has_word(said.text, "m meters metres")) {
        hs_notes_add(table->warnings,
                     "%s: the elevation of %g is taken to be in m; set `altitude` to confirm or change that",
                     table->path, number.value);
    }
    return number.value;
}

/* "UTC-7" or "-07:00"; or a number, which shows by its size whether it is hours, hhmm, minutes or seconds. */
static double find_zone_s(const hs_table *table, const char *names) {
    const char *text = find_fact(table, names, false).value;
    const double number = hs_number_or_nan(text, table->decimal);
    if (isnan(number) || fabs(number) <= 14) {
        return isnan(number) ? hs_zone_given_s(text) : HS_HOUR_S * number;
    }
    if (fabs(number) >= HS_HOUR_S) {
        return number;
    }
    return strlen(text + strspn(text, "+-")) == strlen("hhmm") ? hs_hhmm_s(number) : 60 * number;
}

/* A zone that the file states is that of its times, unless they have their own: then it is the site's. */
static void settle_zones(const hs_table *table, double own_s, hs_weather_rows *rows) {
    double stated_s = find_zone_s(table, "utcoffset utcoffsetseconds gmtoffset tzoffset timezoneoffset");
    stated_s = isnan(stated_s) ? find_zone_s(table, "timezone tz") : stated_s;
    rows->site_zone_s = find_zone_s(table, "localtimezone");
    rows->site_zone_s =
        isnan(rows->site_zone_s) && !isnan(own_s) && stated_s != 0 ? stated_s : rows->site_zone_s;
    rows->zone_s = isnan(own_s) ? stated_s : own_s;
    for (const hs_record *title = table->titles; title < table->titles + table->title_count; title++) {
        for (size_t i = 0; i < title->count && isnan(rows->zone_s); i++) {
            rows->zone_s = hs_zone_named_s(title->cells[i]);
        }
    }
    rows->zone_s = isnan(rows->zone_s) && table->layout->is_utc ? 0 : rows->zone_s;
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
    const char *name = find_in_titles(table, "place city", false).value;
    hs_text_add(&place, "%s", strcmp(name, "-") != 0 ? name : "");
    rows->altitude_m = find_altitude_m(table);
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

/* A bare 760 may be in hPa on a mountain or in mmHg by the sea. */
static bool is_in_mmHg(const hs_weather_rows *rows, const hs_logged_point *point) {
    const double altitude_m = rows->hints->has_altitude ? rows->hints->altitude_m : rows->altitude_m;
    if (!hs_is_outdoor_pressure(MMHG_PA * point->mean) || !hs_is_outdoor_pressure(100 * point->mean)) {
        return false;
    }
    if (isnan(altitude_m)) {
        hs_notes_add(rows->warnings,
                     "%s: \"%s\" has no unit and is taken to be in hPa, not mmHg; set `altitude` to confirm "
                     "or change that",
                     rows->path, point->heading);
    }
    return !isnan(altitude_m) && hs_air_pressure_at_Pa(altitude_m) > (100 + MMHG_PA) / 2 * point->mean;
}

/* Bare humidity is in per cent, unless its readings are all 1 or less. A wet-bulb or dew point that never
   leaves 0, in C or F, is from a dead sensor. */
static void settle_sizes(hs_weather_rows *rows, hs_logged_point *const *chosen,
                         const hs_table_column *columns) {
    bool bare[HS_AIR_FIELDS];
    size_t telling[HS_AIR_FIELDS] = {0};
    for (hs_air_field field = HS_AIR_WET_BULB; field < HS_AIR_FIELDS; field++) {
        bare[field] = columns[field].has_bare_numbers && columns[field].conversion.scale == 1;
        for (const hs_weather_row *row = rows->rows; row < rows->rows + rows->count; row++) {
            const double value = row->air[field];
            telling[field] += field == HS_AIR_HUMIDITY ? value > 1.1 && value <= 100
                                                       : fabs(value) > 1e-9 && fabs(value + 32 / 1.8) > 1e-9;
        }
        if (field < HS_AIR_HUMIDITY && telling[field] == 0 && chosen[field] != NULL &&
            chosen[field]->readings > 0) {
            hs_notes_add(rows->warnings, "%s: \"%s\" is always 0, so it is left out", rows->path,
                         chosen[field]->heading);
        }
    }
    const double pressure_unit =
        bare[HS_AIR_PRESSURE] && is_in_mmHg(rows, chosen[HS_AIR_PRESSURE]) ? MMHG_PA : 1;
    for (size_t i = 0; i < rows->count; i++) {
        double *air = rows->rows[i].air;
        air[HS_AIR_WET_BULB] = telling[HS_AIR_WET_BULB] > 0 ? air[HS_AIR_WET_BULB] : NAN;
        air[HS_AIR_DEW_POINT] = telling[HS_AIR_DEW_POINT] > 0 ? air[HS_AIR_DEW_POINT] : NAN;
        air[HS_AIR_HUMIDITY] *= telling[HS_AIR_HUMIDITY] > 0 && bare[HS_AIR_HUMIDITY] ? 0.01 : 1;
        air[HS_AIR_PRESSURE] = hs_pressure_by_size_Pa(pressure_unit * air[HS_AIR_PRESSURE]);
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
    settle_sizes(rows, chosen, columns);
    if (isnan(rows->zone_s)) {
        settle_zones(table, clocks[0].zone_s, rows);
    }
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
    hs_table_doubt_turns(table);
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
