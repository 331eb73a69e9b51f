/* The shapes of a map, grouped into units. */
#ifndef LACUNA_WEIGHTS_POLYGONS_H
#define LACUNA_WEIGHTS_POLYGONS_H

#include "base/text.h"

typedef struct {
    double x;
    double y;
} Point;

/* A closed ring, whose last point is its first again; or a single point. */
typedef struct {
    uint32_t first;
    uint32_t count;
    uint32_t unit;
    bool hole;
} Ring;

/* Unstated: the numbers could be degrees, but the file does not say. */
typedef enum { COORDINATES_UNSTATED = -1, COORDINATES_LONLAT, COORDINATES_PLANAR } Coordinates;

typedef struct {
    size_t units; /* numbered in the natural order of their ids */
    const Text *ids;
    const Point *points;
    const Ring *rings;          /* sorted by unit */
    const uint32_t *first_ring; /* of each unit, and one past the last */
    Coordinates coordinates;
} Polygons;

#endif
