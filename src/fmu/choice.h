/* From what the user asks of an FMU, in options and in a name map, to its ports. */
#ifndef HS_FMU_CHOICE_H
#define HS_FMU_CHOICE_H

#include "api/scenario.h"
#include "fmu/ports.h"

typedef struct {
    const char *const *inputs;  /* these two end in NULL */
    const char *const *signals; /* NAME or NAME:ITEM */
    const char *map;            /* a path, or NULL */
} hs_port_choice;

/* The ports and their text are the arena's. The caller frees the Model, which has those inputs, whatever the
   status. */
hs_status hs_ports_choose(const hs_scenario *scenario, const hs_port_choice *choice, hs_arena *arena,
                          hs_ports *ports, hs_model **model, hs_error *error);

#endif
