/* A weather file in any format. Whatever is accepted has air at every time. */
#include <math.h>

#include "fuzz/harness.h"
#include "io/data/data_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = input_file(data, size);
    const hs_file_hints hints = input_hints(size, "F");
    hs_error error = {0};
    hs_notes warnings = {0};
    hs_file_facts facts;
    hs_weather weather;
    (void)hs_file_is_weather(path, &hints);
    if (accepted(hs_weather_survey(path, &hints, &weather, &facts, &warnings, &error), &error)) {
        REQUIRE(weather.count > 0 && weather.interval_s > 0);
        for (size_t i = 0; i < weather.count; i += 1 + weather.count / 100) {
            const double time_s = ((double)i + 0.5) * weather.interval_s;
            const hs_air air = hs_weather_at(&weather, time_s);
            REQUIRE(isfinite(air.dry_bulb_C) && !isinf(air.wet_bulb_C));
            const int month = hs_weather_date(&weather, time_s).month;
            REQUIRE(month >= 1 && month <= 12);
        }
        hs_weather_free(&weather);
    }
    hs_file_facts_free(&facts);
    hs_notes_free(&warnings);
    return 0;
}
