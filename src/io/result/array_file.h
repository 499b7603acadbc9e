/* Writes named arrays to an HDF5 file that also opens as netCDF-4. The same calls give the same bytes.

   After a failure further calls do nothing, so a file can be built first and checked once. One thread at a
   time. */
#ifndef HS_IO_RESULT_ARRAY_FILE_H
#define HS_IO_RESULT_ARRAY_FILE_H

#include <stddef.h>

#include "base/error.h"

enum { HS_MOST_RANK = 4 };

typedef struct hs_array_file hs_array_file;
typedef struct hs_array hs_array;

/* Reals that are never written read as NaN. */
typedef enum { HS_STORE_DOUBLE, HS_STORE_FLOAT, HS_STORE_INTEGER, HS_STORE_TEXT } hs_storage;

/* An array that is named after its only dimension is that dimension's coordinate. */
typedef struct {
    const char *name;
    const char *units; /* ASCII; NULL stands for "1" */
    const char *long_name;
    hs_storage storage;
    const char *dimensions[HS_MOST_RANK]; /* at least one */
} hs_array_spec;

/* Nothing appears at `path` until the file is committed. */
hs_status hs_array_file_create(const char *path, hs_array_file **file, hs_error *error);

void hs_array_file_set_text(hs_array_file *file, const char *attribute, const char *text);
void hs_array_file_set_integer(hs_array_file *file, const char *attribute, int integer);

void hs_array_file_add_dimension(hs_array_file *file, const char *name, size_t length);

/* Shortens a dimension, and the arrays of numbers that start with it. No other array may use it. */
void hs_array_file_cut_dimension(hs_array_file *file, const char *name, size_t length);

/* NULL after a failure, which the functions below accept. */
hs_array *hs_array_add(hs_array_file *file, const hs_array_spec *spec);

void hs_array_set_text(hs_array *array, const char *attribute, const char *text);

/* Says, as the CF conventions do, that 0, 1 and so on stand for these words, which end in NULL. */
void hs_array_set_flags(hs_array *array, const char *const *meanings);

/* A row is all the values at one index of the first dimension. At most a few megabytes, or one row, are held
   back to be written as whole chunks. */
void hs_array_append(hs_array *array, const double *values, size_t rows);

/* Fills an array of text, in order. NULL is written as an empty text. */
void hs_array_append_text(hs_array *array, const char *text);

/* The first failure so far. */
hs_status hs_array_file_status(const hs_array_file *file, hs_error *error);

/* Gives the file another name in the same folder, if one is at its path already: "a.h5" becomes "a.MARK.h5",
 * or if that is taken too, "a.MARK-2.h5" and so on. Returns the new path, which lasts as long as the file
 * does, or NULL if there was no need. */
const char *hs_array_file_spare_earlier(hs_array_file *file, const char *mark);

/* Both free the file. Only a commit in which everything succeeded replaces an earlier file. */
hs_status hs_array_file_commit(hs_array_file *file, hs_error *error);
void hs_array_file_abandon(hs_array_file *file);

#endif
