#include "present/report/thinning.h"

#include "base/numeric.h"

struct hs_span {
    bool begun;
    hs_sample low;
    hs_sample high;
};

bool hs_thinning_begin(hs_thinning *thinning, size_t rows, size_t spans, hs_arena *arena) {
    *thinning = (hs_thinning){.rows = rows, .span_count = hs_min_size(spans, rows)};
    thinning->spans = HS_NEW(arena, struct hs_span, thinning->span_count);
    return thinning->spans != NULL;
}

void hs_thinning_add(hs_thinning *thinning, hs_sample sample) {
    struct hs_span *span =
        &thinning->spans[hs_span_of(thinning->added, thinning->rows, thinning->span_count)];
    if (!span->begun || isnan(span->low.value)) {
        *span = (struct hs_span){true, sample, sample};
    } else if (sample.value < span->low.value) {
        span->low = sample;
    } else if (sample.value > span->high.value) {
        span->high = sample;
    }
    if (thinning->added++ == 0) {
        thinning->first = sample;
    }
    thinning->last = sample;
}

static size_t keep(hs_sample *kept, size_t count, hs_sample sample) {
    if (count == 0 || sample.time_s > kept[count - 1].time_s) {
        kept[count++] = sample;
    }
    return count;
}

size_t hs_thinning_finish(const hs_thinning *thinning, hs_sample *kept) {
    size_t count = keep(kept, 0, thinning->first);
    for (const struct hs_span *span = thinning->spans; span < thinning->spans + thinning->span_count;
         span++) {
        const bool rises = span->low.time_s < span->high.time_s;
        count = keep(kept, count, rises ? span->low : span->high);
        count = keep(kept, count, rises ? span->high : span->low);
    }
    return keep(kept, count, thinning->last);
}
