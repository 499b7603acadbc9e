#include "io/result/seal.h"

#include <stdint.h>
#include <string.h>

enum { START_BYTES = sizeof HS_SEAL_START - 1, DIGEST_BYTES = sizeof(hs_digest) - 1 };

bool hs_seal_append(const char *path, FILE *stream) {
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return false;
    }
    hs_digest digest;
    const bool read = hs_stream_digest(file, SIZE_MAX, &digest);
    (void)fclose(file);
    return read && fseeko(stream, 0, SEEK_END) == 0 &&
           fprintf(stream, HS_SEAL_START "%s\n", digest.text) > 0 && fflush(stream) == 0;
}

static hs_seal check(FILE *file) {
    if (fseeko(file, -HS_SEAL_BYTES, SEEK_END) != 0) {
        return HS_SEAL_ABSENT;
    }
    const off_t sealed_bytes = ftello(file);
    char seal[HS_SEAL_BYTES];
    if (fread(seal, sizeof seal, 1, file) != 1) {
        return HS_SEAL_BROKEN;
    }
    if (memcmp(seal, HS_SEAL_START, START_BYTES) != 0) {
        return HS_SEAL_ABSENT;
    }
    hs_digest digest;
    const bool read = fseeko(file, 0, SEEK_SET) == 0 && hs_stream_digest(file, (size_t)sealed_bytes, &digest);
    return read && memcmp(seal + START_BYTES, digest.text, DIGEST_BYTES) == 0 ? HS_SEAL_INTACT
                                                                              : HS_SEAL_BROKEN;
}

hs_seal hs_seal_check(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return HS_SEAL_BROKEN;
    }
    const hs_seal seal = check(file);
    (void)fclose(file);
    return seal;
}
