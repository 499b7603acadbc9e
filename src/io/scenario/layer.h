/* Laying the parsed text of one file or preset over a Spec.

   A file overrides what is there: groups merge, and a list of groups replaces the list. A preset only fills
   the gaps. */
#ifndef HS_IO_SCENARIO_LAYER_H
#define HS_IO_SCENARIO_LAYER_H

#include <libconfig.h>

#include "schema/spec.h"

typedef struct hs_layer hs_layer;

/* What a file is laid over: `group` itself, or its named groups under `named_key` if that is not NULL. */
typedef struct {
    hs_group *group;
    const char *named_key;
} hs_place;

/* Reads the file that `from` calls `name`, and passes it to hs_layer_file. */
typedef hs_status hs_include_function(const hs_layer *from, const char *name, int line, hs_place place);

struct hs_layer {
    hs_source source;
    const char *file;
    const char *text;             /* a preset's, for the basis that each line's comment gives */
    hs_include_function *include; /* NULL if the text may name no file of any kind */
    void *context;                /* for `include` */
    size_t *group_count;          /* so far, over all layers; NULL if they need no limit */
    hs_error *error;
};

hs_status hs_layer_file(const hs_layer *layer, const config_t *tree, hs_place place);

/* Lays every member of the libconfig group `members` over `group`. */
hs_status hs_layer_group(const hs_layer *layer, const config_setting_t *members, hs_group *group);

/* Lays one `key = ...` over `group`. */
hs_status hs_layer_member(const hs_layer *layer, const config_setting_t *member, hs_group *group);

/* The basis that the comment on a preset's line gives; false if it gives none. */
bool hs_preset_line_basis(const char *text, int line, hs_basis *basis);

#endif
