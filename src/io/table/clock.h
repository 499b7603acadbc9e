/* The time of each row of a table, from one column or from several. */
#ifndef HS_IO_TABLE_CLOCK_H
#define HS_IO_TABLE_CLOCK_H

#include "base/line_list.h"
#include "io/table/table.h"
#include "io/table/timestamp.h"

typedef enum {
    HS_CLOCK_STEADY,  /* rows are `interval` apart */
    HS_CLOCK_ELAPSED, /* a number, from any origin */
    HS_CLOCK_MINUTES, /* the same as mm:ss */
    HS_CLOCK_EPOCH,   /* a number that stands for a date: Unix time, or a spreadsheet's count of days */
    HS_CLOCK_STAMP,   /* text, perhaps with the date in a column of its own */
    HS_CLOCK_PARTS    /* a column each for month, day and hour, and perhaps year, minute and second */
} hs_clock_form;

enum { HS_CLOCK_MOST_COLUMNS = 6 };

typedef struct {
    hs_clock_form form;
    size_t
        columns[HS_CLOCK_MOST_COLUMNS]; /* time, date and AM or PM, or the parts; HS_NO_COLUMN where absent */
    double unit_s;
    double epoch_s;
    bool is_hhmm; /* 0130 beside a date */
    bool day_first;
    bool year_first; /* of two digits */
    double zone_s;   /* of the times as they are read, ahead of UTC; NaN if the file does not say */

    bool started;
    double first_zone_s;
    double latest_clock_s;
    hs_line_list unread;
} hs_clock;

/* Gives the role of time to the columns that have it, if any do. */
hs_status hs_clock_choose(hs_table *table, hs_clock *clock, hs_error *error);

/* Works out how a chosen clock is written, and refuses a table with neither a time nor an `interval`. Call
   before reading rows: settling the order of day and month may take a pass through the file. `needs_dates` is
   for a caller that cares which day it is, and not only how much time has passed. */
hs_status hs_clock_understand(hs_table *table, bool needs_dates, hs_clock *clock, hs_error *error);

/* Some logs give each point a time column of its own. Moves a clock that has read nothing to the next such
   column, if there is one. */
bool hs_clock_move_right(const hs_table *table, hs_clock *clock);

/* The clock of such a log's column: the nearest to its left. */
hs_clock hs_clock_beside(hs_table *table, hs_clock clock, size_t column);

/* The current row's time, in the first row's time zone. False, and noted, if the row has none. A steady
   clock goes by `earlier`, the number of readings before this one. */
bool hs_clock_read(const hs_table *table, hs_clock *clock, size_t earlier, hs_moment *moment);

/* Warns of the rows that had no time, or refuses the file if none had. */
hs_status hs_clock_finish(const hs_table *table, const hs_clock *clock, hs_error *error);

#endif
