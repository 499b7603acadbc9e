#include "cli/load_scenario.h"

#include <string.h>

#include "base/file_path.h"

static char *trimmed(char *text) {
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ') {
        text[--length] = '\0';
    }
    return text + strspn(text, " ");
}

static hs_status apply_override(hs_call *call, hs_scenario *scenario, const char *assignment,
                                hs_error *error) {
    char *path = hs_arena_text(&call->arena, assignment);
    if (path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    char *equals = strchr(path, '=');
    if (equals == NULL || equals == path) {
        return HS_REFUSE(error,
                         "--set takes PATH=VALUE, such as --set \"duration=10 min\", but was given \"%s\"",
                         assignment);
    }
    *equals = '\0';
    const hs_origin origin = {.source = HS_FROM_OVERRIDE, .file = hs_option_set.name};
    return hs_scenario_override(scenario, trimmed(path), trimmed(equals + 1), origin, error);
}

static hs_status protect_files(const hs_call *call, const hs_scenario *scenario, hs_error *error) {
    for (size_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i].option->takes == HS_TAKES_OUTPUT) {
            HS_TRY(hs_scenario_protect(scenario, call->arguments[i].text, error));
        }
    }
    return HS_OK;
}

static hs_status apply_overrides(hs_call *call, hs_scenario *scenario, hs_error *error) {
    HS_TRY(protect_files(call, scenario, error)); /* a file that --set replaces is still the user's data */
    const hs_argument *override = NULL;
    for (size_t i = 0; (override = hs_call_value(call, hs_option_set.name, i)) != NULL; i++) {
        HS_TRY(apply_override(call, scenario, override->text, error));
    }
    return protect_files(call, scenario, error);
}

hs_status hs_call_load_scenario(hs_call *call, hs_scenario **scenario, hs_error *error) {
    if (call->stand_in != NULL) {
        return hs_scenario_copy(call->stand_in, scenario, error);
    }
    HS_TRY(hs_scenario_load(hs_call_text(call, hs_option_scenario.name), scenario, error));
    const hs_status status = apply_overrides(call, *scenario, error);
    if (status != HS_OK) {
        hs_scenario_free(*scenario);
        *scenario = NULL;
    }
    return status;
}

hs_status hs_call_load_simulation(hs_call *call, hs_simulation **simulation, hs_error *error) {
    hs_scenario *scenario = NULL;
    HS_TRY(hs_call_load_scenario(call, &scenario, error));
    const hs_status status = hs_simulation_create(scenario, simulation, error);
    hs_scenario_free(scenario);
    return status;
}

hs_provenance hs_call_provenance(hs_call *call, const hs_scenario *scenario, const hs_model *model) {
    return (hs_provenance){.model = model,
                           .sources = hs_scenario_sources(scenario),
                           .overrides = hs_call_texts(call, hs_option_set.name)};
}

const char *hs_call_output_path(hs_call *call, const char *ending) {
    return hs_call_output_named_after(call, hs_call_text(call, hs_option_scenario.name), ending);
}

const char *hs_call_output_named_after(hs_call *call, const char *input, const char *ending) {
    if (hs_call_has(call, "--output")) {
        return hs_call_text(call, "--output");
    }
    const char *name = input + hs_folder_length(input);
    const char *dot = strrchr(name, '.');
    const size_t stem_length = dot != NULL && dot != name ? (size_t)(dot - name) : strlen(name);
    const size_t size = stem_length + strlen(ending) + 1;
    char *path = HS_NEW(&call->arena, char, size);
    if (path != NULL) {
        (void)snprintf(path, size, "%.*s%s", (int)stem_length, name, ending);
    }
    return path;
}
