#include "io/table/records.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/numeric.h"
#include "io/text_file.h"

enum { MOST_LINES_IN_A_RECORD = 20 };

struct hs_records {
    const char *path;
    char delimiter;
    const char *ruler;
    hs_text_stream *stream;
    struct csv_parser parser;
    size_t line;
    bool complete;
    bool out_of_memory;
    char *text; /* the record's cells, one after another */
    size_t length;
    size_t capacity;
    size_t count;
    const char *cells[HS_MOST_CELLS];
};

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n';
}

static void trim(const char **cell, size_t *length) {
    static const char no_break_space[] = "\u00a0";
    while (*length > 0) {
        if (is_blank(**cell)) {
            ++*cell;
            --*length;
        } else if (is_blank((*cell)[*length - 1])) {
            --*length;
        } else if (*length >= 2 && memcmp(*cell + *length - 2, no_break_space, 2) == 0) {
            *length -= 2;
        } else {
            break;
        }
    }
}

static void add_cell(void *bytes, size_t length, void *context) {
    hs_records *records = context;
    const char *cell = bytes;
    trim(&cell, &length);
    const size_t needed = records->length + length + 1;
    if (needed > records->capacity) {
        char *larger = realloc(records->text, 2 * needed);
        if (larger == NULL) {
            records->out_of_memory = true;
            return;
        }
        records->text = larger;
        records->capacity = 2 * needed;
    }
    if (length > 0) {
        memcpy(records->text + records->length, cell, length);
    }
    records->text[needed - 1] = '\0';
    records->length = needed;
    records->count++;
}

static void end_record(int terminator __attribute__((unused)), void *context) {
    ((hs_records *)context)->complete = true;
}

hs_status hs_records_open(const char *path, char delimiter, hs_records **records, hs_error *error) {
    hs_text_stream *stream = NULL;
    HS_TRY(hs_text_stream_open(path, &stream, error));
    hs_records *opened = calloc(1, sizeof *opened);
    /* Not strict, since people write 12" in a title; split_delimited catches a quote left open. */
    if (opened == NULL || csv_init(&opened->parser, CSV_REPALL_NL) != 0) {
        free(opened);
        hs_text_stream_close(stream);
        return HS_OUT_OF_MEMORY(error);
    }
    csv_set_delim(&opened->parser, (unsigned char)delimiter);
    opened->path = path;
    opened->delimiter = delimiter;
    opened->stream = stream;
    *records = opened;
    return HS_OK;
}

void hs_records_close(hs_records *records) {
    if (records != NULL) {
        hs_text_stream_close(records->stream);
        csv_free(&records->parser);
        free(records->text);
        free(records);
    }
}

/* `dcgmi dmon` starts each row with "GPU 0" under a single heading. */
static size_t entity_prefix_length(const char *line) {
    if (strncmp(line, "GPU ", 4) != 0) {
        return 0;
    }
    const size_t length = 3 + strspn(line + 3, " ");
    return isdigit((unsigned char)line[length]) ? length : 0;
}

static void split_at_spaces(hs_records *records, char *line) {
    while (*(line += strspn(line, " \t")) != '\0') {
        size_t length = entity_prefix_length(line);
        length += strcspn(line + length, " \t");
        add_cell(line, length, records);
        line += length;
    }
}

void hs_records_follow_ruler(hs_records *records, const char *ruler) {
    records->ruler = ruler;
}

/* The ruler counts bytes, as printf does. */
static void split_by_ruler(hs_records *records, char *line) {
    const size_t length = strlen(line);
    for (size_t at = 0; at < length && records->ruler[at] != '\0';) {
        const size_t width = strcspn(records->ruler + at, " ");
        add_cell(line + at, hs_min_size(width, length - at), records);
        at += width + strspn(records->ruler + at + width, " ");
    }
}

static void parse(hs_records *records, const char *text) {
    const size_t length = strlen(text);
    records->out_of_memory |=
        csv_parse(&records->parser, text, length, add_cell, end_record, records) != length;
}

/* Reads on while a quoted cell runs over the end of the line. */
static hs_status split_delimited(hs_records *records, char *line, const hs_record *record, hs_error *error) {
    records->complete = false;
    while (line != NULL && records->line < record->line + MOST_LINES_IN_A_RECORD) {
        parse(records, line);
        parse(records, "\n");
        if (record->comment && !records->complete) {
            (void)csv_fini(&records->parser, add_cell, end_record, records);
        }
        if (records->complete || records->out_of_memory) {
            return HS_OK;
        }
        HS_TRY(hs_text_stream_line(records->stream, &line, error));
        records->line++;
    }
    return HS_REFUSE(error, "%s:%zu: a quotation mark is never closed", records->path, record->line);
}

static bool is_comment(const char *line) {
    static const char *const spreadsheet_errors[] = {"#N/A",  "#DIV/0!", "#VALUE!",
                                                     "#REF!", "#NUM!",   "#NAME?"};
    for (size_t i = 0; line[0] == '#' && i < HS_COUNT_OF(spreadsheet_errors); i++) {
        if (strncmp(line, spreadsheet_errors[i], strlen(spreadsheet_errors[i])) == 0) {
            return false;
        }
    }
    return line[0] == '#';
}

static hs_status split(hs_records *records, char *line, hs_record *record, hs_error *error) {
    *record = (hs_record){.line = records->line, .cells = records->cells, .comment = is_comment(line)};
    records->count = 0;
    records->length = 0;
    if (records->ruler != NULL) {
        split_by_ruler(records, line);
    } else if (records->delimiter == ' ') {
        char *stamped =
            strstr(line, " #Entity "); /* dcgmi's header, behind a time that was added to each line */
        if (stamped != NULL || record->comment) {
            *(stamped != NULL ? stamped + 1 : line) = ' ';
            record->comment = true;
        }
        split_at_spaces(records, line);
    } else {
        HS_TRY(split_delimited(records, line, record, error));
    }
    if (records->out_of_memory) {
        return HS_OUT_OF_MEMORY(error);
    }
    if (records->count > HS_MOST_CELLS) {
        return HS_REFUSE(error, "%s:%zu: the row has over %d cells", records->path, record->line,
                         HS_MOST_CELLS);
    }
    const char *cell = records->text;
    for (size_t i = 0; i < records->count; i++, cell += strlen(cell) + 1) {
        const bool marked = i == 0 && record->comment && records->delimiter != ' ';
        record->label = marked ? cell : record->label;
        records->cells[i] = marked ? cell + 1 + strspn(cell + 1, " \t") : cell;
        record->count = records->cells[i][0] != '\0' ? i + 1 : record->count;
    }
    record->width = records->count;
    return HS_OK;
}

hs_status hs_records_next(hs_records *records, hs_record *record, hs_error *error) {
    *record = (hs_record){0};
    while (record->count == 0) {
        char *line = NULL;
        HS_TRY(hs_text_stream_line(records->stream, &line, error));
        if (line == NULL) {
            break;
        }
        records->line++;
        const bool code_fence = strncmp(line, "```", 3) == 0;
        if (!code_fence) {
            HS_TRY(split(records, line, record, error));
        }
    }
    return HS_OK;
}
