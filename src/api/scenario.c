#include "api/scenario.h"

#include <gsl/gsl_errno.h>
#include <stdlib.h>
#include <string.h>

#include "api/file_cache.h"
#include "base/c_locale.h"
#include "io/output_file.h"
#include "io/scenario/presets.h"

/* GSL's own error handler aborts, and the library never ends a program. A handler that the program has set
 * stays. */
__attribute__((constructor)) static void disarm_gsl(void) {
    gsl_error_handler_t *own = gsl_set_error_handler_off();
    if (own != NULL) {
        (void)gsl_set_error_handler(own);
    }
}

const char *hs_version(void) {
    return HS_VERSION;
}

/* Takes over both parts, either of which is NULL if memory ran out. */
static hs_status assemble(hs_spec *spec, hs_file_cache *cache, hs_scenario **scenario, hs_error *error) {
    hs_scenario *made = spec != NULL && cache != NULL ? malloc(sizeof *made) : NULL;
    if (made == NULL) {
        hs_spec_free(spec);
        hs_file_cache_release(cache);
        return HS_OUT_OF_MEMORY(error);
    }
    *made = (hs_scenario){spec, cache};
    *scenario = made;
    return HS_OK;
}

hs_status hs_scenario_load(const char *path, hs_scenario **scenario, hs_error *error) {
    HS_USE_C_LOCALE();
    *scenario = NULL;
    hs_spec *spec = NULL;
    hs_sources sources = {0};
    HS_TRY(hs_scenario_read(path, &spec, &sources, error));
    return assemble(spec, hs_file_cache_create(&sources, HS_FILES_ALLOWED), scenario, error);
}

hs_status hs_scenario_from_source(const char *name, const char *text, hs_file_access access,
                                  hs_scenario **scenario, hs_error *error) {
    HS_USE_C_LOCALE();
    *scenario = NULL;
    hs_spec *spec = NULL;
    hs_sources sources = {0};
    HS_TRY(hs_scenario_parse(name, text, access, &spec, &sources, error));
    return assemble(spec, hs_file_cache_create(&sources, access), scenario, error);
}

hs_status hs_scenario_from_text(const char *name, const char *text, hs_scenario **scenario, hs_error *error) {
    return hs_scenario_from_source(name, text, HS_FILES_ALLOWED, scenario, error);
}

hs_status hs_scenario_copy(const hs_scenario *scenario, hs_scenario **copy, hs_error *error) {
    *copy = NULL;
    return assemble(hs_spec_copy(scenario->spec), hs_file_cache_share(scenario->cache), copy, error);
}

void hs_scenario_free(hs_scenario *scenario) {
    if (scenario != NULL) {
        hs_spec_free(scenario->spec);
        hs_file_cache_release(scenario->cache);
        free(scenario);
    }
}

static hs_status override(hs_spec *spec, const char *path, const char *value, hs_origin origin,
                          hs_error *error) {
    if (strcmp(value, "()") == 0 && hs_spec_remove(spec, path)) {
        return hs_presets_apply(spec, error);
    }
    hs_setting setting;
    HS_TRY(hs_spec_find(spec, path, true, origin, &setting, error));
    HS_TRY(hs_setting_set(setting, value, origin, error));
    return strcmp(setting.parameter->key, "preset") == 0 ? hs_presets_apply(spec, error) : HS_OK;
}

hs_status hs_scenario_override(hs_scenario *scenario, const char *path, const char *value, hs_origin origin,
                               hs_error *error) {
    return override(scenario->spec, path, value, origin, error);
}

/* On a copy, so that a refusal leaves behind none of the groups that were added on the way to the setting. */
hs_status hs_scenario_set(hs_scenario *scenario, const char *path, const char *value, hs_error *error) {
    HS_USE_C_LOCALE();
    hs_spec *changed = hs_spec_copy(scenario->spec);
    if (changed == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const hs_status status = override(changed, path, value, (hs_origin){.source = HS_FROM_OVERRIDE}, error);
    hs_spec_free(status == HS_OK ? scenario->spec : changed);
    scenario->spec = status == HS_OK ? changed : scenario->spec;
    return status;
}

hs_status hs_scenario_keep_sizes(hs_scenario *scenario, hs_error *error) {
    HS_USE_C_LOCALE();
    hs_model *model = NULL;
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    hs_spec *sized = hs_spec_copy(model->spec);
    hs_model_free(model);
    if (sized == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (hs_group *group = sized->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            if (group->origins[i].source == HS_FROM_AUTOMATIC && !group->section->parameters[i].size) {
                hs_setting_reset((hs_setting){group, &group->section->parameters[i]});
            }
        }
    }
    hs_spec_free(scenario->spec);
    scenario->spec = sized;
    return HS_OK;
}

hs_status hs_scenario_supply_file(hs_scenario *scenario, const char *name, const void *bytes, size_t size,
                                  hs_error *error) {
    return size > 0 ? hs_file_cache_supply(&scenario->cache, &(hs_embedded_file){name, bytes, size}, error)
                    : HS_REFUSE(error, "%s: the file is empty", name);
}

const hs_embedded_file *hs_scenario_supplied_file(const hs_scenario *scenario, const char *name) {
    return hs_file_cache_supplied(scenario->cache, name);
}

hs_status hs_scenario_set_open_ended(hs_scenario *scenario, hs_error *error) {
    hs_group *root = scenario->spec->root;
    const hs_setting duration = {root, hs_section_parameter(root->section, "duration")};
    double longest_s = duration.parameter->allowed.high;
    HS_EACH_CHILD (event, root, "events") {
        longest_s = fmin(longest_s, (HS_MOST_REPEATS - 1) * ((const hs_event_spec *)event->values)->every_s);
    }
    HS_USE_C_LOCALE();
    return hs_setting_set_number(duration, longest_s, (hs_origin){.source = HS_FROM_OVERRIDE}, error);
}

bool hs_parameter_is_scatter(const hs_parameter *parameter) {
    return strcmp(parameter->key, "scatter") == 0;
}

hs_status hs_scenario_remove_scatter(hs_scenario *scenario, hs_error *error) {
    for (hs_group *group = scenario->spec->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            const hs_setting setting = {group, &group->section->parameters[i]};
            HS_TRY(hs_parameter_is_scatter(setting.parameter)
                       ? hs_setting_set_number(setting, 0, group->origin, error)
                       : HS_OK);
        }
    }
    return HS_OK;
}

const hs_sources *hs_scenario_sources(const hs_scenario *scenario) {
    return hs_file_cache_sources(scenario->cache);
}

static hs_status protect_named_file(hs_setting setting, const char *path, hs_error *error) {
    if (setting.parameter->type != HS_TYPE_FILE || hs_setting_string(setting) == NULL) {
        return HS_OK;
    }
    char *named = hs_origin_locate(*hs_setting_origin(setting), hs_setting_string(setting));
    const hs_status status = named != NULL ? hs_output_protect(path, named, error) : HS_OUT_OF_MEMORY(error);
    free(named);
    return status;
}

hs_status hs_scenario_protect(const hs_scenario *scenario, const char *path, hs_error *error) {
    const hs_sources *sources = hs_scenario_sources(scenario);
    for (size_t i = 0; i < sources->count; i++) {
        HS_TRY(hs_output_protect(path, sources->files[i].path, error));
    }
    for (hs_group *group = scenario->spec->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            HS_TRY(protect_named_file((hs_setting){group, &group->section->parameters[i]}, path, error));
        }
    }
    return HS_OK;
}

hs_status hs_scenario_compile(const hs_scenario *scenario, hs_model **model, hs_error *error) {
    return hs_scenario_compile_driven(scenario, &(hs_drive_requests){0}, model, error);
}

hs_status hs_scenario_compile_driven(const hs_scenario *scenario, const hs_drive_requests *drives,
                                     hs_model **model, hs_error *error) {
    const hs_file_source files = hs_file_cache_files(scenario->cache);
    HS_TRY(hs_model_compile_driven(scenario->spec, &files, drives, model, error));
    hs_file_cache_warn_of_unread(scenario->cache, *model);
    return HS_OK;
}
