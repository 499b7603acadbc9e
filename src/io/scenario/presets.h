/* Presets: the scenario text in scenarios/presets/KIND/NAME.cfg, where KIND is a section's name. */
#ifndef HS_IO_SCENARIO_PRESETS_H
#define HS_IO_SCENARIO_PRESETS_H

#include "base/embedded.h"
#include "schema/spec.h"

/* Named "KIND/NAME.cfg", in alphabetical order. */
extern const hs_embedded hs_preset_files;

/* Gives every group that names a preset its values, wherever the user gave none. What earlier presets left is
   dropped first, so call it again after any `preset` setting has changed. */
hs_status hs_presets_apply(hs_spec *spec, hs_error *error);

/* Whether the user wrote the group or anything within it. */
bool hs_group_holds_user_input(const hs_group *top);

#endif
