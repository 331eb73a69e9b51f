/* malloc on huge pages: faults on small ones are otherwise a third of a filter's time. */
#ifndef LACUNA_BASE_PAGES_H
#define LACUNA_BASE_PAGES_H

#include <stddef.h>

/* Gives malloc a heap on huge pages, in which it reuses freed arrays. Call it first in main. */
void pages_prepare_heap(void);

/* As calloc and realloc, but they ask for huge pages before a large block is first written. */
void *pages_allocate(size_t bytes);
void *pages_resize(void *block, size_t old_bytes, size_t bytes);

#endif
