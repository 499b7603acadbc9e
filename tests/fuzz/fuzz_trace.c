/* A power trace in any format. Whatever is accepted has a length, and a finite power throughout. */
#include <math.h>

#include "fuzz/harness.h"
#include "io/data/data_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const hs_file_hints hints = input_hints(size, "kW");
    hs_error error = {0};
    hs_notes warnings = {0};
    hs_file_facts facts;
    hs_trace trace;
    if (accepted(hs_trace_survey(input_file(data, size), &hints, &trace, &facts, &warnings, &error),
                 &error)) {
        const double length_s = hs_trace_length_s(&trace);
        REQUIRE(trace.channel_count > 0 && isfinite(length_s) && length_s > 0);
        for (size_t channel = 0; channel < trace.channel_count; channel++) {
            REQUIRE(isfinite(hs_trace_mean_W(&trace, channel, true, 0, 1.5 * length_s)));
        }
        for (size_t reading = 0; reading < trace.reading_count; reading++) {
            REQUIRE(isfinite(hs_trace_reading_W(&trace, reading, 0)));
        }
        hs_trace_free(&trace);
    }
    hs_file_facts_free(&facts);
    hs_notes_free(&warnings);
    return 0;
}
