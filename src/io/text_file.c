/* iconv decodes, but must be told the encoding. The libraries that guess one (ICU, uchardet) take a single
   encoding for a whole file, where a log may be UTF-8 under a Windows-1252 header, and need C++. */
#include "io/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/numeric.h"
#include "io/data/shipped_weather.h"

enum { MOST_GROWTH = 3 }; /* one byte of Windows-1252 becomes at most three of UTF-8 */

typedef enum { NARROW, UTF16_LE, UTF16_BE } encoding;

struct hs_text_stream {
    const char *path;
    FILE *file;
    char head[8]; /* the first bytes, which a pipe would not give again */
    size_t head_length;
    size_t position;
    encoding form;
    iconv_t decoder;
    iconv_t fallback; /* for bytes that are not UTF-8 */
    bool after_return;
    bool ended;
    char *raw; /* not yet decoded; UTF-16 is put in little-endian order */
    size_t capacity;
    char *text;
};

static hs_status refuse_unreadable(const char *path, hs_error *error) {
    return HS_REFUSE(error, "%s: cannot read the file: %s%s", path, hs_errno_reason(errno).text,
                     strchr(path, '\\') != NULL ? "; write a path with /, not \\" : "");
}

/* NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): one thread's, for one read */
static _Thread_local const hs_embedded_file *substitute;

void hs_input_substitute(const hs_embedded_file *file) {
    substitute = file;
}

hs_status hs_input_open(const char *path, FILE **file, hs_error *error) {
    const hs_embedded_file *held = substitute != NULL ? substitute : hs_shipped_weather_file(path);
    *file = held != NULL ? fmemopen((void *)held->text, held->size, "rb") : fopen(path, "rb");
    return *file != NULL ? HS_OK : refuse_unreadable(path, error);
}

static iconv_t open_decoder(const char *name) {
    iconv_t decoder = iconv_open("UTF-8", name);
    return (intptr_t)decoder == -1 ? NULL : decoder;
}

static hs_status start_decoding(hs_text_stream *stream, hs_error *error) {
    static const char ARCHIVE[] = "this is a workbook or a zip archive; save or unpack it as text";
    static const struct {
        const char *bytes;
        encoding form;
        const char *refusal;
    } signatures[] = {
        {"\xEF\xBB\xBF", NARROW, NULL},
        {"\xFF\xFE", UTF16_LE, NULL},
        {"\xFE\xFF", UTF16_BE, NULL},
        {"PK\x03\x04", NARROW, ARCHIVE},
        {"\xD0\xCF\x11\xE0", NARROW, ARCHIVE},
        {"\x1F\x8B", NARROW, "this file is compressed; unpack it with gunzip"},
        {"\x89HDF", NARROW, "this is an HDF5 file, not text; `report`, `export` and `inspect` take results"},
        {"{\\rtf", NARROW, "this is rich text; save it as plain text"}};
    HS_TRY(hs_input_open(stream->path, &stream->file, error));
    const char *head = stream->head;
    stream->head_length = fread(stream->head, 1, sizeof stream->head, stream->file);
    /* Without a byte-order mark, UTF-16 shows as a zero in every other byte. */
    if (stream->head_length >= 4 && !head[0] != !head[1] && !head[0] == !head[2] && !head[1] == !head[3]) {
        stream->form = head[0] != '\0' ? UTF16_LE : UTF16_BE;
    }
    for (size_t i = 0; i < HS_COUNT_OF(signatures); i++) {
        if (memcmp(head, signatures[i].bytes, strlen(signatures[i].bytes)) == 0) {
            HS_TRY(signatures[i].refusal != NULL
                       ? HS_REFUSE(error, "%s: %s", stream->path, signatures[i].refusal)
                       : HS_OK);
            stream->form = signatures[i].form;
            stream->position = strlen(signatures[i].bytes);
        }
    }
    HS_TRY(ferror(stream->file) ? refuse_unreadable(stream->path, error) : HS_OK);
    stream->decoder = open_decoder(stream->form == NARROW ? "UTF-8" : "UTF-16LE");
    return stream->decoder != NULL ? HS_OK : HS_FAIL(error, "%s: this system cannot decode it", stream->path);
}

hs_status hs_text_stream_open(const char *path, hs_text_stream **stream, hs_error *error) {
    hs_text_stream *opened = *stream = calloc(1, sizeof *opened);
    if (opened == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    opened->path = path;
    const hs_status status = start_decoding(opened, error);
    if (status != HS_OK) {
        hs_text_stream_close(opened);
        *stream = NULL;
    }
    return status;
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
    free(stream->raw);
    free(stream->text);
    free(stream);
}

HS_INLINED int next_byte(hs_text_stream *stream) {
    const int byte = stream->position < stream->head_length ? (unsigned char)stream->head[stream->position]
                                                            : getc_unlocked(stream->file);
    stream->position += byte != EOF;
    return byte;
}

/* A byte, or 16 bits. An odd byte at the end becomes a lone surrogate, which iconv refuses. */
HS_INLINED int next_raw_unit(hs_text_stream *stream) {
    const int first = next_byte(stream);
    if (stream->form == NARROW || first == EOF) {
        return first;
    }
    const int second = next_byte(stream);
    const int unit = stream->form == UTF16_LE ? first + 256 * second : 256 * first + second;
    return second != EOF ? unit : 0xD800;
}

/* With '\n' for each kind of line end. */
HS_INLINED int next_unit(hs_text_stream *stream) {
    int unit = next_raw_unit(stream);
    if (unit == '\n' && stream->after_return) {
        unit = next_raw_unit(stream);
    }
    stream->after_return = unit == '\r';
    return unit == '\r' ? '\n' : unit;
}

/* A byte that is not UTF-8 is taken as Windows-1252, or as "?" where that has no such character. */
static hs_status decode(hs_text_stream *stream, size_t length, hs_error *error) {
    char *out = realloc(stream->text, MOST_GROWTH * length + 1);
    if (out == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    stream->text = out;
    char *in = stream->raw;
    for (const bool narrow = stream->form == NARROW; narrow && length > 0 && (unsigned char)*in < 0x80;
         length--) {
        *out++ = *in++; /* ASCII, which is most of any file, and which iconv is slow over */
    }
    size_t room = MOST_GROWTH * length;
    for (; length > 0 && iconv(stream->decoder, &in, &length, &out, &room) == (size_t)-1; in++, length--) {
        if (stream->form != NARROW) {
            return HS_REFUSE(error, "%s: the UTF-16 text is damaged or cut short", stream->path);
        }
        stream->fallback = stream->fallback != NULL ? stream->fallback : open_decoder("WINDOWS-1252");
        if (stream->fallback == NULL ||
            iconv(stream->fallback, &(char *){in}, &(size_t){1}, &out, &room) == (size_t)-1) {
            *out++ = '?';
            room--;
        }
    }
    *out = '\0';
    return HS_OK;
}

/* Fills `text` with all that comes before `last`, which is '\n' or EOF. */
static hs_status read_until(hs_text_stream *stream, int last, size_t most_bytes, hs_error *error) {
    const size_t width = stream->form == NARROW ? 1 : 2;
    /* A line may start with the second half of the line end before it. */
    const size_t last_position = last == EOF ? most_bytes : stream->position + (most_bytes + 1) * width;
    size_t length = 0;
    int unit = 0;
    while ((unit = next_unit(stream)) != last && unit != EOF) {
        if (unit == 0) {
            return HS_REFUSE(error,
                             "%s: this is not a text file (it holds zero bytes), or it is in UTF-32 or two "
                             "encodings; save it as UTF-8",
                             stream->path);
        }
        if (stream->position > last_position) {
            return HS_REFUSE(error, "%s: %s is too large (the limit is %g MiB)", stream->path,
                             last == EOF ? "the file" : "a line", (double)most_bytes / (1 << 20));
        }
        if (length == stream->capacity) {
            char *larger = realloc(stream->raw, 2 * length + 256 + 1);
            if (larger == NULL) {
                return HS_OUT_OF_MEMORY(error);
            }
            stream->raw = larger;
            stream->capacity = 2 * length + 256;
        }
        stream->raw[length] = (char)unit;
        stream->raw[length + 1] = (char)(unit / 256);
        length += width;
    }
    stream->ended = unit == EOF;
    return ferror(stream->file) ? refuse_unreadable(stream->path, error) : decode(stream, length, error);
}

hs_status hs_text_stream_line(hs_text_stream *stream, char **line, hs_error *error) {
    const hs_status status = read_until(stream, '\n', HS_MOST_LINE_BYTES, error);
    *line = status == HS_OK && (!stream->ended || stream->text[0] != '\0') ? stream->text : NULL;
    return status;
}

hs_status hs_text_file_read(const char *path, size_t most_bytes, char **text, hs_error *error) {
    *text = NULL;
    hs_text_stream *stream = NULL;
    HS_TRY(hs_text_stream_open(path, &stream, error));
    const hs_status status = read_until(stream, EOF, most_bytes, error);
    if (status == HS_OK) {
        *text = stream->text;
        stream->text = NULL;
    }
    hs_text_stream_close(stream);
    return status;
}

static int next_mark(hs_text_stream *stream) {
    int unit = ' ';
    while ((unit == ' ' || unit == '\t' || unit == '\n') && stream->position < HS_MOST_LINE_BYTES) {
        unit = next_unit(stream);
    }
    return unit;
}

bool hs_text_file_is_json(const char *path) {
    hs_text_stream *stream = NULL;
    int mark = hs_text_stream_open(path, &stream, &(hs_error){0}) == HS_OK ? next_mark(stream) : EOF;
    mark = mark == '[' ? next_mark(stream) : mark;
    hs_text_stream_close(stream);
    return mark == '{';
}
