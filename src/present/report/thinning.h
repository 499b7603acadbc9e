/* Thins a long series for drawing. Its rows are split into equal spans, and each keeps its lowest and its
   highest value at their own times, so no peak is lost or moved. */
#ifndef HS_PRESENT_REPORT_THINNING_H
#define HS_PRESENT_REPORT_THINNING_H

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
    double time_s;
    double value;
} hs_sample;

typedef struct {
    size_t rows;
    size_t added;
    size_t span_count;
    struct hs_span *spans;
    hs_sample first;
    hs_sample last;
} hs_thinning;

/* The span that a row falls in. No span is empty while `spans` is at most `rows`. */
static inline size_t hs_span_of(size_t row, size_t rows, size_t spans) {
    return row * spans / rows;
}

/* False when memory runs out. */
bool hs_thinning_begin(hs_thinning *thinning, size_t rows, size_t spans, hs_arena *arena);

/* Once for each row, in order. */
void hs_thinning_add(hs_thinning *thinning, hs_sample sample);

/* Fills `kept`, which has room for 2 x spans + 2, and returns their number. The first and last rows are
   always among them. A span with nothing but NaN keeps one, which leaves a gap in a line. */
size_t hs_thinning_finish(const hs_thinning *thinning, hs_sample *kept);

#endif
