/* A result that has lost its seal and had bytes changed. The input's first byte picks the kind of result and
   the command; each four after it are an offset and a byte to put there. */
#include <stdlib.h>

#include "fuzz/harness.h"

enum { CHANGE_BYTES = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    size_t length = 0;
    uint8_t *bytes = sample_result(data[0], &length);
    for (size_t at = 1; at + CHANGE_BYTES <= size; at += CHANGE_BYTES) {
        const size_t offset = data[at] | (size_t)data[at + 1] << 8U | (size_t)data[at + 2] << 16U;
        bytes[offset % length] = data[at + 3];
    }
    read_result(input_file(bytes, length), data[0]);
    free(bytes);
    return 0;
}
