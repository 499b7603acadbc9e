#include "study/sweep/statistics.h"

#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

#include "base/numeric.h"
#include "base/random.h"
#include "io/json/json.h"
#include "study/scoped.h"

static const double Z_95 = 1.959963984540054;

enum { FEWEST_SAMPLES = 8, MOST_BINS = 50 };

/* Wilson's score interval at 95 %, which stays honest when an outcome is seen never or always. */
static hs_range probability_interval(size_t count, size_t samples) {
    const double seen = (double)count;
    const double n = (double)samples;
    const double centre = (seen + Z_95 * Z_95 / 2) / (n + Z_95 * Z_95);
    const double reach = Z_95 * sqrt(seen * (n - seen) / n + Z_95 * Z_95 / 4) / (n + Z_95 * Z_95);
    return (hs_range){count == 0 ? 0 : centre - reach, count == samples ? 1 : centre + reach};
}

/* Whether the samples, which rise, take each value twice on average. */
static bool has_few_values(const double *inputs, size_t count) {
    size_t values = 1;
    for (size_t i = 1; i < count; i++) {
        values += inputs[i] != inputs[i - 1];
    }
    return 2 * values <= count;
}

/* `inputs` rise. Equal ones share a bin, and the variance that bins would explain by chance is taken off.
   Neighbours share one too, unless their order means nothing or each value has samples enough of its own. */
static double variance_share(const double *inputs, const double *outputs, size_t count, bool ordered) {
    const size_t per_bin = ordered && !has_few_values(inputs, count)
                               ? count / hs_min_size((size_t)sqrt((double)count), MOST_BINS)
                               : 1;
    const double mean = gsl_stats_mean(outputs, 1, count);
    const double total = gsl_stats_tss_m(outputs, 1, count, mean);
    double between = 0;
    double bins = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = hs_min_size(first + per_bin, count);
        while (end < count && inputs[end] == inputs[end - 1]) {
            end++;
        }
        between += (double)(end - first) * hs_square(gsl_stats_mean(outputs + first, 1, end - first) - mean);
        bins++;
    }
    const double by_chance = (bins - 1) * (total - between) / ((double)count - bins);
    return bins < (double)count ? hs_clamp((between - by_chance) / total, 0, 1) : NAN;
}

/* Differences in the last few digits are rounding, and belong to no input. */
static bool varies(const double *values, size_t count) {
    const double low = gsl_stats_min(values, 1, count);
    const double high = gsl_stats_max(values, 1, count);
    return high - low > 1e-9 * hs_max(fabs(low), fabs(high));
}

typedef struct {
    /* The share of the output's variance that knowing the input alone would remove: the first-order Sobol
       index, estimated from the means of bins of the input. */
    double variance_share;
    double rank_correlation; /* Spearman's */
} input_effect;

/* Leaves out samples with a NaN. Both figures are NaN if too few are left, or either side never varies. */
static hs_status influence_of(const double *inputs, const double *outputs, size_t count, bool ordered,
                              input_effect *influence, hs_error *error) {
    double *x = calloc(4 * count + 1, sizeof *x);
    if (x == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    double *y = x + count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        x[kept] = inputs[i];
        y[kept] = outputs[i];
        kept += isfinite(inputs[i]) && isfinite(outputs[i]);
    }
    *influence = (input_effect){NAN, NAN};
    if (kept >= FEWEST_SAMPLES && varies(x, kept) && varies(y, kept)) {
        gsl_sort2(x, 1, y, 1, kept);
        *influence = (input_effect){variance_share(x, y, kept, ordered),
                                    gsl_stats_spearman(x, 1, y, 1, kept, y + count)};
    }
    free(x);
    return HS_OK;
}

enum { FAIL, INCONCLUSIVE, THROTTLE, SHUTDOWN, OUTCOMES };

/* The samples of one group that ran. */
typedef struct {
    const hs_case_table *table;
    json_t *statistics;
    double **values; /* by column; NULL for one that is neither sampled nor a headline */
    double *failed;  /* 1 or 0 */
    double *scratch;
    size_t count;
    size_t outcomes[OUTCOMES];
    bool judged;
    bool has_gpus;
} group;

static json_t *probability_json(size_t count, size_t samples) {
    const hs_range interval = probability_interval(count, samples);
    json_t *json = json_object();
    hs_json_set_count(json, "count", count);
    hs_json_set_number(json, "value", (double)count / (double)samples);
    hs_json_set_number(json, "low", interval.low);
    hs_json_set_number(json, "high", interval.high);
    return json;
}

static json_t *probabilities_json(const group *self) {
    static const char *const names[OUTCOMES] = {"fail", "inconclusive", "throttle", "shutdown"};
    json_t *json = json_object();
    for (size_t i = 0; i < OUTCOMES; i++) {
        if (i < THROTTLE ? self->judged : self->has_gpus) {
            hs_json_set(json, names[i], probability_json(self->outcomes[i], self->count));
        }
    }
    return json;
}

/* NULL if no sample has a value. */
static json_t *percentiles_json(const group *self, const double *values) {
    static const struct {
        const char *key;
        double share;
    } levels[] = {{"min", 0},    {"p5", 0.05},  {"p25", 0.25}, {"p50", 0.5},
                  {"p75", 0.75}, {"p95", 0.95}, {"p99", 0.99}, {"max", 1}};
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        self->scratch[count] = values[i];
        count += isfinite(values[i]) != 0;
    }
    if (count == 0) {
        return NULL;
    }
    gsl_sort(self->scratch, 1, count);
    json_t *json = json_object();
    hs_json_set_count(json, "count", count);
    hs_json_set_number(json, "mean", gsl_stats_mean(self->scratch, 1, count));
    for (size_t i = 0; i < HS_COUNT_OF(levels); i++) {
        hs_json_set_number(json, levels[i].key,
                           gsl_stats_quantile_from_sorted_data(self->scratch, 1, count, levels[i].share));
    }
    return json;
}

static void insert_by_share(json_t *list, const hs_case_column *input, input_effect influence) {
    size_t place = 0;
    while (place < json_array_size(list) &&
           json_number_value(json_object_get(json_array_get(list, place), "variance_share")) >=
               influence.variance_share) {
        place++;
    }
    json_t *json = json_object();
    hs_json_set_text(json, "input", input->name);
    hs_json_set_number(json, "variance_share", influence.variance_share);
    hs_json_set_number(json, "rank_correlation", hs_column_is_text(input) ? NAN : influence.rank_correlation);
    (void)json_array_insert_new(list, place, json);
}

static hs_status add_sensitivity(const group *self, json_t *sensitivity, const char *name,
                                 const double *outputs, hs_error *error) {
    for (size_t i = 0; i < self->table->column_count; i++) {
        input_effect influence = {NAN, NAN};
        HS_TRY(self->table->columns[i].role == HS_ROLE_SAMPLED
                   ? influence_of(self->values[i], outputs, self->count,
                                  !hs_column_is_text(&self->table->columns[i]), &influence, error)
                   : HS_OK);
        if (!isnan(influence.variance_share)) {
            if (json_object_get(sensitivity, name) == NULL) {
                hs_json_set(sensitivity, name, json_array());
            }
            insert_by_share(json_object_get(sensitivity, name), &self->table->columns[i], influence);
        }
    }
    return HS_OK;
}

static hs_status sum_up_group(const group *self, const hs_case_row *last, hs_error *error) {
    json_t *json = json_object();
    hs_json_set_count(json, "first_case", last->number + 1 - self->table->samples);
    hs_json_set(json, "inputs", hs_case_cells_json(last, HS_ROLE_GRID, HS_ROLE_FAILURE));
    hs_json_set_count(json, "samples", self->count);
    hs_json_set(json, "probability", probabilities_json(self));
    hs_json_set(json, "percentiles", json_object());
    hs_json_set(json, "sensitivity", json_object());
    if (json_array_append_new(self->statistics, json) != 0) {
        return HS_OUT_OF_MEMORY(error);
    }
    json_t *sensitivity = json_object_get(json, "sensitivity");
    HS_TRY(add_sensitivity(self, sensitivity, "fail", self->failed, error));
    for (size_t i = 0; i < self->table->column_count; i++) {
        const hs_case_column *column = &self->table->columns[i];
        if (column->role >= HS_ROLE_HEADLINE) {
            hs_json_set(json_object_get(json, "percentiles"), column->name,
                        percentiles_json(self, self->values[i]));
            HS_TRY(add_sensitivity(self, sensitivity, column->name, self->values[i], error));
        }
    }
    return HS_OK;
}

static void add_sample(group *self, const hs_case_row *row) {
    for (size_t i = 0; i < self->table->column_count; i++) {
        /* Any number serves for a text, as long as equal texts get equal ones. */
        if (self->values[i] != NULL) {
            self->values[i][self->count] = hs_column_is_text(&self->table->columns[i])
                                               ? (double)hs_key_text(0, row->texts[i])
                                               : row->numbers[i];
        }
    }
    const char *verdict = hs_case_row_text(row, "verdict");
    self->failed[self->count++] = strcmp(verdict, "fail") == 0;
    self->outcomes[FAIL] += strcmp(verdict, "fail") == 0;
    self->outcomes[INCONCLUSIVE] += strcmp(verdict, "inconclusive") == 0;
    self->outcomes[THROTTLE] += hs_case_row_number(row, "gpus_throttled") > 0;
    self->outcomes[SHUTDOWN] += hs_case_row_number(row, "gpus_shut_down") > 0;
    self->judged = self->judged || strcmp(verdict, "none") != 0;
    self->has_gpus = self->has_gpus || hs_case_row_number(row, "gpus") > 0;
}

static hs_status take_row(void *context, hs_case_row *row, hs_error *error) {
    group *self = context;
    if (hs_case_row_is_done(row)) {
        add_sample(self, row);
    }
    if ((row->number + 1) % self->table->samples != 0) {
        return HS_OK;
    }
    HS_TRY(sum_up_group(self, row, error));
    self->count = 0;
    self->judged = self->has_gpus = false;
    memset(self->outcomes, 0, sizeof self->outcomes);
    return HS_OK;
}

static bool make_room(group *self, hs_arena *arena) {
    const hs_case_table *table = self->table;
    self->values = HS_NEW(arena, double *, table->column_count);
    self->failed = HS_NEW(arena, double, table->samples);
    self->scratch = HS_NEW(arena, double, table->samples);
    bool made = self->values != NULL && self->failed != NULL && self->scratch != NULL;
    for (size_t i = 0; made && i < table->column_count; i++) {
        if (table->columns[i].role == HS_ROLE_SAMPLED || table->columns[i].role >= HS_ROLE_HEADLINE) {
            self->values[i] = HS_NEW(arena, double, table->samples);
            made = self->values[i] != NULL;
        }
    }
    return made;
}

hs_status hs_sweep_statistics(const hs_journal *journal, json_t *statistics, hs_error *error) {
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    group self = {.table = hs_journal_table(journal), .statistics = statistics};
    return make_room(&self, &arena) ? hs_journal_visit(journal, take_row, &self, error)
                                    : HS_OUT_OF_MEMORY(error);
}
