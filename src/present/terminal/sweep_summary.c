#include "present/terminal/sweep_summary.h"

#include <string.h>

#include "io/json/json.h"
#include "present/terminal/record_table.h"
#include "present/terminal/sweep_cells.h"

enum { MOST_CASES = 64, MOST_RANKED = 20, MOST_GROUPS = 40, MOST_INFLUENCES = 3 };

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const hs_case_column *column_named(const hs_case_table *table, const char *name) {
    const size_t index = hs_case_table_find(table, name);
    return index != HS_NO_SUCH_COLUMN ? &table->columns[index] : NULL;
}

static void print_counts(const hs_terminal *terminal, const hs_case_table *table, json_t *counts) {
    if (table->shards > 1) {
        hs_terminal_put(terminal, HS_NORMAL, "Shard %zu/%zu, ", table->shard, table->shards);
    }
    const size_t count = hs_case_table_count(table);
    hs_terminal_put(terminal, HS_NORMAL, "%s case%s", hs_show_count((double)count).text,
                    count == 1 ? "" : "s");
    const char *separator = ": ";
    const char *outcome = NULL;
    json_t *value = NULL;
    json_object_foreach (counts, outcome, value) {
        if (json_number_value(value) > 0) {
            hs_terminal_put(terminal, HS_NORMAL, "%s%s %s", separator,
                            hs_show_count(json_number_value(value)).text,
                            strcmp(outcome, "none") == 0 ? "without requirements" : outcome);
            separator = ", ";
        }
    }
    hs_terminal_break(terminal);
}

static hs_status list_case(void *cases, hs_case_row *row, hs_error *error) {
    json_t *json = json_object();
    hs_json_set_count(json, "case", row->number);
    hs_json_set(json, "inputs", hs_case_cells_json(row, HS_ROLE_GRID, HS_ROLE_SAMPLED));
    hs_json_set_text(json, "verdict", hs_case_row_outcome(row));
    hs_json_set(json, "results", hs_case_cells_json(row, HS_ROLE_HEADLINE, HS_ROLE_HEADLINE));
    return json_array_append_new(cases, json) == 0 ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status print_every_case(const hs_terminal *terminal, const hs_journal *journal, hs_error *error) {
    json_t *cases = json_array();
    const hs_status status = hs_journal_visit(journal, list_case, cases, error);
    hs_terminal_break(terminal);
    hs_print_cases(terminal, hs_journal_table(journal), cases, MOST_CASES);
    json_decref(cases);
    return status;
}

static void add_probability(hs_grid *grid, const json_t *probability) {
    hs_grid_cell(grid, HS_NORMAL, probability != NULL ? "%.3g %% (%.3g to %.3g)" : "-",
                 100 * number_at(probability, "value"), 100 * number_at(probability, "low"),
                 100 * number_at(probability, "high"));
}

static void print_probabilities(const hs_terminal *terminal, const hs_case_table *table,
                                const json_t *groups) {
    const json_t *first = json_array_get(groups, 0);
    json_t *inputs = json_object_get(first, "inputs");
    json_t *outcomes = json_object_get(first, "probability");
    const size_t columns = json_object_size(inputs) + json_object_size(outcomes);
    if (json_object_size(outcomes) == 0 || columns > HS_GRID_MOST_COLUMNS) {
        return;
    }
    char align[HS_GRID_MOST_COLUMNS + 1] = "";
    memset(align, 'r', columns);
    hs_grid grid = {.align = align};
    const char *key = NULL;
    json_t *unused = NULL;
    json_object_foreach (inputs, key, unused) {
        hs_grid_cell(&grid, HS_FAINT, "%s", key);
    }
    json_object_foreach (outcomes, key, unused) {
        hs_grid_cell(&grid, HS_FAINT, "%s", key);
    }
    for (size_t i = 0; i < hs_min_size(json_array_size(groups), MOST_GROUPS); i++) {
        const json_t *group = json_array_get(groups, i);
        json_object_foreach (inputs, key, unused) {
            hs_grid_value(&grid, terminal, column_named(table, key),
                          json_object_get(json_object_get(group, "inputs"), key));
        }
        json_object_foreach (outcomes, key, unused) {
            add_probability(&grid, json_object_get(json_object_get(group, "probability"), key));
        }
    }
    hs_terminal_heading(terminal, "Probability, with its 95 % confidence interval");
    hs_grid_flush(&grid, terminal);
}

static void print_percentiles(const hs_terminal *terminal, const hs_case_table *table, json_t *percentiles) {
    static const char *const levels[] = {"min", "p5", "p50", "p95", "max"};
    hs_grid grid = {.align = "lrrrrrr"};
    HS_GRID_HEADINGS(&grid, "", "least", "5 %", "median", "95 %", "most", "samples");
    const char *name = NULL;
    json_t *figures = NULL;
    json_object_foreach (percentiles, name, figures) {
        const hs_case_column *column = column_named(table, name);
        hs_grid_cell(&grid, HS_NORMAL, "%s", hs_column_words(column).text);
        for (size_t i = 0; i < HS_COUNT_OF(levels); i++) {
            hs_grid_value(&grid, terminal, column, json_object_get(figures, levels[i]));
        }
        hs_grid_cell(&grid, HS_FAINT, "%s", hs_show_count(number_at(figures, "count")).text);
    }
    hs_terminal_heading(terminal, "Percentiles");
    hs_grid_flush(&grid, terminal);
}

static const char *direction(const json_t *influence) {
    const double correlation = number_at(influence, "rank_correlation");
    if (fabs(correlation) < 0.1 || number_at(influence, "variance_share") < 0.005) {
        return "";
    }
    return correlation > 0 ? "raises it" : "lowers it";
}

static void print_sensitivity(const hs_terminal *terminal, const hs_case_table *table, json_t *sensitivity) {
    hs_grid grid = {.align = "llrl"};
    const char *name = NULL;
    json_t *influences = NULL;
    json_object_foreach (sensitivity, name, influences) {
        const hs_case_column *column = column_named(table, name);
        const hs_shown words = column != NULL ? hs_column_words(column) : (hs_shown){"failing"};
        for (size_t i = 0; i < hs_min_size(json_array_size(influences), MOST_INFLUENCES); i++) {
            const json_t *influence = json_array_get(influences, i);
            hs_grid_cell(&grid, HS_NORMAL, "%s", i == 0 ? words.text : "");
            hs_grid_cell(&grid, HS_NORMAL, "%s", json_string_value(json_object_get(influence, "input")));
            hs_grid_cell(&grid, HS_NORMAL, "%.0f %%", 100 * number_at(influence, "variance_share"));
            hs_grid_cell(&grid, HS_FAINT, "%s", direction(influence));
        }
    }
    hs_terminal_heading(terminal, "What matters most, as the share of the variance that each explains alone");
    hs_grid_flush(&grid, terminal);
}

static void print_statistics(const hs_terminal *terminal, const hs_case_table *table, const json_t *groups) {
    print_probabilities(terminal, table, groups);
    if (json_array_size(groups) > 1) {
        hs_terminal_line(
            terminal, HS_FAINT,
            "  --json has all %zu combinations, each with its percentiles and what matters most.",
            json_array_size(groups));
        return;
    }
    json_t *percentiles = json_object_get(json_array_get(groups, 0), "percentiles");
    json_t *sensitivity = json_object_get(json_array_get(groups, 0), "sensitivity");
    if (json_object_size(percentiles) > 0) {
        print_percentiles(terminal, table, percentiles);
    }
    if (json_object_size(sensitivity) > 0) {
        print_sensitivity(terminal, table, sensitivity);
    }
}

hs_status hs_print_sweep(const hs_terminal *terminal, const char *title, const hs_sweep_result *result,
                         hs_error *error) {
    const hs_case_table *table = hs_journal_table(result->journal);
    const json_t *ranking = json_object_get(result->outcome.json, "ranking");
    const json_t *statistics = json_object_get(result->outcome.json, "statistics");
    if (title != NULL && title[0] != '\0') {
        hs_terminal_line(terminal, HS_STRONG, "%s", title);
    }
    print_counts(terminal, table, json_object_get(result->outcome.json, "counts"));
    if (json_array_size(ranking) > 0) {
        hs_terminal_heading(terminal,
                            json_array_size(ranking) > MOST_RANKED ? "The worst, by harm" : "By harm");
        hs_print_cases(terminal, table, ranking, MOST_RANKED);
    }
    if (json_array_size(statistics) > 0) {
        print_statistics(terminal, table, statistics);
    }
    if (json_array_size(ranking) > 0 || json_array_size(statistics) > 0) {
        return HS_OK;
    }
    if (hs_case_table_count(table) > MOST_CASES) {
        hs_terminal_line(terminal, HS_FAINT,
                         "Too many to list; `heatsoak export` and `heatsoak report` show them.");
        return HS_OK;
    }
    return print_every_case(terminal, result->journal, error);
}
