/* One variable on one map, with holes, and what the six models share in fitting it. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_SAMPLE_H
#define LACUNA_METHODS_SPATIAL_LAG_SAMPLE_H

#include "methods/spatial/lag/prepared.h"
#include "methods/spatial/sparse/cholesky.h"

/* By unit of the map; matrices are by columns. */
typedef struct {
    const double *y; /* NAN in the holes */
    const double *x;
    size_t columns;
    size_t constant; /* its column, which is not lagged; SIZE_MAX if there is none */
    const char *const *names;
} Regressors;

typedef struct {
    PreparedMap *map;
    size_t units;
    const double *y;
    size_t observed;
    size_t holes;
    uint32_t *hole;     /* their units, in rising order */
    Cholesky *block;    /* of Q_mm, the holes' part of Q = A'A; NULL without holes */
    size_t plain;       /* columns of X */
    size_t lagged;      /* columns of [X, WX], if they were asked for */
    size_t usable;      /* how many of these come before the first collinear one */
    size_t omitted;     /* lags that were left out as collinear */
    const char **names; /* of the columns, and then of those */
    /* [X, WX] = U R, where U is orthonormal over the observed rows, so that normal equations in it
       lose no digits. The leading columns of both serve X alone. */
    double *basis;
    double *triangle;
    size_t rank; /* the distance between its columns */
    Arena arena;
} Sample;

/* Call sample_free whether or not this succeeds. */
bool sample_create(PreparedMap *map, const Regressors *observations, bool lags, Sample *sample,
                   Error *error);
void sample_free(Sample *sample);

#endif
