#include "io/result/chunk_packer.h"

#include <assert.h>
#include <libdeflate.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"

enum { MEMOS = 32, MEMO_BYTES = 16 << 10 };

/* A chunk whose rows are all alike. Many signals hold still for long, and so give the same one again.
   Not packing those anew saves about a tenth of the instructions of a whole `run`. */
typedef struct {
    hs_chunk chunk; /* `first` is `row` */
    unsigned char row[MEMO_BYTES];
    size_t packed_size;
    unsigned char packed[MEMO_BYTES];
} memo;

struct hs_chunk_packer {
    struct libdeflate_compressor *compressor;
    unsigned char shuffled[HS_CHUNK_BYTES];
    unsigned char packed[2 * HS_CHUNK_BYTES];
    size_t memos_made;
    memo memos[MEMOS];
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

static size_t filled_bytes(const hs_chunk *chunk) {
    return chunk->filled_columns * chunk->value_size;
}

static bool is_steady(const hs_chunk *chunk) {
    for (size_t row = 1; row < chunk->rows; row++) {
        if (memcmp(chunk->first, chunk->first + row * chunk->row_bytes, filled_bytes(chunk)) != 0) {
            return false;
        }
    }
    return true;
}

static const memo *recall(const hs_chunk_packer *packer, const hs_chunk *steady) {
    for (size_t i = 0; i < hs_min_size(packer->memos_made, MEMOS); i++) {
        const hs_chunk *known = &packer->memos[i].chunk;
        if (known->value_size == steady->value_size && known->rows == steady->rows &&
            known->columns == steady->columns && known->filled_columns == steady->filled_columns &&
            memcmp(known->first, steady->first, filled_bytes(steady)) == 0) {
            return &packer->memos[i];
        }
    }
    return NULL;
}

static void remember(hs_chunk_packer *packer, const hs_chunk *steady, size_t packed_size) {
    if (filled_bytes(steady) <= MEMO_BYTES && packed_size <= MEMO_BYTES) {
        memo *oldest = &packer->memos[packer->memos_made++ % MEMOS];
        oldest->chunk = *steady;
        oldest->chunk.first = memcpy(oldest->row, steady->first, filled_bytes(steady));
        oldest->packed_size = packed_size;
        memcpy(oldest->packed, packer->packed, packed_size);
    }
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
    const bool steady = is_steady(chunk);
    const memo *known = steady ? recall(packer, chunk) : NULL;
    if (known != NULL) {
        *packed_size = known->packed_size;
        return known->packed;
    }
    if (chunk->filled_columns < chunk->columns) {
        memset(packer->shuffled, 0, plain_size);
    }
    shuffle(chunk, packer->shuffled);
    *packed_size = libdeflate_zlib_compress(packer->compressor, packer->shuffled, plain_size, packer->packed,
                                            sizeof packer->packed);
    if (steady) {
        remember(packer, chunk, *packed_size);
    }
    return packer->packed;
}
