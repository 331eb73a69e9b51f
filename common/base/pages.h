/* Huge pages: faults on small ones are otherwise a third of a filter's time. Only hints. */
#ifndef LACUNA_BASE_PAGES_H
#define LACUNA_BASE_PAGES_H

#include <stddef.h>

/* For one large allocation. */
void pages_prefer_huge(void *start, size_t bytes);

/* Has malloc serve arrays of up to 32 MB from one heap on huge pages, and reuse them once freed.
   Call it first in main. */
void pages_prepare_heap(void);

#endif
