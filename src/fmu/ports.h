/* The variables of an FMU. Its maker leaves them in a JSON file, which the unit reads. */
#ifndef HS_FMU_PORTS_H
#define HS_FMU_PORTS_H

#include "schema/section.h"

#include <stddef.h>

/* The files in an FMU's `resources`, beside the scenario's data. */
#define HS_FMU_SCENARIO_FILE "scenario.cfg"
#define HS_FMU_PORTS_FILE "ports.json"

/* Jansson's formats for that file and for each port in its list. Inputs come first. */
#define HS_FMU_PORTS_FORMAT "{s:s, s:I, s:o}"
#define HS_FMU_PORT_FORMAT "{s:s, s:I, s:f, s:f, s:f, s:b}"

/* Its place in the list is its value reference. */
typedef struct {
    const char *source; /* the input or the signal; empty for an output that is only its offset */
    size_t index;       /* of the signal */
    double scale;       /* the variable = heatsoak's value x scale + offset */
    double offset;
    double start;     /* of an input's variable */
    int may_be_unset; /* then a negative value hands the input back to the scenario */

    /* These are only in the model's description. */
    const char *name;
    const char *unit;
    const char *description;
    bool is_difference; /* of temperatures */
    hs_range allowed;   /* of an input's variable */
} hs_port;

typedef struct {
    size_t input_count;
    size_t count;
    hs_port *items;
} hs_ports;

#endif
