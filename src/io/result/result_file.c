#include "io/result/result_file.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "io/data/shipped_weather.h"
#include "io/json/assumptions.h"
#include "io/json/json.h"
#include "io/json/plant.h"
#include "io/output_file.h"
#include "io/result/digest.h"
#include "io/scenario/writer.h"

/* Scenario files come first, then data files, then the others. NULL just past the last. */
static const char *input_path(const hs_provenance *provenance, size_t index) {
    if (index < provenance->sources->count) {
        return provenance->sources->files[index].path;
    }
    index -= provenance->sources->count;
    if (index < provenance->model->file_count) {
        return provenance->model->files[index]->path;
    }
    index -= provenance->model->file_count;
    return provenance->other_inputs != NULL ? provenance->other_inputs[index] : NULL;
}

static size_t input_count(const hs_provenance *provenance) {
    size_t count = 0;
    while (input_path(provenance, count) != NULL) {
        count++;
    }
    return count;
}

hs_status hs_provenance_protect(const hs_provenance *provenance, const char *path, hs_error *error) {
    const size_t count = input_count(provenance);
    for (size_t i = 0; i < count; i++) {
        HS_TRY(hs_output_protect(path, input_path(provenance, i), error));
    }
    return HS_OK;
}

hs_status hs_result_file_check(const char *path, const hs_provenance *provenance, hs_error *error) {
    hs_array_file *file = NULL;
    HS_TRY(hs_provenance_protect(provenance, path, error));
    HS_TRY(hs_array_file_create(path, &file, error));
    hs_array_file_abandon(file);
    return HS_OK;
}

/* It stays empty for a pipe, which cannot be read again. */
static hs_status digest_of(const hs_provenance *provenance, size_t index, hs_digest *digest,
                           hs_error *error) {
    const size_t data = index - provenance->sources->count;
    const hs_embedded_file *supplied =
        data < provenance->model->file_count ? provenance->model->files[data]->supplied : NULL;
    if (supplied != NULL) {
        *digest = hs_bytes_digest(supplied->text, supplied->size);
        return HS_OK;
    }
    const char *path = input_path(provenance, index);
    struct stat input;
    *digest = (hs_digest){""};
    return hs_shipped_weather_file(path) != NULL || (stat(path, &input) == 0 && S_ISREG(input.st_mode))
               ? hs_file_digest(path, digest, error)
               : HS_OK;
}

static const char *input_text(const hs_provenance *provenance, size_t index) {
    return index < provenance->sources->count ? provenance->sources->files[index].text : NULL;
}

/* Those made through hs_scenario_set, which come from no file and no option. */
static void add_callers_overrides(const hs_model *model, json_t *overrides) {
    for (hs_group *group = model->spec->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            const hs_setting setting = {group, &group->section->parameters[i]};
            if (group->origins[i].source == HS_FROM_OVERRIDE && group->origins[i].file == NULL &&
                hs_setting_has_value(setting)) {
                hs_text text = {0};
                hs_text_add(&text, "%s=", hs_setting_path(setting).text);
                hs_setting_write(setting, false, HS_UNITS_SI, &text);
                (void)json_array_append_new(overrides, hs_json_text(text.data));
                free(text.data);
            }
        }
    }
}

static json_t *overrides_json(const hs_provenance *provenance) {
    json_t *overrides = json_array();
    if (provenance->model != NULL) {
        add_callers_overrides(provenance->model, overrides);
    }
    for (const char *const *each = provenance->overrides; each != NULL && *each != NULL; each++) {
        (void)json_array_append_new(overrides, hs_json_text(*each));
    }
    return overrides;
}

hs_status hs_provenance_describe(const hs_provenance *provenance, json_t *json, hs_error *error) {
    hs_json_set_text(json, "version", HS_VERSION);
    hs_json_set(json, "overrides", overrides_json(provenance));
    hs_json_set(json, "assumptions", hs_assumptions_json(provenance->model, HS_ASSUMPTIONS_THAT_MATTER));
    hs_json_set(json, "files", json_array());
    for (size_t i = 0; input_path(provenance, i) != NULL; i++) {
        hs_digest digest;
        HS_TRY(digest_of(provenance, i, &digest, error));
        (void)json_array_append_new(
            json_object_get(json, "files"),
            json_pack("{so ss so}", "input_path", hs_json_text(input_path(provenance, i)), "input_sha256",
                      digest.text, "input_text", hs_json_text(input_text(provenance, i))));
    }
    return HS_OK;
}

static hs_array *add_input_column(hs_array_file *file, const char *name, const char *long_name) {
    return hs_array_add(file, &(hs_array_spec){name, NULL, long_name, HS_STORE_TEXT, {"input"}});
}

static hs_status add_inputs(hs_array_file *file, const hs_provenance *provenance, hs_error *error) {
    const size_t count = input_count(provenance);
    hs_array_file_add_dimension(file, "input", count);
    hs_array *paths = add_input_column(file, "input_path", "Input file");
    hs_array *digests = add_input_column(file, "input_sha256", "SHA-256 of the input file");
    hs_array *texts = add_input_column(file, "input_text", "Text of the input, if it is a scenario file");
    for (size_t i = 0; i < count; i++) {
        const char *path = input_path(provenance, i);
        hs_digest digest;
        HS_TRY(digest_of(provenance, i, &digest, error));
        hs_array_append_text(paths, path);
        hs_array_append_text(digests, digest.text);
        hs_array_append_text(texts, input_text(provenance, i));
    }
    return HS_OK;
}

static hs_status set_json(hs_array_file *file, const char *attribute, const json_t *json, hs_error *error) {
    char *text = hs_json_write(json, 0);
    if (text == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    hs_array_file_set_text(file, attribute, text);
    free(text);
    return HS_OK;
}

static hs_status add_scenario(hs_array_file *file, const hs_provenance *provenance, hs_error *error) {
    const hs_sources *sources = provenance->sources;
    hs_array_file_set_text(file, "scenario", sources->count > 0 ? sources->files[0].text : NULL);

    json_auto_t *overrides = overrides_json(provenance);
    json_auto_t *plant = hs_plant_json(provenance->model);
    json_auto_t *assumptions = hs_assumptions_json(provenance->model, HS_ASSUMPTIONS_THAT_MATTER);
    HS_TRY(set_json(file, "overrides", overrides, error));
    HS_TRY(set_json(file, "plant", plant, error));
    HS_TRY(set_json(file, "assumptions", assumptions, error));

    char *resolved = NULL;
    HS_TRY(hs_spec_write(provenance->model->spec, HS_WRITE_RESOLVED, NULL, &resolved, error));
    hs_array_file_set_text(file, "resolved_scenario", resolved);
    free(resolved);
    return HS_OK;
}

static hs_status describe(hs_array_file *file, const char *kind, const hs_provenance *provenance,
                          hs_error *error) {
    hs_array_file_set_integer(file, HS_FORMAT_ATTRIBUTE, HS_RESULT_FORMAT);
    hs_array_file_set_text(file, "heatsoak_version", HS_VERSION);
    hs_array_file_set_text(file, "kind", kind);
    hs_array_file_set_text(file, "title", provenance->model->scenario->title);
    HS_TRY(add_scenario(file, provenance, error));
    HS_TRY(add_inputs(file, provenance, error));
    return hs_array_file_status(file, error);
}

hs_status hs_result_file_begin(const char *path, const char *kind, const hs_provenance *provenance,
                               hs_array_file **file, hs_error *error) {
    *file = NULL;
    HS_TRY(hs_provenance_protect(provenance, path, error));
    HS_TRY(hs_array_file_create(path, file, error));
    const hs_status status = describe(*file, kind, provenance, error);
    if (status != HS_OK) {
        hs_array_file_abandon(*file);
        *file = NULL;
    }
    return status;
}

hs_status hs_result_file_commit(hs_array_file *file, const json_t *summary, bool complete, hs_error *error) {
    hs_array_file_set_text(file, "status", complete ? "complete" : "partial");
    const hs_status status = set_json(file, "summary", summary, error);
    if (status != HS_OK) {
        hs_array_file_abandon(file);
        return status;
    }
    return hs_array_file_commit(file, error);
}
