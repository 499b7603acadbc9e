#include "workload/weather.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "base/units.h"

hs_air hs_weather_at(const hs_weather *weather, double time_s) {
    const double count = (double)weather->count;
    double place = time_s / weather->interval_s;
    place = weather->whole_year ? place - count * floor(place / count) : hs_clamp(place, 0, count - 1);
    const size_t i = hs_min_size((size_t)place, weather->count - 1);
    const double share = place - (double)i;
    const hs_air *from = &weather->air[i];
    const hs_air *to = &weather->air[i + 1 < weather->count ? i + 1 : 0];
    return (hs_air){hs_between(from->dry_bulb_C, to->dry_bulb_C, share),
                    hs_between(from->wet_bulb_C, to->wet_bulb_C, share),
                    hs_between(from->pressure_Pa, to->pressure_Pa, share)};
}

hs_date hs_weather_date(const hs_weather *weather, double time_s) {
    double in_year_s = round(weather->first_in_year_s + time_s);
    bool leap = weather->leap_year;
    if (weather->first_year != 0) {
        const double since_1970_s = hs_year_start_s(weather->first_year) + in_year_s;
        const int year = hs_year_at(since_1970_s);
        in_year_s = since_1970_s - hs_year_start_s(year);
        leap = hs_is_leap_year(year);
    }
    in_year_s -= hs_year_length_s(leap) * floor(in_year_s / hs_year_length_s(leap));

    const int minutes = (int)(in_year_s / 60);
    const int days = minutes / (24 * 60);
    int month = 1;
    while (month < 12 && days >= hs_days_before_month(month + 1, leap)) {
        month++;
    }
    return (hs_date){month, days - hs_days_before_month(month, leap) + 1, minutes / 60 % 24, minutes % 60};
}

hs_shown hs_date_show(hs_date date) {
    hs_shown shown;
    (void)snprintf(shown.text, sizeof shown.text, "%02d-%02d %02d:%02d", date.month, date.day, date.hour,
                   date.minute);
    return shown;
}

static double heat(const hs_air *air) {
    return air->dry_bulb_C;
}

static double cold(const hs_air *air) {
    return -air->dry_bulb_C;
}

static double humidity(const hs_air *air) {
    return air->wet_bulb_C;
}

static double time_of_most_s(const hs_weather *weather, double (*measure)(const hs_air *)) {
    size_t most = 0;
    for (size_t i = 1; i < weather->count; i++) {
        most = measure(&weather->air[i]) > measure(&weather->air[most]) ? i : most;
    }
    return (double)most * weather->interval_s;
}

static bool parse_date(const char *text, hs_date *date) {
    struct tm parts = {0};
    const char *rest = strptime(text, "%m-%d", &parts);
    if (rest != NULL && *rest != '\0') {
        rest = isspace((unsigned char)*rest) ? strptime(rest, " %H:%M", &parts) : NULL;
    }
    *date = (hs_date){parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min};
    return rest != NULL && *rest == '\0';
}

/* The first time at which the date comes round, or infinity if this calendar lacks it. */
static double time_of_date_s(const hs_weather *weather, hs_date date) {
    const double clock_s = HS_HOUR_S * date.hour + 60.0 * date.minute;
    double year_start_s = -weather->first_in_year_s;
    for (int later = 0; later <= 8; later++) {
        const bool leap =
            weather->first_year != 0 ? hs_is_leap_year(weather->first_year + later) : weather->leap_year;
        const double time_s =
            year_start_s + HS_DAY_S * (hs_days_before_month(date.month, leap) + date.day - 1) + clock_s;
        if (time_s >= 0 && date.day <= hs_days_in_month(date.month, leap)) {
            return time_s;
        }
        year_start_s += hs_year_length_s(leap);
    }
    return INFINITY;
}

static hs_status check_within(const hs_weather *weather, const char *start, double time_s, hs_error *error) {
    const double last_s = (double)(weather->count - 1) * weather->interval_s;
    if (time_s >= 0 && time_s <= last_s + (weather->whole_year ? weather->interval_s : 0)) {
        return HS_OK;
    }
    const hs_date first = hs_weather_date(weather, 0);
    const hs_date last = hs_weather_date(weather, last_s);
    return HS_REFUSE(error,
                     "\"%s\" is not in the weather file, which runs for %g h from %02d-%02d %02d:%02d to "
                     "%02d-%02d %02d:%02d",
                     start, last_s / HS_HOUR_S, first.month, first.day, first.hour, first.minute, last.month,
                     last.day, last.hour, last.minute);
}

hs_status hs_weather_find(const hs_weather *weather, const char *start, double *time_s, hs_error *error) {
    hs_date date;
    if (strcmp(start, "first") == 0) {
        *time_s = 0;
    } else if (strcmp(start, "hottest") == 0) {
        *time_s = time_of_most_s(weather, heat);
    } else if (strcmp(start, "coldest") == 0) {
        *time_s = time_of_most_s(weather, cold);
    } else if (strcmp(start, "most-humid") == 0) {
        if (!weather->has_humidity) {
            return HS_REFUSE(error, "\"most-humid\" needs a weather file with humidity or dew point");
        }
        *time_s = time_of_most_s(weather, humidity);
    } else if (parse_date(start, &date)) {
        *time_s = time_of_date_s(weather, date);
    } else if (hs_quantity_parse(HS_DURATION, start, time_s, error) != HS_OK) {
        return HS_REFUSE(
            error,
            "\"%s\" is not a start; write \"first\", \"hottest\", \"most-humid\", \"coldest\", a "
            "month and day such as \"07-21 15:00\", or a duration such as \"4812 h\"",
            start);
    }
    return check_within(weather, start, *time_s, error);
}

void hs_weather_free(hs_weather *weather) {
    free(weather->air);
    *weather = (hs_weather){0};
}
