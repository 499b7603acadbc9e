#include "io/result/chunk_packer.h"

#include <assert.h>
#include <libdeflate.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"

typedef struct {
    size_t plain_size;
    size_t size;
    unsigned char bytes[2 * HS_CHUNK_BYTES];
} packed_chunk;

struct hs_chunk_packer {
    struct libdeflate_compressor *compressor;
    unsigned char shuffled[HS_CHUNK_BYTES];
    packed_chunk latest;
    packed_chunk zeros; /* kept, because counts of throttled GPUs are mostly this */
};

hs_chunk_packer *hs_chunk_packer_create(void) {
    hs_chunk_packer *packer = calloc(1, sizeof *packer);
    if (packer != NULL) {
        packer->compressor = libdeflate_alloc_compressor(HS_DEFLATE_LEVEL);
    }
    if (packer != NULL && packer->compressor == NULL) {
        free(packer);
        return NULL;
    }
    return packer;
}

void hs_chunk_packer_free(hs_chunk_packer *packer) {
    if (packer != NULL) {
        libdeflate_free_compressor(packer->compressor);
        free(packer);
    }
}

static bool is_all_zeros(const hs_chunk *chunk) {
    const size_t bytes = chunk->filled_columns * chunk->value_size;
    for (size_t row = 0; row < chunk->rows; row++) {
        const unsigned char *values = chunk->first + row * chunk->row_bytes;
        if (values[0] != 0 || memcmp(values, values + 1, bytes - 1) != 0) {
            return false;
        }
    }
    return true;
}

/* The first bytes of all values, then the second bytes, and so on. `size` is a constant where this is
 * inlined. */
HS_INLINED void shuffle_values(const hs_chunk *chunk, size_t size, unsigned char *shuffled) {
    const size_t plane = chunk->rows * chunk->columns;
    const size_t filled = chunk->filled_columns;
    for (size_t row = 0; row < chunk->rows; row++) {
        const unsigned char *from = chunk->first + row * chunk->row_bytes;
        unsigned char *to = shuffled + row * chunk->columns;
#pragma omp simd
        for (size_t i = 0; i < filled; i++) {
#pragma GCC unroll 8
            for (size_t byte = 0; byte < size; byte++) {
                to[byte * plane + i] = from[i * size + byte];
            }
        }
    }
}

static void shuffle(const hs_chunk *chunk, unsigned char *shuffled) {
    if (chunk->value_size == sizeof(float)) {
        shuffle_values(chunk, sizeof(float), shuffled);
    } else {
        shuffle_values(chunk, sizeof(double), shuffled);
    }
}

const void *hs_chunk_pack(hs_chunk_packer *packer, const hs_chunk *chunk, size_t *packed_size) {
    const size_t plain_size = chunk->rows * chunk->columns * chunk->value_size;
    assert(plain_size <= HS_CHUNK_BYTES);
    const bool zeros = is_all_zeros(chunk);
    packed_chunk *packed = zeros ? &packer->zeros : &packer->latest;
    if (!zeros || packed->plain_size != plain_size) {
        if (chunk->filled_columns < chunk->columns) {
            memset(packer->shuffled, 0, plain_size);
        }
        shuffle(chunk, packer->shuffled);
        packed->plain_size = plain_size;
        packed->size = libdeflate_zlib_compress(packer->compressor, packer->shuffled, plain_size,
                                                packed->bytes, sizeof packed->bytes);
    }
    *packed_size = packed->size;
    return packed->bytes;
}
