/* A log, as a setting follows one of its columns and as `compare` reads all of them. */
#include <math.h>

#include "fuzz/harness.h"
#include "io/data/data_files.h"
#include "study/fit/trend_log.h"

static void read_column(const char *path, const hs_file_hints *hints, hs_notes *warnings) {
    hs_error error = {0};
    hs_series series;
    if (accepted(hs_column_read(path, hints, HS_POWER, &series, warnings, &error), &error)) {
        REQUIRE(series.count > 0);
        for (size_t i = 0; i < series.count; i++) {
            REQUIRE(isfinite(series.time_s[i]) && isfinite(series.value[i]));
            REQUIRE(i == 0 || series.time_s[i] > series.time_s[i - 1]);
        }
        hs_series_free(&series);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const hs_trend_log_options options = {.path = input_file(data, size),
                                          .hints = input_hints(size, "kW"),
                                          .units = (const char *const[]){"C", NULL},
                                          .to_s = INFINITY};
    hs_error error = {0};
    hs_notes warnings = {0};
    hs_trend_log trend = {0};
    read_column(options.path, &options.hints, &warnings);
    if (accepted(hs_trend_log_read(small_hall(), &options, &trend, &warnings, &error), &error)) {
        REQUIRE(trend.reading_count > 0);
    }
    hs_trend_log_free(&trend);
    hs_notes_free(&warnings);
    return 0;
}
