#include "support/models.h"

#include <stdlib.h>

#include "base/text.h"
#include "support/check.h"
#include "support/scenarios.h"

static hs_status open_trace(void *context __attribute__((unused)), const hs_file_request *request,
                            const hs_data_file **file, hs_notes *warnings __attribute__((unused)),
                            hs_error *error) {
    static double time_s[] = {0, 1};
    static double energy_J[] = {0, 0, 400, 800};
    static const hs_data_file trace = {
        .path = "trace.csv",
        .trace = {.channel_count = 2, .reading_count = 1, .time_s = time_s, .energy_J = energy_J}};
    *file = &trace;
    return request->kind == HS_FILE_TRACE ? HS_OK : HS_REFUSE(error, "no such file");
}

static hs_status compile(const char *format, va_list arguments, hs_model **model, hs_error *error) {
    hs_text text = {0};
    hs_text_add_list(&text, format, arguments);
    hs_spec *spec = spec_from_text(text.data);
    const hs_status status = hs_model_compile(spec, &(hs_file_source){open_trace, NULL}, model, error);
    hs_spec_free(spec);
    free(text.data);
    return status;
}

hs_model *model_from_text(const char *format, ...) {
    hs_model *model = NULL;
    hs_error error;
    va_list arguments;
    va_start(arguments, format);
    const hs_status status = compile(format, arguments, &model, &error);
    va_end(arguments);
    assert_ok(status, &error);
    return model;
}

hs_error refusal_of_text(const char *format, ...) {
    hs_model *model = NULL;
    hs_error error = {0};
    va_list arguments;
    va_start(arguments, format);
    const hs_status status = compile(format, arguments, &model, &error);
    va_end(arguments);
    hs_model_free(model);
    if (status != HS_BAD_INPUT) {
        fail_msg("the scenario was not refused");
    }
    return error;
}
