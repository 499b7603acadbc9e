#include "lab/page.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "base/file_path.h"
#include "io/data/shipped_weather.h"
#include "io/json/json.h"
#include "io/scenario/writer.h"
#include "io/text_file.h"
#include "present/page.h"
#include "present/report/data.h"
#include "study/edit.h"
#include "study/scoped.h"

enum { MOST_CARRIED_BYTES = 64 << 20, DEFLATE_LEVEL = 9 };

static const char *const FILES[] = {
    "lab.css",       "lab_engine.js", "lab_session.js", "lab_guide.js", "lab_controls.js",
    "lab_player.js", "lab_racks.js",  "lab_results.js", "lab.js",       NULL};

static hs_status describe_lab(hs_lab *lab, json_t *data, hs_error *error) {
    hs_json_set(data, "benches", json_array());
    hs_json_set_text(data, "version", hs_version());
    for (hs_lab_scenario *each = lab->scenarios; each < lab->scenarios + lab->scenario_count; each++) {
        hs_lab_scenario_narrow(each);
        json_t *json = hs_lab_scenario_json(each);
        HS_TRY(json_array_append_new(json_object_get(data, "benches"), json) == 0 ? HS_OK
                                                                                  : HS_OUT_OF_MEMORY(error));
        HS_TRY(each->lesson != NULL ? hs_lesson_describe(each, json, error) : HS_OK);
    }
    return HS_OK;
}

hs_status hs_lab_make_page(hs_lab *lab, hs_unit_system units, hs_error *error) {
    json_auto_t *data = json_object();
    HS_TRY(describe_lab(lab, data, error));
    return hs_page_make(&(hs_page){"heatsoak lab", FILES, data, units}, &lab->page, error);
}

/* As base64 of gzip. */
static hs_status pack_file(json_t *object, const char *key, const char *path, hs_error *error) {
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    uint8_t *bytes = HS_NEW(&arena, uint8_t, 2 * (size_t)MOST_CARRIED_BYTES);
    FILE *file = NULL;
    HS_TRY(bytes != NULL ? hs_input_open(path, &file, error) : HS_OUT_OF_MEMORY(error));
    const size_t size = fread(bytes, 1, MOST_CARRIED_BYTES, file);
    const bool whole = feof(file) != 0;
    (void)fclose(file);
    if (!whole) {
        return HS_REFUSE(error, "%s: a page can carry only a file of under %d MiB", path,
                         MOST_CARRIED_BYTES >> 20);
    }
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    uint8_t *packed = bytes + size;
    const size_t packed_size =
        packer != NULL ? libdeflate_gzip_compress(packer, bytes, size, packed, MOST_CARRIED_BYTES) : 0;
    libdeflate_free_compressor(packer);
    return packed_size > 0 && json_object_set_new(object, key, hs_pack_bytes(packed, packed_size)) == 0
               ? HS_OK
               : HS_OUT_OF_MEMORY(error);
}

/* A page is handed on, so a file loses its folder. `names` keeps what each path has become. */
static hs_status drop_folder(hs_setting setting, json_t *names, hs_error *error) {
    const char *given = setting.parameter->type == HS_TYPE_FILE ? hs_setting_string(setting) : NULL;
    if (given == NULL ||
        (strcmp(setting.parameter->key, "weather") == 0 && hs_shipped_weather_path(given) != NULL)) {
        return HS_OK;
    }
    char *path = hs_origin_locate(*hs_setting_origin(setting), given);
    if (path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    json_t *name = json_object_get(names, path);
    if (name == NULL) {
        name = hs_json_text(path + hs_folder_length(path));
        for (void *item = json_object_iter(names); item != NULL; item = json_object_iter_next(names, item)) {
            if (json_equal(name, json_object_iter_value(item))) {
                json_t *numbered = json_sprintf("%zu-%s", json_object_size(names), json_string_value(name));
                json_decref(name);
                name = numbered;
            }
        }
        (void)json_object_set_new_nocheck(names, path, name);
    }
    free(path);
    return hs_edit_text(setting.group, setting.parameter->key, json_string_value(name),
                        (hs_origin){.source = HS_FROM_OVERRIDE}, error);
}

static hs_status carry_scenario(const hs_lab_scenario *own, json_t *engine, hs_error *error) {
    HS_SCOPED_SCENARIO *copy = NULL;
    HS_TRY(hs_scenario_copy(own->scenario, &copy, error));
    json_auto_t *names = json_object();
    for (hs_group *group = copy->spec->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            HS_TRY(drop_folder((hs_setting){group, &group->section->parameters[i]}, names, error));
        }
    }
    for (size_t i = 0; i < own->model->file_count; i++) {
        const char *path = own->model->files[i]->path;
        const char *name = json_string_value(json_object_get(names, path));
        HS_TRY(name != NULL ? pack_file(json_object_get(engine, "files"), name, path, error) : HS_OK);
    }
    char *text = NULL;
    HS_TRY(hs_spec_write(copy->spec, HS_WRITE_GIVEN, "lab.cfg", &text, error));
    hs_json_set_text(engine, "name", "lab.cfg");
    hs_json_set_text(engine, "text", text);
    free(text);
    return HS_OK;
}

hs_status hs_lab_write_page(hs_lab *lab, hs_unit_system units, const char *engine_path, const char *path,
                            hs_error *error) {
    json_auto_t *data = json_pack("{s{sf ss ss s{}}}", "engine", "most_wall_s", lab->most_wall_s, "name", "",
                                  "text", "", "files");
    json_t *engine = json_object_get(data, "engine");
    HS_TRY(pack_file(engine, "module", engine_path, error));
    HS_TRY(lab->scenarios[0].lesson == NULL ? carry_scenario(&lab->scenarios[0], engine, error) : HS_OK);
    HS_TRY(describe_lab(lab, data, error));
    return hs_page_write(&(hs_page){"heatsoak lab", FILES, data, units}, path, error);
}
