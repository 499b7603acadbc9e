/* Weather formats whose fields go by position: EPW (EnergyPlus Auxiliary Programs, "Weather Converter"),
   TMY2 (NREL's User's Manual for TMY2s, 1995) and NOAA's Integrated Surface Database, in full and as
   ISD-lite. */
#include "io/data/weather_rows.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "io/table/heading.h"
#include "io/text_file.h"

typedef enum { OTHER, EPW, TMY2, ISD, ISD_LITE } format;

enum { LINES_BEFORE_THE_FORMAT_SHOWS = 12, TMY2_LINE_LENGTH = 142, ISD_LINE_LENGTH = 105, ISD_FIELDS = 12 };

static double number_at(const hs_record *record, size_t column) {
    return hs_number_or_nan(hs_record_cell(record, column), HS_DECIMAL_POINT);
}

/* `parts` are year, month, day and hour. */
static hs_status add_dated(hs_weather_rows *rows, hs_weather_row row, const double parts[4],
                           hs_error *error) {
    bool valid = parts[3] <= 25;
    for (size_t i = 0; i < 4; i++) {
        valid &= parts[i] >= 0 && parts[i] <= 9999;
    }
    if (valid) {
        row.moment = (hs_moment){(int)parts[0], (int)parts[1], (int)parts[2], HS_HOUR_S * parts[3]};
    }
    /* Made-up years are common, and may lack the 29 February that the rows have. */
    if (!hs_moment_is_valid(&(hs_moment){.month = row.moment.month, .day = row.moment.day})) {
        return HS_REFUSE(error, "%s:%zu: this %s row does not start with a year, month, day and hour",
                         rows->path, row.line, rows->facts.format);
    }
    return hs_weather_rows_add(rows, &row, error);
}

static void set_place(hs_weather_rows *rows, const char *town, size_t length, const char *region) {
    hs_text place = hs_text_in(rows->place, sizeof rows->place);
    hs_text_add(&place, "%.*s", (int)length, town);
    if (hs_heading_squeeze(region).text[0] != '\0') {
        hs_text_add(&place, ", %s", region);
    }
}

static hs_status read_epw_record(hs_weather_rows *rows, const hs_record *record, bool *sub_hourly,
                                 hs_error *error) {
    enum { YEAR, MONTH, DAY, HOUR, MINUTE, DRY_BULB = 6, DEW_POINT, HUMIDITY, PRESSURE };
    if (rows->count == 0 && isnan(number_at(record, YEAR))) {
        if (hs_heading_is(record->cells[0], "location")) {
            const char *town = hs_record_cell(record, 1);
            set_place(rows, town, strlen(town), hs_record_cell(record, 2));
            rows->zone_s = rows->site_zone_s = HS_HOUR_S * number_at(record, 8);
            rows->altitude_m = number_at(record, 9);
        }
        *sub_hourly |= hs_heading_is(record->cells[0], "dataperiods") && number_at(record, 2) > 1;
        return HS_OK;
    }
    /* Hour 1 ends at 01:00. An hourly file's minute is 0 or 60, to the same effect. */
    const double hour = number_at(record, HOUR) + (*sub_hourly ? number_at(record, MINUTE) / 60 - 1 : 0);
    const double parts[] = {number_at(record, YEAR), number_at(record, MONTH), number_at(record, DAY), hour};
    const hs_weather_row row = {record->line,
                                .air = {number_at(record, DRY_BULB), NAN, number_at(record, DEW_POINT),
                                        number_at(record, HUMIDITY) / 100, number_at(record, PRESSURE)}};
    return add_dated(rows, row, parts, error);
}

static hs_status read_isd_record(hs_weather_rows *rows, const hs_record *record, hs_error *error) {
    const double parts[] = {number_at(record, 0), number_at(record, 1), number_at(record, 2),
                            number_at(record, 3)};
    const hs_weather_row row = {
        record->line,
        .air = {number_at(record, 4) / 10, NAN, number_at(record, 5) / 10, NAN, number_at(record, 6) * 10}};
    return rows->count == 0 && isnan(parts[0]) ? HS_OK : add_dated(rows, row, parts, error);
}

static hs_status read_records(hs_weather_rows *rows, format kind, hs_error *error) {
    char delimiter = ' ';
    HS_TRY(hs_delimiter_find(rows->path, &delimiter, error));
    hs_records *records = NULL;
    HS_TRY(hs_records_open(rows->path, delimiter, &records, error));
    bool sub_hourly = false;
    hs_record record;
    hs_status status = hs_records_next(records, &record, error);
    while (status == HS_OK && record.count > 0) {
        if (!record.comment) {
            status = kind == EPW ? read_epw_record(rows, &record, &sub_hourly, error)
                                 : read_isd_record(rows, &record, error);
        }
        status = status == HS_OK ? hs_records_next(records, &record, error) : status;
    }
    hs_records_close(records);
    return status;
}

/* Positions count from 1 and include both ends, as in the manuals. */
static double field(const char *line, size_t first, size_t last) {
    char text[8] = "";
    if (strlen(line) >= last) {
        memcpy(text, line + first - 1, last - first + 1);
    }
    return hs_number_or_nan(text + strspn(text, " "), HS_DECIMAL_POINT);
}

static void read_tmy2_header(hs_weather_rows *rows, const char *line) {
    enum { TOWN = 7, TOWN_LENGTH = 22, STATE = 30 };
    if (strlen(line) >= STATE + 2) {
        size_t length = TOWN_LENGTH;
        while (length > 0 && line[TOWN + length - 1] == ' ') {
            length--;
        }
        set_place(rows, line + TOWN, length, (const char[]){line[STATE], line[STATE + 1], '\0'});
        rows->zone_s = rows->site_zone_s = HS_HOUR_S * field(line, 34, 36);
        rows->altitude_m = field(line, 56, 59);
    }
}

static hs_status read_tmy2_row(hs_weather_rows *rows, const char *line, size_t number, hs_error *error) {
    const double parts[] = {1900 + field(line, 2, 3), field(line, 4, 5), field(line, 6, 7),
                            field(line, 8, 9)};
    const hs_weather_row row = {number, .air = {field(line, 68, 71) / 10, NAN, field(line, 74, 77) / 10,
                                                field(line, 80, 82) / 100, field(line, 85, 88) * 100}};
    return add_dated(rows, row, parts, error);
}

/* Tenths, followed by a code of quality in which 3 and 7 mark them as wrong. */
static double isd_field(const char *line, size_t first) {
    return strlen(line) >= ISD_LINE_LENGTH && strchr("37", line[first + 4]) == NULL
               ? field(line, first, first + 4) / 10
               : NAN;
}

static hs_status read_isd_row(hs_weather_rows *rows, const char *line, size_t number, hs_error *error) {
    enum { NO_ELEVATION = 9999 };
    const double parts[] = {field(line, 16, 19), field(line, 20, 21), field(line, 22, 23),
                            field(line, 24, 25) + field(line, 26, 27) / 60};
    rows->altitude_m = field(line, 47, 51) < NO_ELEVATION ? field(line, 47, 51) : rows->altitude_m;
    const hs_weather_row row = {
        number, .air = {isd_field(line, 88), NAN, isd_field(line, 94), NAN, 100 * isd_field(line, 100)}};
    return add_dated(rows, row, parts, error);
}

static hs_status read_lines(hs_weather_rows *rows, format kind, hs_error *error) {
    hs_text_stream *stream = NULL;
    HS_TRY(hs_text_stream_open(rows->path, &stream, error));
    char *line = NULL;
    hs_status status = hs_text_stream_line(stream, &line, error);
    for (size_t number = 1; status == HS_OK && line != NULL; number++) {
        const bool blank = line[strspn(line, " \t\x1a")] == '\0';
        const bool is_title =
            rows->count == 0 && strlen(line) < (kind == TMY2 ? TMY2_LINE_LENGTH : ISD_LINE_LENGTH);
        if (!blank && is_title && kind == TMY2) {
            read_tmy2_header(rows, line);
        } else if (!blank && !is_title) {
            status = (kind == TMY2 ? read_tmy2_row : read_isd_row)(rows, line, number, error);
        }
        status = status == HS_OK ? hs_text_stream_line(stream, &line, error) : status;
    }
    hs_text_stream_close(stream);
    return status;
}

static size_t count_words(const char *line) {
    size_t count = 0;
    for (size_t i = 0; line[i] != '\0'; i++) {
        count += line[i] != ' ' && (i == 0 || line[i - 1] == ' ');
    }
    return count;
}

static format format_of_line(const char *line) {
    if (strncasecmp(line + (line[0] == '"'), "DESIGN CONDITIONS", strlen("DESIGN CONDITIONS")) == 0) {
        return EPW;
    }
    if (strlen(line) >= TMY2_LINE_LENGTH && line[0] == ' ' && strspn(line + 1, "0123456789") >= 20) {
        return TMY2;
    }
    if (strlen(line) >= ISD_LINE_LENGTH && strspn(line + 10, "0123456789") >= 17 &&
        strchr("+-", line[28]) != NULL) {
        return ISD;
    }
    const bool whole_numbers = line[strspn(line, "0123456789- ")] == '\0';
    const bool dated = strspn(line, "0123456789") == 4 && line[4] == ' ';
    return whole_numbers && dated && count_words(line) == ISD_FIELDS ? ISD_LITE : OTHER;
}

/* A file that cannot be read is left for the table reader to explain. */
static format find_format(const char *path) {
    hs_error ignored;
    hs_text_stream *stream = NULL;
    char delimiter = ' ';
    if (hs_delimiter_find(path, &delimiter, &ignored) != HS_OK ||
        hs_text_stream_open(path, &stream, &ignored) != HS_OK) {
        return OTHER;
    }
    format found = OTHER;
    char *line = NULL;
    for (size_t i = 0; found == OTHER && i < LINES_BEFORE_THE_FORMAT_SHOWS &&
                       hs_text_stream_line(stream, &line, &ignored) == HS_OK && line != NULL;
         i++) {
        found = format_of_line(line);
    }
    hs_text_stream_close(stream);
    return found;
}

bool hs_weather_is_positional(const char *path) {
    return find_format(path) != OTHER;
}

hs_status hs_weather_read_positional(hs_weather_rows *rows, hs_error *error) {
    static const char *const names[] = {
        [OTHER] = NULL, [EPW] = "EPW", [TMY2] = "TMY2", [ISD] = "NOAA ISD", [ISD_LITE] = "ISD-lite"};
    const format kind = find_format(rows->path);
    rows->facts.format = names[kind];
    if (kind == OTHER) {
        return HS_OK;
    }
    if (kind == ISD || kind == ISD_LITE) {
        rows->zone_s = 0;
        rows->pressure_traits = HS_SAYS_SEA_LEVEL;
    }
    return kind == TMY2 || kind == ISD ? read_lines(rows, kind, error) : read_records(rows, kind, error);
}
