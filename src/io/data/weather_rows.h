/* Weather as a file gives it. Each format fills in rows. */
#ifndef HS_IO_DATA_WEATHER_ROWS_H
#define HS_IO_DATA_WEATHER_ROWS_H

#include "io/data/data_files.h"
#include "io/table/column.h"
#include "io/table/timestamp.h"

typedef enum {
    HS_AIR_DRY_BULB, /* C */
    HS_AIR_WET_BULB,
    HS_AIR_DEW_POINT,
    HS_AIR_HUMIDITY, /* relative, as a fraction */
    HS_AIR_PRESSURE, /* Pa */
    HS_AIR_FIELDS
} hs_air_field;

typedef struct {
    size_t line;
    hs_moment moment;
    double air[HS_AIR_FIELDS]; /* NaN where absent, or any value that no weather has, as formats' codes are */
} hs_weather_row;

typedef struct {
    const char *path;
    const hs_file_hints *hints;
    hs_notes *warnings;
    hs_file_facts facts;
    char place[sizeof((hs_weather){0}.place)];
    double altitude_m; /* this and the zones are NaN if the file does not say */
    double zone_s;     /* of the file's times, ahead of UTC */
    double site_zone_s;
    hs_traits pressure_traits; /* whether it is known to be the station's (outdoor), or for sea level */
    bool promises_humidity;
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

/* Most units of air pressure are far enough apart for a reading to show its own. NaN if none fits. */
double hs_pressure_by_size_Pa(double reading);

hs_status hs_weather_rows_add(hs_weather_rows *rows, const hs_weather_row *row, hs_error *error);

/* Reads a file in one of the formats whose fields go by position. `facts.format` stays NULL for any other. */
hs_status hs_weather_read_positional(hs_weather_rows *rows, hs_error *error);

hs_status hs_weather_read_table(hs_weather_rows *rows, hs_error *error);

/* These give roles, and warn of any that are guesses. `chosen` has a point or NULL for each field. */
hs_status hs_weather_choose_dry_bulb(hs_points *points, const char *hint, hs_logged_point **point,
                                     hs_error *error);
hs_status hs_weather_choose_points(hs_points *points, const hs_file_hints *hints, hs_logged_point **chosen,
                                   hs_error *error);

/* Whether they speak of air that may be outdoors, and not of power. `hint` is `column`. */
bool hs_points_are_weather(const hs_points *points, const char *hint);

/* Whether the file is in one of the formats whose fields go by position. */
bool hs_weather_is_positional(const char *path);

/* Evenly spaced readings with no gaps. */
hs_status hs_weather_from_rows(hs_weather_rows *rows, hs_weather *weather, hs_error *error);

#endif
