/* The receiver operating characteristic of a score for an outcome of 0 or 1. */
#ifndef LACUNA_REGRESS_FIT_ROC_H
#define LACUNA_REGRESS_FIT_ROC_H

#include "base/arena.h"
#include "base/error.h"

/* The shares of the zeros and of the ones that score at least the threshold. */
typedef struct {
    double threshold;
    double false_positive;
    double true_positive;
} RocPoint;

typedef struct {
    RocPoint *points; /* the curve's corners by falling threshold, from (0, 0) to (1, 1) */
    size_t count;
    double area; /* a tie counts one half */
} Roc;

/* Both outcomes must occur. */
bool roc_build(const double *score, const double *y, size_t rows, Arena *arena, Roc *roc,
               Error *error);

#endif
