/* Reads any kind of result file, and refuses one that is not ours or is seen to be damaged. One thread at a
 * time. */
#ifndef HS_IO_RESULT_READER_H
#define HS_IO_RESULT_READER_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "io/result/array_file.h"

typedef struct {
    const char *name;
    const char *units; /* these two are empty if the file gives none */
    const char *long_name;
    size_t rank;
    const char *dimensions[HS_MOST_RANK];
    size_t shape[HS_MOST_RANK];
    size_t count;             /* of all its values */
    bool is_single;           /* stored as 32-bit floats */
    bool is_packed;           /* by another program, with a scale, an offset or a number for NaN */
    const char *const *texts; /* all its values; NULL if they are numbers */
} hs_result_variable;

typedef struct {
    const char *name;
    const char *text; /* NULL for a number */
    double number;
} hs_result_attribute;

/* All text is valid UTF-8, and lasts until the result is closed. */
typedef struct {
    const char *path;
    int format;
    const char *kind; /* "run" */
    const char *title;
    bool complete;
    json_t *summary; /* an object, whose contents are only as trustworthy as the file */
    size_t attribute_count;
    hs_result_attribute *attributes;
    size_t variable_count; /* in the order written */
    hs_result_variable *variables;

    hs_arena arena;
    int64_t handle;
    bool sealed; /* known to be as it was written */
} hs_result;

/* Whether it is an HDF5 file at all. */
bool hs_file_is_hdf5(const char *path);

/* HDF5 can crash or hang on a damaged file. One whose seal is broken is refused; for one without a seal, a
 * child process opens it first, and reads its numbers. After a refusal there is nothing to close. */
hs_status hs_result_open(const char *path, hs_result *result, hs_error *error);
void hs_result_close(hs_result *result);

/* NULL if there is no such attribute, or it is not text. */
const char *hs_result_text(const hs_result *result, const char *attribute);

/* NULL if there is none. */
const hs_result_variable *hs_result_find(const hs_result *result, const char *name);

/* Whether the variable has this dimension at this place. */
bool hs_result_runs_over(const hs_result_variable *variable, size_t axis, const char *dimension);

/* `count[axis]` values from `start[axis]` along each axis, the last changing fastest. NULL for both reads
 * all. */
hs_status hs_result_read(const hs_result *result, const hs_result_variable *variable, const size_t *start,
                         const size_t *count, double *values, hs_error *error);

#endif
