/* Sparse symmetric matrices of the form I + a T1 + b T2, which share one pattern for all a, b. */
#ifndef LACUNA_METHODS_SPATIAL_SPARSE_PENCIL_H
#define LACUNA_METHODS_SPATIAL_SPARSE_PENCIL_H

#include "base/buffer.h"
#include "weights/weights.h"

typedef struct {
    uint32_t row;
    uint32_t column;
    double linear;    /* T1 */
    double quadratic; /* T2 */
} PencilEntry;

/* The upper triangle with all of its diagonal, column after column. */
typedef struct {
    size_t size;
    size_t count;
    Buffer entries; /* to be freed, on failure too */
} Pencil;

static inline PencilEntry *pencil_entries(const Pencil *pencil) {
    return (PencilEntry *)pencil->entries.bytes;
}

/* For symmetric weights: T1 = -D^(1/2) W D^(-1/2), with the rows' totals in D. At a = rho it is
   similar to A = I - rho W. */
bool pencil_similar(const Weights *weights, Pencil *pencil, Error *error);
/* T1 = -(W + W') and T2 = W'W, which at a = rho and b = rho^2 make Q = A'A. Only the rows and
   columns of `units` are kept, in that order; NULL stands for all. */
bool pencil_precision(const Weights *weights, const Weights *transpose, const uint32_t *units,
                      size_t count, Pencil *pencil, Error *error);

#endif
