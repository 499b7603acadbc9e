/* Text files as people save them. */
#ifndef HS_IO_TEXT_FILE_H
#define HS_IO_TEXT_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/embedded.h"
#include "base/error.h"

/* The whole file as valid UTF-8 with "\n" line ends and no byte-order mark, whether it was saved as UTF-8,
   UTF-16 or Windows-1252. The caller frees `*text`. */
hs_status hs_text_file_read(const char *path, size_t most_bytes, char **text, hs_error *error);

/* The same text a line at a time, for files too large to hold. */
typedef struct hs_text_stream hs_text_stream;

/* `path` must outlive the stream. */
hs_status hs_text_stream_open(const char *path, hs_text_stream **stream, hs_error *error);

/* The next line without its "\n", valid until the next call, or NULL at the end of the file. */
hs_status hs_text_stream_line(hs_text_stream *stream, char **line, hs_error *error);

void hs_text_stream_close(hs_text_stream *stream);

/* Whether it starts as an object, or a list of them, does. */
bool hs_text_file_is_json(const char *path);

/* The bytes as saved, of a file or of shipped weather. */
hs_status hs_input_open(const char *path, FILE **file, hs_error *error);

/* Has this thread read `file` in place of any path, until it is called again with NULL. A reader opens its
   path several times, and so need not know where the bytes are. */
void hs_input_substitute(const hs_embedded_file *file);

#endif
