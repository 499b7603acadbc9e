/* A line of text after the end of a result's HDF5 data, which holds the SHA-256 of all that comes before it.

   HDF5 checks only some of its structures, and none of the text or the index of chunks. It passes over the
   seal, and drops it when another program edits the file. */
#ifndef HS_IO_RESULT_SEAL_H
#define HS_IO_RESULT_SEAL_H

#include <stdbool.h>
#include <stdio.h>

#include "io/result/digest.h"

#define HS_SEAL_START "\nheatsoak sha256 "

/* The start, the digest and a line feed. */
enum { HS_SEAL_BYTES = sizeof HS_SEAL_START - 1 + sizeof(hs_digest) };

typedef enum { HS_SEAL_ABSENT, HS_SEAL_INTACT, HS_SEAL_BROKEN } hs_seal;

/* `stream` writes to the file at `path`, which HDF5 has closed. False, with errno set, on failure. */
bool hs_seal_append(const char *path, FILE *stream);

/* A file that cannot be read to its end counts as broken. */
hs_seal hs_seal_check(const char *path);

#endif
