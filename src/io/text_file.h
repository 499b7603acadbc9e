/* Text files as people save them. */
#ifndef HS_IO_TEXT_FILE_H
#define HS_IO_TEXT_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/error.h"
#include "io/digest.h"

/* The whole file as valid UTF-8 with "\n" line ends and no byte-order mark, whether it was saved as UTF-8,
   UTF-16 or Windows-1252. The caller frees `*text`. */
hs_status hs_text_file_read(const char *path, size_t most_bytes, char **text, hs_error *error);

/* The same text a line at a time, for files too large to hold. */
typedef struct hs_text_stream hs_text_stream;

/* `path` must outlive the stream. */
hs_status hs_text_stream_open(const char *path, hs_text_stream **stream, hs_error *error);

/* The next line without its "\n", valid until the next call, or NULL at the end of the file. */
hs_status hs_text_stream_line(hs_text_stream *stream, char **line, hs_error *error);

/* Whether the first character after any white space is this ASCII one. Call before reading a line. */
bool hs_text_stream_starts_with(const hs_text_stream *stream, char first);

void hs_text_stream_close(hs_text_stream *stream);

/* Of the bytes as saved, before any decoding. */
hs_status hs_file_digest(const char *path, hs_digest *digest, hs_error *error);

#endif
