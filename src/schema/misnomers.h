/* Keys that a datasheet suggests but a scenario does not take, and what to write in their place. */
#ifndef HS_SCHEMA_MISNOMERS_H
#define HS_SCHEMA_MISNOMERS_H

#include "schema/section.h"

/* NULL if there is no advice for that key in that section. */
const char *hs_misnomer_advice(const hs_section *section, const char *key);

#endif
