#include "present/terminal/text_chart.h"

#include "base/numeric.h"

enum { ROWS = 16, MOST_COLUMNS = 61, TICKS = 5, LABEL_WIDTH = 9, MARGINS = 19 };

static long row_of(const hs_text_chart *chart, double value) {
    return lround(hs_clamp((value - chart->low) / (chart->high - chart->low) * (ROWS - 1), -1, ROWS));
}

static double value_at(const hs_text_chart *chart, const hs_text_curve *curve, double share) {
    const double place = share * (double)(chart->point_count - 1);
    const size_t before = hs_min_size((size_t)place, chart->point_count - 2);
    return hs_between(curve->values[before], curve->values[before + 1], place - (double)before);
}

static const hs_text_level *level_in(const hs_text_chart *chart, long row) {
    for (size_t i = 0; i < chart->level_count; i++) {
        if (row_of(chart, chart->levels[i].value) == row) {
            return &chart->levels[i];
        }
    }
    return NULL;
}

static const hs_text_curve *curve_through(const hs_text_chart *chart, long row, double share) {
    for (size_t i = chart->curve_count; i-- > 0;) {
        if (row_of(chart, value_at(chart, &chart->curves[i], share)) == row) {
            return &chart->curves[i];
        }
    }
    return NULL;
}

static void print_row(const hs_text_chart *chart, const hs_terminal *terminal, long row, size_t columns) {
    const hs_text_level *level = level_in(chart, row);
    const bool labelled = level != NULL || row == 0;
    const hs_shown label =
        hs_show(chart->quantity, level != NULL ? level->value : chart->low, terminal->units);
    hs_terminal_put(terminal, HS_FAINT, "%*s %s", LABEL_WIDTH - 1, labelled ? label.text : "",
                    labelled ? "┤" : "│");
    int blanks = 0;
    for (size_t column = 0; column < columns; column++) {
        const hs_text_curve *curve = curve_through(chart, row, (double)column / (double)(columns - 1));
        if (curve == NULL && level == NULL) {
            blanks++;
            continue;
        }
        hs_terminal_put(terminal, curve != NULL ? curve->style : HS_FAINT, "%*s%s", blanks, "",
                        curve != NULL ? curve->mark : "╌");
        blanks = 0;
    }
    if (level != NULL) {
        hs_terminal_put(terminal, HS_FAINT, " %s", level->label);
    }
    hs_terminal_break(terminal);
}

static void print_time_axis(const hs_text_chart *chart, const hs_terminal *terminal, size_t spacing) {
    hs_terminal_put(terminal, HS_FAINT, "%*s└", LABEL_WIDTH, "");
    for (size_t column = 0; column <= TICKS * spacing; column++) {
        hs_terminal_put(terminal, HS_FAINT, "%s", column % spacing == 0 ? "┬" : "─");
    }
    hs_terminal_break(terminal);
    hs_terminal_put(terminal, HS_FAINT, "%*s", LABEL_WIDTH + 1, "");
    for (int tick = 0; tick < TICKS; tick++) {
        hs_terminal_put(terminal, HS_FAINT, "%-*g ", (int)spacing - 1, chart->end_s * tick / TICKS);
    }
    hs_terminal_line(terminal, HS_FAINT, "%g s", chart->end_s);
}

void hs_text_chart_print(const hs_text_chart *chart, const hs_terminal *terminal) {
    const double room = hs_clamp((double)terminal->columns - MARGINS - 1, 4 * TICKS, MOST_COLUMNS - 1);
    const size_t spacing = (size_t)room / TICKS;
    for (long row = ROWS - 1; row >= 0; row--) {
        print_row(chart, terminal, row, TICKS * spacing + 1);
    }
    print_time_axis(chart, terminal, spacing);
    hs_terminal_put(terminal, HS_NORMAL, "%*s", LABEL_WIDTH - 2, "");
    for (const hs_text_curve *curve = chart->curves; curve < chart->curves + chart->curve_count; curve++) {
        hs_terminal_put(terminal, curve->style, "   %s %s", curve->mark, curve->label);
    }
    hs_terminal_break(terminal);
}
