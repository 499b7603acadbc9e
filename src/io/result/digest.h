/* SHA-256, in hexadecimal. */
#ifndef HS_IO_RESULT_DIGEST_H
#define HS_IO_RESULT_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/error.h"

typedef struct {
    char text[65];
} hs_digest;

hs_digest hs_bytes_digest(const void *bytes, size_t size);
hs_digest hs_text_digest(const char *text);

/* Of the next bytes of an open file. False, with errno set, if reading fails. */
bool hs_stream_digest(FILE *file, size_t most_bytes, hs_digest *digest);

/* Of the bytes as saved, before any decoding. */
hs_status hs_file_digest(const char *path, hs_digest *digest, hs_error *error);

#endif
