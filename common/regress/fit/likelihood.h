/* The log-likelihood of a binary outcome, and its derivatives. For a row in doubt, the chance of
   its outcome is the mean over the draws, so that draws weigh as much as they agree with the
   outcome. */
#ifndef LACUNA_REGRESS_FIT_LIKELIHOOD_H
#define LACUNA_REGRESS_FIT_LIKELIHOOD_H

#include "regress/fit/regression.h"

typedef struct {
    double loglik;
    double *gradient;    /* with respect to the basis */
    double *information; /* its upper triangle */
    double *lost;        /* what the gradient lacks, on average, because the draws are few */
} Derivatives;

bool derivatives_create(size_t rank, Arena *arena, Derivatives *derivatives, Error *error);

typedef struct {
    Regression *fit; /* gives the basis and coefficients; takes each row's score and weight */
    const double *y;
    const Uncertainty *uncertainty;
    double copies[2]; /* how many rows one stands for, by outcome */
    bool settles;     /* moves the basis of each row in doubt to its draws' weighted mean */
} Likelihood;

/* `position` is R times the fit's coefficients. */
bool likelihood_evaluate(const Likelihood *likelihood, const double *position, Derivatives *total,
                         Error *error);

#endif
