#include "io/json/assumptions.h"

#include <stdlib.h>

#include "io/json/json.h"

static json_t *assumption_json(hs_setting setting) {
    static const char *const sources[] = {
        [HS_FROM_DEFAULT] = "default", [HS_FROM_AUTOMATIC] = "automatic", [HS_FROM_PRESET] = "preset"};
    const hs_origin *origin = hs_setting_origin(setting);
    const hs_parameter *parameter = setting.parameter;
    const bool numeric = parameter->type == HS_TYPE_NUMBER || parameter->type == HS_TYPE_COUNT;
    hs_text text = {0};
    hs_setting_write(setting, false, HS_UNITS_SI, &text);

    json_t *json = json_object();
    hs_json_set_text(json, "path", hs_setting_path(setting).text);
    hs_json_set_number(json, "value", numeric ? hs_setting_number(setting) : NAN);
    hs_json_set_text(json, "unit", numeric ? hs_quantity_unit(parameter->quantity) : NULL);
    hs_json_set_text(json, "text", hs_setting_has_value(setting) ? text.data : "none");
    hs_json_set_text(json, "source",
                     hs_setting_is_auto_sized(setting) ? "auto-sized" : sources[origin->source]);
    hs_json_set_text(json, "basis", origin->basis != HS_NEUTRAL ? hs_basis_name(origin->basis) : NULL);
    hs_json_set_text(json, "from", origin->source == HS_FROM_AUTOMATIC ? parameter->automatic : origin->file);
    hs_json_set_number(json, "typical", hs_setting_typical(setting));
    free(text.data);
    return json;
}

json_t *hs_assumptions_json(const hs_model *model, hs_assumption_scope scope) {
    json_t *json = json_array();
    for (hs_setting setting = {0}; hs_assumption_next(model, scope, &setting);) {
        (void)json_array_append_new(json, assumption_json(setting));
    }
    return json;
}
