/* Packs a chunk as HDF5's shuffle and deflate filters would, several times as fast. */
#ifndef HS_IO_RESULT_CHUNK_PACKER_H
#define HS_IO_RESULT_CHUNK_PACKER_H

#include <stddef.h>

enum {
    HS_CHUNK_BYTES = 128 << 10, /* at most */
    HS_DEFLATE_LEVEL = 1 /* after a shuffle, higher levels gain a few per cent and take twice as long */
};

typedef struct hs_chunk_packer hs_chunk_packer;

/* Part of a table of floats or doubles. Columns from `filled_columns` on lie beyond the table's edge. */
typedef struct {
    const unsigned char *first;
    size_t value_size;
    size_t row_bytes; /* of the table */
    size_t rows;
    size_t columns;
    size_t filled_columns;
} hs_chunk;

/* NULL if there is no memory. */
hs_chunk_packer *hs_chunk_packer_create(void);
void hs_chunk_packer_free(hs_chunk_packer *packer);

/* The bytes last until the next call. */
const void *hs_chunk_pack(hs_chunk_packer *packer, const hs_chunk *chunk, size_t *packed_size);

#endif
