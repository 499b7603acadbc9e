/* Arrays over a Model's equipment, laid out in one block of memory that holds no pointers. A copy of the
   block is a copy of them all. */
#ifndef HS_ENGINE_BLOCK_H
#define HS_ENGINE_BLOCK_H

#include <stddef.h>

#include "model/model.h"

/* What an array has an item for. */
typedef enum {
    HS_PER_SITE,
    HS_PER_INPUT,
    HS_PER_EVENT,
    HS_PER_UNIT,
    HS_PER_SOURCE,
    HS_PER_POD_KIND,
    HS_PER_CIRCUIT,
    HS_PER_CDU,
    HS_PER_PUMP,
    HS_PER_RACK,
    HS_PER_NODE,
    HS_PER_SET,
    HS_PER_BATCH,
    HS_PER_GPU_CLASS,
    HS_PER_LAGGING_CLASS, /* the same, if any die has a heat capacity; otherwise none */
    HS_PER_LOOP,
    HS_PER_STAGE,
    HS_PER_CHILLER,
    HS_PER_TANK,
    HS_PER_TANK_CELL,
    HS_PER_CONTROLLER,
    HS_PER_JOB, /* written or logged */
    HS_PER_JOB_DESIGN,
    HS_PER_RULE,      /* and instance */
    HS_PER_LOG_ENTRY, /* that one step could make */
    HS_SPACES
} hs_space;

size_t hs_space_size(const hs_model *model, hs_space space);

/* A view is a struct with a pointer to each array. It is declared from a list of X(type, name, space), and
   its hs_block_array table from the same list, with HS_VIEW defined as the struct. */
#define HS_AS_POINTER(type, name, space) __typeof__(type) *(name);
#define HS_AS_ARRAY(type, name, space) {offsetof(HS_VIEW, name), sizeof(type), HS_PER_##space},

typedef struct {
    size_t pointer_offset; /* in the view */
    size_t item_size;
    hs_space space;
} hs_block_array;

typedef struct {
    void *memory;
    char *bytes; /* aligned */
    size_t size;
    const hs_block_array *arrays;
    size_t array_count;
} hs_block;

/* All zeroes, of which pages that are never written take no memory. Points `view` at the arrays. */
hs_status hs_block_create(const hs_model *model, const hs_block_array *arrays, size_t count, void *view,
                          hs_block *block, hs_error *error);
void hs_block_free(hs_block *block);

/* Fills a view for `finer`, which is `model` with more events and so perhaps more classes. Each class takes
   the items of the one that held its first member, and the further events are left as they are. */
hs_status hs_block_carry(const hs_block *block, const hs_model *finer, void *view, const hs_model *model,
                         const void *original, hs_error *error);

#endif
