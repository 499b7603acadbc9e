/* The Gregorian calendar, without time zones. Months run from 1 to 12. */
#ifndef HS_BASE_CALENDAR_H
#define HS_BASE_CALENDAR_H

#include <stdbool.h>

#define HS_HOUR_S 3600.0
#define HS_DAY_S 86400.0

bool hs_is_leap_year(int year);

/* Month 13 gives the length of the year. */
int hs_days_before_month(int month, bool leap_year);
int hs_days_in_month(int month, bool leap_year);
double hs_year_length_s(bool leap_year);

/* From 1 January 1970 to 1 January of `year`, which is at least 1. */
double hs_year_start_s(int year);

/* The year that holds a time in seconds from 1970. */
int hs_year_at(double time_s);

#endif
