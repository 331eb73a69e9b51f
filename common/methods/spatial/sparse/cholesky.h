/* The sparse factor P M P' = L L' of a pencil. It is ordered once for all (a, b). */
#ifndef LACUNA_METHODS_SPATIAL_SPARSE_CHOLESKY_H
#define LACUNA_METHODS_SPATIAL_SPARSE_CHOLESKY_H

#include "methods/spatial/sparse/thin.h"

typedef struct Cholesky Cholesky;

/* Of the two pencils in pencil.h. NULL on failure. */
Cholesky *cholesky_of_similar(const Weights *weights, Error *error);
Cholesky *cholesky_of_precision(const Weights *weights, const Weights *transpose,
                                const uint32_t *units, size_t count, Error *error);
void cholesky_free(Cholesky *cholesky);

bool cholesky_factor(Cholesky *cholesky, double a, double b, Error *error);
/* ln|M| */
double cholesky_log_determinant(const Cholesky *cholesky);
/* ln|M| at (a, a^2) for the first of THIN_LANES values, and for as many of the others as cost next
   to nothing more. The rest are NAN. This may change the factor. */
bool cholesky_log_determinants(Cholesky *cholesky, const double *a, double *logarithms,
                               Error *error);

/* These work in place on columns of the pencil's size. */
typedef enum {
    SOLVE_WHOLE,   /* M^-1 x */
    SOLVE_FORWARD, /* L^-1 P x, whose squared length is x' M^-1 x */
    SOLVE_BACKWARD /* P' L^-T x, which has the covariance M^-1 if x is white noise */
} SolveKind;

void cholesky_solve(Cholesky *cholesky, SolveKind kind, double *x, size_t columns);
/* M^-1 x, from any number of threads at once. */
bool cholesky_solve_shared(const Cholesky *cholesky, double *x, size_t columns, Error *error);
/* The diagonal of M^-1. */
bool cholesky_inverse_diagonal(const Cholesky *cholesky, double *diagonal, Error *error);

#endif
