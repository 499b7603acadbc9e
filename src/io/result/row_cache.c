#include "io/result/row_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"

enum { BLOCK_VALUES = 1 << 18 };

size_t hs_row_width(const hs_result_variable *variable) {
    return variable->count > 0 ? variable->count / variable->shape[0] : 0;
}

static hs_status load_block(hs_row_cache *cache, size_t row, hs_error *error) {
    const hs_result_variable *variable = cache->variable;
    const size_t width = hs_row_width(variable);
    if (width == 0 || row >= variable->shape[0]) {
        return HS_REFUSE(error, "%s: `%s` lacks row %zu", cache->result->path, variable->name, row);
    }
    const size_t most_rows =
        hs_min_size(cache->block_rows > 0 ? cache->block_rows : BLOCK_VALUES / width + 1, variable->shape[0]);
    if (cache->block == NULL) {
        cache->block = calloc(most_rows * width, sizeof *cache->block);
        if (cache->block == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
    }
    const size_t start[HS_MOST_RANK] = {row};
    size_t count[HS_MOST_RANK];
    memcpy(count, variable->shape, sizeof count);
    count[0] = hs_min_size(most_rows, variable->shape[0] - row);
    cache->rows = 0;
    HS_TRY(hs_result_read(cache->result, variable, start, count, cache->block, error));
    cache->first_row = row;
    cache->rows = count[0];
    return HS_OK;
}

hs_status hs_row_cache_read(hs_row_cache *cache, size_t row, const double **values, hs_error *error) {
    if (row < cache->first_row || row >= cache->first_row + cache->rows) {
        HS_TRY(load_block(cache, row, error));
    }
    *values = cache->block + (row - cache->first_row) * hs_row_width(cache->variable);
    return HS_OK;
}

void hs_row_cache_free(hs_row_cache *cache) {
    free(cache->block);
    *cache = (hs_row_cache){0};
}
