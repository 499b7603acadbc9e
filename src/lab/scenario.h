/* A scenario in the lab, with the controls that a visitor may move.

   A visitor is not trusted with more than those: each takes a number within its range, or one of its words.
   So no edit can name a file or add equipment, whatever the scenario itself does. */
#ifndef HS_LAB_SCENARIO_H
#define HS_LAB_SCENARIO_H

#include <jansson.h>

#include "api/scenario.h"

enum { HS_LAB_MOST_CONTROLS = 200, HS_LAB_MOST_FAULTS = 16 };

typedef struct {
    hs_setting setting; /* in the compiled model, where it has its starting value */
    const char *label;
    hs_range range; /* these two for a number, in SI */
    double step;
} hs_lab_control;

typedef struct {
    const char *name;
    const struct hs_lesson *lesson; /* NULL for the user's own */
    hs_scenario *scenario;
    hs_model *model;
    size_t control_count;
    hs_lab_control controls[HS_LAB_MOST_CONTROLS];
} hs_lab_scenario;

/* Copies `scenario`, but not `name`. Call hs_lab_scenario_close whatever the status. */
hs_status hs_lab_scenario_open(hs_lab_scenario *self, const char *name, const hs_scenario *scenario,
                               hs_error *error);
void hs_lab_scenario_close(hs_lab_scenario *self);

/* Draws in the ends of each slider until the scenario can start there, with the others left as they are. */
void hs_lab_scenario_narrow(hs_lab_scenario *self);

/* Its "name", "title", "duration_s", "controls", buttons for "faults", and its own "events". */
json_t *hs_lab_scenario_json(const hs_lab_scenario *self);

/* A copy of the scenario with `edits`, to be freed either way. Each member is optional, and `without` takes
   out events of its own:

     "settings": {"pods.main.gpu.power": 1200, "loops.cold.pump.feed": "generator"}
     "faults":   [{"do": "block", "target": "pods.main[0].rack[0].node[3]", "at_s": 5, "flow_share": 0.1}]
     "without":  ["events[0]"]

   It takes no notice of a "step". */
hs_status hs_lab_scenario_edit(const hs_lab_scenario *self, json_t *edits, hs_scenario **edited,
                               hs_error *error);

#endif
