#include "io/table/clock.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "io/table/heading.h"

enum { TIME, DATE, HALF_DAY };
enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND };

/* Spreadsheets count days from 30 December 1899. */
static const double SPREADSHEET_EPOCH_S = -25569 * HS_DAY_S;
static const double LATEST_TIME_S = 1e11;

/* Passes over any error text on the first rows. */
static const char *first_cell(const hs_table *table, size_t column) {
    for (size_t i = 0; i < table->sample_count; i++) {
        const char *cell = hs_record_cell(&table->sample[i], column);
        if (hs_is_number_or_time(cell)) {
            return cell;
        }
    }
    return "";
}

static bool find_parts(const hs_table *table, hs_clock *clock) {
    static const char *const names[] = {"year yr yyyy", "month mo", "day dy dd",
                                        "hour hr hh",   "minute",   "second"};
    if (hs_table_named(table, names[MONTH]) == HS_NO_COLUMN ||
        hs_table_named(table, names[DAY]) == HS_NO_COLUMN ||
        hs_table_named(table, names[HOUR]) == HS_NO_COLUMN) {
        return false;
    }
    for (size_t i = 0; i < HS_COUNT_OF(names); i++) {
        clock->columns[i] = hs_table_named(table, names[i]);
    }
    for (size_t part = MINUTE; part <= SECOND; part++) { /* elsewhere, "Min" is a minimum */
        const size_t next = clock->columns[part - 1] + 1;
        if (next > 0 && next < table->column_count && clock->columns[part] == HS_NO_COLUMN &&
            hs_heading_is(table->headings[next],
                          part == MINUTE ? "min mins minutes mi mn mm" : "sec secs seconds ss")) {
            clock->columns[part] = next;
        }
    }
    clock->form = HS_CLOCK_PARTS;
    return true;
}

/* A spreadsheet takes 2024072115 for a number, and may save it as 2024072115.0 or 2,024,072,115. */
static bool parse_stamp(const hs_table *table, const char *cell, hs_timestamp *stamp) {
    if (hs_timestamp_parse(cell, stamp)) {
        return true;
    }
    const double number = hs_number_or_nan(cell, table->decimal);
    char digits[24];
    return number > 1e7 && number < 1e14 && number == floor(number) &&
           snprintf(digits, sizeof digits, "%.0f", number) > 0 && hs_timestamp_parse(digits, stamp);
}

static bool holds_stamps(const hs_table *table, size_t column, hs_timestamp *first) {
    const char *cell = first_cell(table, column);
    if (isnan(hs_number_or_nan(cell, table->decimal))) {
        return hs_timestamp_parse(cell, first);
    }
    /* Digits alone are a date only where nearly every row's are. */
    const hs_logged_point *point = &table->columns.at[column];
    const bool may_be_time = table->header == NULL || hs_heading_has(point->heading, "date") ||
                             point->role == HS_ROLE_TIME || hs_means(point->meaning, HS_SAYS_TIME, 0);
    size_t dates = 0;
    for (size_t i = 0; may_be_time && i < table->sample_count; i++) {
        dates += parse_stamp(table, hs_record_cell(&table->sample[i], column), first);
    }
    return may_be_time && 20 * dates >= 19 * point->readings && parse_stamp(table, cell, first);
}

static bool changes(const hs_table *table, size_t column) {
    return strcmp(first_cell(table, column),
                  hs_record_cell(&table->sample[table->sample_count - 1], column)) != 0;
}

/* Of several, the first that changes and is known for a time, or failing that the first that changes. Where
   that was one of several, `*doubted` is set. */
static size_t find_stamps(const hs_table *table, bool with_date, bool with_clock, bool *doubted) {
    size_t found = HS_NO_COLUMN;
    size_t changing = 0;
    for (int i = 0, best = -1; (size_t)i < table->column_count; i++) {
        hs_timestamp stamp;
        if (holds_stamps(table, (size_t)i, &stamp) && stamp.has_clock == with_clock &&
            (stamp.moment.month != 0) == with_date) {
            const bool known = hs_means(table->columns.at[i].meaning, HS_SAYS_TIME, HS_HAS_UNKNOWN_WORD);
            const int merit = 2 * changes(table, (size_t)i) + known;
            changing += merit >= 2;
            found = merit > best ? (size_t)i : found;
            best = merit > best ? merit : best;
            *doubted = best == 2 && changing > 1 && table->header != NULL;
        }
    }
    return found;
}

static size_t find_by_heading(const hs_table *table, hs_traits none) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (hs_point_fits(&table->columns.at[i], (hs_preference){HS_SAYS_TIME, HS_SAYS_MEASURE | none})) {
            return i;
        }
    }
    return HS_NO_COLUMN;
}

static size_t find_time_column(const hs_table *table, bool *doubted) {
    size_t column = find_stamps(table, true, true, doubted);
    column = column != HS_NO_COLUMN ? column : find_stamps(table, false, true, doubted);
    column = column != HS_NO_COLUMN ? column : find_by_heading(table, HS_HAS_UNKNOWN_WORD | HS_SAYS_GPU);
    const size_t dates = column == HS_NO_COLUMN ? find_stamps(table, true, false, doubted) : HS_NO_COLUMN;
    column = dates != HS_NO_COLUMN ? hs_table_named(table, "hour hr") : column;
    column = column != HS_NO_COLUMN ? column
                                    : hs_table_named(table, "date seconds minutes hours second minute hour");
    column = column != HS_NO_COLUMN ? column : dates;
    *doubted |= column == HS_NO_COLUMN;
    return column != HS_NO_COLUMN ? column : find_by_heading(table, 0);
}

/* Also heeds a zone in any of their headings. */
static void give_roles(hs_table *table, hs_clock *clock) {
    for (size_t i = 0; i < HS_CLOCK_MOST_COLUMNS; i++) {
        if (clock->columns[i] != HS_NO_COLUMN) {
            table->columns.at[clock->columns[i]].role = HS_ROLE_TIME;
            clock->zone_s =
                isnan(clock->zone_s) ? hs_zone_named_s(table->headings[clock->columns[i]]) : clock->zone_s;
        }
    }
}

hs_status hs_clock_choose(hs_table *table, hs_clock *clock, hs_error *error) {
    *clock = (hs_clock){.zone_s = NAN};
    for (size_t i = 0; i < HS_CLOCK_MOST_COLUMNS; i++) {
        clock->columns[i] = HS_NO_COLUMN;
    }
    bool doubted = false;
    if (table->hints.time_column != NULL) {
        hs_logged_point *point = NULL;
        HS_TRY(hs_points_give(&table->columns, table->hints.time_column, HS_ROLE_TIME, &point, error));
        clock->columns[TIME] = point->column;
    } else if (!find_parts(table, clock)) {
        clock->columns[TIME] = find_time_column(table, &doubted);
    }
    give_roles(table, clock);
    if (doubted && clock->columns[TIME] != HS_NO_COLUMN && table->hints.interval_s == 0) {
        hs_points_warn_of_guess(&table->columns, &table->columns.at[clock->columns[TIME]], "time_column");
    }
    return HS_OK;
}

/* What says how the times are written. */
static const char *time_heading(const hs_table *table, const hs_clock *clock) {
    return table->hints.time_unit != NULL ? table->hints.time_unit : table->headings[clock->columns[TIME]];
}

/* Unix time shows its unit by its size. */
static double unix_unit_s(double first) {
    double unit_s = 1;
    while (first * unit_s > LATEST_TIME_S) {
        unit_s /= 1000;
    }
    return unit_s;
}

/* Numbers that start again each day, beside a date: hours, or 0130 for half past one. */
static bool counts_within_days(const hs_table *table, bool needs_dates, bool has_unit, hs_clock *clock) {
    const char *heading = time_heading(table, clock);
    double largest = 0;
    bool is_hhmm = needs_dates || hs_heading_has(heading, "hmm") ||
                   strncmp(first_cell(table, clock->columns[TIME]), "00", 2) == 0;
    for (size_t i = 0; i < table->sample_count; i++) {
        const double number =
            hs_number_or_nan(hs_record_cell(&table->sample[i], clock->columns[TIME]), table->decimal);
        largest = fmax(largest, number);
        is_hhmm &= !(fmod(number, 100) >= 60 || number > 2400);
    }
    const bool says_hour = hs_heading_is(heading, "hour hr");
    const bool fits = says_hour || (needs_dates && has_unit && largest * clock->unit_s <= HS_DAY_S);
    clock->is_hhmm = is_hhmm && largest >= 100 && (says_hour || !has_unit);
    clock->columns[DATE] =
        fits || clock->is_hhmm ? find_stamps(table, true, false, &(bool){false}) : HS_NO_COLUMN;
    return clock->columns[DATE] != HS_NO_COLUMN;
}

static hs_status understand_numbers(const hs_table *table, bool needs_dates, hs_number first, hs_clock *clock,
                                    hs_error *error) {
    const char *heading = time_heading(table, clock);
    const char *implied = hs_heading_meaning(heading, NULL).unit;
    hs_conversion unit = {.scale = unix_unit_s(first.value)};
    const bool has_unit = hs_heading_unit(heading, HS_DURATION, &unit) ||
                          (heading[0] != '\0' && hs_logged_unit_find(HS_DURATION, heading, &unit)) ||
                          (implied != NULL && hs_logged_unit_find(HS_DURATION, implied, &unit));
    const bool says_date = hs_heading_has(heading, "date");
    if (table->hints.time_unit != NULL && !has_unit && !says_date && !hs_heading_has(heading, "hmm")) {
        return HS_REFUSE(error,
                         "%s: `time_unit` is \"%s\"; for times that are numbers it takes ns, us, ms, s, min, "
                         "h, d or date",
                         table->path, heading);
    }
    clock->unit_s = unit.scale;
    clock->form = first.value * unit.scale > 3e8 ? HS_CLOCK_EPOCH : HS_CLOCK_ELAPSED;
    clock->zone_s = clock->form == HS_CLOCK_EPOCH ? 0 : clock->zone_s;

    const bool could_count_days = !has_unit && first.value > 25569 && first.value < 73050; /* 1970 to 2099 */
    if (could_count_days && !needs_dates && !says_date) {
        return HS_REFUSE(
            error,
            "%s:%zu: %g could be seconds or a spreadsheet's date; set `time_unit` to \"s\" or \"date\"",
            table->path, table->sample[0].line, first.value);
    }
    if (could_count_days) {
        clock->form = HS_CLOCK_EPOCH;
        clock->unit_s = HS_DAY_S;
        clock->epoch_s = SPREADSHEET_EPOCH_S;
    }
    if (clock->form == HS_CLOCK_ELAPSED && counts_within_days(table, needs_dates, has_unit, clock)) {
        clock->form = HS_CLOCK_STAMP;
    } else if (clock->form == HS_CLOCK_ELAPSED && !has_unit && first.unit[0] == '\0') {
        hs_notes_add(
            table->warnings,
            "%s: the times have no unit and are taken as seconds; set `time_unit` to confirm or change that",
            table->path);
    }
    return HS_OK;
}

static hs_status check_decimal_mark(const hs_table *table, size_t column, hs_error *error) {
    for (size_t i = 0; i < table->sample_count; i++) {
        const char *cell = hs_record_cell(&table->sample[i], column);
        hs_number number;
        if (hs_number_parse(cell, table->decimal, &number) == HS_AMBIGUOUS_NUMBER) {
            return hs_table_refuse_ambiguous(table, table->sample[i].line, cell, error);
        }
    }
    return HS_OK;
}

static size_t date_column(const hs_clock *clock) {
    return clock->columns[clock->columns[DATE] != HS_NO_COLUMN ? DATE : TIME];
}

/* Looks through the file for a day above 12. Within a single day, the order makes no difference to elapsed
   time. */
static hs_status infer_date_order(hs_table *table, bool needs_dates, hs_clock *clock, hs_error *error) {
    hs_moment first = {0};
    bool matters = false;
    HS_TRY(hs_table_next(table, error));
    while (table->has_row) {
        hs_timestamp stamp;
        if (hs_timestamp_parse(hs_table_cell(table, date_column(clock)), &stamp) && stamp.order_open) {
            const hs_moment *now = &stamp.moment;
            if (now->month > 12 || now->day > 12) {
                clock->day_first = now->month > 12;
                return hs_table_rewind(table, error);
            }
            first = first.month == 0 ? *now : first;
            matters |=
                now->month != first.month || now->day != first.day || (needs_dates && now->month != now->day);
        }
        HS_TRY(hs_table_next(table, error));
    }
    if (matters) {
        return HS_REFUSE(
            error,
            "%s:%zu: \"%s\" could have the day or the month first; set `date_order` to \"dmy\" or "
            "\"mdy\"",
            table->path, table->sample[0].line, first_cell(table, date_column(clock)));
    }
    return hs_table_rewind(table, error);
}

static hs_status settle_date_order(hs_table *table, bool needs_dates, hs_clock *clock, hs_error *error) {
    hs_timestamp stamp;
    const char *heading = table->headings[date_column(clock)];
    if (table->hints.date_order != NULL) {
        clock->day_first = strcmp(table->hints.date_order, "dmy") == 0;
        clock->year_first = strcmp(table->hints.date_order, "ymd") == 0;
    } else if (hs_heading_has(heading, "ddmmyy mmddyy")) {
        clock->day_first = hs_heading_has(heading, "ddmmyy");
    } else if (hs_timestamp_parse(first_cell(table, date_column(clock)), &stamp) && stamp.order_open) {
        return infer_date_order(table, needs_dates, clock, error);
    }
    return HS_OK;
}

static hs_status understand_time_column(hs_table *table, bool needs_dates, hs_clock *clock, hs_error *error) {
    const char *heading = time_heading(table, clock);
    if ((hs_heading_has(heading, "mmss minsec") || strstr(heading, "min:s") != NULL) &&
        !hs_heading_has(heading, "hmm")) {
        clock->form = HS_CLOCK_MINUTES;
        return HS_OK;
    }
    hs_number number;
    hs_timestamp stamp;
    const bool is_stamp = holds_stamps(table, clock->columns[TIME], &stamp);
    if (!is_stamp &&
        hs_number_parse(first_cell(table, clock->columns[TIME]), table->decimal, &number) !=
            HS_NOT_A_NUMBER &&
        number.unit[0] != ':') {
        HS_TRY(check_decimal_mark(table, clock->columns[TIME], error));
        HS_TRY(understand_numbers(table, needs_dates, number, clock, error));
        if (clock->form != HS_CLOCK_STAMP) {
            return HS_OK;
        }
    } else if (is_stamp && stamp.moment.month == 0) {
        clock->columns[DATE] = find_stamps(table, true, false, &(bool){false});
        if (clock->columns[DATE] == HS_NO_COLUMN && !stamp.has_seconds && !needs_dates &&
            !hs_heading_has(heading, "hmm")) {
            hs_notes_add(table->warnings,
                         "%s: times such as \"%s\" are taken as hours and minutes; set `time_unit` to "
                         "\"hh:mm\" or \"mm:ss\"",
                         table->path, first_cell(table, clock->columns[TIME]));
        }
    }
    if (is_stamp && hs_heading_is(hs_record_cell(&table->sample[0], clock->columns[TIME] + 1), "am pm")) {
        clock->columns[HALF_DAY] = clock->columns[TIME] + 1;
    }
    clock->form = HS_CLOCK_STAMP;
    give_roles(table, clock);
    return settle_date_order(table, needs_dates, clock, error);
}

hs_status hs_clock_understand(hs_table *table, bool needs_dates, hs_clock *clock, hs_error *error) {
    if (table->hints.interval_s > 0) {
        if (needs_dates && clock->columns[clock->form == HS_CLOCK_PARTS ? MONTH : TIME] != HS_NO_COLUMN) {
            hs_notes_add(
                table->warnings,
                "%s: `interval` takes the place of the file's times, so the first row is at the start "
                "of 1 January; remove it to keep their dates",
                table->path);
        }
        clock->form = HS_CLOCK_STEADY;
        return HS_OK;
    }
    if (clock->form == HS_CLOCK_PARTS) {
        return HS_OK;
    }
    if (clock->columns[TIME] == HS_NO_COLUMN) {
        return hs_table_refuse_columns(
            table, "no column holds the time; set `time_column`, or `interval` to the time between rows",
            error);
    }
    return understand_time_column(table, needs_dates, clock, error);
}

static bool holds_like_stamps(const hs_table *table, size_t a, size_t b) {
    hs_timestamp of_a;
    hs_timestamp of_b;
    return holds_stamps(table, a, &of_a) && holds_stamps(table, b, &of_b) &&
           of_a.has_clock == of_b.has_clock && (of_a.moment.month == 0) == (of_b.moment.month == 0);
}

bool hs_clock_move_right(const hs_table *table, hs_clock *clock) {
    if (table->hints.time_column != NULL || clock->form == HS_CLOCK_STEADY || clock->form == HS_CLOCK_PARTS) {
        return false;
    }
    const size_t time = clock->columns[TIME];
    const size_t date = clock->columns[DATE];
    bool passed_values =
        false; /* two times side by side, such as local time and UTC, go with the same values */
    for (size_t i = time + 1; i + 1 < table->column_count; i++) {
        const bool alike = clock->form == HS_CLOCK_STAMP
                               ? holds_like_stamps(table, time, i)
                               : strcmp(table->headings[time], table->headings[i]) == 0;
        if (passed_values && alike) {
            clock->columns[TIME] = i;
            clock->columns[HALF_DAY] = clock->columns[HALF_DAY] != HS_NO_COLUMN ? i + 1 : HS_NO_COLUMN;
            clock->columns[DATE] =
                date != HS_NO_COLUMN && holds_like_stamps(table, date, i - 1) ? i - 1 : date;
            return true;
        }
        hs_timestamp ignored;
        passed_values |= !holds_stamps(table, i, &ignored) && table->columns.at[i].readings > 0;
    }
    return false;
}

hs_clock hs_clock_beside(hs_table *table, hs_clock clock, size_t column) {
    for (hs_clock next = clock; hs_clock_move_right(table, &next) && next.columns[TIME] < column;) {
        clock = next;
    }
    give_roles(table, &clock);
    return clock;
}

static bool read_minutes(const hs_table *table, const hs_clock *clock, hs_moment *moment) {
    const char *cell = hs_table_cell(table, clock->columns[TIME]);
    char *colon = NULL;
    const long minutes = strtol(cell, &colon, 10);
    const double seconds = *colon == ':' ? hs_number_or_nan(colon + 1, HS_DECIMAL_POINT) : NAN;
    *moment = (hs_moment){.clock_s = 60 * (double)minutes + seconds};
    return isdigit((unsigned char)cell[0]) && seconds >= 0 && seconds < 60 && moment->clock_s < LATEST_TIME_S;
}

static bool read_number(const hs_table *table, const hs_clock *clock, hs_moment *moment) {
    hs_number number;
    hs_conversion unit = {.scale = clock->unit_s};
    if (hs_number_parse(hs_table_cell(table, clock->columns[TIME]), table->decimal, &number) != HS_A_NUMBER ||
        (number.unit[0] != '\0' && !hs_logged_unit_find(HS_DURATION, number.unit, &unit))) {
        return false;
    }
    double time_s = number.value * unit.scale + clock->epoch_s;
    *moment = (hs_moment){.clock_s = time_s};
    if (fabs(time_s) > LATEST_TIME_S || clock->form == HS_CLOCK_ELAPSED) {
        return fabs(time_s) <= LATEST_TIME_S;
    }
    if (clock->epoch_s == SPREADSHEET_EPOCH_S) {
        time_s = round(time_s * 1000) / 1000; /* all that a spreadsheet keeps */
    }
    const time_t midnight = (time_t)(HS_DAY_S * floor(time_s / HS_DAY_S));
    struct tm parts;
    if (time_s < 0 || gmtime_r(&midnight, &parts) == NULL) {
        return false;
    }
    *moment = (hs_moment){parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, time_s - (double)midnight};
    return true;
}

static bool read_parts(const hs_table *table, const hs_clock *clock, hs_moment *moment) {
    double parts[HS_CLOCK_MOST_COLUMNS] = {0};
    for (size_t i = 0; i < HS_CLOCK_MOST_COLUMNS; i++) {
        if (clock->columns[i] != HS_NO_COLUMN) {
            parts[i] = hs_number_or_nan(hs_table_cell(table, clock->columns[i]), table->decimal);
        }
        if (!(parts[i] >= 0 && parts[i] <= 9999)) {
            return false;
        }
    }
    *moment = (hs_moment){(int)parts[YEAR], (int)parts[MONTH], (int)parts[DAY],
                          HS_HOUR_S * parts[HOUR] + 60 * parts[MINUTE] + parts[SECOND]};
    return hs_moment_is_valid(moment);
}

static bool read_stamp(const hs_table *table, hs_clock *clock, hs_moment *moment) {
    const char *cell = hs_table_cell(table, clock->columns[TIME]);
    char whole[64];
    if (clock->columns[HALF_DAY] != HS_NO_COLUMN &&
        snprintf(whole, sizeof whole, "%s %s", cell, hs_table_cell(table, clock->columns[HALF_DAY])) > 0) {
        cell = whole;
    }
    hs_timestamp time = {0};
    if (clock->unit_s > 0) { /* a number beside a date */
        const double number = hs_number_or_nan(cell, table->decimal);
        time.moment.clock_s = clock->is_hhmm ? hs_hhmm_s(number) : clock->unit_s * number;
    }
    if (clock->unit_s > 0 ? !(fabs(time.moment.clock_s) <= HS_DAY_S) : !parse_stamp(table, cell, &time)) {
        return false;
    }
    hs_timestamp date = time;
    if (clock->columns[DATE] != HS_NO_COLUMN &&
        !parse_stamp(table, hs_table_cell(table, clock->columns[DATE]), &date)) {
        return false;
    }
    date.moment = clock->year_first && date.year_first.month != 0 ? date.year_first : date.moment;
    const bool swap = date.order_open && clock->day_first;
    clock->first_zone_s = clock->started ? clock->first_zone_s : time.zone_s;
    clock->zone_s = !clock->started && time.has_offset ? time.zone_s : clock->zone_s;
    *moment = (hs_moment){date.moment.year, swap ? date.moment.day : date.moment.month,
                          swap ? date.moment.month : date.moment.day,
                          time.moment.clock_s - (time.zone_s - clock->first_zone_s)};
    if (date.moment.month != 0) {
        return hs_moment_is_valid(moment);
    }
    /* Times of day alone run on past midnight. */
    if (clock->started) {
        moment->clock_s += HS_DAY_S * round((clock->latest_clock_s - moment->clock_s) / HS_DAY_S);
    }
    clock->latest_clock_s = moment->clock_s;
    return true;
}

bool hs_clock_read(const hs_table *table, hs_clock *clock, size_t earlier, hs_moment *moment) {
    bool found = true;
    if (clock->form == HS_CLOCK_STEADY) {
        *moment = (hs_moment){.clock_s = (double)earlier * table->hints.interval_s};
    } else if (clock->form == HS_CLOCK_STAMP) {
        found = read_stamp(table, clock, moment);
    } else if (clock->form == HS_CLOCK_PARTS) {
        found = read_parts(table, clock, moment);
    } else if (clock->form == HS_CLOCK_MINUTES) {
        found = read_minutes(table, clock, moment);
    } else {
        found = read_number(table, clock, moment);
    }
    if (!found) {
        hs_line_list_add(&clock->unread, table->row.line, table->row.line);
    }
    clock->started |= found;
    return found;
}

hs_status hs_clock_finish(const hs_table *table, const hs_clock *clock, hs_error *error) {
    if (clock->unread.span_count == 0) {
        return HS_OK;
    }
    if (!clock->started) {
        const size_t column = clock->columns[clock->form == HS_CLOCK_PARTS ? MONTH : TIME];
        return HS_REFUSE(
            error,
            "%s:%zu: \"%s\" in column \"%s\" is not a time; write it like 2024-07-21 15:00:00 or "
            "in seconds, or set `time_column`, `time_unit` or `interval`",
            table->path, table->sample[0].line, hs_record_cell(&table->sample[0], column),
            table->columns.at[column].heading);
    }
    hs_notes_add(table->warnings, "%s: left out %s, where there is no time", table->path,
                 hs_line_list_show(&clock->unread, "line").text);
    return HS_OK;
}
