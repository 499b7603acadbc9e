/* The layout is that of PKWARE's APPNOTE.TXT, section 4.3. */
#include "fmu/zip.h"

#include <libdeflate.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "io/output_file.h"

enum { VERSION_2_0 = 20, UTF8_NAMES = 1 << 11, DEFLATED = 8, FIRST_DAY_OF_1980 = 1 << 5 | 1, LEVEL = 6 };

typedef struct {
    const hs_embedded_file *file;
    uint32_t crc;
    size_t packed_size;
    size_t offset;
} entry;

typedef struct {
    FILE *stream;
    size_t written;
} archive;

static void put_bytes(archive *zip, const void *bytes, size_t size) {
    (void)fwrite(bytes, 1, size, zip->stream);
    zip->written += size;
}

static void put(archive *zip, uint64_t number, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        put_bytes(zip, &(unsigned char){(unsigned char)(number >> 8 * i)}, 1);
    }
}

/* What a file's own header and its row in the directory share. */
static void put_particulars(archive *zip, const entry *one) {
    put(zip, VERSION_2_0, 2);
    put(zip, UTF8_NAMES, 2);
    put(zip, DEFLATED, 2);
    put(zip, 0, 2); /* the time of day */
    put(zip, FIRST_DAY_OF_1980, 2);
    put(zip, one->crc, 4);
    put(zip, one->packed_size, 4);
    put(zip, one->file->size, 4);
    put(zip, strlen(one->file->name), 2);
    put(zip, 0, 2); /* the length of an extra field */
}

static hs_status put_file(archive *zip, const hs_embedded_file *file, entry *one, hs_error *error) {
    const size_t room = libdeflate_deflate_compress_bound(NULL, file->size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    void *packed = compressor != NULL ? malloc(room) : NULL;
    const bool ready = packed != NULL;
    if (ready) {
        *one = (entry){file, libdeflate_crc32(0, file->text, file->size),
                       libdeflate_deflate_compress(compressor, file->text, file->size, packed, room),
                       zip->written};
        put_bytes(zip, "PK\3\4", 4);
        put_particulars(zip, one);
        put_bytes(zip, file->name, strlen(file->name));
        put_bytes(zip, packed, one->packed_size);
    }
    free(packed);
    libdeflate_free_compressor(compressor);
    HS_TRY(ready ? HS_OK : HS_OUT_OF_MEMORY(error));
    return file->size < UINT32_MAX && zip->written < UINT32_MAX
               ? HS_OK
               : HS_REFUSE(error, "with %s the archive would pass 4 GiB", file->name);
}

static void put_directory(archive *zip, const entry *entries, size_t count) {
    const size_t offset = zip->written;
    for (const entry *one = entries; one < entries + count; one++) {
        put_bytes(zip, "PK\1\2", 4);
        put(zip, VERSION_2_0, 2);
        put_particulars(zip, one);
        put(zip, 0, 6); /* the comment's length, the disk and the internal attributes */
        put(zip, 0, 4); /* the external ones */
        put(zip, one->offset, 4);
        put_bytes(zip, one->file->name, strlen(one->file->name));
    }
    const size_t size = zip->written - offset;
    put_bytes(zip, "PK\5\6", 4);
    put(zip, 0, 4);     /* two numbers of disks */
    put(zip, count, 2); /* on this disk */
    put(zip, count, 2);
    put(zip, size, 4);
    put(zip, offset, 4);
    put(zip, 0, 2); /* the comment's length */
}

hs_status hs_zip_write(const char *path, const hs_embedded *files, hs_error *error) {
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    HS_SCOPED(hs_output_abandon) hs_output_file output = {0};
    entry *entries = HS_NEW(&scratch, entry, files->count);
    HS_TRY(entries != NULL ? hs_output_begin(path, &output, error) : HS_OUT_OF_MEMORY(error));
    archive zip = {.stream = output.stream};
    for (size_t i = 0; i < files->count; i++) {
        HS_TRY(put_file(&zip, &files->files[i], &entries[i], error));
    }
    put_directory(&zip, entries, files->count);
    return hs_output_commit(&output, error);
}
