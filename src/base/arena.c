#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_BYTES = 0 }; /* a chunk each, so that the sanitizer sees overruns */
#else
enum { CHUNK_BYTES = 16384 };
#endif

struct hs_arena_chunk {
    struct hs_arena_chunk *older;
    size_t used;
    size_t capacity;
    alignas(max_align_t) unsigned char bytes[];
};

void *hs_arena_take(hs_arena *arena, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / 2 / size) {
        return NULL;
    }
    const size_t alignment = alignof(max_align_t);
    const size_t bytes = (count * size + alignment - 1) / alignment * alignment;
    struct hs_arena_chunk *chunk = arena->newest;
    if (chunk == NULL || chunk->capacity - chunk->used < bytes) {
        const size_t capacity = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        chunk = calloc(1, sizeof *chunk + capacity);
        if (chunk == NULL) {
            return NULL;
        }
        chunk->older = arena->newest;
        chunk->capacity = capacity;
        arena->newest = chunk;
    }
    chunk->used += bytes;
    return chunk->bytes + chunk->used - bytes;
}

void *hs_arena_grow(hs_arena *arena, const void *items, size_t count, size_t room, size_t size) {
    void *larger = hs_arena_take(arena, room, size);
    return larger == NULL || count == 0 ? larger : memcpy(larger, items, count * size);
}

/* The room doubles, so the list is full exactly when its count is 0 or a power of two. */
void *hs_arena_extend(hs_arena *arena, void *items, size_t count, size_t size) {
    return (count & (count - 1)) == 0 ? hs_arena_grow(arena, items, count, 2 * count + 1, size) : items;
}

void *hs_arena_copy(hs_arena *arena, const void *items, size_t count, size_t size) {
    return hs_arena_grow(arena, items, count, count, size);
}

char *hs_arena_text(hs_arena *arena, const char *text) {
    return hs_arena_copy(arena, text, strlen(text) + 1, 1);
}

void hs_arena_free(hs_arena *arena) {
    while (arena->newest != NULL) {
        struct hs_arena_chunk *chunk = arena->newest;
        arena->newest = chunk->older;
        free(chunk);
    }
}
