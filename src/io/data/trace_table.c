/* Power traces in tables. A channel is one owner's share of one power column, so wide and long are alike. */
#include <jansson.h>
#include <string.h>

#include "base/numeric.h"
#include "io/data/trace_channels.h"
#include "io/data/trace_columns.h"
#include "io/table/column.h"
#include "io/table/heading.h"

enum { MOST_READINGS_OUT_OF_STEP = 10, COLUMNS_LISTED = 4 };

typedef struct {
    hs_table *table;
    hs_channels *channels;
    hs_clock clock;
    hs_trace_columns columns;
    hs_table_column *power;
    json_t *owners;     /* as a hash table, from an owner's cells to its number */
    size_t interleaved; /* owners taken in turn, where no column names them */
    bool watts_assumed;
    hs_line_list cut_short;

    size_t timed_rows;
    double latest_s;
    double longest_inside_s; /* between rows of the current reading */
    size_t readings_out_of_step;
} reader;

static const char *name_format(const hs_table *table) {
    if (table->delimiter == ' ' && hs_table_named(table, "pwr") != HS_NO_COLUMN) {
        return "nvidia-smi dmon";
    }
    if (table->delimiter == ' ' && hs_table_named(table, "entity") != HS_NO_COLUMN) {
        return "dcgmi dmon";
    }
    return hs_table_named(table, "powerdraw powerdrawinstant powerdrawaverage") != HS_NO_COLUMN ? "nvidia-smi"
                                                                                                : "CSV";
}

static bool is_dmon(const reader *r) {
    return strstr(r->channels->facts.format, "dmon") != NULL;
}

static bool has_bare_numbers(const hs_table *table, size_t column) {
    for (size_t i = 0; i < table->sample_count; i++) {
        if (!isnan(hs_number_or_nan(hs_record_cell(&table->sample[i], column), HS_DECIMAL_POINT))) {
            return true;
        }
    }
    return false;
}

static hs_status bind_power(reader *r, size_t index, hs_table_column *column, hs_error *error) {
    const hs_table *table = r->table;
    const char *heading = table->headings[index];
    HS_TRY(hs_table_column_bind(table, index, HS_POWER, table->hints.unit, column, error));
    const bool known = is_dmon(r) || hs_metric_is_in_watts(heading);
    const bool milli_or_mega = hs_heading_has_word(heading, "mw");
    if (column->has_unit || milli_or_mega || !has_bare_numbers(table, index) ||
        (!known && hs_heading_has_any_unit(heading))) {
        return HS_OK;
    }
    r->watts_assumed |= !known;
    return hs_table_column_bind(table, index, HS_POWER, "W", column, error);
}

static hs_status bind_columns(reader *r, hs_error *error) {
    HS_TRY(hs_trace_columns_find(r->table, &r->clock, &r->columns, error));
    r->power = HS_NEW(&r->table->arena, hs_table_column, r->columns.power_count);
    if (r->power == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    hs_text used = hs_text_in(r->channels->facts.columns, sizeof r->channels->facts.columns);
    for (size_t i = 0; i < r->columns.power_count; i++) {
        HS_TRY(bind_power(r, r->columns.power[i], &r->power[i], error));
        if (i < COLUMNS_LISTED) {
            hs_text_add(&used, "%s%s", i > 0 ? ", " : "", r->table->headings[r->columns.power[i]]);
        }
    }
    if (r->columns.power_count > COLUMNS_LISTED) {
        hs_text_add(&used, " and %zu more", r->columns.power_count - COLUMNS_LISTED);
    }
    return HS_OK;
}

static hs_status prepare(reader *r, hs_error *error) {
    hs_table *table = r->table;
    r->channels->facts.format = name_format(table);
    if (is_dmon(r) && table->hints.interval_s == 0 && !hs_table_has_time(table)) {
        table->hints.interval_s = 1;
        hs_notes_add(
            table->warnings,
            "%s: there is no time column, so readings are taken to be 1 s apart, as dmon takes them by "
            "default; set `interval` to confirm or change that",
            table->path);
    }
    HS_TRY(hs_clock_find(table, false, &r->clock, error));
    HS_TRY(bind_columns(r, error));
    r->interleaved = table->hints.channels;
    if (r->interleaved == 0 && r->columns.owner_count == 0) {
        HS_TRY(hs_trace_count_interleaved(table, &r->clock, r->columns.power[0], &r->interleaved, error));
        if (r->interleaved > 1 && strcmp(r->channels->facts.format, "nvidia-smi") != 0) {
            hs_notes_add(table->warnings,
                         "%s: rows come %zu at a time and are taken as that many channels; set `channels` to "
                         "confirm or change that",
                         table->path, r->interleaved);
        }
    }
    return HS_OK;
}

static hs_status find_owner(reader *r, size_t *owner, hs_error *error) {
    if (r->interleaved > 0) {
        *owner = r->timed_rows % r->interleaved;
        return HS_OK;
    }
    char key[512];
    size_t length = 0;
    for (size_t i = 0; i < r->columns.owner_count && length < sizeof key; i++) {
        const char *cell = hs_table_cell(r->table, r->columns.owner[i]);
        const size_t size = strnlen(cell, sizeof key - length - 1);
        memcpy(key + length, cell, size);
        key[length + size] = '\0';
        length += size + 1;
    }
    const json_t *known = json_object_getn(r->owners, key, length);
    *owner = known != NULL ? (size_t)json_integer_value(known) : json_object_size(r->owners);
    if (known == NULL &&
        json_object_setn_new_nocheck(r->owners, key, length, json_integer((json_int_t)*owner)) != 0) {
        return HS_OUT_OF_MEMORY(error);
    }
    return HS_OK;
}

/* One lost row would give every later row to the wrong GPU. It shows in that the wait moves inside a reading.
 */
static hs_status check_in_step(reader *r, size_t owner, double time_s, hs_error *error) {
    const double step_s = fabs(time_s - r->latest_s);
    r->latest_s = time_s;
    if (owner > 0) {
        r->longest_inside_s = hs_max(r->longest_inside_s, step_s);
        return HS_OK;
    }
    r->readings_out_of_step = r->longest_inside_s > 2 * step_s ? r->readings_out_of_step + 1 : 0;
    r->longest_inside_s = 0;
    if (r->readings_out_of_step == MOST_READINGS_OUT_OF_STEP) {
        return HS_REFUSE(
            error,
            "%s:%zu: about here the rows stop coming %zu at a time, so it is unclear which GPU each is "
            "for; cut the log here, or log the `index` too",
            r->table->path, r->table->row.line - MOST_READINGS_OUT_OF_STEP * r->interleaved, r->interleaved);
    }
    return HS_OK;
}

/* A logger's message in place of a row, or the last row of a log that was stopped in mid-line. */
static bool is_cut_short(const reader *r) {
    const hs_table *table = r->table;
    if (table->delimiter == ' ') {
        return table->row.count != table->column_count;
    }
    return strcmp(r->channels->facts.format, "nvidia-smi") == 0 && table->row.count < table->sample[0].count;
}

static hs_status read_row(reader *r, hs_error *error) {
    const hs_table *table = r->table;
    hs_moment moment;
    if (is_cut_short(r)) {
        hs_line_list_add(&r->cut_short, table->row.line, table->row.line);
        return HS_OK;
    }
    if (!hs_clock_read(table, &r->clock, 0, &moment)) {
        return HS_OK;
    }
    size_t owner = 0;
    HS_TRY(find_owner(r, &owner, error));
    HS_TRY(hs_channels_extend(r->channels, (owner + 1) * r->columns.power_count, error));
    hs_channel *channels = &r->channels->channels[owner * r->columns.power_count];
    const double time_s = hs_moment_s(&moment) + (double)channels->rows++ * table->hints.interval_s;
    r->timed_rows++;
    if (r->interleaved > 1 && table->hints.channels == 0) {
        HS_TRY(check_in_step(r, owner, time_s, error));
    }
    for (size_t i = 0; i < r->columns.power_count; i++) {
        double power_W = NAN;
        HS_TRY(hs_table_column_value(table, &r->power[i], &power_W, error));
        if (!isnan(power_W)) {
            HS_TRY(hs_samples_add(&channels[i].samples, time_s, power_W, table->row.line, error));
        }
    }
    return HS_OK;
}

static hs_status read_table(reader *r, hs_error *error) {
    HS_TRY(prepare(r, error));
    HS_TRY(hs_table_next(r->table, error));
    while (r->table->has_row) {
        HS_TRY(read_row(r, error));
        HS_TRY(hs_table_next(r->table, error));
    }
    r->channels->facts.rows = r->timed_rows;
    if (r->watts_assumed) {
        hs_warn_watts_assumed(&r->channels->origin);
    }
    if (r->cut_short.span_count > 0) {
        hs_notes_add(r->table->warnings, "%s: left out %s, where a message or part of a row stands",
                     r->table->path, hs_line_list_show(&r->cut_short, "line").text);
    }
    for (size_t i = 0; i < r->columns.power_count; i++) {
        hs_table_column_warn(r->table, &r->power[i], "the reading before is held");
    }
    return hs_clock_finish(r->table, &r->clock, error);
}

hs_status hs_trace_read_table(hs_channels *channels, const hs_file_hints *hints, hs_error *error) {
    hs_table table;
    HS_TRY(hs_table_open(&table, channels->origin.path, hints, channels->origin.warnings, error));
    reader r = {.table = &table, .channels = channels, .owners = json_object()};
    const hs_status status = r.owners != NULL ? read_table(&r, error) : HS_OUT_OF_MEMORY(error);
    json_decref(r.owners);
    hs_table_close(&table);
    return status;
}
