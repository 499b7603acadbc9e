/* Writing a zip archive of deflated files, each under 4 GiB as is the whole. */
#ifndef HS_FMU_ZIP_H
#define HS_FMU_ZIP_H

#include "base/embedded.h"
#include "base/error.h"

/* The same files give the same bytes. */
hs_status hs_zip_write(const char *path, const hs_embedded *files, hs_error *error);

#endif
