/* What a simulation can be asked and told, for the C API. */
#include <stdlib.h>

#include "api/simulation.h"
#include "base/c_locale.h"
#include "io/json/json.h"
#include "model/places.h"

static json_t *quantity_json(const char *name, hs_quantity quantity) {
    json_t *item = json_object();
    hs_json_set_text(item, "name", name);
    hs_json_set_text(item, "unit", hs_quantity_unit(quantity));
    return item;
}

static json_t *number_json(const char *name, hs_quantity quantity, double value, hs_range allowed) {
    json_t *item = quantity_json(name, quantity);
    hs_json_set_number(item, "value", value);
    hs_json_set_number(item, "low", allowed.low);
    hs_json_set_number(item, "high", allowed.high);
    return item;
}

/* A value that is no number is given in scenario syntax. */
static json_t *setting_json(hs_setting setting) {
    const hs_parameter *parameter = setting.parameter;
    json_t *item = NULL;
    if (parameter->type == HS_TYPE_NUMBER || parameter->type == HS_TYPE_COUNT) {
        item =
            number_json(hs_setting_path(setting).text, parameter->quantity,
                        hs_setting_has_value(setting) ? hs_setting_number(setting) : NAN, parameter->allowed);
    } else {
        hs_text value = {0};
        if (hs_setting_has_value(setting)) {
            hs_setting_write(setting, true, HS_UNITS_SI, &value);
        }
        item = json_pack("{s:o, s:n, s:o, s:n, s:n}", "name", hs_json_text(hs_setting_path(setting).text),
                         "unit", "value", hs_json_text(value.data), "low", "high");
        free(value.data);
    }
    hs_json_set(item, "may_change", json_boolean(parameter->live));
    hs_json_set_text(item, "description", parameter->help);
    return item;
}

static json_t *settings_json(const hs_model *model) {
    json_t *list = json_array();
    for (hs_group *group = model->spec->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            (void)json_array_append_new(list,
                                        setting_json((hs_setting){group, &group->section->parameters[i]}));
        }
    }
    return list;
}

static json_t *signals_json(const hs_model *model) {
    json_t *list = json_array();
    for (const hs_signal *signal = hs_signals; signal < hs_signals + HS_SIGNAL_COUNT; signal++) {
        if (model->physical[signal->owner] > 0) {
            json_t *item = quantity_json(signal->name, signal->quantity);
            hs_json_set_text(item, "of", hs_owner_name(signal->owner));
            hs_json_set_count(item, "count", model->physical[signal->owner]);
            hs_json_set(item, "is_mean", json_boolean(signal->reduction == HS_MEAN));
            hs_json_set_text(item, "description", signal->description);
            (void)json_array_append_new(list, item);
        }
    }
    return list;
}

static json_t *inputs_json(const hs_model *model) {
    json_t *list = json_array();
    for (size_t i = 0; i < model->drive_count; i++) {
        const hs_drive *drive = &model->drives[i];
        (void)json_array_append_new(
            list, number_json(drive->name, drive->quantity, drive->resting, drive->allowed));
    }
    return list;
}

static json_t *names_json(const hs_model *model) {
    json_t *names = json_object();
    for (hs_owner owner = HS_OF_LOOP; owner <= HS_OF_RACK; owner++) {
        if (owner != HS_OF_LAYER) {
            json_t *list = json_array();
            for (size_t i = 0; i < model->physical[owner]; i++) {
                (void)json_array_append_new(list, hs_json_text(hs_place_name(model, owner, i).text));
            }
            hs_json_set(names, hs_owner_name(owner), list);
        }
    }
    return names;
}

hs_status hs_simulation_describe_json(const hs_simulation *simulation, char **json, hs_error *error) {
    HS_USE_C_LOCALE();
    const hs_model *model = hs_simulation_model(simulation);
    json_auto_t *document =
        json_pack("{s:o, s:o, s:o, s:o}", "settings", settings_json(model), "signals", signals_json(model),
                  "inputs", inputs_json(model), "names", names_json(model));
    *json = document != NULL ? hs_json_write(document, JSON_COMPACT) : NULL;
    return *json != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}
