/* Checks that need the whole of a group, once reading and overrides are over. */
#include "schema/spec.h"

static hs_status add_implied_groups(hs_group *group, hs_error *error) {
    for (size_t i = 0; i < group->section->subsection_count; i++) {
        const hs_subsection *slot = &group->section->subsections[i];
        if ((slot->shape == HS_ALWAYS || slot->shape == HS_SOME) &&
            hs_group_child(group, slot->key) == NULL) {
            hs_group *added = NULL;
            HS_TRY(
                hs_group_add(group, slot->key, NULL, (hs_origin){.source = HS_FROM_DEFAULT}, &added, error));
        }
    }
    return HS_OK;
}

static void warn_if_implausible(hs_setting setting, hs_notes *warnings) {
    const hs_parameter *parameter = setting.parameter;
    const hs_range usual = parameter->plausible;
    if (usual.high <= usual.low || hs_setting_origin(setting)->source < HS_FROM_FILE) {
        return;
    }
    const double value = hs_setting_number(setting);
    if (value < usual.low || value > usual.high) {
        hs_notes_add(warnings, "%s: %s is unusual; most lie between %s and %s",
                     hs_group_where(setting.group, parameter->key).text,
                     hs_show(parameter->quantity, value, HS_UNITS_SI).text,
                     hs_show(parameter->quantity, usual.low, HS_UNITS_SI).text,
                     hs_show(parameter->quantity, usual.high, HS_UNITS_SI).text);
    }
}

hs_status hs_spec_complete(hs_spec *spec, hs_notes *warnings, hs_error *error) {
    for (hs_group *group = spec->root; group != NULL; group = hs_group_walk(group)) {
        HS_TRY(add_implied_groups(group, error));
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            const hs_setting setting = {group, &group->section->parameters[i]};
            if (setting.parameter->required && !hs_setting_has_value(setting)) {
                return HS_REFUSE_AT(error, group, NULL, "`%s` is missing. %s", setting.parameter->key,
                                    setting.parameter->help);
            }
            warn_if_implausible(setting, warnings);
        }
    }
    return HS_OK;
}
