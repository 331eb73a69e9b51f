/* Disjoint sets of the numbers 0 to n - 1. Each number starts as its own parent. */
#ifndef LACUNA_BASE_SETS_H
#define LACUNA_BASE_SETS_H

#include <stdbool.h>
#include <stdint.h>

/* The least member of a number's set. */
static inline uint32_t sets_first(uint32_t *parent, uint32_t member) {
    while (parent[member] != member) {
        member = parent[member] = parent[parent[member]];
    }
    return member;
}

/* False if the two were in one set already. */
static inline bool sets_join(uint32_t *parent, uint32_t one, uint32_t other) {
    const uint32_t a = sets_first(parent, one);
    const uint32_t b = sets_first(parent, other);
    parent[a > b ? a : b] = a > b ? b : a;
    return a != b;
}

#endif
