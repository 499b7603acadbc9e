/* "PATH=VALUE", as --set and --vary take it. The value is also read as each kind of quantity. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/harness.h"
#include "study/sweep/axis.h"

static void read_quantities(const char *text) {
    for (hs_quantity kind = 0; kind < HS_QUANTITY_KINDS; kind++) {
        hs_error error = {0};
        double value = NAN;
        double again = NAN;
        if (accepted(hs_quantity_parse(kind, text, &value, &error), &error)) {
            REQUIRE(isfinite(value));
            require(hs_quantity_parse(kind, hs_show_exactly(kind, value).text, &again, &error) == HS_OK,
                    error.message);
            REQUIRE(again == value);
            REQUIRE(hs_show(kind, value, HS_UNITS_SI).text[0] != '\0');
            REQUIRE(hs_show(kind, value, HS_UNITS_US).text[0] != '\0');
        }
    }
}

static void set(const char *path, const char *value) {
    hs_error error = {0};
    hs_scenario *scenario = NULL;
    hs_model *model = NULL;
    hs_setting setting;
    REQUIRE(hs_scenario_copy(small_hall(), &scenario, &error) == HS_OK);
    const hs_origin origin = {.source = HS_FROM_OVERRIDE};
    /* A file that is named would be read. */
    if (accepted(hs_spec_find(scenario->spec, path, true, origin, &setting, &error), &error) &&
        setting.parameter->type != HS_TYPE_FILE &&
        accepted(hs_scenario_set(scenario, path, value, &error), &error)) {
        (void)accepted(hs_scenario_compile(scenario, &model, &error), &error);
    }
    hs_model_free(model);
    hs_scenario_free(scenario);
}

static void vary(const char *text) {
    hs_error error = {0};
    hs_arena arena = {0};
    hs_axis axis;
    const hs_origin origin = {.source = HS_FROM_OVERRIDE, .file = "--vary"};
    if (accepted(hs_axis_read(small_hall_model()->spec, text, origin, &arena, &axis, &error), &error)) {
        const hs_value value = axis.sampled ? hs_axis_draw(&axis, 0.3) : hs_axis_value(&axis, axis.count - 1);
        REQUIRE(value.text != NULL || !isnan(value.number));
    }
    hs_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = input_text(data, size);
    text[strcspn(text, "\n")] = '\0';
    vary(text);
    char *equals = strchr(text, '=');
    read_quantities(equals != NULL ? equals + 1 : text);
    if (equals != NULL) {
        *equals = '\0';
        set(text, equals + 1);
    }
    free(text);
    return 0;
}
