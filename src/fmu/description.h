/* An FMU's modelDescription.xml. */
#ifndef HS_FMU_DESCRIPTION_H
#define HS_FMU_DESCRIPTION_H

#include "fmu/ports.h"
#include "model/model.h"

/* Also the name of the unit's library. */
#define HS_FMU_IDENTIFIER "heatsoak"

void hs_fmu_describe(const hs_model *model, const hs_ports *ports, const char *guid, hs_text *xml);

#endif
