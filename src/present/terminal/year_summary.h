/* A year's figures, its levers and its ride-through, for the terminal. */
#ifndef HS_PRESENT_TERMINAL_YEAR_SUMMARY_H
#define HS_PRESENT_TERMINAL_YEAR_SUMMARY_H

#include "present/terminal/terminal.h"
#include "study/year/levers.h"
#include "study/year/ride.h"

void hs_print_year(const hs_terminal *terminal, const hs_year *year);
void hs_print_levers(const hs_terminal *terminal, const hs_levers *levers, const hs_year *year);
void hs_print_rides(const hs_terminal *terminal, const hs_rides *rides, const hs_year *year);

#endif
