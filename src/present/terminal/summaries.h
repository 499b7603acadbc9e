/* Results in the terminal. A sizing, a comparison or a fit goes straight to hs_print_sheet; these add to
   their JSON what a report would read from the result file. Warnings are left to the caller. */
#ifndef HS_PRESENT_TERMINAL_SUMMARIES_H
#define HS_PRESENT_TERMINAL_SUMMARIES_H

#include "present/figures/figures.h"
#include "present/terminal/layout.h"
#include "study/run.h"
#include "study/sweep/result.h"
#include "study/year/year.h"

void hs_print_run(const hs_terminal *terminal, const hs_run_result *run);
void hs_print_year(const hs_terminal *terminal, const hs_year_result *year);
hs_status hs_print_sweep(const hs_terminal *terminal, const hs_sweep_result *sweep, hs_error *error);

/* The lines that head a calibrated scenario. */
void hs_write_calibration_comment(FILE *stream, const json_t *fit, const char *log_path);

#endif
