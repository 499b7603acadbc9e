/* Reads a variable of any size along its first dimension, a block of rows at a time. */
#ifndef HS_IO_RESULT_ROW_CACHE_H
#define HS_IO_RESULT_ROW_CACHE_H

#include "io/result/reader.h"

/* Start with `hs_row_cache cache = {result, variable}`, for a variable of numbers with a dimension. */
typedef struct {
    const hs_result *result;
    const hs_result_variable *variable;
    size_t block_rows; /* may be left 0, for blocks of about 2 MB */
    double *block;
    size_t first_row;
    size_t rows;
} hs_row_cache;

/* How many values a row holds. */
size_t hs_row_width(const hs_result_variable *variable);

/* `values` lasts until the next call. */
hs_status hs_row_cache_read(hs_row_cache *cache, size_t row, const double **values, hs_error *error);
void hs_row_cache_free(hs_row_cache *cache);

#endif
