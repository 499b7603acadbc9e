/* What a user can say about a data file. */
#ifndef HS_SCHEMA_FILE_HINTS_H
#define HS_SCHEMA_FILE_HINTS_H

#include <stdbool.h>
#include <stddef.h>

/* The hints that are text. Each is a scenario key of the same name beside the file's name, and this option.
   A column is given by its heading or its position. */
#define HS_TEXT_HINTS(HINT)                                                                                  \
    HINT(column, "--column")                                                                                 \
    HINT(time_column, "--time-column")                                                                       \
    HINT(channel_column, "--channel-column")                                                                 \
    HINT(metric_column, "--metric-column")                                                                   \
    HINT(value_column, "--value-column")                                                                     \
    HINT(wet_bulb_column, "--wet-bulb-column")                                                               \
    HINT(dew_point_column, "--dew-point-column")                                                             \
    HINT(humidity_column, "--humidity-column")                                                               \
    HINT(pressure_column, "--pressure-column")                                                               \
    HINT(cdu_column, "--cdu-column")                                                                         \
    HINT(rack_column, "--rack-column")                                                                       \
    HINT(host_column, "--host-column")                                                                       \
    HINT(hosts, "--hosts")                                                                                   \
    HINT(unit, "--unit")                                                                                     \
    HINT(time_unit, "--time-unit")                                                                           \
    HINT(time_zone, "--time-zone")                                                                           \
    HINT(date_order, "--date-order")                                                                         \
    HINT(decimal, "--decimal")

/* Zeroes leave everything to the file, as does a duration that is NaN. */
typedef struct {
#define HS_HINT_FIELD(key, option) const char *key;
    HS_TEXT_HINTS(HS_HINT_FIELD)
#undef HS_HINT_FIELD
    double interval_s;    /* between rows, in place of a time column */
    size_t channels;      /* rows that make up one reading, when no column says whose each is */
    double longest_gap_s; /* in weather, that may be filled in */
    bool has_altitude;
    double altitude_m;
} hs_file_hints;

#endif
