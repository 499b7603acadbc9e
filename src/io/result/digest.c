#include "io/result/digest.h"

#include <errno.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <nettle/version.h>
#include <stdint.h>
#include <string.h>

#include "base/numeric.h"
#include "io/text_file.h"

enum { BLOCK_BYTES = 1 << 16 };

static hs_digest finish_digest(struct sha256_ctx *hash) {
    hs_digest digest = {""};
    uint8_t bytes[SHA256_DIGEST_SIZE];
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(hash, bytes);
#else
    sha256_digest(hash, sizeof bytes, bytes);
#endif
    base16_encode_update(digest.text, sizeof bytes, bytes);
    return digest;
}

bool hs_stream_digest(FILE *file, size_t most_bytes, hs_digest *digest) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    uint8_t block[BLOCK_BYTES];
    for (size_t got = 0; (got = fread(block, 1, hs_min_size(sizeof block, most_bytes), file)) > 0;) {
        sha256_update(&hash, got, block);
        most_bytes -= got;
    }
    *digest = finish_digest(&hash);
    return !ferror(file);
}

hs_digest hs_bytes_digest(const void *bytes, size_t size) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, size, bytes);
    return finish_digest(&hash);
}

hs_digest hs_text_digest(const char *text) {
    return hs_bytes_digest(text, strlen(text));
}

hs_status hs_file_digest(const char *path, hs_digest *digest, hs_error *error) {
    FILE *file = NULL;
    HS_TRY(hs_input_open(path, &file, error));
    const hs_status status =
        hs_stream_digest(file, SIZE_MAX, digest)
            ? HS_OK
            : HS_REFUSE(error, "%s: cannot read the file: %s", path, hs_errno_reason(errno).text);
    (void)fclose(file);
    return status;
}
