/* A value against time, read from a file: a column of a trend log, or one GPU of a power trace. */
#ifndef HS_BASE_SERIES_H
#define HS_BASE_SERIES_H

#include <stddef.h>

typedef struct {
    size_t count;   /* at least 1 */
    double *time_s; /* rising strictly */
    double *value;
} hs_series;

/* The last sample at or before `time_s`, or the first if there is none. */
size_t hs_series_find(const hs_series *series, double time_s);

/* Straight lines between samples, and level beyond both ends. */
double hs_series_at(const hs_series *series, double time_s);

void hs_series_free(hs_series *series);

#endif
