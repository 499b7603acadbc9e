#include "io/scenario/scenario.h"

#include <stdlib.h>
#include <string.h>

#include "base/file_path.h"
#include "io/scenario/layer.h"
#include "io/scenario/presets.h"
#include "io/scenario/syntax.h"
#include "io/text_file.h"

typedef struct {
    hs_file_access access;
    hs_sources sources;
    const char *open_paths[HS_MOST_FILE_NESTING + 1]; /* the scenario, then each file within the one before */
    size_t depth;
    size_t file_count; /* a file counts, with its bytes, each time that it is included */
    size_t byte_count;
    size_t group_count;
    hs_error *error;
} reader;

static hs_include_function include_file;

void hs_sources_free(hs_sources *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        free(sources->files[i].path);
        free(sources->files[i].text);
    }
    free(sources->files);
    *sources = (hs_sources){0};
}

static hs_status keep_source(hs_sources *sources, const char *path, const char *text, hs_error *error) {
    for (size_t i = 0; i < sources->count; i++) {
        if (strcmp(sources->files[i].path, path) == 0) {
            return HS_OK;
        }
    }
    hs_scenario_file *files = realloc(sources->files, (sources->count + 1) * sizeof *files);
    if (files == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    sources->files = files;
    hs_scenario_file *added = &files[sources->count++];
    *added = (hs_scenario_file){.path = strdup(path), .text = strdup(text)};
    return added->path != NULL && added->text != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status lay_text(reader *self, const char *path, const char *text, hs_place place) {
    self->byte_count += strlen(text);
    if (self->byte_count > HS_MOST_SCENARIO_BYTES) {
        return HS_REFUSE(self->error, "%s: a scenario and the files that it includes may take at most %d MiB",
                         path, HS_MOST_SCENARIO_BYTES >> 20);
    }
    HS_TRY(keep_source(&self->sources, path, text, self->error));
    config_t tree;
    HS_TRY(hs_syntax_parse(path, text, &tree, self->error));
    const hs_layer layer = {.source = HS_FROM_FILE,
                            .file = path,
                            .include = self->access == HS_FILES_ALLOWED ? include_file : NULL,
                            .context = self,
                            .group_count = &self->group_count,
                            .error = self->error};
    self->open_paths[self->depth++] = path;
    const hs_status status = hs_layer_file(&layer, &tree, place);
    self->depth--;
    config_destroy(&tree);
    return status;
}

static hs_path cycle_from(const reader *self, size_t first) {
    hs_path cycle;
    hs_text chain = hs_text_in(cycle.text, sizeof cycle.text);
    for (size_t i = first; i < self->depth; i++) {
        hs_text_add(&chain, "%s -> ", self->open_paths[i]);
    }
    return cycle;
}

static hs_status read_included(reader *self, const char *path, char **text) {
    for (size_t i = 0; i < self->depth; i++) {
        if (hs_same_file(self->open_paths[i], path)) {
            return HS_REFUSE(self->error, "the files include each other in a cycle: %s%s",
                             cycle_from(self, i).text, path);
        }
    }
    if (self->depth > HS_MOST_FILE_NESTING) {
        return HS_REFUSE(self->error, "files may be included at most %d deep", HS_MOST_FILE_NESTING);
    }
    if (++self->file_count > HS_MOST_SCENARIO_FILES) {
        return HS_REFUSE(self->error, "a scenario may include files at most %d times",
                         HS_MOST_SCENARIO_FILES);
    }
    return hs_text_file_read(path, HS_MOST_SCENARIO_BYTES, text, self->error);
}

static hs_status include_file(const hs_layer *from, const char *name, int line, hs_place place) {
    reader *self = from->context;
    char *path = hs_path_beside(from->file, name);
    if (path == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    char *text = NULL;
    hs_status status = read_included(self, path, &text);
    if (status == HS_OK) {
        status = lay_text(self, path, text, place);
        free(text);
    } else {
        hs_error_prefix(self->error, "%s:%d: ", from->file, line);
    }
    free(path);
    return status;
}

hs_status hs_scenario_parse(const char *name, const char *text, hs_file_access access, hs_spec **spec,
                            hs_sources *sources, hs_error *error) {
    reader self = {.access = access, .error = error};
    *spec = hs_spec_create(name);
    hs_status status = *spec != NULL ? lay_text(&self, name, text, (hs_place){.group = (*spec)->root})
                                     : HS_OUT_OF_MEMORY(error);
    if (status == HS_OK) {
        status = hs_presets_apply(*spec, error);
    }
    if (status != HS_OK) {
        hs_spec_free(*spec);
        *spec = NULL;
    }
    if (status != HS_OK || sources == NULL) {
        hs_sources_free(&self.sources);
    }
    if (sources != NULL) {
        *sources = self.sources;
    }
    return status;
}

hs_status hs_scenario_read(const char *path, hs_spec **spec, hs_sources *sources, hs_error *error) {
    *spec = NULL;
    if (sources != NULL) {
        *sources = (hs_sources){0};
    }
    char *text = NULL;
    HS_TRY(hs_text_file_read(path, HS_MOST_SCENARIO_BYTES, &text, error));
    const hs_status status = hs_scenario_parse(path, text, HS_FILES_ALLOWED, spec, sources, error);
    free(text);
    return status;
}

static hs_status append_group(hs_group *parent, const char *key, const config_setting_t *members,
                              const char *name, hs_error *error) {
    const hs_layer layer = {.source = HS_FROM_OVERRIDE, .file = name, .error = error};
    hs_group *group = NULL;
    HS_TRY(hs_group_add(parent, key, NULL, (hs_origin){.source = layer.source, .file = name, .line = 1},
                        &group, error));
    const hs_status status = hs_layer_group(&layer, members, group);
    if (status != HS_OK) {
        hs_group_remove(group);
    }
    return status;
}

hs_status hs_scenario_read_into(hs_group *parent, const char *key, const char *text, const char *name,
                                hs_error *error) {
    const hs_subsection *slot = hs_section_subsection(parent->section, key);
    if (slot == NULL || (slot->shape != HS_SOME && slot->shape != HS_ANY)) {
        return HS_REFUSE(error, "%s: %s is not a list of groups", name, key);
    }
    if (strlen(text) > HS_MOST_SCENARIO_BYTES) {
        return HS_REFUSE(error, "%s: the text may take at most %d MiB", name, HS_MOST_SCENARIO_BYTES >> 20);
    }
    config_t tree;
    HS_TRY(hs_syntax_parse(name, text, &tree, error));
    const hs_status status = append_group(parent, key, config_root_setting(&tree), name, error);
    config_destroy(&tree);
    return status;
}
