/* A year's figures, its levers and its ride-through, for the terminal. */
#ifndef HS_PRESENT_YEAR_SUMMARY_H
#define HS_PRESENT_YEAR_SUMMARY_H

#include "present/terminal.h"
#include "study/year_levers.h"
#include "study/year_ride.h"

void hs_print_year(const hs_terminal *terminal, const hs_year *year);
void hs_print_levers(const hs_terminal *terminal, const hs_levers *levers, const hs_year *year);
void hs_print_rides(const hs_terminal *terminal, const hs_rides *rides, const hs_year *year);

#endif
