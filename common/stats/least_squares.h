/* Least squares by Householder reflections. Matrices are stored by column. */
#ifndef LACUNA_STATS_LEAST_SQUARES_H
#define LACUNA_STATS_LEAST_SQUARES_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const double *cell; /* cell[column * rows + row] */
    size_t rows;
    size_t columns;
} Matrix;

/* The Euclidean length, which neither overflows nor underflows on the way. */
double vector_length(const double *x, size_t count);

/* The R of X = QR. A column that earlier ones span is left out of it. */
typedef struct {
    size_t rank;
    size_t *kept;   /* the columns of X that are in R, rising */
    bool *dropped;  /* of each column of X */
    double *r;      /* rank by rank, upper triangular */
    double *target; /* Q'y, where a y was given */
} Qr;

/* `y` may be NULL. */
bool qr_factor(Matrix x, const double *y, Arena *arena, Qr *qr, Error *error);
/* Fills the rank by rank matrix R^-1, which is upper triangular. */
void qr_inverse(const Qr *qr, double *inverse);

typedef struct {
    Qr qr;
    double *coefficient; /* of each column of X; 0 where it was dropped */
    double *residual;    /* of each row */
    double sse;
} LeastSquares;

bool least_squares_fit(Matrix x, const double *y, Arena *arena, LeastSquares *fit, Error *error);

#endif
