/* Weather as a file gives it. Each format fills in rows. */
#ifndef HS_IO_DATA_WEATHER_ROWS_H
#define HS_IO_DATA_WEATHER_ROWS_H

#include "io/data/data_files.h"
#include "io/table/column.h"
#include "io/table/timestamp.h"

/* What is absent is NaN, or any value that no weather has, as the formats' codes for it are. */
typedef struct {
    size_t line;
    hs_moment moment;
    double dry_bulb_C;
    double wet_bulb_C;
    double dew_point_C;
    double relative_humidity;
    double pressure_Pa;
} hs_weather_row;

typedef struct {
    const char *path;
    hs_notes *warnings;
    hs_file_facts facts;
    char place[sizeof((hs_weather){0}.place)];
    double altitude_m; /* NaN if the file does not say */
    hs_weather_row *rows;
    size_t count;
    size_t capacity;
} hs_weather_rows;

static inline bool hs_is_outdoor_temperature(double temperature_C) {
    return temperature_C >= -70 && temperature_C <= 60;
}

static inline bool hs_is_outdoor_pressure(double pressure_Pa) {
    return pressure_Pa >= 50e3 && pressure_Pa <= 110e3;
}

hs_status hs_weather_rows_add(hs_weather_rows *rows, const hs_weather_row *row, hs_error *error);

/* Reads a file in one of the formats whose fields go by position. `facts.format` stays NULL for any other. */
hs_status hs_weather_read_positional(hs_weather_rows *rows, hs_error *error);

hs_status hs_weather_read_table(hs_weather_rows *rows, const hs_file_hints *hints, hs_error *error);
hs_status hs_weather_find_dry_bulb(const hs_table *table, size_t *column, hs_error *error);

/* Whether the headings speak of outdoor air. */
bool hs_table_has_weather(const hs_table *table);

/* Whether the file is in one of the formats whose fields go by position. */
bool hs_weather_is_positional(const char *path);

/* Evenly spaced readings with no gaps. */
hs_status hs_weather_from_rows(hs_weather_rows *rows, hs_weather *weather, hs_error *error);

#endif
