/* What every result file says about itself. */
#ifndef HS_IO_RESULT_FORMAT_H
#define HS_IO_RESULT_FORMAT_H

#include "base/limits.h"

/* Rises only when a name or a meaning changes. Additions leave it alone. */
enum { HS_RESULT_FORMAT = 1 };

#define HS_FORMAT_ATTRIBUTE "heatsoak_format"

#endif
