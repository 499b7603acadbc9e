#include "study/sweep/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "io/json/json.h"
#include "io/result/sweep_file.h"
#include "study/scoped.h"

/* The first measure that differs decides. Each is a sum over the results with its key. */
static const char *const MEASURES[] = {
    "gpus_shut_down", "first_power_loss_s", "gpus_throttled", "verdict",    "given_verdict",
    "breach_ahead_s", "gpu_hours_lost",     "over_limit_s",   "gpu_peak_C", "supply_peak_C"};

enum { MEASURE_COUNT = HS_COUNT_OF(MEASURES), MOST_LISTED = 100 };

typedef struct {
    float measures[MEASURE_COUNT];
    uint32_t number;
    double stands_for;
} harm;

typedef struct {
    harm *harms;
    size_t count;
    size_t *measure_of; /* each column; MEASURE_COUNT for none */
    size_t most;        /* that are wanted, if there is room for only twice as many */
} harm_list;

static double amount(const hs_case_row *row, size_t column) {
    const char *key = row->table->columns[column].key;
    if (strstr(key, "verdict") != NULL) {
        return 2 * (strcmp(row->texts[column], "fail") == 0) +
               (strcmp(row->texts[column], "inconclusive") == 0);
    }
    if (isnan(row->numbers[column])) {
        return 0;
    }
    return strcmp(key, "first_power_loss_s") == 0 || strcmp(key, "breach_ahead_s") == 0
               ? 1
               : row->numbers[column];
}

/* False when memory runs out. */
static bool begin_list(harm_list *list, const hs_case_table *table, size_t room, hs_arena *arena) {
    list->harms = HS_NEW(arena, harm, room);
    list->measure_of = HS_NEW(arena, size_t, table->column_count);
    for (size_t i = 0; list->measure_of != NULL && i < table->column_count; i++) {
        size_t m = hs_column_is_input(&table->columns[i]) ? MEASURE_COUNT : 0;
        while (m < MEASURE_COUNT && strcmp(table->columns[i].key, MEASURES[m]) != 0) {
            m++;
        }
        list->measure_of[i] = m;
    }
    return list->harms != NULL && list->measure_of != NULL;
}

/* A case that did not run to its end may hide anything. */
static void add_harm(harm_list *list, const hs_case_row *row) {
    double sums[MEASURE_COUNT] = {hs_case_row_is_done(row) ? 0 : INFINITY};
    for (size_t i = 0; i < row->table->column_count; i++) {
        if (list->measure_of[i] < MEASURE_COUNT) {
            sums[list->measure_of[i]] += amount(row, i);
        }
    }
    harm *weighed = &list->harms[list->count++];
    weighed->number = (uint32_t)row->number;
    weighed->stands_for = fmax(hs_case_row_number(row, "stands_for"), 1);
    for (size_t m = 0; m < MEASURE_COUNT; m++) {
        /* So that rounding does not part identical equipment. */
        weighed->measures[m] = (float)round(100 * sums[m]);
    }
}

static hs_status weigh(void *context, hs_case_row *row, hs_error *error) {
    (void)error;
    harm_list *list = context;
    if (hs_case_row_is_done(row)) {
        add_harm(list, row);
    }
    return HS_OK;
}

static int compare_harm(const harm *a, const harm *b) {
    for (size_t m = 0; m < MEASURE_COUNT; m++) {
        if (a->measures[m] != b->measures[m]) {
            return a->measures[m] > b->measures[m] ? -1 : 1;
        }
    }
    return 0;
}

static int worst_first(const void *left, const void *right) {
    const harm *a = left;
    const harm *b = right;
    const int order = compare_harm(a, b);
    return order != 0 ? order : (a->number > b->number) - (a->number < b->number);
}

static hs_status list_case(const hs_journal *journal, size_t number, size_t alike, json_t *ranking,
                           hs_error *error) {
    HS_SCOPED(hs_case_row_free) hs_case_row row;
    HS_TRY(hs_journal_get(journal, number, &row, error));
    json_t *json = json_object();
    hs_json_set_count(json, "case", number);
    hs_json_set_count(json, "alike", alike);
    hs_json_set(json, "inputs", hs_case_cells_json(&row, HS_ROLE_GRID, HS_ROLE_DRAW));
    hs_json_set_text(json, "verdict", hs_case_row_text(&row, "verdict"));
    hs_json_set(json, "results", hs_case_cells_json(&row, HS_ROLE_HEADLINE, HS_ROLE_ASKED_FOR));
    (void)json_array_append_new(ranking, json);
    return HS_OK;
}

hs_status hs_sweep_rank(const hs_journal *journal, uint32_t *ranks, json_t *summary, hs_error *error) {
    json_t *ranking = json_object_get(summary, "ranking");
    size_t rows = 0;
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    const hs_case_table *table = hs_journal_table(journal);
    harm_list list = {0};
    HS_TRY(begin_list(&list, table, table->total, &arena) ? hs_journal_visit(journal, weigh, &list, error)
                                                          : HS_OUT_OF_MEMORY(error));
    qsort(list.harms, list.count, sizeof(harm), worst_first);
    for (size_t first = 0, end = 0; first < list.count; first = end) {
        double equals = 0;
        for (; end < list.count && compare_harm(&list.harms[first], &list.harms[end]) == 0; end++) {
            ranks[list.harms[end].number] = (uint32_t)first + 1;
            equals += list.harms[end].stands_for;
        }
        HS_TRY(rows++ < MOST_LISTED
                   ? list_case(journal, list.harms[first].number, (size_t)equals - 1, ranking, error)
                   : HS_OK);
    }
    hs_json_set_count(summary, "ranks_unlisted", rows - json_array_size(ranking));
    return HS_OK;
}

static void keep_worst(harm_list *list) {
    qsort(list->harms, list->count, sizeof(harm), worst_first);
    list->count = hs_min_size(list->count, list->most);
}

static hs_status sift(void *context, hs_case_row *row, hs_error *error) {
    (void)error;
    harm_list *list = context;
    add_harm(list, row);
    if (list->count == 2 * list->most) {
        keep_worst(list);
    }
    return HS_OK;
}

hs_status hs_sweep_find_worst(const hs_result *result, const hs_case_table *table, size_t most,
                              json_t *numbers, hs_error *error) {
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    harm_list list = {.most = most};
    HS_TRY(begin_list(&list, table, 2 * most, &arena) ? hs_sweep_file_visit(result, table, sift, &list, error)
                                                      : HS_OUT_OF_MEMORY(error));
    keep_worst(&list);
    for (size_t i = 0; i < list.count; i++) {
        (void)json_array_append_new(numbers, json_integer(list.harms[i].number));
    }
    return HS_OK;
}
