#include "base/pages.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    LARGEST_IN_HEAP = 32 << 20,
    HEAP_STEP = 128 << 20,
    SMALL_JOB = 1 << 20
};

void pages_prefer_huge(void *start, size_t bytes) {
    if (bytes >= HUGE_PAGE) {
        const size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)start - lead, bytes + lead, MADV_HUGEPAGE);
    }
}

void pages_prepare_heap(void) {
    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
    char *const start = sbrk(0);
    void *volatile grown = malloc(SMALL_JOB);
    free(grown);
    char *const end = sbrk(0);
    /* A small job is better off with small pages. */
    if (end - start > SMALL_JOB) {
        pages_prefer_huge(start + SMALL_JOB, (size_t)(end - start) - SMALL_JOB);
    }
}
