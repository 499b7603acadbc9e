/* Writing a file so that no failure damages an earlier one, or leaves one that only looks complete. */
#ifndef HS_IO_OUTPUT_FILE_H
#define HS_IO_OUTPUT_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

/* Write to `stream`, whose errors are caught by hs_output_commit, or hand `temporary` to a library that opens
   files by name and let it close the file first. */
typedef struct {
    FILE *stream;
    char temporary[PATH_MAX];
    char path[PATH_MAX];
    bool in_place; /* a device or a pipe, which must not be replaced */
} hs_output_file;

/* Refuses when both name the same file, under whatever spelling or link. `input` may be NULL. */
hs_status hs_output_protect(const char *path, const char *input, hs_error *error);

/* Creates an empty temporary file beside `path`. Begin before long work, to learn early that it cannot be
   saved. */
hs_status hs_output_begin(const char *path, hs_output_file *file, hs_error *error);

/* Flushes the file to the disk and gives it its name. On failure it is abandoned. */
hs_status hs_output_commit(hs_output_file *file, hs_error *error);

/* Removes the temporary file. Harmless on a file that is zeroed, committed or already abandoned. */
void hs_output_abandon(hs_output_file *file);

/* Begins, writes and commits. */
hs_status hs_output_write(const char *path, const void *bytes, size_t size, hs_error *error);

#endif
