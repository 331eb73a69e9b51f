/* Sorting by a comparison that needs more than the two items. */
#ifndef LACUNA_BASE_SORT_H
#define LACUNA_BASE_SORT_H

#include "base/arena.h"

#include <stdint.h>

/* Negative if item `a` comes first, positive if `b` does. */
typedef int (*Comparison)(uint32_t a, uint32_t b, const void *context);

/* Stable, and linear if the items are in order. False if memory ran out, as the arena then says. */
bool sort_items(uint32_t *items, size_t count, Comparison compare, const void *context,
                Arena *arena);

/* The numbers 0..count-1 in that order. NULL if memory ran out. */
uint32_t *sort_order(size_t count, Comparison compare, const void *context, Arena *arena);

/* A Comparison whose context is an array of doubles. */
int sort_by_value(uint32_t a, uint32_t b, const void *values);

#endif
