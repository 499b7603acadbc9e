/* What a scenario's copies and simulations share, across threads: its text, and each data file, read once. */
#ifndef HS_API_LIBRARY_H
#define HS_API_LIBRARY_H

#include "api/scenario.h"

/* Takes over `sources`, even if it fails. NULL when memory runs out. */
hs_library *hs_library_create(hs_sources *sources, hs_file_access access);
hs_library *hs_library_share(hs_library *library);
void hs_library_release(hs_library *library);

const hs_sources *hs_library_sources(const hs_library *library);
hs_file_source hs_library_files(hs_library *library);

#endif
