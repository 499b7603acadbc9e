#include "io/data/shipped_weather.h"

#include <string.h>

#include "base/numeric.h"

extern const hs_embedded hs_weather_files;

#define PREFIX "heatsoak:weather/"
#define SHIPPED(name)                                                                                        \
    { name, PREFIX name ".csv" }

static const struct {
    const char *name;
    const char *path;
} shipped[] = {SHIPPED("greensboro"), SHIPPED("miami"), SHIPPED("sand-point"), SHIPPED("hot-dry-day")};

const char *hs_shipped_weather_path(const char *name) {
    for (size_t i = 0; i < HS_COUNT_OF(shipped); i++) {
        if (strcmp(name, shipped[i].name) == 0) {
            return shipped[i].path;
        }
    }
    return NULL;
}

void hs_shipped_weather_add_names(hs_text *text) {
    for (size_t i = 0; i < HS_COUNT_OF(shipped); i++) {
        hs_text_add(text, "%s%s", i > 0 ? ", " : "", shipped[i].name);
    }
}

const hs_embedded_file *hs_shipped_weather_file(const char *path) {
    return strncmp(path, PREFIX, strlen(PREFIX)) == 0
               ? hs_embedded_find(&hs_weather_files, path + strlen(PREFIX))
               : NULL;
}
