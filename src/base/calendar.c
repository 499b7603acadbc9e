#include "base/calendar.h"

#include <math.h>

bool hs_is_leap_year(int year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

int hs_days_before_month(int month, bool leap_year) {
    static const int days[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    return days[month - 1] + (leap_year && month > 2);
}

int hs_days_in_month(int month, bool leap_year) {
    return hs_days_before_month(month + 1, leap_year) - hs_days_before_month(month, leap_year);
}

double hs_year_length_s(bool leap_year) {
    return HS_DAY_S * hs_days_before_month(13, leap_year);
}

static int days_before_year(int year) {
    const int past = year - 1;
    return 365 * past + past / 4 - past / 100 + past / 400;
}

double hs_year_start_s(int year) {
    return HS_DAY_S * (days_before_year(year) - days_before_year(1970));
}

int hs_year_at(double time_s) {
    int year = 1971 + (int)floor(time_s / (365.2425 * HS_DAY_S));
    while (hs_year_start_s(year) > time_s) {
        year--;
    }
    return year;
}
