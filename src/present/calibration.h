/* Comparisons and fits for people. The terminal and the page show the same cells. */
#ifndef HS_PRESENT_CALIBRATION_H
#define HS_PRESENT_CALIBRATION_H

#include "present/terminal/terminal.h"
#include "study/fit/calibration.h"

enum { HS_CALIBRATION_MOST_COLUMNS = 9 };

typedef struct {
    char text[HS_MESSAGE_SIZE];
} hs_phrase;

typedef struct {
    size_t count;
    const char *headings[HS_CALIBRATION_MOST_COLUMNS];
    char align[HS_CALIBRATION_MOST_COLUMNS + 1];
    hs_phrase cells[HS_CALIBRATION_MOST_COLUMNS];
} hs_labelled_row;

/* One channel's errors. `before` is NULL unless they come from a fit. */
void hs_misfit_row(const hs_comparison *comparison, const hs_comparison *before, size_t channel,
                   hs_unit_system units, hs_labelled_row *row);

void hs_unknown_row(const hs_unknown *unknown, hs_unit_system units, hs_labelled_row *row);

/* Why a setting is not determined, and what to do about it. Empty if it is, or if an earlier setting's advice
   covers it. */
hs_phrase hs_unknown_advice(const hs_calibration *calibration, size_t index);

const char *hs_calibration_verdict(const hs_calibration *calibration);

void hs_print_comparison(const hs_terminal *terminal, const hs_comparison *comparison);
void hs_print_calibration(const hs_terminal *terminal, const hs_calibration *calibration);

/* The lines that head a calibrated scenario. */
void hs_write_calibration_comment(FILE *stream, const hs_calibration *calibration, const char *log_path);

#endif
