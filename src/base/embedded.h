/* Files compiled into the program by heatsoak_embed (tools/cmake/embed.cmake). */
#ifndef HS_BASE_EMBEDDED_H
#define HS_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *name; /* "gpu/h100.cfg" */
    const char *text; /* followed by a zero byte, which `size` does not count */
    size_t size;
} hs_embedded_file;

/* Its user declares each set: `extern const hs_embedded hs_preset_files;` */
typedef struct {
    const hs_embedded_file *files;
    size_t count;
} hs_embedded;

/* NULL if there is no such file. */
const hs_embedded_file *hs_embedded_find(const hs_embedded *set, const char *name);

#endif
