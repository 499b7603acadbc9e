/* Temperature bins. Whatever is accepted has a finite number of hours, and more than none. */
#include <math.h>

#include "fuzz/harness.h"
#include "io/data/data_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const hs_file_hints hints = input_hints(size, "F");
    hs_error error = {0};
    hs_notes warnings = {0};
    hs_bins bins;
    if (accepted(hs_bins_read(input_file(data, size), &hints, &bins, &warnings, &error), &error)) {
        double total_h = 0;
        for (size_t i = 0; i < bins.count; i++) {
            REQUIRE(isfinite(bins.dry_bulb_C[i]) && bins.hours[i] >= 0);
            total_h += bins.hours[i];
        }
        REQUIRE(isfinite(total_h) && total_h > 0);
        hs_bins_free(&bins);
    }
    hs_notes_free(&warnings);
    return 0;
}
