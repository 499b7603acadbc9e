/* Many allocations with one lifetime. `hs_arena arena = {0}` is an empty one. */
#ifndef HS_BASE_ARENA_H
#define HS_BASE_ARENA_H

#include <stddef.h>

typedef struct {
    struct hs_arena_chunk *newest;
} hs_arena;

/* Zeroed room for `count` items, even for none. NULL only when memory runs out. */
void *hs_arena_take(hs_arena *arena, size_t count, size_t size);
void *hs_arena_copy(hs_arena *arena, const void *items, size_t count, size_t size);

/* Room for `room` items, of which the first `count` are copies of `items`. */
void *hs_arena_grow(hs_arena *arena, const void *items, size_t count, size_t room, size_t size);

/* A list of `count` items with room for one more, perhaps at a new place. It must have grown only this way.
 */
void *hs_arena_extend(hs_arena *arena, void *items, size_t count, size_t size);

char *hs_arena_text(hs_arena *arena, const char *text);
void hs_arena_free(hs_arena *arena);

#define HS_NEW(arena, type, count) ((type *)hs_arena_take(arena, count, sizeof(type)))

#endif
