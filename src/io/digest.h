/* SHA-256, in hexadecimal. */
#ifndef HS_IO_DIGEST_H
#define HS_IO_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct {
    char text[65];
} hs_digest;

hs_digest hs_text_digest(const char *text);

/* Of the next bytes of an open file. False, with errno set, if reading fails. */
bool hs_stream_digest(FILE *file, size_t most_bytes, hs_digest *digest);

#endif
