#include "present/calibration.h"

#include <math.h>

#include "present/terminal/grid.h"
#include "present/terminal/record_table.h"

HS_PRINTF(4)
static void add_cell(hs_labelled_row *row, const char *heading, char align, const char *format, ...) {
    hs_text text = hs_text_in(row->cells[row->count].text, sizeof row->cells[0].text);
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(&text, format, arguments);
    va_end(arguments);
    row->headings[row->count] = heading;
    row->align[row->count++] = align;
    row->align[row->count] = '\0';
}

static void add_signed(hs_labelled_row *row, const char *heading, hs_quantity kind, double value,
                       hs_unit_system units) {
    add_cell(row, heading, 'r', "%s%s", value < 0 ? "-" : "+", hs_show(kind, fabs(value), units).text);
}

void hs_misfit_row(const hs_comparison *comparison, const hs_comparison *before, size_t channel,
                   hs_unit_system units, hs_labelled_row *row) {
    const hs_channel *measured = &comparison->trend->channels[channel];
    const hs_misfit *misfit = &comparison->misfits[channel];
    const hs_quantity kind = hs_error_quantity(measured->quantity);
    row->count = 0;
    add_cell(row, "signal", 'l', "%s", measured->name);
    add_cell(row, "readings", 'r', "%s", hs_show_count((double)misfit->readings).text);
    if (before != NULL) {
        add_cell(row, "RMSE before", 'r', "%s", hs_show(kind, before->misfits[channel].rmse, units).text);
    }
    add_cell(row, "RMSE", 'r', "%s", hs_show(kind, misfit->rmse, units).text);
    add_signed(row, "bias", kind, misfit->bias, units);
    add_signed(row, "peak error", kind, misfit->peak, units);
    add_cell(row, "at", 'r', "%s", hs_show(HS_DURATION, misfit->peak_time_s, units).text);
    add_cell(row, "CV(RMSE)", 'r', isnan(misfit->cv_rmse) ? "none" : "%.2f %%", 100 * misfit->cv_rmse);
}

void hs_unknown_row(const hs_unknown *unknown, hs_unit_system units, hs_labelled_row *row) {
    static const char *const findings[] = {
        [HS_AT_BOUND] = "at a bound", [HS_CONFOUNDED] = "confounded", [HS_UNDETERMINED] = "not determined"};
    const hs_quantity kind = unknown->quantity;
    row->count = 0;
    add_cell(row, "setting", 'l', "%s", unknown->path.text);
    add_cell(row, "was", 'r', "%s", hs_show(kind, unknown->start, units).text);
    add_cell(row, "fitted", 'r', "%s", hs_show(kind, unknown->value, units).text);
    if (unknown->finding == HS_DETERMINED) {
        add_cell(row, "95 % interval", 'l', "%s to %s", hs_show(kind, unknown->interval.low, units).text,
                 hs_show(kind, unknown->interval.high, units).text);
    } else {
        add_cell(row, "95 % interval", 'l', "%s", findings[unknown->finding]);
    }
}

static void advise_on_partners(const hs_calibration *calibration, size_t index, hs_text *text) {
    const hs_unknown *unknown = &calibration->unknowns[index];
    for (size_t k = 0; k < index; k++) {
        if (calibration->unknowns[k].confounded_with[index]) {
            return;
        }
    }
    hs_text_add(text, "The log cannot tell %s", unknown->path.text);
    const char *joint = " from ";
    for (size_t k = 0; k < calibration->unknown_count; k++) {
        if (unknown->confounded_with[k]) {
            hs_text_add(text, "%s%s", joint, calibration->unknowns[k].path.text);
            joint = " and ";
        }
    }
    hs_text_add(text, ": other combinations of their values fit it as well. Fix one of them, or measure "
                      "something that only one of them changes.");
}

hs_phrase hs_unknown_advice(const hs_calibration *calibration, size_t index) {
    const hs_unknown *unknown = &calibration->unknowns[index];
    hs_phrase advice = {""};
    hs_text text = hs_text_in(advice.text, sizeof advice.text);
    if (unknown->finding == HS_CONFOUNDED) {
        advise_on_partners(calibration, index, &text);
    } else if (unknown->finding == HS_AT_BOUND) {
        hs_text_add(&text,
                    "%s ended at one of its bounds. Widen them, or look for something else that the "
                    "scenario has wrong.",
                    unknown->path.text);
    } else if (unknown->finding == HS_UNDETERMINED) {
        hs_text_add(&text,
                    "Within its bounds, %s changes what was measured by less than the errors do. Leave it "
                    "out, or use a test in which it matters.",
                    unknown->path.text);
    }
    return advice;
}

const char *hs_calibration_verdict(const hs_calibration *calibration) {
    if (!calibration->converged) {
        return "The search had not come to rest";
    }
    return hs_calibration_is_conclusive(calibration) ? "The log determines every setting"
                                                     : "The log does not determine every setting";
}

static void add_row(hs_grid *grid, const hs_labelled_row *row) {
    const bool first = grid->cell_count == 0;
    grid->align = row->align;
    for (size_t i = 0; first && i < row->count; i++) {
        hs_grid_cell(grid, HS_FAINT, "%s", row->headings[i]);
    }
    for (size_t i = 0; i < row->count; i++) {
        hs_grid_cell(grid, HS_NORMAL, "%s", row->cells[i].text);
    }
}

static void print_misfits(const hs_terminal *terminal, const hs_comparison *comparison,
                          const hs_comparison *before) {
    hs_grid grid = {0};
    hs_labelled_row row;
    hs_terminal_line(terminal, HS_STRONG, "Model less measurement");
    for (size_t i = 0; i < comparison->trend->channel_count; i++) {
        hs_misfit_row(comparison, before, i, terminal->units, &row);
        add_row(&grid, &row);
    }
    hs_grid_flush(&grid, terminal);
}

void hs_print_comparison(const hs_terminal *terminal, const hs_comparison *comparison) {
    print_misfits(terminal, comparison, NULL);
}

void hs_print_calibration(const hs_terminal *terminal, const hs_calibration *calibration) {
    const bool conclusive = hs_calibration_is_conclusive(calibration);
    hs_terminal_line(terminal, conclusive ? HS_GOOD : HS_CAUTION, "%s. %s.",
                     conclusive ? "Calibrated" : "Inconclusive", hs_calibration_verdict(calibration));
    hs_terminal_break(terminal);
    hs_grid grid = {0};
    hs_labelled_row row;
    for (size_t j = 0; j < calibration->unknown_count; j++) {
        hs_unknown_row(&calibration->unknowns[j], terminal->units, &row);
        add_row(&grid, &row);
    }
    hs_grid_flush(&grid, terminal);
    hs_terminal_break(terminal);
    for (size_t j = 0; j < calibration->unknown_count; j++) {
        const hs_phrase advice = hs_unknown_advice(calibration, j);
        if (advice.text[0] != '\0') {
            hs_terminal_wrap(terminal, HS_CAUTION, 0, advice.text);
            hs_terminal_break(terminal);
        }
    }
    print_misfits(terminal, &calibration->after, &calibration->before);
}

/* Through a terminal, which lets no line end in a name close the comment. */
void hs_write_calibration_comment(FILE *stream, const hs_calibration *calibration, const char *log_path) {
    const hs_terminal plain = {.stream = stream};
    hs_labelled_row row;
    hs_terminal_line(&plain, HS_NORMAL, "# Fitted to %s by `heatsoak fit`, with 95 %% intervals:", log_path);
    for (size_t j = 0; j < calibration->unknown_count; j++) {
        hs_unknown_row(&calibration->unknowns[j], HS_UNITS_SI, &row);
        hs_terminal_line(&plain, HS_NORMAL, "#   %s: %s", calibration->unknowns[j].path.text,
                         row.cells[row.count - 1].text);
    }
    hs_terminal_break(&plain);
}
