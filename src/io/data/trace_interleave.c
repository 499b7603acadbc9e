/* Without an index column, nvidia-smi writes a row for each GPU in turn, and then waits. */
#include "base/numeric.h"
#include "io/data/trace_columns.h"
#include "io/table/heading.h"

enum { MOST_ROWS = 400, MOST_INTERLEAVED = 72 };

typedef struct {
    size_t count;
    double time_s[MOST_ROWS];
    double power[MOST_ROWS];
} first_rows;

static void look_ahead(const hs_table *table, hs_clock clock, size_t power_column, first_rows *rows) {
    hs_table view = *table;
    rows->count = 0;
    for (size_t i = 0; i < table->sample_count && rows->count < MOST_ROWS; i++) {
        view.row = table->sample[i];
        hs_moment moment;
        if (hs_clock_read(&view, &clock, i, &moment)) {
            hs_number number;
            (void)hs_number_parse(hs_table_cell(&view, power_column), table->decimal, &number);
            rows->power[rows->count] = number.value;
            rows->time_s[rows->count++] = hs_moment_s(&moment);
        }
    }
}

static double step_s(const first_rows *rows, size_t to) {
    return fabs(rows->time_s[to] - rows->time_s[to - 1]);
}

/* Whether nearly every group of `size` rows ends in a wait well beyond any inside it. */
static bool comes_in_bursts(const first_rows *rows, size_t size) {
    size_t groups = 0;
    size_t bursts = 0;
    double longest_inside_s = 0;
    for (size_t end = size; end < rows->count; end += size) {
        double inside_s = 0;
        for (size_t i = end - size + 1; i < end; i++) {
            inside_s = hs_max(inside_s, step_s(rows, i));
        }
        groups++;
        bursts += step_s(rows, end) > 2 * inside_s;
        longest_inside_s = hs_max(longest_inside_s, inside_s);
    }
    return (groups >= 3 || (groups > 0 && longest_inside_s == 0)) && 10 * bursts >= 9 * groups;
}

static double mean_change(const first_rows *rows, size_t lag) {
    double sum = 0;
    for (size_t i = lag; i < rows->count; i++) {
        const double change = fabs(rows->power[i] - rows->power[i - lag]);
        sum += isnan(change) ? 0 : change;
    }
    return sum / (double)(rows->count - lag);
}

/* Polled without a wait, GPUs still show in that a row is more like the one `size` back than the last. */
static size_t period_of_values(const first_rows *rows) {
    for (size_t size = 2; size <= MOST_INTERLEAVED && 5 * size <= rows->count; size++) {
        if (3 * mean_change(rows, size) < mean_change(rows, 1)) {
            return size;
        }
    }
    return 1;
}

hs_status hs_trace_count_interleaved(const hs_table *table, const hs_clock *clock, size_t power_column,
                                     size_t *count, hs_error *error) {
    first_rows rows;
    look_ahead(table, *clock, power_column, &rows);
    for (*count = 2; *count <= MOST_INTERLEAVED; ++*count) {
        if (comes_in_bursts(&rows, *count)) {
            return HS_OK;
        }
    }
    *count = 1;
    const size_t period =
        hs_heading_has(table->headings[power_column], "powerdraw") ? period_of_values(&rows) : 1;
    if (period > 1) {
        return HS_REFUSE(
            error,
            "%s: the rows seem to take %zu GPUs in turn, but the times do not show it; set `channels` "
            "to the number of GPUs",
            table->path, period);
    }
    return HS_OK;
}
