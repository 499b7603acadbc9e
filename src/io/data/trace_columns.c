#include "io/data/trace_columns.h"

#include <ctype.h>
#include <string.h>

#include "io/table/heading.h"

static const char *const OWNERS =
    "index idx id gpu gpuid gpuindex gpuidx uuid gpuuuid pcibusid gpubusid serial entity "
    "entityid device deviceid node nodeid nodename host hostname server instance cdu "
    "cduid rack rackid channel series metric";
static const char *const NOT_A_DRAW = "limit cap max min state management violation factor setpoint";

/* Ways to pick columns, from the surest to the last resort. */
typedef enum { NAMED_EXACTLY, NAMED_IN_PART, NVIDIA_DRAW, SAYS_POWER, SAYS_TOTAL_POWER, ANY_NUMBERS } rule;

/* A column that never repeats a cell numbers the rows instead. */
static bool names_an_owner(const hs_table *table, size_t column) {
    if (!hs_heading_is(table->headings[column], OWNERS) ||
        hs_heading_unit(table->headings[column], HS_POWER, &(hs_conversion){0})) {
        return false;
    }
    if (!hs_heading_is(table->headings[column], "index idx id")) {
        return true;
    }
    const char *first = hs_record_cell(&table->sample[0], column);
    for (size_t i = 1; i < table->sample_count; i++) {
        if (strcmp(hs_record_cell(&table->sample[i], column), first) == 0) {
            return true;
        }
    }
    return false;
}

static bool says_power(const hs_table *table, size_t column) {
    const char *heading = table->headings[column];
    hs_number first;
    (void)hs_number_parse(hs_record_cell(&table->sample[0], column), table->decimal, &first);
    hs_conversion ignored;
    return (hs_heading_has(heading, "power pwr") || hs_heading_unit(heading, HS_POWER, &ignored) ||
            hs_unit_find(HS_POWER, first.unit, &ignored)) &&
           !hs_heading_has_word(heading, NOT_A_DRAW);
}

static bool fits(const hs_table *table, size_t column, rule how) {
    const char *heading = table->headings[column];
    const char *name = table->hints.column;
    switch (how) {
    case NAMED_EXACTLY:
        return strcmp(heading, name) == 0 ||
               strcmp(hs_heading_name(heading).text, hs_heading_squeeze(name).text) == 0;
    case NAMED_IN_PART:
        return strstr(hs_heading_squeeze(heading).text, hs_heading_squeeze(name).text) != NULL;
    case NVIDIA_DRAW:
        return hs_heading_is(heading, "powerdraw powerdrawinstant powerdrawaverage") &&
               hs_table_is_numeric(table, column);
    case SAYS_POWER:
        return says_power(table, column) && !hs_heading_has_word(heading, "total sum");
    case SAYS_TOTAL_POWER:
        return says_power(table, column);
    default:
        return hs_table_is_numeric(table, column) && !hs_heading_has_any_unit(heading) &&
               !hs_heading_has(heading, "temp util clock mem energy") &&
               (heading[0] != '\0' || table->header == NULL);
    }
}

/* Headings of one measure differ only in their digits, or in Prometheus labels. */
static hs_heading_key measure_of(const char *heading) {
    hs_heading_key key = {{0}};
    size_t kept = 0;
    for (; *heading != '\0' && *heading != '{' && kept + 1 < sizeof key.text; heading++) {
        if (isalpha((unsigned char)*heading)) {
            key.text[kept++] = (char)tolower((unsigned char)*heading);
        }
    }
    return key;
}

static bool hold_one_measure(const hs_table *table, const hs_trace_columns *columns) {
    const hs_heading_key first = measure_of(table->headings[columns->power[0]]);
    for (size_t i = 1; i < columns->power_count; i++) {
        if (strcmp(measure_of(table->headings[columns->power[i]]).text, first.text) != 0) {
            return false;
        }
    }
    return columns->power_count == 1 || table->header != NULL;
}

static hs_status find_power(const hs_table *table, const hs_clock *clock, hs_trace_columns *columns,
                            hs_error *error) {
    const bool named = table->hints.column != NULL;
    const rule last = named ? NAMED_IN_PART : ANY_NUMBERS;
    for (rule how = named ? NAMED_EXACTLY : NVIDIA_DRAW; how <= last && columns->power_count == 0; how++) {
        for (size_t i = 0; i < table->column_count; i++) {
            const bool one_is_enough = how == NVIDIA_DRAW && columns->power_count > 0;
            if (!hs_clock_uses(clock, i) && fits(table, i, how) &&
                !hs_heading_is(table->headings[i], "index idx id") && !names_an_owner(table, i) &&
                (!one_is_enough || hs_heading_is(table->headings[i], "powerdraw"))) {
                columns->power[one_is_enough ? 0 : columns->power_count++] = i;
            }
        }
    }
    if (columns->power_count == 0) {
        return hs_table_refuse_columns(
            table, named ? "no heading contains what `column` says" : "no column holds power; set `column`",
            error);
    }
    if (!named && !hold_one_measure(table, columns)) {
        return hs_table_refuse_columns(table,
                                       "several columns could hold the power; set `column` to a heading, "
                                       "to a part that the wanted ones share, or to \"*\" for all",
                                       error);
    }
    return HS_OK;
}

hs_status hs_trace_columns_find(hs_table *table, const hs_clock *clock, hs_trace_columns *columns,
                                hs_error *error) {
    *columns = (hs_trace_columns){.power = HS_NEW(&table->arena, size_t, table->column_count),
                                  .owner = HS_NEW(&table->arena, size_t, table->column_count)};
    if (columns->power == NULL || columns->owner == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < table->column_count && table->hints.channels == 0; i++) {
        if (names_an_owner(table, i)) {
            columns->owner[columns->owner_count++] = i;
        }
    }
    return find_power(table, clock, columns, error);
}
