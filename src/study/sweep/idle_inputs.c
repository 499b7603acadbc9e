#include "study/sweep/idle_inputs.h"

#include <string.h>

#include "base/numeric.h"
#include "study/scoped.h"
#include "study/sweep/case.h"

enum { MOST_REDRAWS = 12 };

#define ADVICE "check that the scenario uses it"

/* Warnings and reasons are left out, since they may quote the input. */
static bool have_same_results(const hs_case_row *one, const hs_case_row *other) {
    bool same = strcmp(hs_case_row_outcome(one), hs_case_row_outcome(other)) == 0;
    for (size_t i = 0; same && i < one->table->column_count; i++) {
        const double a = one->numbers[i];
        const double b = other->numbers[i];
        same = hs_column_is_input(&one->table->columns[i]) || a == b || (isnan(a) && isnan(b));
    }
    return same;
}

typedef enum { UNTRIED, IDLE, MOVES } finding;

static finding after_pair(finding so_far, const hs_case_row *one, const hs_case_row *other) {
    if (!have_same_results(one, other)) {
        return MOVES;
    }
    return hs_case_row_is_done(one) ? IDLE : so_far;
}

/* An input of `count` values moves on to its next after every `stride` cases. */
static hs_status compare_neighbours(const hs_journal *journal, size_t stride, size_t count, finding *found,
                                    hs_error *error) {
    for (size_t number = 0;
         stride > 0 && count > 1 && *found != MOVES && number < hs_journal_table(journal)->total; number++) {
        if (number / stride % count > 0) {
            HS_SCOPED(hs_case_row_free) hs_case_row one = {0};
            HS_SCOPED(hs_case_row_free) hs_case_row other = {0};
            HS_TRY(hs_journal_get(journal, number, &one, error));
            HS_TRY(hs_journal_get(journal, number - stride, &other, error));
            *found = after_pair(*found, &one, &other);
        }
    }
    return HS_OK;
}

hs_status hs_warn_of_idle_grid(const hs_journal *journal, hs_notes *warnings, hs_error *error) {
    const hs_case_table *table = hs_journal_table(journal);
    size_t stride = table->total;
    for (size_t i = 0; table->shards == 1 && i < table->column_count; i++) {
        const hs_case_column *input = &table->columns[i];
        const bool listed = input->role == HS_ROLE_LIST;
        const bool moves_with_last = input->role != HS_ROLE_GRID && i > 0 && input[-1].role == input->role;
        if (input->role >= HS_ROLE_SAMPLED || moves_with_last) {
            continue;
        }
        finding found = UNTRIED;
        stride = input->count > 0 ? stride / input->count : 0;
        HS_TRY(input->role != HS_ROLE_FAILURE
                   ? compare_neighbours(journal, stride, input->count, &found, error)
                   : HS_OK);
        if (found == IDLE) {
            hs_notes_add(warnings, "varying %s moved no result; " ADVICE,
                         listed ? "what the list of cases sets" : input->name);
        }
    }
    return HS_OK;
}

/* The draws come from the two ends of the distribution in turn, and work inwards. */
static hs_status redraw(const hs_sweep_plan *plan, const hs_journal *journal, const hs_axis *axis,
                        const hs_run_control *control, finding *found, hs_error *error) {
    const size_t redraws = hs_min_size(MOST_REDRAWS, 2 + plan->table.total / 8);
    for (size_t i = 0; i < redraws && *found != MOVES; i++) {
        const size_t number = i * plan->table.total / redraws;
        const double tail = (0.1 + (double)(i - i % 2)) / (double)(2 * redraws);
        const hs_case_change change = {&axis->variable, hs_axis_draw(axis, i % 2 == 0 ? tail : 1 - tail)};
        HS_SCOPED(hs_case_row_free) hs_case_row drawn = {0};
        HS_SCOPED(hs_case_row_free) hs_case_row redrawn = {0};
        HS_TRY(hs_journal_get(journal, number, &drawn, error));
        HS_TRY(hs_case_row_create(&plan->table, number, &redrawn, error));
        HS_TRY(hs_sweep_case_run(plan, &change, HS_INNER_CONTROL(control), &redrawn, error));
        *found = after_pair(*found, &drawn, &redrawn);
    }
    return HS_OK;
}

hs_status hs_warn_of_idle_draws(const hs_sweep_plan *plan, const hs_journal *journal,
                                const hs_run_control *control, hs_notes *warnings, hs_error *error) {
    for (const hs_axis *axis = plan->axes; plan->table.shards == 1 && axis < plan->axes + plan->axis_count;
         axis++) {
        finding found = UNTRIED;
        HS_TRY(axis->sampled ? redraw(plan, journal, axis, control, &found, error) : HS_OK);
        if (found == IDLE) {
            hs_notes_add(warnings,
                         "varying %s moved no result in the cases that were run again with other values of "
                         "it; " ADVICE,
                         axis->variable.path);
        }
    }
    return HS_OK;
}
