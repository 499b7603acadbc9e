/* strptime would have to try dozens of formats on every row, and takes no fraction of a second. */
#include "io/table/timestamp.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "io/table/number.h"

typedef struct {
    int value;
    int digits; /* 0 for the name of a month */
} date_part;

enum { NO_YEAR = -1 };

/* For skip_any, which goes by bytes. */
#define SPACES " \u00a0\u202f"

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalpha((unsigned char)text[length])) {
        length++;
    }
    return length;
}

static const char *skip_any(const char *text, const char *characters) {
    while (*text != '\0' && strchr(characters, *text) != NULL) {
        text++;
    }
    return text;
}

/* Returns how many digits were taken. */
static int take_digits(const char **text, int most, int *value) {
    int count = 0;
    for (*value = 0; count < most && **text >= '0' && **text <= '9'; count++, ++*text) {
        *value = 10 * *value + (**text - '0');
    }
    return count;
}

/* Takes a name, or three or more letters of one, and returns its place from 1; or else 0. */
static int take_name(const char **text, const char *const *names, int count) {
    const size_t length = word_length(*text);
    for (int i = 0; length >= 3 && i < count; i++) {
        if (strncasecmp(*text, names[i], length) == 0) {
            *text += length;
            return i + 1;
        }
    }
    return 0;
}

static bool take_date_part(const char **text, date_part *part) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    part->digits = take_digits(text, 8, &part->value);
    if (part->digits == 0) {
        part->value = take_name(text, months, 12);
    }
    return part->digits > 0 || part->value > 0;
}

static int full_year(date_part year) {
    const int century = year.value < 70 ? 2000 : 1900;
    return year.value + (year.digits == 2 ? century : 0);
}

static bool arrange_date(const date_part *parts, bool dotted, hs_timestamp *stamp) {
    const bool year_first = parts[0].digits == 4;
    const bool day_first = !year_first && (parts[1].digits == 0 || (dotted && parts[0].digits > 0));
    const date_part year = parts[year_first ? 0 : 2];
    const date_part month = parts[year_first || day_first ? 1 : 0];
    const date_part day = parts[year_first ? 2 : !day_first];
    stamp->moment = (hs_moment){full_year(year), month.value, day.value, 0};
    if (parts[0].digits == 2 && parts[2].digits == 2) {
        stamp->year_first = (hs_moment){full_year(parts[0]), parts[1].value, parts[2].value, 0};
    }
    stamp->order_open = !year_first && !day_first && month.digits > 0;
    return (year.digits == 2 || year.digits == 4 || year.digits == NO_YEAR) && month.digits <= 2 &&
           day.digits >= 1 && day.digits <= 2;
}

static bool take_date(const char **text, hs_timestamp *stamp) {
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};
    if (take_name(text, weekdays, 7) > 0) {
        *text = skip_any(*text, ", ");
    }
    date_part parts[3];
    if (!take_date_part(text, &parts[0])) {
        return false;
    }
    if (parts[0].digits == 8) {
        const int packed = parts[0].value;
        stamp->moment = (hs_moment){packed / 10000, packed / 100 % 100, packed % 100, 0};
        return stamp->moment.year >= 1900 && stamp->moment.year < 2200;
    }
    const bool dotted = **text == '.';
    for (size_t i = 1; i < 3; i++) {
        const char *next = skip_any(*text, "-/.," SPACES);
        const size_t digits = strspn(next, "0123456789");
        if (i == 2 && next[-1] == ' ' && digits <= 2 && next[digits] == ':') { /* as in "Jul 21 15:04" */
            parts[i] = (date_part){0, NO_YEAR};
            break;
        }
        *text = next;
        if (!take_date_part(text, &parts[i])) {
            return false;
        }
    }
    return arrange_date(parts, dotted, stamp);
}

static double take_fraction(const char **text) {
    double digits = 0;
    double scale = 1;
    if (**text == '.' || **text == ',') {
        int digit = 0;
        for (++*text; scale < 1e12 && take_digits(text, 1, &digit) == 1;) {
            digits = 10 * digits + digit;
            scale *= 10;
        }
    }
    return digits / scale;
}

static bool take_half_day(const char **text, int *hour) {
    const char *word = skip_any(*text, SPACES);
    const bool afternoon = strncasecmp(word, "pm", 2) == 0;
    if (!afternoon && strncasecmp(word, "am", 2) != 0) {
        return true;
    }
    const bool valid = *hour <= 12;
    *hour = *hour % 12 + (afternoon ? 12 : 0);
    *text = word + 2;
    return valid;
}

/* "9:30", "09:30:15.25", "9:30 PM" or "093015"; or an hour alone, if it is packed onto a date. */
static bool take_clock(const char **text, bool packed, hs_timestamp *stamp) {
    int hour = 0;
    int minute = 0;
    int second = 0;
    const int hour_digits = take_digits(text, 2, &hour);
    *text += **text == ':';
    const bool hour_alone = packed && hour_digits == 2 && **text == '\0';
    if (hour_digits == 0 || (!hour_alone && take_digits(text, 2, &minute) != 2)) {
        return false;
    }
    *text += **text == ':';
    stamp->has_seconds = take_digits(text, 2, &second) == 2;
    const double fraction = stamp->has_seconds ? take_fraction(text) : 0;
    const bool in_day = take_half_day(text, &hour) && (hour <= 24 || stamp->moment.month == 0);
    stamp->moment.clock_s = HS_HOUR_S * hour + 60.0 * minute + second + fraction;
    return in_day && minute < 60 && second <= 60;
}

static bool names_daylight_saving(const char *name, size_t length) {
    static const char *const summer_times[] = {"BST", "CEST", "EEST", "WEST", "MESZ"};
    for (size_t i = 0; i < HS_COUNT_OF(summer_times); i++) {
        if (strlen(summer_times[i]) == length && strncasecmp(name, summer_times[i], length) == 0) {
            return true;
        }
    }
    return length >= 3 && strncasecmp(name + length - 2, "DT", 2) == 0;
}

static bool names_utc(const char *text) {
    return word_length(text) == 3 && (strncasecmp(text, "utc", 3) == 0 || strncasecmp(text, "gmt", 3) == 0);
}

/* "Z", "EDT", "+01:00", "-0500" or "UTC+1". */
static void take_zone(const char **text, hs_timestamp *stamp) {
    *text = skip_any(*text, SPACES);
    const size_t length = word_length(*text);
    stamp->zone_s = names_daylight_saving(*text, length) ? HS_HOUR_S : 0;
    stamp->has_offset = (length == 1 && toupper((unsigned char)**text) == 'Z') || names_utc(*text);
    *text += length <= 4 ? length : 0;
    if (**text == '+' || **text == '-') {
        const double sign = *(*text)++ == '+' ? 1 : -1;
        int hours = 0;
        int minutes = 0;
        (void)take_digits(text, 2, &hours);
        *text += **text == ':';
        (void)take_digits(text, 2, &minutes);
        stamp->zone_s = sign * (HS_HOUR_S * (hours + take_fraction(text)) + 60.0 * minutes);
        stamp->has_offset = true;
        *text = skip_any(*text, " ");
        *text += word_length(*text);
    }
}

double hs_hhmm_s(double hhmm) {
    return HS_HOUR_S * trunc(hhmm / 100) + 60 * fmod(hhmm, 100);
}

double hs_zone_named_s(const char *text) {
    for (const char *at = text; *at != '\0'; at += word_length(at) > 0 ? word_length(at) : 1) {
        if (names_utc(at)) {
            hs_timestamp stamp;
            at = skip_any(at + 3, " ");
            take_zone(&at, &stamp);
            return stamp.zone_s;
        }
    }
    return NAN;
}

double hs_zone_given_s(const char *text) {
    hs_timestamp stamp;
    const bool is_offset = names_utc(text) || word_length(text) == 0;
    take_zone(&text, &stamp);
    return is_offset && stamp.has_offset && *text == '\0' && fabs(stamp.zone_s) <= 14 * HS_HOUR_S
               ? stamp.zone_s
               : NAN;
}

bool hs_timestamp_parse(const char *text, hs_timestamp *stamp) {
    *stamp = (hs_timestamp){0};
    const size_t leading_digits = strspn(text, "0123456789");
    const bool packed = leading_digits == 10 || leading_digits == 12 || leading_digits == 14;
    if (leading_digits > 2 || text[leading_digits] != ':') {
        if (!take_date(&text, stamp) || !(stamp->order_open || hs_moment_is_valid(&stamp->moment))) {
            return false;
        }
        const char *clock = skip_any(text, "Tt,_:" SPACES);
        if (clock == text && !packed) {
            return *text == '\0';
        }
        text = clock;
    }
    stamp->has_clock = take_clock(&text, leading_digits >= 8, stamp);
    take_zone(&text, stamp);
    if (stamp->moment.month != 0 && stamp->moment.year == 0) { /* as `date` prints it, the year comes last */
        text = skip_any(text, " ");
        (void)take_digits(&text, 4, &stamp->moment.year);
    }
    return stamp->has_clock && *text == '\0';
}

bool hs_is_number_or_time(const char *cell) {
    hs_number number;
    hs_timestamp stamp;
    return hs_number_parse(cell, HS_DECIMAL_POINT, &number) == HS_A_NUMBER ||
           hs_timestamp_parse(cell, &stamp);
}

static bool may_be_leap(int year) {
    return year == 0 || hs_is_leap_year(year);
}

bool hs_moment_is_valid(const hs_moment *moment) {
    return moment->year >= 0 && moment->year <= 9999 && moment->month >= 1 && moment->month <= 12 &&
           moment->day >= 1 && moment->day <= hs_days_in_month(moment->month, may_be_leap(moment->year));
}

double hs_moment_s(const hs_moment *moment) {
    if (moment->month == 0) {
        return moment->clock_s;
    }
    const bool leap = moment->year != 0 && hs_is_leap_year(moment->year);
    const int days = hs_days_before_month(moment->month, leap) + moment->day - 1;
    return (moment->year != 0 ? hs_year_start_s(moment->year) : 0) + HS_DAY_S * days + moment->clock_s;
}
