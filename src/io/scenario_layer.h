/* Laying the parsed text of one file or preset over a Spec.

   A file overrides what is there: groups merge, and a list of groups replaces the list. A preset only fills
   the gaps. */
#ifndef HS_IO_SCENARIO_LAYER_H
#define HS_IO_SCENARIO_LAYER_H

#include <libconfig.h>

#include "schema/spec.h"

typedef struct hs_layer hs_layer;

/* Lays the file called `name` in `from` over `group`. */
typedef hs_status hs_include_function(const hs_layer *from, const char *name, int line, hs_group *group);

struct hs_layer {
    hs_source source;
    const char *file;
    const char *text;             /* a preset's, for the basis that each line's comment gives */
    hs_include_function *include; /* NULL if the text may name no file of any kind */
    void *context;                /* for `include` */
    size_t *group_count;          /* so far, over all layers; NULL if they need no limit */
    hs_error *error;
};

/* Lays every member of the libconfig group `members` over `group`. */
hs_status hs_layer_group(const hs_layer *layer, const config_setting_t *members, hs_group *group);

/* Lays one `key = ...` over `group`. */
hs_status hs_layer_member(const hs_layer *layer, const config_setting_t *member, hs_group *group);

/* The basis that the comment on a preset's line gives; false if it gives none. */
bool hs_preset_line_basis(const char *text, int line, hs_basis *basis);

static inline bool hs_from_user(hs_origin origin) {
    return origin.source == HS_FROM_FILE || origin.source == HS_FROM_OVERRIDE;
}

#endif
