/* Memory that is freed all at once. Start with `Arena arena = {0}`; one thread at a time. */
#ifndef LACUNA_BASE_ARENA_H
#define LACUNA_BASE_ARENA_H

#include "base/error.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    ArenaBlock *blocks;
    bool failed; /* an allocation gave NULL: allocate several arrays, then check this once */
} Arena;

/* Zeroed, and aligned to 64 bytes for vector loops. */
void *arena_allocate(Arena *arena, size_t count, size_t size);
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate((arena), (count), sizeof(Type)))

/* A terminated copy of `length` bytes. */
char *arena_string(Arena *arena, const char *bytes, size_t length);
/* A terminated text, as printf would write it. */
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* Leaves the arena empty and ready for use. */
void arena_free(Arena *arena);

#endif
