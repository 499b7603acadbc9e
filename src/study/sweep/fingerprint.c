#include "study/sweep/fingerprint.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file_path.h"
#include "io/text_file.h"
#include "study/sweep/files.h"

/* Shipped weather is no file, and a case that names a missing one is refused in its turn. */
static hs_status add_file(void *text, const char *path, hs_error *error) {
    hs_digest digest = {""};
    struct stat file;
    const bool is_file = stat(path, &file) == 0 && S_ISREG(file.st_mode);
    HS_TRY(is_file ? hs_file_digest(path, &digest, error) : HS_OK);
    hs_text_add(text, "%s\n", is_file ? digest.text : path + hs_folder_length(path));
    return HS_OK;
}

/* A value that was worked out may move with a case's inputs, and one that was given may not. */
static void add_settings(hs_text *text, const hs_spec *spec) {
    for (hs_group *group = spec->root; group != NULL; group = hs_group_walk(group)) {
        hs_text_add(text, "\n%s", hs_group_path(group).text);
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            const hs_setting setting = {group, &group->section->parameters[i]};
            hs_text_add(text, "%s", group->origins[i].source == HS_FROM_AUTOMATIC ? " auto " : " ");
            if (hs_setting_has_value(setting) && setting.parameter->type != HS_TYPE_FILE) {
                hs_setting_write(setting, true, HS_UNITS_SI, text);
            }
        }
    }
}

hs_status hs_sweep_fingerprint(const hs_sweep_plan *plan, hs_digest *fingerprint, hs_error *error) {
    hs_text text = {0};
    hs_text_add(&text, "%s\n", HS_VERSION);
    for (size_t i = 0; i < plan->table.column_count; i++) {
        hs_text_add(&text, "%s\n", plan->table.columns[i].name);
    }
    add_settings(&text, plan->model->spec);
    hs_status status = hs_sweep_visit_files(plan, add_file, &text, error);
    status = status == HS_OK && text.cut ? HS_OUT_OF_MEMORY(error) : status;
    if (status == HS_OK) {
        *fingerprint = hs_text_digest(text.data);
    }
    free(text.data);
    return status;
}
