/* Power traces in tables. A channel is one owner's share of one power column, so wide and long are alike. */
#include <jansson.h>
#include <string.h>

#include "base/numeric.h"
#include "io/data/trace_channels.h"
#include "io/data/trace_columns.h"
#include "io/table/column.h"
#include "io/table/heading.h"
#include "io/table/points.h"

enum { MOST_READINGS_OUT_OF_STEP = 10 };

typedef struct {
    hs_table_column column;
    hs_clock *clock; /* the table's, unless it has a time column of its own */
} power_column;

typedef struct {
    hs_table *table;
    hs_channels *channels;
    hs_clock clock;
    hs_points *points;
    power_column *power; /* for each point with that role or, in a long table, for each point */
    size_t power_count;
    size_t *key_columns; /* which say whose a row is */
    size_t key_count;
    json_t *owners;     /* as a hash table, from those cells to the owner's first channel */
    size_t interleaved; /* owners taken in turn, where no column names them */
    hs_line_list cut_short;

    size_t timed_rows;
    double latest_s;
    double longest_inside_s; /* between rows of the current reading */
    size_t readings_out_of_step;
} reader;

static bool is_long(const reader *r) {
    return r->points != &r->table->columns;
}

static hs_status bind_power(reader *r, const hs_logged_point *point, hs_table_column *column,
                            hs_error *error) {
    const hs_table *table = r->table;
    HS_TRY(hs_table_column_bind(table, point, HS_POWER, table->hints.unit, column, error));
    hs_conversion given;
    if (table->hints.unit != NULL && hs_logged_unit_find(HS_POWER, table->hints.unit, &given) &&
        given.scale != column->conversion.scale) {
        hs_notes_add(table->warnings,
                     "%s: the unit in a heading is used, not `unit`; change it there if it is wrong",
                     table->path);
    }
    /* Not "mw", which could be milli or mega. */
    if (column->has_unit || hs_heading_has_word(point->heading, "mw") ||
        hs_means(point->meaning, HS_HAS_UNIT, 0)) {
        return HS_OK;
    }
    HS_TRY(hs_table_column_bind(table, point, HS_POWER, "W", column, error));
    column->unit_assumed = true;
    return HS_OK;
}

static hs_status bind_columns(reader *r, hs_error *error) {
    hs_table *table = r->table;
    r->power = HS_NEW(&table->arena, power_column, r->points->count);
    HS_TRY(r->power != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    hs_clock *clock = &r->clock;
    const bool several_clocks = hs_clock_move_right(table, (hs_clock[]){r->clock});
    for (const hs_logged_point *point = r->points->at; point < r->points->at + r->points->count; point++) {
        power_column *power = &r->power[r->power_count];
        r->power_count += point->role == HS_ROLE_POWER || is_long(r);
        if (point->role != HS_ROLE_POWER) {
            continue;
        }
        const hs_clock own = several_clocks ? hs_clock_beside(table, *clock, point->column) : *clock;
        clock =
            own.columns[0] == clock->columns[0] ? clock : hs_arena_copy(&table->arena, &own, 1, sizeof own);
        power->clock = clock;
        HS_TRY(clock != NULL ? bind_power(r, point, &power->column, error) : HS_OUT_OF_MEMORY(error));
    }
    return HS_OK;
}

static hs_status list_key_columns(reader *r, hs_error *error) {
    r->key_columns = HS_NEW(&r->table->arena, size_t, r->table->column_count);
    r->key_count = 0;
    for (size_t i = 0; r->key_columns != NULL && i < r->table->column_count; i++) {
        const hs_role role = r->table->columns.at[i].role;
        r->key_columns[r->key_count] = i;
        r->key_count += role == HS_ROLE_CHANNEL || role == HS_ROLE_METRIC;
    }
    return r->key_columns != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status find_owners(reader *r, hs_error *error) {
    hs_table *table = r->table;
    const bool left_to_the_file = table->hints.channel_column == NULL && table->hints.channels == 0;
    HS_TRY(list_key_columns(r, error));
    r->interleaved = table->hints.channels;
    if (left_to_the_file && r->key_count == 0) {
        HS_TRY(hs_trace_count_interleaved(table, r->power[0].clock, r->power[0].column.index, &r->interleaved,
                                          error));
        if (r->interleaved > 1 && strcmp(table->layout->name, "nvidia-smi") != 0) {
            hs_notes_add(table->warnings,
                         "%s: rows come %zu at a time and are taken as that many channels; set `channels` or "
                         "`channel_column` to confirm or change that",
                         table->path, r->interleaved);
        }
    }
    for (hs_logged_point *owner = NULL;
         left_to_the_file && r->interleaved <= 1 && (owner = hs_table_find_turns(table)) != NULL;) {
        owner->role = HS_ROLE_CHANNEL;
        hs_points_warn_of_guess(&table->columns, owner, "channel_column");
    }
    return list_key_columns(r, error);
}

static hs_status prepare(reader *r, hs_error *error) {
    hs_table *table = r->table;
    r->channels->facts.format = table->layout->name;
    HS_TRY(hs_clock_choose(table, &r->clock, error));
    if (table->layout->is_dmon && table->hints.interval_s == 0 && r->clock.columns[0] == HS_NO_COLUMN) {
        table->hints.interval_s = 1;
        hs_notes_add(
            table->warnings,
            "%s: there is no time column, so readings are taken to be 1 s apart, as dmon takes them by "
            "default; set `interval` to confirm or change that",
            table->path);
    }
    HS_TRY(hs_clock_understand(table, false, &r->clock, error));
    HS_TRY(hs_trace_choose_columns(table, &r->points, error));
    HS_TRY(bind_columns(r, error));
    return find_owners(r, error);
}

/* Such as the row for the GPU "total". Under a heading like "statistic", the mean is the reading itself. */
static bool is_summary(const reader *r) {
    for (size_t i = 0; i < r->key_count; i++) {
        const hs_logged_point *column = &r->table->columns.at[r->key_columns[i]];
        const char *cell = hs_table_cell(r->table, column->column);
        const hs_traits summary = hs_means(column->meaning, 0, HS_SAYS_NAME | HS_HAS_UNKNOWN_WORD)
                                      ? HS_SAYS_SUMMARY
                                      : HS_SAYS_TOTAL | HS_SAYS_EXTREME;
        if (column->role == HS_ROLE_CHANNEL &&
            hs_means(hs_words_meaning(cell, strlen(cell)), summary, HS_HAS_UNKNOWN_WORD | HS_HAS_NUMBER)) {
            hs_notes_add(r->table->warnings, "%s: left out the rows of \"%s\", which sum up others",
                         r->table->path, cell);
            return true;
        }
    }
    return false;
}

/* The first of the `count` channels of the row's owner, which are added if it is new; SIZE_MAX for a summary.
 */
static hs_status find_channels(reader *r, const power_column *power, size_t count, size_t *first,
                               hs_error *error) {
    char key[1024];
    const size_t turn = r->interleaved > 1 ? r->timed_rows % r->interleaved : 0;
    memcpy(key, &turn, sizeof turn);
    size_t length = sizeof turn;
    for (size_t i = 0; i < r->key_count && length < sizeof key; i++) {
        const char *cell = hs_table_cell(r->table, r->key_columns[i]);
        const size_t size = strnlen(cell, sizeof key - length - 1);
        memcpy(key + length, cell, size);
        key[length + size] = '\0';
        length += size + 1;
    }
    const json_t *known = json_object_getn(r->owners, key, length);
    *first = known != NULL ? (size_t)json_integer_value(known) : r->channels->count;
    *first = known == NULL && is_summary(r) ? SIZE_MAX : *first;
    for (size_t i = 0; known == NULL && *first != SIZE_MAX && i < count; i++) {
        HS_TRY(
            hs_channels_add(r->channels, r->key_count == is_long(r) ? power[i].column.heading : NULL, error));
    }
    if (known == NULL &&
        json_object_setn_new_nocheck(r->owners, key, length, json_integer((json_int_t)*first)) != 0) {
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
    return strcmp(table->layout->name, "nvidia-smi") == 0 && table->row.count < table->sample[0].count;
}

/* Of `count` columns that share a clock. */
static hs_status read_cells(reader *r, power_column *power, size_t count, hs_moment moment,
                            hs_channel *channels, hs_error *error) {
    const double time_s = hs_moment_s(&moment) + (double)channels->rows++ * r->table->hints.interval_s;
    for (size_t i = 0; i < count; i++) {
        double power_W = NAN;
        HS_TRY(hs_table_column_value(r->table, &power[i].column, &power_W, error));
        if (!isnan(power_W)) {
            HS_TRY(hs_samples_add(&channels[i].samples, time_s, power_W, r->table->row.line, error));
        }
    }
    return HS_OK;
}

static hs_status read_row(reader *r, hs_error *error) {
    const hs_table *table = r->table;
    const hs_logged_point *point = is_long(r) ? hs_table_row_point(table) : NULL;
    if (is_long(r) && (point == NULL || point->role != HS_ROLE_POWER)) {
        return HS_OK;
    }
    if (is_cut_short(r)) {
        hs_line_list_add(&r->cut_short, table->row.line, table->row.line);
        return HS_OK;
    }
    power_column *power = point != NULL ? &r->power[point - r->points->at] : r->power;
    const size_t count = point != NULL ? 1 : r->power_count;
    size_t first = SIZE_MAX;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && power[end].clock == power[start].clock) {
            end++;
        }
        hs_moment moment;
        if (!hs_clock_read(table, power[start].clock, 0, &moment)) {
            continue;
        }
        if (first == SIZE_MAX) {
            HS_TRY(find_channels(r, power, count, &first, error));
            if (first == SIZE_MAX) {
                return HS_OK;
            }
            HS_TRY(r->interleaved > 1 && table->hints.channels == 0
                       ? check_in_step(r, r->timed_rows % r->interleaved, hs_moment_s(&moment), error)
                       : HS_OK);
            r->timed_rows++;
        }
        HS_TRY(
            read_cells(r, &power[start], end - start, moment, &r->channels->channels[first + start], error));
    }
    return HS_OK;
}

static hs_status read_table(reader *r, hs_error *error) {
    hs_table *table = r->table;
    HS_TRY(prepare(r, error));
    HS_TRY(hs_table_next(table, error));
    while (table->has_row) {
        HS_TRY(read_row(r, error));
        HS_TRY(hs_table_next(table, error));
    }
    r->channels->facts.rows = r->timed_rows;
    if (r->cut_short.span_count > 0) {
        hs_notes_add(table->warnings, "%s: left out %s, where a message or part of a row stands", table->path,
                     hs_line_list_show(&r->cut_short, "line").text);
    }
    for (const power_column *power = r->power; power < r->power + r->power_count; power++) {
        if (power->column.unit_assumed && power->column.has_bare_numbers) {
            hs_warn_watts_assumed(&r->channels->origin);
        }
        hs_table_column_warn(table, &power->column, "the reading before is held");
        HS_TRY(power->clock != NULL ? hs_clock_finish(table, power->clock, error) : HS_OK);
    }
    HS_TRY(hs_file_facts_add(&r->channels->facts, &table->columns, error));
    return hs_file_facts_add(&r->channels->facts, &table->names, error);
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
