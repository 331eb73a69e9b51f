#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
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
    ArenaBlock *block = fits ? calloc(1, overhead + bytes) : NULL;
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

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *const text = ARENA_ARRAY(arena, char, size);
    if (text != NULL) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void arena_free(Arena *arena) {
    while (arena->blocks != NULL) {
        ArenaBlock *const next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->failed = false;
}
