/* A scenario as the rest of the program sees it, beyond the public functions. */
#ifndef HS_API_SCENARIO_H
#define HS_API_SCENARIO_H

#include "heatsoak/heatsoak.h"
#include "io/scenario/scenario.h"
#include "model/model.h"

/* What a scenario's copies and simulations share: its text, and the data files read so far. */
typedef struct hs_file_cache hs_file_cache;

struct hs_scenario {
    hs_spec *spec;
    hs_file_cache *cache;
};

/* As hs_scenario_from_text, with a say in whether the text may name files. */
hs_status hs_scenario_from_source(const char *name, const char *text, hs_file_access access,
                                  hs_scenario **scenario, hs_error *error);

/* As hs_scenario_set, where `origin` names the option or file that the value came from. */
hs_status hs_scenario_override(hs_scenario *scenario, const char *path, const char *value, hs_origin origin,
                               hs_error *error);

/* Scatter makes every GPU or plate differ from the others, and so undoes symmetry. */
bool hs_parameter_is_scatter(const hs_parameter *parameter);
hs_status hs_scenario_remove_scatter(hs_scenario *scenario, hs_error *error);

/* NULL unless hs_scenario_supply_file was given that name. */
const hs_embedded_file *hs_scenario_supplied_file(const hs_scenario *scenario, const char *name);

const hs_sources *hs_scenario_sources(const hs_scenario *scenario);

/* Refuses an output path that is one of the scenario's files, or a data file that it names, read or not. */
hs_status hs_scenario_protect(const hs_scenario *scenario, const char *path, hs_error *error);

/* The model must be freed before the last copy of the scenario. */
hs_status hs_scenario_compile(const hs_scenario *scenario, hs_model **model, hs_error *error);
hs_status hs_scenario_compile_driven(const hs_scenario *scenario, const hs_drive_requests *drives,
                                     hs_model **model, hs_error *error);

#endif
