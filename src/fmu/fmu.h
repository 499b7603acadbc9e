/* Packing a scenario as an FMU. */
#ifndef HS_FMU_FMU_H
#define HS_FMU_FMU_H

#include "fmu/choice.h"

hs_status hs_fmu_write(const hs_scenario *scenario, const hs_port_choice *choice, const char *path,
                       hs_notes *warnings, hs_error *error);

#endif
