/* Which hours of a weather record are worth a run. */
#ifndef HS_STUDY_YEAR_HOURS_H
#define HS_STUDY_YEAR_HOURS_H

#include "base/units.h"
#include "workload/weather.h"

enum { HS_MOST_TELLING_HOURS = 400 };

/* The times of the few hottest and most humid readings, and of one for each kelvin of dry-bulb and of
   wet-bulb, since staging can make a mild hour the worst. None is repeated. Returns how many there are. */
size_t hs_telling_hours(const hs_weather *weather, double times_s[HS_MOST_TELLING_HOURS]);

/* As `site.start` takes it: the date, unless that is not the time itself, as in a record of several years. */
hs_shown hs_start_text(const hs_weather *weather, double time_s);

/* The hour of the day that begins the warmest, or coolest, `length` hours on average, within one day. */
int hs_daily_extreme_hour(const hs_weather *weather, int length, bool warmest);

#endif
