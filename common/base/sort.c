#include "base/sort.h"

#include <string.h>

static void merge_sort(uint32_t *items, size_t count, Comparison compare, const void *context,
                       uint32_t *left) {
    if (count < 2) {
        return;
    }
    const size_t half = count / 2;
    merge_sort(items, half, compare, context, left);
    merge_sort(items + half, count - half, compare, context, left);
    if (compare(items[half - 1], items[half], context) <= 0) {
        return;
    }
    memcpy(left, items, half * sizeof *items);
    for (size_t taken = 0, right = half, out = 0; taken < half; out++) {
        const bool from_right = right < count && compare(left[taken], items[right], context) > 0;
        items[out] = from_right ? items[right++] : left[taken++];
    }
}

bool sort_items(uint32_t *items, size_t count, Comparison compare, const void *context,
                Arena *arena) {
    uint32_t *const left = ARENA_ARRAY(arena, uint32_t, count / 2);
    if (left != NULL) {
        merge_sort(items, count, compare, context, left);
    }
    return left != NULL;
}

uint32_t *sort_order(size_t count, Comparison compare, const void *context, Arena *arena) {
    uint32_t *const order = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t i = 0; order != NULL && i < count; i++) {
        order[i] = i;
    }
    return order != NULL && sort_items(order, count, compare, context, arena) ? order : NULL;
}

int sort_by_value(uint32_t a, uint32_t b, const void *values) {
    const double *const value = values;
    return (value[a] > value[b]) - (value[a] < value[b]);
}
