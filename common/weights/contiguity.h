/* Which units touch. Two do where a corner of one lies on the boundary of the other, which need
   not have a corner there. */
#ifndef LACUNA_WEIGHTS_CONTIGUITY_H
#define LACUNA_WEIGHTS_CONTIGUITY_H

#include "weights/polygons.h"
#include "weights/weights.h"

/* Queen: at a point. Rook: along a stretch. */
typedef enum { RULE_QUEEN, RULE_ROOK } ContiguityRule;

/* The square root of a double's precision: it forgives rounding and nothing else. */
#define DEFAULT_SNAP 0x1p-26

/* Units that do not touch, though their gap is tiny beside the size of a typical unit, or they
   overlap. */
typedef struct {
    uint32_t unit[2];
    double gap;   /* from a corner of one to the boundary of the other */
    bool overlap; /* and the gap is not tiny */
} NearMiss;

typedef struct {
    Weights weights;
    NearMiss *misses; /* narrowest first */
    size_t miss_count;
    size_t overlap_count; /* these follow the others */
} Contiguity;

/* Gaps of at most `snap`, in the map's own units, count as touching. */
bool contiguity_find(const Polygons *polygons, ContiguityRule rule, double snap, Arena *arena,
                     Contiguity *contiguity, Error *error);

#endif
