#include "base/pages.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, HEAP_STEP = 128 << 20, SMALL_JOB = 1 << 20 };

static uintptr_t heap_start = UINTPTR_MAX;

static void *prefer_huge(void *start, size_t bytes) {
    if (start != NULL && bytes >= HUGE_PAGE) {
        const size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)start - lead, bytes + lead, MADV_HUGEPAGE);
    }
    return start;
}

/* Gives its end. A small job, which stays at its start, is better off with small pages. */
static uintptr_t prefer_huge_heap(void) {
    char *const end = sbrk(0);
    const size_t size = (uintptr_t)end > heap_start ? (uintptr_t)end - heap_start : 0;
    if (size > SMALL_JOB) {
        prefer_huge(end - (size - SMALL_JOB), size - SMALL_JOB);
    }
    return (uintptr_t)end;
}

void pages_prepare_heap(void) {
    /* A large block that the heap has no room for gets pages of its own, which come zeroed. */
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE);
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
    heap_start = (uintptr_t)sbrk(0);
    void *volatile grown = malloc(SMALL_JOB);
    free(grown);
    prefer_huge_heap();
}

void *pages_allocate(size_t bytes) {
    if (bytes >= HUGE_PAGE) {
        prefer_huge_heap();
    }
    return prefer_huge(calloc(1, bytes), bytes);
}

void *pages_resize(void *block, size_t old_bytes, size_t bytes) {
    const bool in_heap = bytes >= HUGE_PAGE && (uintptr_t)block < prefer_huge_heap();
    if (block == NULL || !in_heap || mallinfo2().keepcost > bytes) {
        return prefer_huge(realloc(block, bytes), bytes);
    }
    /* The heap is too full, so realloc would copy the block to small pages. */
    void *const moved = prefer_huge(malloc(bytes), bytes);
    if (moved != NULL) {
        memcpy(moved, block, old_bytes);
        free(block);
    }
    return moved;
}
