/* In place of libFuzzer: gives a harness each file that is named. */
#include <stdio.h>
#include <stdlib.h>

#include "fuzz/harness.h"

enum { MOST_INPUT_BYTES = 1 << 20 };

int main(int count, char **paths) {
    static uint8_t input[MOST_INPUT_BYTES];
    REQUIRE(count > 1);
    for (int i = 1; i < count; i++) {
        (void)fprintf(stderr, "%s\n", paths[i]);
        FILE *file = fopen(paths[i], "rb");
        REQUIRE(file != NULL);
        const size_t size = fread(input, 1, sizeof input, file);
        (void)fclose(file);
        (void)LLVMFuzzerTestOneInput(input, size);
    }
    return EXIT_SUCCESS;
}
