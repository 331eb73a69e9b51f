/* An order of elimination in which a sparse factor stays sparse. */
#ifndef LACUNA_METHODS_SPATIAL_SPARSE_ORDERING_H
#define LACUNA_METHODS_SPATIAL_SPARSE_ORDERING_H

#include "base/error.h"

#include <stdint.h>

/* Vertex v touches vertex[first[v]] to vertex[first[v + 1] - 1]. Every edge is there both ways. */
typedef struct {
    size_t size;
    uint32_t *first;
    uint32_t *vertex;
} Graph;

bool ordering_dissect(const Graph *graph, uint32_t *order, Error *error);

#endif
