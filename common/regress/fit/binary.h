/* Probit or logit regression by maximum likelihood. */
#ifndef LACUNA_REGRESS_FIT_BINARY_H
#define LACUNA_REGRESS_FIT_BINARY_H

#include "regress/fit/regression.h"

/* Each y is 0 or 1. `names` of the columns serve the error that says which of them, together,
   predict the outcome perfectly. It is fastest when the rows are in no particular order. */
bool binary_fit(const Link *link, Matrix x, const double *y, const Uncertainty *uncertainty,
                const char *const *names, Arena *arena, Regression *fit, Error *error);

#endif
