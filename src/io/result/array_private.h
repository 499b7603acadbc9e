/* Shared by array_file.c, which keeps the file and its dimensions, and array.c, which fills one array. */
#ifndef HS_IO_RESULT_ARRAY_PRIVATE_H
#define HS_IO_RESULT_ARRAY_PRIVATE_H

#include "base/arena.h"
#include "io/output_file.h"
#include "io/result/array_file.h"
#include "io/result/chunk_packer.h"
#include "io/result/hdf5_support.h"

typedef struct hs_dimension {
    struct hs_dimension *next;
    const char *name;
    size_t length;
    hs_array *scale; /* its coordinate, or at the commit a stand-in */
} hs_dimension;

struct hs_array {
    hs_array *next;
    hs_array_file *file;
    hid_t dataset;
    hs_storage storage;
    int rank;
    hs_dimension *dimensions[HS_MOST_RANK];
    size_t row_length;
    size_t rows_written;
    size_t packed_columns; /* of a chunk; 0 if packing is left to HDF5 */

    void *held; /* floats, doubles or pointers to text */
    size_t held_count;
    size_t held_capacity;
    hs_arena held_texts;
};

struct hs_array_file {
    hs_arena arena;
    hs_output_file output;
    hs_error error;
    hid_t id;
    hid_t text_type;
    hs_chunk_packer *packer;
    hs_dimension *first_dimension;
    hs_dimension **dimensions_end;
    hs_array *first_array;
    hs_array **arrays_end;
};

static inline bool hs_array_file_is_sound(const hs_array_file *file) {
    return file->error.status == HS_OK;
}

/* Returns what an HDF5 call returned, noting a failure. Every call goes through here: on a full disk, closing
   a dataset may be the only one that fails. */
hid_t hs_array_file_check(hs_array_file *file, hid_t returned);

/* Memory that lasts as long as the file. NULL after a failure. */
void *hs_array_file_take(hs_array_file *file, size_t count, size_t size);
const char *hs_array_file_keep_text(hs_array_file *file, const char *text);

/* The same text, made valid UTF-8, in another arena. */
const char *hs_array_file_copy_text(hs_array_file *file, hs_arena *arena, const char *text);

hs_dimension *hs_array_file_dimension(const hs_array_file *file, const char *name);

/* Creation properties that keep attributes in order, and leave out the time of day. */
hid_t hs_array_file_properties(hs_array_file *file, hid_t property_class);

void hs_array_file_attribute(hs_array_file *file, hid_t owner, const char *name, hid_t type,
                             const void *value);

/* An array without attributes. */
hs_array *hs_array_create(hs_array_file *file, const hs_array_spec *spec);

/* Writes the rows that are held back. */
void hs_array_flush(hs_array *array);

/* Takes on the present lengths of its dimensions. */
void hs_array_resize(hs_array *array);

#endif
