#include "io/table/layout.h"

#include <string.h>

#include "base/numeric.h"
#include "io/table/heading.h"
#include "io/table/timestamp.h"

enum { COLUMNS_JUDGED = 64, CONVINCING_RUN = 12 };

/* What the rows look like, judged from the later records, which are clear of any titles. */
typedef struct {
    size_t width;
    bool holds_values[COLUMNS_JUDGED];
} row_shape;

static bool stands_for_no_value(const char *cell) {
    return cell[0] == '#' || cell[0] == '[' || hs_heading_squeeze(cell).text[0] == '\0' ||
           hs_heading_is(cell, "na nan null none inf infinity");
}

static row_shape find_shape(const hs_record *records, size_t count) {
    const size_t first = count / 2;
    row_shape shape = {0};
    size_t most_alike = 0;
    for (size_t i = first; i < count; i++) {
        size_t alike = 0;
        for (size_t j = first; j < count; j++) {
            alike += records[j].count == records[i].count;
        }
        if (alike > most_alike) {
            most_alike = alike;
            shape.width = records[i].count;
        }
    }
    for (size_t column = 0; column < hs_min_size(shape.width, COLUMNS_JUDGED); column++) {
        size_t values = 0;
        for (size_t i = first; i < count; i++) {
            values += hs_is_number_or_time(hs_record_cell(&records[i], column));
        }
        shape.holds_values[column] = 3 * values > count - first;
    }
    return shape;
}

/* The first column of values that is filled in decides. */
static bool is_data(const hs_record *record, const row_shape *shape) {
    for (size_t column = 0; !record->comment && column < COLUMNS_JUDGED; column++) {
        const char *cell = hs_record_cell(record, column);
        if (shape->holds_values[column] && (hs_is_number_or_time(cell) || !stands_for_no_value(cell))) {
            return hs_is_number_or_time(cell);
        }
    }
    return false;
}

static size_t count_filled(const hs_record *record) {
    size_t filled = 0;
    for (size_t i = 0; i < record->count; i++) {
        filled += record->cells[i][0] != '\0';
    }
    return filled;
}

static bool may_be_header(const hs_record *record, const row_shape *shape) {
    bool has_words = false;
    for (size_t i = 0; i < record->count; i++) {
        has_words |= !stands_for_no_value(record->cells[i]);
    }
    const size_t filled = count_filled(record);
    return has_words && 2 * filled >= shape->width && filled >= hs_min_size(2, shape->width) &&
           !is_data(record, shape);
}

static bool is_row_of_units(const hs_record *record) {
    size_t units = 0;
    for (size_t i = 0; i < record->count; i++) {
        if (hs_is_number_or_time(record->cells[i])) {
            return false;
        }
        units += hs_is_unit(record->cells[i]);
    }
    return 2 * units > count_filled(record);
}

/* The start of the first convincing run of data, or else of the longest; `count` if there is no data. */
static size_t find_data(const hs_record *records, size_t count, const row_shape *shape) {
    size_t start = count;
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < count && longest < CONVINCING_RUN; i++) {
        /* Titles may hold a narrow table of their own. */
        run = is_data(&records[i], shape) && 2 * records[i].count > shape->width ? run + 1 : 0;
        if (run > 0 && run >= longest) {
            longest = run;
            start = i + 1 - run;
        }
    }
    return start;
}

static bool has_more_words(const hs_record *a, const hs_record *b, const row_shape *shape) {
    int lead = 0;
    for (size_t column = 0; column < hs_min_size(shape->width, COLUMNS_JUDGED); column++) {
        const char *in_a = hs_record_cell(a, column);
        const char *in_b = hs_record_cell(b, column);
        lead += (in_a[0] != '\0' && !hs_is_number_or_time(in_a)) -
                (in_b[0] != '\0' && !hs_is_number_or_time(in_b));
    }
    return lead > 0;
}

static bool share_a_word(const hs_record *a, const hs_record *b) {
    bool shared = false;
    for (size_t i = 0; !shared && i < a->count; i++) {
        shared = !stands_for_no_value(a->cells[i]) && !hs_is_number_or_time(a->cells[i]) &&
                 strcmp(a->cells[i], hs_record_cell(b, i)) == 0;
    }
    return shared;
}

/* A later candidate is the better header, unless it is a row of units, a comment, the same header repeated,
   or only a spoilt row of data, which has fewer words or some of the data's own. */
static bool supersedes(const hs_record *later, const hs_record *earlier, const hs_record *data,
                       const row_shape *shape) {
    if (is_row_of_units(later)) {
        return false;
    }
    if (later->comment != earlier->comment) {
        return earlier->comment;
    }
    return later->count != earlier->count ||
           (strcmp(later->cells[0], earlier->cells[0]) != 0 && !has_more_words(earlier, later, shape) &&
            !share_a_word(later, data));
}

static const hs_record *find_header(const hs_record *records, size_t data, const row_shape *shape) {
    size_t header = data;
    for (size_t i = 0; i < data; i++) {
        if (may_be_header(&records[i], shape) &&
            (header == data || supersedes(&records[i], &records[header], &records[data], shape))) {
            header = i;
        }
    }
    if (header < data) {
        return &records[header];
    }
    /* One word over two cells is a heading over decimal commas; the reader then says what is wrong. */
    const bool is_narrow =
        data > 0 && !records[data - 1].comment && !is_data(records, shape) && shape->width <= 2;
    return is_narrow ? &records[data - 1] : NULL;
}

static const hs_record *first_full_row(const hs_record *records, size_t count, size_t width) {
    for (size_t i = 0; i < count; i++) {
        if (!records[i].comment && count_filled(&records[i]) >= width) {
            return &records[i];
        }
    }
    return records;
}

hs_layout hs_layout_find(const hs_record *records, size_t count) {
    const row_shape shape = find_shape(records, count);
    const size_t data = find_data(records, count, &shape);
    hs_layout layout = {.width = shape.width};
    layout.header =
        data < count ? find_header(records, data, &shape) : first_full_row(records, count, shape.width);

    if (layout.header != NULL) {
        layout.title_count = (size_t)(layout.header - records);
        layout.first_row = layout.title_count + 1;
        if (layout.first_row < count && data < count && is_row_of_units(&records[layout.first_row])) {
            layout.units = &records[layout.first_row++];
        }
    }
    while (layout.header == NULL && layout.first_row < data && !is_data(&records[layout.first_row], &shape)) {
        layout.title_count = ++layout.first_row;
    }
    /* The last columns may be empty in most rows. */
    for (size_t i = layout.first_row; layout.header == NULL && i < count; i++) {
        layout.width = records[i].count > layout.width && records[i].width == records[count / 2].width
                           ? records[i].count
                           : layout.width;
    }
    return layout;
}

hs_decimal_mark hs_decimal_mark_find(const hs_record *rows, size_t count, char delimiter) {
    bool point = false;
    bool comma = false;
    bool open_comma = false;
    for (size_t i = 0; i < count; i++) {
        for (size_t column = 0; column < rows[i].count; column++) {
            const char *cell = rows[i].cells[column];
            hs_number number;
            const hs_number_outcome outcome = hs_number_parse(cell, HS_DECIMAL_UNKNOWN, &number);
            point |= outcome == HS_A_NUMBER && number.proof == HS_DECIMAL_POINT;
            comma |= outcome == HS_A_NUMBER && number.proof == HS_DECIMAL_COMMA;
            open_comma |= outcome == HS_AMBIGUOUS_NUMBER && strchr(cell, ',') != NULL;
        }
    }
    if (point != comma) {
        return point ? HS_DECIMAL_POINT : HS_DECIMAL_COMMA;
    }
    /* Semicolons are the sign of a country where 1.234 may be over a thousand. */
    return !comma && !open_comma && delimiter != ';' ? HS_DECIMAL_POINT : HS_DECIMAL_UNKNOWN;
}
