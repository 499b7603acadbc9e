/* The lab's page. Both ways of making it first narrow each slider to the values that can run. */
#ifndef HS_LAB_PAGE_H
#define HS_LAB_PAGE_H

#include "lab/lab.h"

/* Sets the lab's `page`, which posts its requests to the server that it came from. */
hs_status hs_lab_make_page(hs_lab *lab, hs_unit_system units, hs_error *error);

/* Writes a page that needs no server. It carries `engine_path`, which is lab.wasm, and any scenario of the
   user's with its data files. */
hs_status hs_lab_write_page(hs_lab *lab, hs_unit_system units, const char *engine_path, const char *path,
                            hs_error *error);

#endif
