/* A scenario's text. One that is read and compiled must still be so once it is written out again. */
#include <stdlib.h>

#include "fuzz/harness.h"
#include "io/scenario/writer.h"
#include "io/text_file.h"

static bool compiles(const char *text, char **rewritten, hs_error *error) {
    hs_scenario *scenario = NULL;
    hs_model *model = NULL;
    const bool sound =
        accepted(hs_scenario_from_source("input.cfg", text, HS_FILES_FORBIDDEN, &scenario, error), error) &&
        accepted(hs_scenario_compile(scenario, &model, error), error);
    if (sound && rewritten != NULL) {
        REQUIRE(hs_spec_write(scenario->spec, HS_WRITE_GIVEN, NULL, rewritten, error) == HS_OK);
    }
    hs_model_free(model);
    hs_scenario_free(scenario);
    return sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    hs_error error = {0};
    char *text = NULL;
    char *rewritten = NULL;
    if (accepted(hs_text_file_read(input_file(data, size), HS_MOST_SCENARIO_BYTES, &text, &error), &error) &&
        compiles(text, &rewritten, &error)) {
        require(compiles(rewritten, NULL, &error), error.message);
    }
    free(rewritten);
    free(text);
    return 0;
}
