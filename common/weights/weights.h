/* A row-standardised sparse matrix W of spatial weights. An island's row is empty. */
#ifndef LACUNA_WEIGHTS_WEIGHTS_H
#define LACUNA_WEIGHTS_WEIGHTS_H

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

#define NO_UNIT UINT32_MAX

enum { LIMIT_MAP_UNITS = 10000000, LIMIT_MAP_LINKS = 50000000 };

/* Unit i's neighbours are neighbor[first[i]] to neighbor[first[i + 1] - 1], in rising order. */
typedef struct {
    size_t units;
    uint32_t *first;
    uint32_t *neighbor;
    double *weight; /* beside each neighbour; a row sums to 1 */
    double *total;  /* of each row before standardising; 1 for an island */
    bool symmetric; /* before standardising */
} Weights;

typedef struct {
    uint32_t from;
    uint32_t to;
    double value; /* positive */
} WeightLink;

/* The links may be in any order. A link that is given twice counts once, with its larger value. */
bool weights_build(size_t units, const WeightLink *links, size_t count, Arena *arena,
                   Weights *weights, Error *error);
/* The part of a map that has the given units, in that order, standardised anew. A number past
   its units adds an island. */
bool weights_select(const Weights *weights, const uint32_t *units, size_t count, Arena *arena,
                    Weights *selection, Error *error);
/* W', whose rows need not sum to 1 and which has no totals. */
bool weights_transpose(const Weights *weights, Arena *arena, Weights *transpose, Error *error);
/* Adds the links of `more`, on the same units. All become mutual, and of one weight. */
bool weights_join(const Weights *more, Arena *arena, Weights *weights, Error *error);

/* (W x)[unit] */
static inline double weights_lag_at(const Weights *weights, const double *x, size_t unit) {
    double sum = 0;
    for (size_t p = weights->first[unit]; p < weights->first[unit + 1]; p++) {
        sum += weights->weight[p] * x[weights->neighbor[p]];
    }
    return sum;
}

/* lag = W x */
void weights_lag(const Weights *weights, const double *x, double *lag);
/* The same for several columns, one after another. */
void weights_lag_columns(const Weights *weights, const double *x, size_t columns, double *lag);
/* Moran's I over the units where x is not NAN. Islands count towards n. */
double weights_moran(const Weights *weights, const double *x);

#endif
