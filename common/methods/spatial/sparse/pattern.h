/* Where the entries of a pencil's factor lie. */
#ifndef LACUNA_METHODS_SPATIAL_SPARSE_PATTERN_H
#define LACUNA_METHODS_SPATIAL_SPARSE_PATTERN_H

#include "methods/spatial/sparse/pencil.h"

/* Columns are stored one after another, each from its diagonal down. A supernode is a run of
   columns, each with the rows of the one before it, so they share one list of rows. */
typedef struct {
    size_t size;
    uint32_t *order; /* row i of the factor is row order[i] of the pencil */
    size_t *first;   /* by column, and one more: its first entry */
    uint32_t **rows; /* by column */
    uint32_t *end;   /* by column: the column after its supernode */
    size_t *entry;   /* where each of the pencil's entries goes */
} Pattern;

bool pattern_find(const Pencil *pencil, Arena *arena, Pattern *pattern, Error *error);

static inline size_t pattern_length(const Pattern *pattern, size_t column) {
    return pattern->first[column + 1] - pattern->first[column];
}

#endif
