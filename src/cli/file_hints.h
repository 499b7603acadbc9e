/* The options that settle an ambiguous data file, for every command that reads one. */
#ifndef HS_CLI_FILE_HINTS_H
#define HS_CLI_FILE_HINTS_H

#include "cli/call.h"
#include "io/data/data_files.h"

extern const hs_option hs_option_column;
extern const hs_option hs_option_time_column;
extern const hs_option hs_option_unit;
extern const hs_option hs_option_interval;
extern const hs_option hs_option_date_order;
extern const hs_option hs_option_decimal;

/* Rows for a command's table. */
#define HS_FILE_HINT_OPTIONS                                                                                 \
    &hs_option_column, &hs_option_time_column, &hs_option_unit, &hs_option_interval, &hs_option_date_order,  \
        &hs_option_decimal

/* A further row, for a command that reads power traces. */
extern const hs_option hs_option_channels;

hs_file_hints hs_call_file_hints(const hs_call *call);

#endif
