#include "fmu/fmu.h"

#include <stdlib.h>
#include <string.h>

#include "base/file_path.h"
#include "base/numeric.h"
#include "fmu/description.h"
#include "fmu/zip.h"
#include "io/data/shipped_weather.h"
#include "io/json/json.h"
#include "io/result/digest.h"
#include "io/scenario/writer.h"
#include "io/text_file.h"

/* The unit's library and the licences, under their names in the archive. */
extern const hs_embedded hs_fmu_files;

typedef struct {
    hs_arena arena;
    hs_model *model;
    hs_scenario *scenario; /* a copy, which names its files as the archive has them */
    size_t count;
    hs_embedded_file *files;
    hs_error *error;
} packer;

static void packer_free(packer *self) {
    hs_model_free(self->model);
    hs_scenario_free(self->scenario);
    hs_arena_free(&self->arena);
}

static hs_status add_file(packer *self, hs_embedded_file file) {
    self->files = hs_arena_extend(&self->arena, self->files, self->count, sizeof file);
    if (self->files == NULL || file.name == NULL || file.text == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    self->files[self->count++] = file;
    return HS_OK;
}

/* `taken` is NULL if memory ran out. */
static hs_status add_text(packer *self, const char *name, char *taken) {
    const char *text = taken != NULL ? hs_arena_text(&self->arena, taken) : NULL;
    free(taken);
    return add_file(self, (hs_embedded_file){name, text, text != NULL ? strlen(text) : 0});
}

/* As UTF-8, whatever it was saved as. The number keeps apart files of one name from different folders. */
static hs_status add_data(packer *self, hs_setting setting) {
    const char *given = hs_setting_string(setting);
    const char *name =
        hs_arena_format(&self->arena, "resources/data/%zu-%s", self->count, given + hs_folder_length(given));
    char *path = hs_origin_locate(*hs_setting_origin(setting), given);
    char *text = NULL;
    hs_input_substitute(hs_scenario_supplied_file(self->scenario, given));
    const hs_status status = name != NULL && path != NULL
                                 ? hs_text_file_read(path, UINT32_MAX, &text, self->error)
                                 : HS_OUT_OF_MEMORY(self->error);
    hs_input_substitute(NULL);
    free(path);
    HS_TRY(status == HS_OK ? add_text(self, name, text) : status);
    return hs_setting_set(setting, name + strlen("resources/"), (hs_origin){.source = HS_FROM_OVERRIDE},
                          self->error);
}

static bool names_a_file(hs_setting setting) {
    return setting.parameter->type == HS_TYPE_FILE && hs_setting_string(setting) != NULL &&
           !(strcmp(setting.parameter->key, "weather") == 0 &&
             hs_shipped_weather_path(hs_setting_string(setting)) != NULL);
}

static hs_status add_scenario(packer *self) {
    hs_spec *spec = self->scenario->spec;
    hs_group_remove_children(spec->root, "sweep");
    for (hs_group *group = spec->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            const hs_setting setting = {group, &group->section->parameters[i]};
            HS_TRY(names_a_file(setting) ? add_data(self, setting) : HS_OK);
        }
    }
    char *text = NULL;
    HS_TRY(hs_spec_write(spec, HS_WRITE_GIVEN, HS_FMU_SCENARIO_FILE, &text, self->error));
    return add_text(self, "resources/" HS_FMU_SCENARIO_FILE, text);
}

static char *list_ports(const hs_ports *ports, const char *guid) {
    json_t *list = json_array();
    for (size_t i = 0; i < ports->count; i++) {
        const hs_port *port = &ports->items[i];
        (void)json_array_append_new(list, json_pack(HS_FMU_PORT_FORMAT, "source", port->source, "index",
                                                    (json_int_t)port->index, "scale", port->scale, "offset",
                                                    port->offset, "start", port->start, "may_be_unset",
                                                    port->may_be_unset));
    }
    const bool whole = json_array_size(list) == ports->count;
    json_auto_t *listing =
        json_pack(HS_FMU_PORTS_FORMAT, "guid", guid, "inputs", (json_int_t)ports->input_count, "ports", list);
    return whole && listing != NULL ? json_dumps(listing, JSON_INDENT(1)) : NULL;
}

/* The GUID is a digest of the resources and the ports, so the same command gives the same bytes. */
static hs_status add_ports(packer *self, const hs_ports *ports) {
    char *listing = list_ports(ports, "");
    HS_TRY(listing != NULL ? HS_OK : HS_OUT_OF_MEMORY(self->error));
    hs_digest guid = hs_text_digest(listing);
    free(listing);
    for (size_t i = 0; i < self->count; i++) {
        char both[2 * sizeof guid.text];
        (void)snprintf(both, sizeof both, "%s%s", guid.text, hs_text_digest(self->files[i].text).text);
        guid = hs_text_digest(both);
    }
    HS_TRY(add_text(self, "resources/" HS_FMU_PORTS_FILE, list_ports(ports, guid.text)));
    hs_text xml = {0};
    hs_fmu_describe(self->model, ports, guid.text, &xml);
    HS_TRY(add_text(self, "modelDescription.xml", xml.data));
    return xml.cut ? HS_OUT_OF_MEMORY(self->error) : HS_OK;
}

static void warn_of_masked_events(const hs_model *model, hs_notes *warnings) {
    for (const hs_drive *drive = model->drives; drive < model->drives + model->drive_count; drive++) {
        for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
            if (event->target.kind == HS_AT_SETTING && event->target.owner == drive->input &&
                !isnan(drive->resting)) {
                hs_notes_add(
                    warnings,
                    "an FMU's input always has a value, so %s overrides the scenario's events for it",
                    drive->name);
            }
        }
    }
}

hs_status hs_fmu_write(const hs_scenario *scenario, const hs_port_choice *choice, const char *path,
                       hs_notes *warnings, hs_error *error) {
    HS_SCOPED(packer_free) packer self = {.error = error};
    hs_ports ports;
    HS_TRY(hs_scenario_protect(scenario, path, error));
    HS_TRY(hs_ports_choose(scenario, choice, &self.arena, &ports, &self.model, error));
    hs_notes_add_all(warnings, &self.model->warnings);
    warn_of_masked_events(self.model, warnings);
    if (!HS_STANDALONE_FMU) {
        hs_notes_add(
            warnings,
            "this build had no static GSL, libconfig, Jansson and libcsv, so the FMU loads only where "
            "those libraries are installed");
    }
    HS_TRY(hs_scenario_copy(scenario, &self.scenario, error));
    HS_TRY(add_scenario(&self));
    HS_TRY(add_ports(&self, &ports));
    for (size_t i = 0; i < hs_fmu_files.count; i++) {
        HS_TRY(add_file(&self, hs_fmu_files.files[i]));
    }
    return hs_zip_write(path, &(hs_embedded){self.files, self.count}, error);
}
