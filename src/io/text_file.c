#include "io/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/numeric.h"
#include "io/data/shipped_weather.h"

enum {
    BLOCK_BYTES = 1 << 16,
    MOST_GROWTH = 3 /* one byte of Windows-1252 becomes at most three of UTF-8 */
};

struct hs_text_stream {
    const char *path;
    FILE *file;
    iconv_t decoder;
    iconv_t fallback; /* for bytes that are not UTF-8 */
    bool wide;
    bool after_return;
    bool ended;
    size_t bytes_read;
    char raw[BLOCK_BYTES];
    size_t raw_length;
    char *text; /* decoded; text[start, end) is yet to be handed out */
    size_t start;
    size_t end;
    size_t capacity;
};

static hs_status refuse_unreadable(const char *path, hs_error *error) {
    char reason[128] = "";
    (void)strerror_r(errno, reason, sizeof reason);
    return HS_REFUSE(error, "%s: cannot read the file: %s%s", path, reason,
                     strchr(path, '\\') != NULL ? "; write a path with /, not \\" : "");
}

static FILE *open_bytes(const char *path) {
    const hs_embedded_file *shipped = hs_shipped_weather_file(path);
    return shipped != NULL ? fmemopen((void *)shipped->text, shipped->size, "rb") : fopen(path, "rb");
}

static hs_status read_block(hs_text_stream *stream, hs_error *error) {
    const size_t wanted = BLOCK_BYTES - stream->raw_length;
    const size_t got = fread(stream->raw + stream->raw_length, 1, wanted, stream->file);
    stream->raw_length += got;
    stream->bytes_read += got;
    stream->ended = got < wanted;
    return ferror(stream->file) ? refuse_unreadable(stream->path, error) : HS_OK;
}

static bool begins_with(const hs_text_stream *stream, const char *bytes) {
    return stream->raw_length >= strlen(bytes) && memcmp(stream->raw, bytes, strlen(bytes)) == 0;
}

static void drop_raw(hs_text_stream *stream, size_t count) {
    stream->raw_length -= count;
    memmove(stream->raw, stream->raw + count, stream->raw_length);
}

/* Goes by the byte-order mark, and drops it. Without one, UTF-16 shows as a zero in every other byte. */
static const char *take_encoding(hs_text_stream *stream) {
    static const char *const marks[][2] = {
        {"\xEF\xBB\xBF", "UTF-8"}, {"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"}};
    for (size_t i = 0; i < sizeof marks / sizeof marks[0]; i++) {
        if (begins_with(stream, marks[i][0])) {
            drop_raw(stream, strlen(marks[i][0]));
            return marks[i][1];
        }
    }
    const char *raw = stream->raw;
    if (stream->raw_length >= 4 && !raw[0] != !raw[1] && !raw[0] == !raw[2] && !raw[1] == !raw[3]) {
        return raw[0] != '\0' ? "UTF-16LE" : "UTF-16BE";
    }
    return "UTF-8";
}

static iconv_t open_decoder(const char *encoding) {
    iconv_t decoder = iconv_open("UTF-8", encoding);
    return (intptr_t)decoder == -1 ? NULL : decoder;
}

static hs_status start_decoding(hs_text_stream *stream, hs_error *error) {
    HS_TRY(read_block(stream, error));
    if (begins_with(stream, "PK\x03\x04") || begins_with(stream, "\xD0\xCF\x11\xE0")) {
        return HS_REFUSE(error, "%s: this is a workbook or a zip archive; save or unpack it as text",
                         stream->path);
    }
    if (begins_with(stream, "\x1F\x8B")) {
        return HS_REFUSE(error, "%s: this file is compressed; unpack it with gunzip", stream->path);
    }
    if (begins_with(stream, "\x89HDF")) {
        return HS_REFUSE(error,
                         "%s: this is an HDF5 file, not text; `report`, `export` and `inspect` take results",
                         stream->path);
    }
    if (begins_with(stream, "{\\rtf")) {
        return HS_REFUSE(error, "%s: this is rich text; save it as plain text", stream->path);
    }
    const char *encoding = take_encoding(stream);
    stream->wide = strcmp(encoding, "UTF-8") != 0;
    stream->decoder = open_decoder(encoding);
    if (stream->decoder == NULL) {
        return HS_FAIL(error, "%s: this system cannot decode %s", stream->path, encoding);
    }
    return HS_OK;
}

hs_status hs_text_stream_open(const char *path, hs_text_stream **stream, hs_error *error) {
    *stream = NULL;
    hs_text_stream *opened = calloc(1, sizeof *opened);
    if (opened == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    opened->path = path;
    opened->file = open_bytes(path);
    const hs_status status =
        opened->file == NULL ? refuse_unreadable(path, error) : start_decoding(opened, error);
    if (status != HS_OK) {
        hs_text_stream_close(opened);
        return status;
    }
    *stream = opened;
    return HS_OK;
}

bool hs_text_stream_starts_with(const hs_text_stream *stream, char first) {
    size_t i = 0;
    /* strchr also finds the zero bytes of UTF-16. */
    while (i < stream->raw_length && strchr(" \t\r\n", stream->raw[i]) != NULL) {
        i++;
    }
    return i < stream->raw_length && stream->raw[i] == first;
}

void hs_text_stream_close(hs_text_stream *stream) {
    if (stream == NULL) {
        return;
    }
    if (stream->file != NULL) {
        (void)fclose(stream->file);
    }
    if (stream->decoder != NULL) {
        (void)iconv_close(stream->decoder);
    }
    if (stream->fallback != NULL) {
        (void)iconv_close(stream->fallback);
    }
    free(stream->text);
    free(stream);
}

/* Takes one byte as Windows-1252, or as "?" where that has no such character. */
static void decode_stray_byte(hs_text_stream *stream, char *byte, char **out, size_t *room) {
    if (stream->fallback == NULL) {
        stream->fallback = open_decoder("WINDOWS-1252");
    }
    size_t one = 1;
    if (stream->fallback == NULL || iconv(stream->fallback, &byte, &one, out, room) == (size_t)-1) {
        *(*out)++ = '?';
        (*room)--;
    }
}

/* Turns "\r\n" and "\r" in text[end, last) into "\n", and moves `end` past it. */
static void append_with_plain_line_ends(hs_text_stream *stream, const char *last) {
    char *out = stream->text + stream->end;
    bool after_return = stream->after_return;
    for (const char *in = out; in < last; in++) {
        const char c = *in;
        if (c != '\n' || !after_return) {
            *out++ = (char)(c == '\r' ? '\n' : c);
        }
        after_return = c == '\r';
    }
    *out = '\0';
    stream->after_return = after_return;
    stream->end = (size_t)(out - stream->text);
}

static hs_status make_room_for_block(hs_text_stream *stream, hs_error *error) {
    if (stream->start > 0) {
        stream->end -= stream->start;
        memmove(stream->text, stream->text + stream->start, stream->end);
        stream->start = 0;
    }
    const size_t needed = stream->end + MOST_GROWTH * stream->raw_length + 1;
    if (needed > stream->capacity) {
        char *larger = realloc(stream->text, 2 * needed);
        if (larger == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
        stream->text = larger;
        stream->capacity = 2 * needed;
    }
    return HS_OK;
}

static hs_status decode_block(hs_text_stream *stream, hs_error *error) {
    HS_TRY(make_room_for_block(stream, error));
    char *in = stream->raw;
    size_t left = stream->raw_length;
    char *const first = stream->text + stream->end;
    char *out = first;
    size_t room = stream->capacity - stream->end - 1;
    while (left > 0 && iconv(stream->decoder, &in, &left, &out, &room) == (size_t)-1) {
        if (errno == EINVAL && !stream->ended) {
            break; /* the next block completes this character */
        }
        if (stream->wide) {
            return HS_REFUSE(error, "%s: the UTF-16 text is damaged or cut short", stream->path);
        }
        decode_stray_byte(stream, in++, &out, &room);
        left--;
    }
    if (memchr(first, '\0', (size_t)(out - first)) != NULL) {
        return HS_REFUSE(error,
                         "%s: this is not a text file (it holds zero bytes), or it is in UTF-32 or two "
                         "encodings; save it as UTF-8",
                         stream->path);
    }
    append_with_plain_line_ends(stream, out);
    drop_raw(stream, stream->raw_length - left);
    return stream->ended ? HS_OK : read_block(stream, error);
}

static bool all_decoded(const hs_text_stream *stream) {
    return stream->ended && stream->raw_length == 0 && stream->text != NULL;
}

hs_status hs_text_stream_line(hs_text_stream *stream, char **line, hs_error *error) {
    for (;;) {
        const size_t length = stream->end - stream->start;
        char *const first = length > 0 ? stream->text + stream->start : NULL;
        char *const newline = length > 0 ? memchr(first, '\n', length) : NULL;
        *line = first;
        if (newline != NULL) {
            *newline = '\0';
            stream->start += (size_t)(newline - first) + 1;
            return HS_OK;
        }
        if (all_decoded(stream)) {
            stream->start = stream->end;
            return HS_OK;
        }
        if (length > HS_MOST_LINE_BYTES) {
            return HS_REFUSE(error, "%s: a line is over %d MiB long", stream->path, HS_MOST_LINE_BYTES >> 20);
        }
        HS_TRY(decode_block(stream, error));
    }
}

static hs_status decode_all(hs_text_stream *stream, size_t most_bytes, hs_error *error) {
    while (!all_decoded(stream)) {
        if (stream->bytes_read > most_bytes) {
            return HS_REFUSE(error, "%s: the file is too large (the limit is %g MiB)", stream->path,
                             (double)most_bytes / (1 << 20));
        }
        HS_TRY(decode_block(stream, error));
    }
    return HS_OK;
}

hs_status hs_text_file_read(const char *path, size_t most_bytes, char **text, hs_error *error) {
    *text = NULL;
    hs_text_stream *stream = NULL;
    HS_TRY(hs_text_stream_open(path, &stream, error));
    const hs_status status = decode_all(stream, most_bytes, error);
    if (status == HS_OK) {
        *text = stream->text;
        stream->text = NULL;
    }
    hs_text_stream_close(stream);
    return status;
}

hs_status hs_file_digest(const char *path, hs_digest *digest, hs_error *error) {
    FILE *file = open_bytes(path);
    if (file == NULL) {
        return refuse_unreadable(path, error);
    }
    const hs_status status =
        hs_stream_digest(file, SIZE_MAX, digest) ? HS_OK : refuse_unreadable(path, error);
    (void)fclose(file);
    return status;
}
