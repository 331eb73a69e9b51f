/* The matrix A = I - rho W, factored. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_AUTOREGRESSION_H
#define LACUNA_METHODS_SPATIAL_LAG_AUTOREGRESSION_H

#include "methods/spatial/sparse/thin.h"

typedef struct Autoregression Autoregression;

/* Orders the map, once for all rho. The weights must outlive the result. NULL on failure. */
Autoregression *autoregression_create(const Weights *weights, Error *error);
void autoregression_free(Autoregression *matrix);

/* A rho of at most -1 down to which A is not singular. For symmetric weights it is 1 over their
   least eigenvalue; for others, over that of (W + W') / 2, which errs on the safe side. */
double autoregression_least_rho(Autoregression *matrix);

/* ln|A| at the first of THIN_LANES values of rho; at the others, that or NAN. */
bool autoregression_log_determinants(Autoregression *matrix, const double *rho, double *logarithms,
                                     Error *error);

/* Factors A for a rho strictly between the least and 1, as the call below needs. */
bool autoregression_set(Autoregression *matrix, double rho, Error *error);
/* Replaces x by A^-1 x. Any number of threads may call it at once. */
bool autoregression_solve(const Autoregression *matrix, double *x, size_t columns, Error *error);

#endif
