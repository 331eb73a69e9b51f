/* Rubin's rules for one quantity that was estimated on each of several imputations. */
#ifndef LACUNA_REGRESS_FIT_POOL_H
#define LACUNA_REGRESS_FIT_POOL_H

#include <stddef.h>

/* Start with `Pool pool = {0}`. */
typedef struct {
    size_t draws;
    double mean;
    double squares; /* of the estimates about their mean */
    double within;  /* the sum of their variances */
} Pool;

void pool_add(Pool *pool, double estimate, double variance);

typedef struct {
    double estimate;
    double variance;
    double df;  /* Barnard and Rubin's (1999) */
    double fmi; /* the fraction of missing information */
} Pooled;

/* Needs two draws or more. `complete_df` may be INFINITY. */
Pooled pool_finish(const Pool *pool, double complete_df);

#endif
