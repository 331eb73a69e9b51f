#include "stats/radix.h"

#include "base/arena.h"

enum { MOST_BITS = 11, FEW = 24 };

typedef struct {
    uint64_t *keys;
    uint32_t *items;
} Pairs;

static void insertion_sort(Pairs pairs, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const uint64_t key = pairs.keys[i];
        const uint32_t item = pairs.items[i];
        size_t place = i;
        for (; place > 0 && pairs.keys[place - 1] > key; place--) {
            pairs.keys[place] = pairs.keys[place - 1];
            pairs.items[place] = pairs.items[place - 1];
        }
        pairs.keys[place] = key;
        pairs.items[place] = item;
    }
}

static unsigned bit_width(uint64_t number) {
    return 64U - (unsigned)__builtin_clzll(number);
}

/* Deals the pairs into equal slices of their keys' range, and so on until each slice has few. After
   the first deal, the work stays in the cache. */
static void deal(Pairs pairs, size_t count, Pairs spare) {
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (size_t i = 0; i < count; i++) {
        low = pairs.keys[i] < low ? pairs.keys[i] : low;
        high = pairs.keys[i] > high ? pairs.keys[i] : high;
    }
    if (low >= high) {
        return;
    }
    const unsigned bits = bit_width(count) < MOST_BITS ? bit_width(count) : MOST_BITS;
    const unsigned shift = bit_width(high - low) > bits ? bit_width(high - low) - bits : 0;
    const size_t slices = ((high - low) >> shift) + 1;
    uint32_t next[(1U << MOST_BITS) + 1];
    memset(next, 0, (slices + 1) * sizeof *next);
    for (size_t i = 0; i < count; i++) {
        next[((pairs.keys[i] - low) >> shift) + 1]++;
    }
    for (size_t slice = 1; slice < slices; slice++) {
        next[slice] += next[slice - 1];
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t place = next[(pairs.keys[i] - low) >> shift]++;
        spare.keys[place] = pairs.keys[i];
        spare.items[place] = pairs.items[i];
    }
    memcpy(pairs.keys, spare.keys, count * sizeof *pairs.keys);
    memcpy(pairs.items, spare.items, count * sizeof *pairs.items);
    for (size_t slice = 0, first = 0; slice < slices; first = next[slice++]) {
        if (next[slice] - first > FEW) {
            deal((Pairs){pairs.keys + first, pairs.items + first}, next[slice] - first, spare);
        }
    }
}

bool radix_sort(uint64_t *keys, uint32_t *items, size_t count, Error *error) {
    Arena arena = {0};
    const Pairs spare = {ARENA_ARRAY(&arena, uint64_t, count),
                         ARENA_ARRAY(&arena, uint32_t, count)};
    const bool ok = !arena.failed;
    if (ok) {
        deal((Pairs){keys, items}, count, spare);
        insertion_sort((Pairs){keys, items}, count);
    }
    arena_free(&arena);
    return ok || error_memory(error);
}
