/* Dates and times of day as people's tools write them. */
#ifndef HS_IO_TABLE_TIMESTAMP_H
#define HS_IO_TABLE_TIMESTAMP_H

#include <stdbool.h>

typedef struct {
    int year;  /* 0 if the file gives none */
    int month; /* 0 if the file gives no date */
    int day;
    double clock_s; /* from midnight; may reach beyond the day, as 24:00 does */
} hs_moment;

typedef struct {
    hs_moment moment;
    hs_moment year_first; /* the other reading of a date such as 24/07/21, unchecked; otherwise no date */
    bool has_clock;
    bool order_open; /* written like 01/02/2024; `moment` takes the month first, unchecked */
    bool has_seconds;
    bool has_offset; /* otherwise `zone_s` is not the whole of it */
    double zone_s;   /* ahead of UTC; a zone given by name counts only its daylight saving */
} hs_timestamp;

/* A date, a time of day, or both. */
bool hs_timestamp_parse(const char *text, hs_timestamp *stamp);

/* 130 is an hour and a half. */
double hs_hhmm_s(double hhmm);

/* The offset in "time (UTC)", "GMT-05:00" or "UTC+5.5", wherever that stands in the text, or else NaN. */
double hs_zone_named_s(const char *text);

/* The same for text that is only a zone, where "UTC" may be left out. */
double hs_zone_given_s(const char *text);

/* Whether a cell holds a value rather than words. */
bool hs_is_number_or_time(const char *cell);

/* Whether the calendar has this date. */
bool hs_moment_is_valid(const hs_moment *moment);

/* From 1970, or from whatever the file counts from when it has no year or no date. */
double hs_moment_s(const hs_moment *moment);

#endif
