#include "present/terminal/size_summary.h"

#include "present/terminal/grid.h"

static hs_shown show(const hs_terminal *terminal, const hs_size *size, double value) {
    return hs_show(size->variable.parameter->quantity, value, terminal->units);
}

/* A pass and the failure beside it must not read alike, nor one be rounded across the border. */
static hs_shown show_at_border(const hs_terminal *terminal, const hs_size *size, double value) {
    const bool has_border = size->pass != NULL && size->failure != NULL;
    const double tolerance = has_border ? fabs(size->pass->value - size->failure->value) / 20 : INFINITY;
    return hs_show_within(size->variable.parameter->quantity, value, tolerance, terminal->units);
}

static void print_answer(const hs_terminal *terminal, const hs_size *size) {
    const bool is_tank = size->loop != HS_NONE;
    const hs_shown low = show(terminal, size, size->low);
    const hs_shown high = show(terminal, size, size->high);
    hs_terminal_break(terminal);
    hs_terminal_put(terminal, HS_STRONG, "%s: ", size->variable.path);
    if (size->answer == HS_ANSWER_NONE && is_tank) {
        hs_terminal_line(terminal, HS_BAD, "no tank is enough");
    } else if (size->answer == HS_ANSWER_NONE) {
        hs_terminal_line(terminal, HS_BAD, "no value from %s to %s passes", low.text, high.text);
    } else if (size->answer == HS_ANSWER_ANY && is_tank) {
        hs_terminal_line(terminal, HS_GOOD, "no tank is needed");
    } else if (size->answer == HS_ANSWER_ANY) {
        hs_terminal_line(terminal, HS_GOOD, "every value tried from %s to %s passes", low.text, high.text);
    } else {
        hs_terminal_line(terminal, HS_GOOD, "at %s %s", size->answer == HS_ANSWER_SMALLEST ? "least" : "most",
                         show_at_border(terminal, size, size->value).text);
    }
}

static void print_evidence(const hs_terminal *terminal, const hs_size *size) {
    hs_grid grid = {.align = "lrl"};
    if (size->pass != NULL && size->failure != NULL) {
        hs_grid_cell(&grid, HS_NORMAL, "Passes at");
        hs_grid_cell(&grid, HS_NORMAL, "%s", show_at_border(terminal, size, size->pass->value).text);
        hs_grid_cell(&grid, HS_NORMAL, "Simulated for %s.%s%s%s",
                     hs_show(HS_DURATION, size->pass->simulated_s, terminal->units).text,
                     isnan(size->ready_s) ? "" : " Ready for another outage at ",
                     isnan(size->ready_s) ? ""
                                          : hs_show(HS_DURATION, round(size->ready_s), terminal->units).text,
                     isnan(size->ready_s) ? "" : ".");
    }
    if (size->failure != NULL) {
        const bool failed = size->failure->verdict == HS_VERDICT_FAIL;
        hs_grid_cell(&grid, HS_NORMAL, "%s", failed ? "Fails at" : "Inconclusive at");
        hs_grid_cell(&grid, HS_NORMAL, "%s", show_at_border(terminal, size, size->failure->value).text);
        if (failed) {
            hs_grid_cell(&grid, HS_NORMAL, "%s", size->failure->reason);
        } else {
            hs_grid_cell(&grid, HS_NORMAL, "Simulated for %s. %s",
                         hs_show(HS_DURATION, size->failure->simulated_s, terminal->units).text,
                         size->failure->reason);
        }
    }
    if (size->failure != NULL && size->failure->start != NULL) {
        HS_GRID_ROW(&grid, "Worst hour", size->failure->start);
    }
    if (!isnan(size->variable.given.number)) {
        HS_GRID_ROW(&grid, "The scenario has", show(terminal, size, size->variable.given.number).text);
    }
    hs_grid_flush(&grid, terminal);
}

static void print_hand_formula(const hs_terminal *terminal, const hs_size *size) {
    hs_grid grid = {.align = "lrl"};
    hs_terminal_break(terminal);
    hs_grid_cell(&grid, HS_NORMAL, "Hand formula");
    hs_grid_cell(&grid, HS_NORMAL, "%s", show(terminal, size, size->hand_volume_m3).text);
    hs_grid_cell(&grid, HS_NORMAL, "%s for %s, over heat capacity x rise x efficiency",
                 hs_show_cooling(size->hand_load_W, terminal->units).text,
                 hs_show(HS_DURATION, size->hand_time_s, terminal->units).text);
    for (const hs_size_difference *each = size->differences;
         each < size->differences + size->difference_count; each++) {
        if (fabs(each->volume_m3) > 5e-4 * size->hand_volume_m3) {
            hs_grid_cell(&grid, HS_NORMAL, "  %s", each->cause);
            hs_grid_cell(&grid, HS_NORMAL, "%c%s", each->volume_m3 < 0 ? '-' : '+',
                         show(terminal, size, fabs(each->volume_m3)).text);
            hs_grid_cell(&grid, HS_FAINT, "%s", each->words);
        }
    }
    if (size->answer != HS_ANSWER_NONE) {
        const bool undisturbed = size->difference_count == 0 && size->answer == HS_ANSWER_ANY;
        HS_GRID_ROW(&grid, "Simulated", show_at_border(terminal, size, size->value).text,
                    undisturbed ? "the scenario's events do not take this loop's cooling away for long" : "");
    }
    hs_grid_flush(&grid, terminal);
}

void hs_print_sizing(const hs_terminal *terminal, const char *title, const hs_sizing *sizing) {
    hs_terminal_line(terminal, HS_STRONG, "%s", title != NULL ? title : "Sizing");
    for (const hs_size *size = sizing->sizes; size < sizing->sizes + sizing->count; size++) {
        print_answer(terminal, size);
        print_evidence(terminal, size);
        if (!isnan(size->hand_volume_m3)) {
            print_hand_formula(terminal, size);
        }
    }
}
