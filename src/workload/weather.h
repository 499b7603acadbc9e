/* Outdoor air as a function of time. */
#ifndef HS_WORKLOAD_WEATHER_H
#define HS_WORKLOAD_WEATHER_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/units.h"

typedef struct {
    double dry_bulb_C;
    double wet_bulb_C;
    double pressure_Pa;
} hs_air;

/* Evenly spaced readings with no gaps. Weather time is in seconds from the first reading. */
typedef struct {
    size_t count;
    double interval_s;
    hs_air *air;
    double first_in_year_s; /* from 1 January 00:00 to the first reading */
    bool leap_year;         /* the readings' calendar has a 29 February */
    int first_year;         /* of a record longer than a year, whose leap days follow from it; otherwise 0 */
    bool whole_year;        /* the last reading is followed by the first */
    bool has_humidity;      /* otherwise each wet-bulb is the dry-bulb */
    char place[96];
} hs_weather;

typedef struct {
    int month; /* 1 to 12 */
    int day;
    int hour;
    int minute;
} hs_date;

/* Straight lines between readings. A whole year wraps round; a shorter record is level beyond its ends. */
hs_air hs_weather_at(const hs_weather *weather, double time_s);

hs_date hs_weather_date(const hs_weather *weather, double time_s);

/* "07-21 15:00", as `site.start` takes it. */
hs_shown hs_date_show(hs_date date);

/* The weather time of `site.start`: "first", "hottest", "most-humid", "coldest", a date such as "07-21
   15:00", or a duration from the first reading such as "4812 h". */
hs_status hs_weather_find(const hs_weather *weather, const char *start, double *time_s, hs_error *error);

void hs_weather_free(hs_weather *weather);

#endif
