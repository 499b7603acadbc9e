#include "io/data/weather_rows.h"

#include <stdlib.h>
#include <string.h>

#include "base/calendar.h"
#include "base/limits.h"
#include "base/numeric.h"
#include "io/data/samples.h"
#include "physics/moist_air.h"

/* A straight line over more than this would cut off the peak of a day. */
static const double LONGEST_GAP_S = 6 * HS_HOUR_S;

/* Assumed: sound sensors agree on the wet-bulb to within this. */
static const double SENSOR_ERROR_K = 2;

/* Each against seconds from the start of the first row's year. */
typedef struct {
    hs_samples dry_bulb;
    hs_samples wet_bulb;
    hs_samples pressure;
    hs_samples every_row; /* whose values are places among the rows */
} readings;

hs_status hs_weather_rows_add(hs_weather_rows *rows, const hs_weather_row *row, hs_error *error) {
    if (rows->count == HS_MOST_WEATHER_ROWS) {
        return HS_REFUSE(error, "%s:%zu: there are over %d rows", rows->path, row->line,
                         HS_MOST_WEATHER_ROWS);
    }
    if (rows->count == rows->capacity) {
        const size_t capacity = 2 * rows->capacity + 1024;
        hs_weather_row *larger = realloc(rows->rows, capacity * sizeof *larger);
        if (larger == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
        rows->rows = larger;
        rows->capacity = capacity;
    }
    rows->rows[rows->count++] = *row;
    return HS_OK;
}

static bool starts_a_year(const hs_moment *before, const hs_moment *now) {
    return before->month - now->month > 6;
}

/* A log that has its newest row first. */
static void turn_round_if_falling(hs_weather_rows *rows) {
    size_t falls = 0;
    for (size_t i = 1; i < rows->count; i++) {
        falls += hs_moment_s(&rows->rows[i].moment) < hs_moment_s(&rows->rows[i - 1].moment);
    }
    for (size_t i = 0, j = rows->count - 1; 2 * falls >= rows->count && i < j; i++, j--) {
        const hs_weather_row swapped = rows->rows[i];
        rows->rows[i] = rows->rows[j];
        rows->rows[j] = swapped;
    }
}

/* Up to a year of weather ignores the years written, since a typical year takes each month from another, and
   it is a leap year only if it has readings on 29 February. Several years that have none are all common ones.
 */
static void choose_calendar(const hs_weather_rows *rows, hs_weather *weather) {
    const hs_moment *first = &rows->rows[0].moment;
    bool years_follow = first->year != 0;
    for (size_t i = 0; i < rows->count; i++) {
        const hs_moment *now = &rows->rows[i].moment;
        const hs_moment *before = &rows->rows[i > 0 ? i - 1 : 0].moment;
        /* Its midnight may only close the 28th, unless the next midnight is there too. */
        weather->leap_year |=
            (now->month == 2 && now->day == 29 && now->clock_s > 0) ||
            (before->month == 2 && before->day == 29 && now->month == 3 && now->clock_s == 0);
        years_follow &= now->year == before->year + starts_a_year(before, now);
    }
    const double span_s = hs_moment_s(&rows->rows[rows->count - 1].moment) - hs_moment_s(first);
    if (years_follow && weather->leap_year && span_s > hs_year_length_s(true)) {
        weather->first_year = first->year;
    }
}

static double time_in_calendar_s(const hs_moment *moment, int years_begun, const hs_weather *weather) {
    if (weather->first_year != 0) {
        return hs_moment_s(moment) - hs_year_start_s(weather->first_year);
    }
    const int days =
        moment->month == 0 ? 0 : hs_days_before_month(moment->month, weather->leap_year) + moment->day - 1;
    return years_begun * hs_year_length_s(weather->leap_year) + HS_DAY_S * days + moment->clock_s;
}

/* Local time repeats an hour each autumn, so rows up to an hour late are left out. */
static hs_status place_rows(const hs_weather_rows *rows, const hs_weather *weather, hs_samples *placed,
                            hs_error *error) {
    hs_line_list repeats = {0};
    double latest_s = -INFINITY;
    int years_begun = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const hs_weather_row *row = &rows->rows[i];
        years_begun += i > 0 && starts_a_year(&row[-1].moment, &row->moment);
        const double time_s = round(time_in_calendar_s(&row->moment, years_begun, weather));
        if (time_s < latest_s - HS_HOUR_S) {
            return HS_REFUSE(
                error, "%s:%zu: time runs back by %g h; sort the rows%s", rows->path, row->line,
                (latest_s - time_s) / HS_HOUR_S,
                rows->facts.point_count > 0
                    ? ", or if they are in order, set `date_order` (\"ymd\" for 24/07/21) or `time_column`"
                    : "");
        }
        if (time_s <= latest_s) {
            hs_line_list_add(&repeats, row->line, row->line);
            continue;
        }
        HS_TRY(hs_samples_add(placed, time_s, (double)i, row->line, error));
        latest_s = time_s;
    }
    /* A station may send several kinds of report at one time. */
    if (4 * placed->series.count < 3 * rows->count && strcmp(rows->facts.format, "NOAA ISD") != 0) {
        return HS_REFUSE(error, "%s:%zu: many rows repeat the time of another%s", rows->path,
                         repeats.first[0],
                         rows->facts.point_count > 0
                             ? "; set `time_column` or `time_unit`, or keep the rows of only one station"
                             : "");
    }
    if (repeats.span_count > 0) {
        hs_notes_add(rows->warnings, "%s: left out %s, where the time repeats", rows->path,
                     hs_line_list_show(&repeats, "line").text);
    }
    return HS_OK;
}

static double mean_pressure_Pa(const hs_weather_rows *rows) {
    double sum_Pa = 0;
    double count = 0;
    for (size_t i = 0; i < rows->count && !hs_hint_is_none(rows->hints->pressure_column); i++) {
        const bool known = hs_is_outdoor_pressure(rows->rows[i].air[HS_AIR_PRESSURE]);
        sum_Pa += known ? rows->rows[i].air[HS_AIR_PRESSURE] : 0;
        count += known;
    }
    return hs_ratio(sum_Pa, count, NAN);
}

/* The factor that turns the file's pressures into the station's, or NaN if `*standard_Pa` is to stand in for
   them. Forecasts often give the pressure at sea level where the station's belongs. */
static double judge_pressure(hs_weather_rows *rows, double *standard_Pa) {
    static const double LOWEST_AT_SEA_LEVEL_PA = 99e3; /* as a mean over days */
    const double sea_Pa = hs_air_pressure_at_Pa(0);
    const double own_m =
        hs_is_outdoor_pressure(hs_air_pressure_at_Pa(rows->altitude_m)) ? rows->altitude_m : NAN;
    const double altitude_m = rows->hints->has_altitude ? rows->hints->altitude_m : own_m;
    const double mean_Pa = mean_pressure_Pa(rows);
    const bool at_sea_level = (rows->pressure_traits & HS_SAYS_SEA_LEVEL) != 0;
    *standard_Pa = isnan(altitude_m) ? sea_Pa : hs_air_pressure_at_Pa(altitude_m);
    rows->facts.pressure_source = isnan(altitude_m) ? "assumed, for sea level" : "from the altitude";
    if (isnan(altitude_m) &&
        (!isnan(rows->altitude_m) || at_sea_level ||
         (mean_Pa > LOWEST_AT_SEA_LEVEL_PA && (rows->pressure_traits & HS_SAYS_OUTDOOR) == 0))) {
        hs_notes_add(rows->warnings,
                     "%s: with no usable altitude, the site is taken to be at sea level; set `altitude` to "
                     "confirm or change that",
                     rows->path);
    }
    if (isnan(mean_Pa) || at_sea_level) {
        return isnan(mean_Pa) ? NAN : *standard_Pa / sea_Pa;
    }
    const double judged_m = isnan(own_m) ? altitude_m : own_m;
    if (mean_Pa > 1.05 * hs_air_pressure_at_Pa(isnan(judged_m) ? 0 : judged_m)) {
        hs_notes_add(
            rows->warnings,
            "%s: the pressures are too high for an altitude of %g m, so the standard atmosphere is used",
            rows->path, isnan(judged_m) ? 0 : judged_m);
        return NAN;
    }
    if (rows->hints->has_altitude && fabs(mean_Pa / *standard_Pa - 1) > 0.05) {
        hs_notes_add(rows->warnings,
                     "%s: its own pressures are used, which do not fit `altitude`; set `pressure_column` to "
                     "\"none\" to go by that",
                     rows->path);
    }
    rows->facts.pressure_source = "from the file";
    return 1;
}

static double wet_bulb_by_C(hs_air_field field, const double *air, double pressure_Pa) {
    const double value = air[field];
    if (field == HS_AIR_HUMIDITY) {
        return value > 0 && value <= 1.1
                   ? hs_air_wet_bulb_from_humidity_C(air[HS_AIR_DRY_BULB], value, pressure_Pa)
                   : NAN;
    }
    if (!hs_is_outdoor_temperature(value)) {
        return NAN;
    }
    if (field == HS_AIR_DEW_POINT) {
        return hs_air_wet_bulb_from_dew_point_C(air[HS_AIR_DRY_BULB], value, pressure_Pa);
    }
    return value > hs_air_wet_bulb_from_humidity_C(air[HS_AIR_DRY_BULB], 0, pressure_Pa) - SENSOR_ERROR_K
               ? value
               : NAN;
}

/* Lines whose readings of moisture cannot all be right. */
typedef struct {
    hs_line_list impossible;
    size_t compared;
    size_t at_odds;
} doubts;

/* From the first field that gives it. To `compare` it with the next takes as long again. */
static double wet_bulb_C(const hs_weather_row *row, double pressure_Pa, bool compare, doubts *found) {
    double wet_C = NAN;
    for (hs_air_field field = HS_AIR_WET_BULB; field <= HS_AIR_HUMIDITY && (compare || isnan(wet_C));
         field++) {
        const double value = row->air[field];
        const double by_field_C = wet_bulb_by_C(field, row->air, pressure_Pa);
        if (field < HS_AIR_HUMIDITY && hs_is_outdoor_temperature(value) &&
            (isnan(by_field_C) || value > row->air[HS_AIR_DRY_BULB] + SENSOR_ERROR_K)) {
            hs_line_list_add(&found->impossible, row->line, row->line);
        }
        found->compared += isnan(wet_C - by_field_C) ? 0U : 1U;
        found->at_odds += fabs(wet_C - by_field_C) > SENSOR_ERROR_K;
        wet_C = isnan(wet_C) ? by_field_C : wet_C;
    }
    return wet_C;
}

static void warn_of_moisture(const hs_weather_rows *rows, const doubts *found) {
    if (found->impossible.span_count > 0) {
        hs_notes_add(
            rows->warnings,
            "%s: no air has the wet-bulb or dew point at %s; one too high is taken as saturation, and one "
            "too low as missing. Is the unit right?",
            rows->path, hs_line_list_show(&found->impossible, "line").text);
    }
    if (10 * found->at_odds > found->compared) {
        hs_notes_add(rows->warnings,
                     "%s: of wet-bulb, dew point and humidity the first is used, but they disagree; set "
                     "`wet_bulb_column`, `dew_point_column` or `humidity_column` to the right one",
                     rows->path);
    }
}

static hs_status gather(hs_weather_rows *rows, readings *found, hs_error *error) {
    double pressure_Pa = NAN;
    const double to_station = judge_pressure(rows, &pressure_Pa);
    doubts doubted = {0};
    for (size_t i = 0; i < found->every_row.series.count; i++) {
        const double time_s = found->every_row.series.time_s[i];
        const hs_weather_row *row = &rows->rows[(size_t)found->every_row.series.value[i]];
        if (!isnan(to_station) && hs_is_outdoor_pressure(row->air[HS_AIR_PRESSURE])) {
            pressure_Pa = to_station * row->air[HS_AIR_PRESSURE];
            HS_TRY(hs_samples_add(&found->pressure, time_s, pressure_Pa, row->line, error));
        }
        if (!hs_is_outdoor_temperature(row->air[HS_AIR_DRY_BULB])) {
            continue;
        }
        HS_TRY(hs_samples_add(&found->dry_bulb, time_s, row->air[HS_AIR_DRY_BULB], row->line, error));
        const double wet_C =
            wet_bulb_C(row, pressure_Pa, rows->facts.point_count > 0 && i % 7 == 0, &doubted);
        if (!isnan(wet_C)) {
            HS_TRY(hs_samples_add(&found->wet_bulb, time_s, wet_C, row->line, error));
        }
    }
    warn_of_moisture(rows, &doubted);
    if (found->dry_bulb.series.count == 0) {
        return HS_REFUSE(error, "%s:%zu: no row has an outdoor temperature (-70 to 60 C); is the unit right?",
                         rows->path, rows->rows[0].line);
    }
    return found->pressure.series.count > 0 ? HS_OK
                                            : hs_samples_add(&found->pressure, 0, pressure_Pa, 0, error);
}

/* Looks between readings, and from them to both ends of the record. */
static hs_status check_gaps(const hs_weather_rows *rows, const hs_samples *every_row, const hs_samples *known,
                            const char *what, const hs_weather *weather, hs_error *error) {
    const double step_s = weather->interval_s;
    double before_s = weather->first_in_year_s - step_s;
    size_t line_before = every_row->line[0];
    const double longest_s = rows->hints->longest_gap_s > 0 ? rows->hints->longest_gap_s : LONGEST_GAP_S;
    double filled_s = 0;
    hs_line_list lines = {0};
    for (size_t i = 0; i <= known->series.count; i++) {
        const bool at_end = i == known->series.count;
        const double time_s =
            at_end ? weather->first_in_year_s + (double)weather->count * step_s : known->series.time_s[i];
        const size_t line = at_end ? every_row->line[every_row->series.count - 1] : known->line[i];
        const double gap_s = time_s - before_s - step_s;
        if (gap_s > longest_s && gap_s > step_s / 2) {
            return HS_REFUSE(error,
                             "%s:%zu: %g h of %s are missing between here and line %zu; set `longest_gap` to "
                             "fill in more than %g h with a straight line",
                             rows->path, line_before, gap_s / HS_HOUR_S, what, line, longest_s / HS_HOUR_S);
        }
        if (gap_s > step_s / 2) {
            filled_s += gap_s;
            hs_line_list_add(&lines, line_before, line);
        }
        before_s = time_s;
        line_before = line;
    }
    if (filled_s > 0) {
        hs_notes_add(rows->warnings, "%s: filled in %s of missing %s at %s", rows->path,
                     hs_show(HS_DURATION, filled_s, HS_UNITS_SI).text, what,
                     hs_line_list_show(&lines, "line").text);
    }
    return HS_OK;
}

/* Airports report at odd minutes, and more often in bad weather. Their usual interval is rounded up to one
   that divides the day. */
static double choose_interval_s(const hs_samples *every_row, double span_s) {
    const double usual_s = hs_samples_interval_s(every_row);
    const bool is_regular = fabs(span_s / usual_s / (double)(every_row->series.count - 1) - 1) < 0.05;
    if (is_regular || fmod(HS_DAY_S, usual_s) == 0 || usual_s < 60 || usual_s > HS_DAY_S) {
        return usual_s;
    }
    int minutes = (int)round(usual_s / 60);
    while (24 * 60 % minutes != 0) {
        minutes++;
    }
    return 60.0 * minutes;
}

/* A year that lacks its last few hours, or repeats its first, is still a whole year. */
static hs_status lay_out_grid(const hs_weather_rows *rows, const hs_samples *every_row, hs_weather *weather,
                              hs_error *error) {
    const hs_series *times = &every_row->series;
    if (times->count < 2) {
        return HS_REFUSE(error, "%s: weather needs readings at two times or more", rows->path);
    }
    const double span_s = times->time_s[times->count - 1] - times->time_s[0];
    weather->interval_s = choose_interval_s(every_row, span_s);
    weather->first_in_year_s = times->time_s[0];
    const double year_s = hs_year_length_s(weather->leap_year);
    weather->whole_year = weather->first_year == 0 && span_s <= year_s &&
                          span_s + weather->interval_s + LONGEST_GAP_S >= year_s &&
                          fmod(year_s, weather->interval_s) == 0;
    const double count =
        weather->whole_year ? year_s / weather->interval_s : round(span_s / weather->interval_s) + 1;
    if (count > HS_MOST_WEATHER_READINGS) {
        return HS_REFUSE(error, "%s: the record would have over %d readings", rows->path,
                         HS_MOST_WEATHER_READINGS);
    }
    weather->count = (size_t)count;
    return HS_OK;
}

/* How far the file's times are from the site's own. */
static hs_status find_shift(const hs_weather_rows *rows, double *shift_s, hs_error *error) {
    const char *given = rows->hints->time_zone;
    const double site_s = given != NULL ? hs_zone_given_s(given) : rows->site_zone_s;
    if (given != NULL && isnan(site_s)) {
        return HS_REFUSE(error,
                         "%s: `time_zone` is \"%s\"; write the site's standard time like \"UTC\", \"UTC-7\" "
                         "or \"UTC+05:30\"",
                         rows->path, given);
    }
    if (isnan(site_s) && rows->zone_s == 0) {
        hs_notes_add(rows->warnings,
                     "%s: the times are UTC, and are taken as the site's own; set `time_zone` to confirm or "
                     "change that",
                     rows->path);
    } else if (given != NULL && isnan(rows->zone_s) && site_s != 0) {
        hs_notes_add(
            rows->warnings,
            "%s: the times give no offset, and are taken as UTC; remove `time_zone` if they are local",
            rows->path);
    }
    *shift_s = fabs(site_s) <= HS_DAY_S ? site_s - (fabs(rows->zone_s) <= HS_DAY_S ? rows->zone_s : 0) : 0;
    return HS_OK;
}

/* A whole year is turned round so that it still starts on 1 January. Any other record moves. */
static hs_status fill_grid(const readings *found, double shift_s, hs_weather *weather, hs_error *error) {
    weather->air = calloc(weather->count, sizeof *weather->air);
    if (weather->air == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const double count = (double)weather->count;
    const double turn = weather->whole_year ? floor(shift_s / weather->interval_s) : 0;
    for (size_t i = 0; i < weather->count; i++) {
        const double time_s = weather->first_in_year_s + (double)i * weather->interval_s;
        const double dry_C = hs_series_at(&found->dry_bulb.series, time_s);
        const double wet_C = weather->has_humidity ? hs_series_at(&found->wet_bulb.series, time_s) : dry_C;
        weather->air[(size_t)fmod((double)i + turn + count, count)] =
            (hs_air){dry_C, hs_min(wet_C, dry_C), hs_series_at(&found->pressure.series, time_s)};
    }
    weather->first_in_year_s += shift_s - turn * weather->interval_s;
    if (shift_s < 0 && weather->first_in_year_s < 0) {
        weather->first_year -= weather->first_year > 1;
        weather->first_in_year_s += hs_year_length_s(
            weather->first_year != 0 ? hs_is_leap_year(weather->first_year) : weather->leap_year);
    }
    return HS_OK;
}

static hs_status make_weather(hs_weather_rows *rows, readings *found, hs_weather *weather, hs_error *error) {
    turn_round_if_falling(rows);
    choose_calendar(rows, weather);
    HS_TRY(place_rows(rows, weather, &found->every_row, error));
    HS_TRY(lay_out_grid(rows, &found->every_row, weather, error));
    HS_TRY(gather(rows, found, error));
    HS_TRY(check_gaps(rows, &found->every_row, &found->dry_bulb, "temperature", weather, error));
    weather->has_humidity = found->wet_bulb.series.count > 0;
    if (rows->promises_humidity && !weather->has_humidity) {
        hs_notes_add(rows->warnings, "%s: no row has a usable humidity, so wet-bulb is taken as dry-bulb",
                     rows->path);
    }
    if (weather->has_humidity && found->wet_bulb.series.count < found->dry_bulb.series.count) {
        HS_TRY(check_gaps(rows, &found->every_row, &found->wet_bulb, "humidity", weather, error));
    }
    memcpy(weather->place, rows->place, sizeof weather->place);
    HS_TRY(find_shift(rows, &rows->facts.time_shift_s, error));
    return fill_grid(found, rows->facts.time_shift_s, weather, error);
}

hs_status hs_weather_from_rows(hs_weather_rows *rows, hs_weather *weather, hs_error *error) {
    if (rows->count == 0) {
        return HS_REFUSE(error, "%s: there are no rows of weather", rows->path);
    }
    readings found = {0};
    const hs_status status = make_weather(rows, &found, weather, error);
    hs_samples_free(&found.dry_bulb);
    hs_samples_free(&found.wet_bulb);
    hs_samples_free(&found.pressure);
    hs_samples_free(&found.every_row);
    return status;
}
