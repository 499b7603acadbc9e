#include "study/variable.h"

#include <stdlib.h>
#include <string.h>

static hs_setting typed_as(hs_spec *spec, hs_setting setting) {
    const hs_event_spec *event = setting.group->values;
    hs_setting target;
    hs_error ignored; /* the case will be refused, with a better message */
    const bool is_value =
        setting.group->section == &hs_event_section && strcmp(setting.parameter->key, "value") == 0;
    return is_value && event->target != NULL &&
                   hs_spec_find(spec, event->target, false, (hs_origin){0}, &target, &ignored) == HS_OK
               ? target
               : setting;
}

static hs_status read_given(hs_setting setting, hs_arena *arena, hs_variable *variable, hs_error *error) {
    variable->given = (hs_value){NAN, NULL};
    if (!hs_setting_has_value(setting)) {
        return HS_OK;
    }
    if (hs_variable_is_numeric(variable) && setting.parameter != variable->parameter) {
        return hs_parameter_parse(variable->parameter, hs_setting_string(setting), &variable->given.number,
                                  error);
    }
    if (hs_variable_is_numeric(variable)) {
        variable->given.number = hs_setting_number(setting);
        return HS_OK;
    }
    hs_text text = {0};
    hs_setting_write(setting, true, HS_UNITS_SI, &text);
    const bool quoted = !text.cut && text.data[0] == '"';
    if (quoted) {
        text.data[text.length - 1] = '\0';
    }
    variable->given.text = text.cut ? NULL : hs_arena_text(arena, text.data + quoted);
    free(text.data);
    return variable->given.text != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status find_in(hs_spec *spec, hs_arena *arena, hs_variable *variable, hs_error *error) {
    hs_setting setting;
    HS_TRY(hs_spec_find(spec, variable->path, true, variable->origin, &setting, error));
    variable->parameter = typed_as(spec, setting).parameter;
    variable->identity = hs_arena_text(arena, hs_setting_path(setting).text);
    return variable->identity != NULL ? read_given(setting, arena, variable, error) : HS_OUT_OF_MEMORY(error);
}

hs_status hs_variable_find(const hs_spec *spec, const char *path, hs_origin origin, hs_arena *arena,
                           hs_variable *variable, hs_error *error) {
    origin.file = hs_arena_text(arena, origin.file != NULL ? origin.file : "");
    *variable = (hs_variable){.path = hs_arena_text(arena, path), .origin = origin};
    hs_spec *scratch = hs_spec_copy(spec); /* the path may lead through groups that are yet to be added */
    const hs_status status = scratch != NULL && variable->path != NULL && origin.file != NULL
                                 ? find_in(scratch, arena, variable, error)
                                 : HS_OUT_OF_MEMORY(error);
    hs_spec_free(scratch);
    return status;
}

hs_status hs_variable_blame(const hs_variable *variable, hs_error *error) {
    const hs_origin *origin = &variable->origin;
    return origin->line > 0
               ? hs_error_prefix(error, "%s:%d: %s: ", origin->file, origin->line, variable->path)
               : hs_error_prefix(error, "%s: %s: ", origin->file, variable->path);
}

hs_status hs_variable_set(const hs_variable *variable, hs_value value, hs_scenario *scenario,
                          hs_error *error) {
    if (value.text != NULL) {
        return hs_scenario_override(scenario, variable->path, value.text, variable->origin, error);
    }
    if (isnan(value.number)) {
        return HS_OK;
    }
    hs_setting setting;
    HS_TRY(hs_spec_find(scenario->spec, variable->path, true, variable->origin, &setting, error));
    /* An event's `value` is a text, whatever its target is. */
    return setting.parameter->type == HS_TYPE_TEXT
               ? hs_setting_set(setting, hs_show_exactly(variable->parameter->quantity, value.number).text,
                                variable->origin, error)
               : hs_setting_set_number(setting, value.number, variable->origin, error);
}
