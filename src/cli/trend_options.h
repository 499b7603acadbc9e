/* What `compare` and `fit` share: the options that tie a trend log to a scenario. */
#ifndef HS_CLI_TREND_OPTIONS_H
#define HS_CLI_TREND_OPTIONS_H

#include "cli/file_hints.h"
#include "study/fit/calibration.h"

extern const hs_option hs_option_measured;
extern const hs_option hs_option_match;
extern const hs_option hs_option_drive;
extern const hs_option hs_option_scored_from;
extern const hs_option hs_option_scored_to;
extern const hs_option hs_option_logged_units;
extern const hs_option hs_option_overlay;

/* Rows for a command's table. */
#define HS_TREND_OPTIONS                                                                                     \
    &hs_option_match, &hs_option_drive, &hs_option_scored_from, &hs_option_scored_to, &hs_option_overlay,    \
        &hs_option_logged_units, &hs_option_time_column, &hs_option_interval, &hs_option_date_order,         \
        &hs_option_decimal

/* Free the trend whether or not this succeeds. */
hs_status hs_call_read_trend(hs_call *call, const hs_scenario *scenario, hs_trend_log *trend,
                             hs_error *error);

/* Writes the page, if --report asks for one. `calibration` may be NULL. */
hs_status hs_call_write_overlay(const hs_call *call, const hs_comparison *comparison,
                                const hs_calibration *calibration, hs_error *error);

/* Says that it was written. */
void hs_call_mention_overlay(const hs_call *call);

/* Cuts "NAME=REST" at its first equals sign, for an option whose help shows that form. */
hs_status hs_call_pairing(hs_call *call, const hs_argument *argument, hs_pairing *pairing, hs_error *error);

#endif
