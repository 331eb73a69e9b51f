/* A tree of bounding boxes, so that a search looks only at what is near. */
#ifndef LACUNA_WEIGHTS_POLYGON_INDEX_H
#define LACUNA_WEIGHTS_POLYGON_INDEX_H

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

/* The third axis is for places on the sphere; it is 0 on a plane. */
enum { AXES = 3 };

typedef struct {
    double low[AXES];
    double high[AXES];
} Box;

typedef struct {
    Box box;
    uint32_t item;
} BoxEntry;

/* A leaf has `count` entries from `first`. Otherwise its children are nodes first and first + 1. */
typedef struct {
    Box box;
    uint32_t least_item;
    uint32_t first;
    uint32_t count;
} BoxNode;

typedef struct {
    const BoxEntry *entries;
    const BoxNode *nodes; /* the root comes first */
} BoxTree;

Box box_empty(void);

static inline void box_include(Box *box, const Box *other) {
    for (size_t axis = 0; axis < AXES; axis++) {
        box->low[axis] = other->low[axis] < box->low[axis] ? other->low[axis] : box->low[axis];
        box->high[axis] = other->high[axis] > box->high[axis] ? other->high[axis] : box->high[axis];
    }
}

/* Reorders the entries, of which there is at least one, and keeps them. */
bool box_tree_build(BoxEntry *entries, size_t count, Arena *arena, BoxTree *tree, Error *error);

#endif
