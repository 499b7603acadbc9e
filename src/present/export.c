#include "present/export.h"

#include <math.h>
#include <string.h>

#include "base/unit_table.h"
#include "io/result/row_cache.h"
#include "present/export_table.h"
#include "present/figures/pattern.h"
#include "present/terminal/terminal.h"

/* Of Excel and LibreOffice Calc. */
enum { MOST_SHEET_ROWS = 1 << 20, MOST_SHEET_COLUMNS = 1 << 14 };

/* What is needed to write the values of one variable. */
typedef struct {
    hs_row_cache cache;
    const hs_unit *unit; /* NULL to write them as they are stored */
} source;

typedef struct {
    const hs_export *request;
    hs_export_table table;
    source *sources; /* one for each of the result's variables */
    FILE *stream;
} writer;

/* NULL where US practice has no unit of its own. */
static const hs_unit *us_unit(const char *stored) {
    for (hs_quantity kind = 0; kind < HS_QUANTITY_KINDS; kind++) {
        const hs_unit_table *table = hs_unit_table_of(kind);
        for (size_t i = 0; strcmp(table->stored, stored) == 0 && i < table->unit_count; i++) {
            if (table->units[i].shown == HS_SHOWN_US) {
                return &table->units[i];
            }
        }
    }
    return NULL;
}

static source *source_of(const writer *self, const hs_export_column *column) {
    return &self->sources[column->variable - self->table.result->variables];
}

static void put(const writer *self, const char *text, size_t length) {
    if (self->request->to_terminal) {
        hs_terminal_put(&(hs_terminal){.stream = self->stream}, HS_NORMAL, "%.*s", (int)length, text);
    } else {
        (void)fwrite(text, 1, length, self->stream);
    }
}

/* A spreadsheet would run text that starts like a formula, so an apostrophe goes in front of it. */
static void write_text(const writer *self, const char *text) {
    const bool like_formula = *text != '\0' && strchr("=+-@\t\r", *text) != NULL;
    if (!like_formula && strpbrk(text, ",;\"\r\n") == NULL) {
        put(self, text, strlen(text));
        return;
    }
    (void)fputs(like_formula ? "\"'" : "\"", self->stream);
    for (size_t length = 0; *text != '\0'; text += length + (text[length] == '"')) {
        length = strcspn(text, "\"");
        put(self, text, length);
        (void)fputs(text[length] == '"' ? "\"\"" : "", self->stream);
    }
    (void)fputc('"', self->stream);
}

/* A value that was stored in 32 bits has no more than seven figures, unless it is a whole number. */
static void write_number(const writer *self, double stored, const source *from) {
    if (!isfinite(stored)) {
        return;
    }
    const bool is_short = from->cache.variable->is_single && stored != floor(stored);
    const hs_unit *unit = from->unit;
    const double value = unit != NULL ? stored * unit->per / unit->times + unit->zero : stored;
    char text[32];
    (void)snprintf(text, sizeof text, "%.*g", is_short ? 7 : 12, value != 0 ? value : 0); /* never -0 */
    char *point = strchr(text, '.');
    if (point != NULL && self->request->decimal_comma) {
        *point = ',';
    }
    (void)fputs(text, self->stream);
}

static void end_cell(const writer *self, const hs_export_column *column) {
    const char *separator = self->request->decimal_comma ? ";" : ",";
    (void)fputs(column->next != NULL ? separator : "\r\n", self->stream);
}

/* A key of the summary ends in its SI unit, which must go once the values are in another. */
static void write_heading(const writer *self, const hs_export_column *column) {
    const char *name = column->variable->name;
    const hs_unit *converted = source_of(self, column)->unit;
    const char *unit = converted != NULL ? converted->spellings[0] : column->variable->units;
    char buffer[1200];
    hs_text heading = hs_text_in(buffer, sizeof buffer);
    const char *ending = converted != NULL ? hs_unit_of_key(NULL, name).ending : "";
    hs_text_add(&heading, "%.*s%s%s", (int)(strlen(name) - strlen(ending)), name,
                *column->item != '\0' ? ":" : "", column->item);
    if (*unit != '\0' && strcmp(unit, "1") != 0) {
        hs_text_add(&heading, " (%s)", unit);
    }
    write_text(self, buffer);
}

static hs_status write_cell(const writer *self, const hs_export_column *column, size_t row, hs_error *error) {
    const size_t place = hs_export_cell(&self->table, column, row);
    if (column->variable->texts != NULL) {
        write_text(self, column->variable->texts[place]);
        return HS_OK;
    }
    source *from = source_of(self, column);
    const size_t width = hs_row_width(column->variable);
    const double *values = NULL;
    HS_TRY(hs_row_cache_read(&from->cache, place / width, &values, error));
    write_number(self, values[place % width], from);
    return HS_OK;
}

static hs_status write_table(const writer *self, hs_error *error) {
    (void)fputs(self->request->byte_order_mark ? "\xef\xbb\xbf" : "", self->stream);
    for (const hs_export_column *column = self->table.first; column != NULL; column = column->next) {
        write_heading(self, column);
        end_cell(self, column);
    }
    for (size_t row = 0; row < self->table.row_count && !ferror(self->stream); row++) {
        for (const hs_export_column *column = self->table.first; column != NULL; column = column->next) {
            HS_TRY(write_cell(self, column, row, error));
            end_cell(self, column);
        }
    }
    return HS_OK;
}

static hs_status read_and_write(writer *self, hs_error *error) {
    const hs_result *result = self->table.result;
    self->sources = HS_NEW(&self->table.arena, source, result->variable_count);
    if (self->sources == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < result->variable_count; i++) {
        const hs_result_variable *variable = &result->variables[i];
        self->sources[i] = (source){{.result = result, .variable = variable},
                                    self->request->units == HS_UNITS_US ? us_unit(variable->units) : NULL};
    }
    const hs_status status = write_table(self, error);
    for (size_t i = 0; i < result->variable_count; i++) {
        hs_row_cache_free(&self->sources[i].cache);
    }
    return status;
}

static void warn(const hs_export_table *table, hs_notes *warnings) {
    if (!table->result->complete) {
        hs_notes_add(warnings, "%s is partial: the work that made it was stopped early", table->result->path);
    }
    if (table->row_count >= MOST_SHEET_ROWS || table->column_count > MOST_SHEET_COLUMNS) {
        hs_notes_add(warnings,
                     "the table has %zu rows and %zu columns, and a spreadsheet holds only %d and %d",
                     table->row_count + 1, table->column_count, MOST_SHEET_ROWS, MOST_SHEET_COLUMNS);
    }
}

hs_status hs_export_write(const hs_result *result, const hs_export *request, FILE *stream, hs_notes *warnings,
                          hs_error *error) {
    writer self = {.request = request, .stream = stream};
    hs_status status = hs_export_table_make(result, request, &self.table, error);
    if (status == HS_OK) {
        warn(&self.table, warnings);
        status = read_and_write(&self, error);
    }
    hs_arena_free(&self.table.arena);
    return status;
}
