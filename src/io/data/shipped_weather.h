/* The files of weather/, compiled in so that an installed program can find them by name. */
#ifndef HS_IO_DATA_SHIPPED_WEATHER_H
#define HS_IO_DATA_SHIPPED_WEATHER_H

#include "base/embedded.h"
#include "base/text.h"

/* For a name such as "miami", the path that stands for its file. NULL for any other name. */
const char *hs_shipped_weather_path(const char *name);

void hs_shipped_weather_add_names(hs_text *text);

/* NULL unless `path` is one of those. */
const hs_embedded_file *hs_shipped_weather_file(const char *path);

#endif
