#include "base/arena.h"

#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

/* One block an array, so that the sanitizers see an overrun of any of them. */
struct ArenaBlock {
    ArenaBlock *next;
};

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    const size_t overhead = sizeof(ArenaBlock) + ALIGNMENT;
    size_t bytes = 0;
    const bool fits = !__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX / 2;
    ArenaBlock *block = fits ? pages_allocate(overhead + bytes) : NULL;
    if (block == NULL) {
        arena->failed = true;
        return NULL;
    }

    block->next = arena->blocks;
    arena->blocks = block;
    char *const start = (char *)(block + 1);
    return start + (ALIGNMENT - (uintptr_t)start % ALIGNMENT);
}

char *arena_string(Arena *arena, const char *bytes, size_t length) {
    char *const copy = ARENA_ARRAY(arena, char, length + 1);
    if (copy != NULL && length > 0) {
        memcpy(copy, bytes, length);
    }
    return copy;
}

void arena_free(Arena *arena) {
    while (arena->blocks != NULL) {
        ArenaBlock *const next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->failed = false;
}
