#include "base/embedded.h"

#include <string.h>

const hs_embedded_file *hs_embedded_find(const hs_embedded *set, const char *name) {
    for (size_t i = 0; i < set->count; i++) {
        if (strcmp(set->files[i].name, name) == 0) {
            return &set->files[i];
        }
    }
    return NULL;
}
