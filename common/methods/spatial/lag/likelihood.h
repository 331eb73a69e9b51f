/* The likelihood of the observed rows on the whole map, with beta and sigma2 concentrated out.

   With A = I - rho W, the innovations are e = A y - Z beta, where Z is X in a lag model and A X in
   an error model. Integrating the holes y_m out of the usual likelihood leaves

       -n_o/2 ln(2 pi sigma2) + ln|A| - 1/2 ln|Q_mm| - SSE / (2 sigma2),

   where SSE is the least e'e over y_m, which the conditional mean attains. So at each rho, beta
   and y_m solve one least-squares problem, whose normal equations are quadratics in rho: after
   the set-up, a trial of rho does no work on the observed rows. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_LIKELIHOOD_H
#define LACUNA_METHODS_SPATIAL_LAG_LIKELIHOOD_H

#include "methods/spatial/lag/sample.h"

/* Where rho enters. Without it, the likelihood may only be moved to 0. */
typedef enum { RHO_NOWHERE, RHO_IN_LAG, RHO_IN_ERROR } RhoPlace;

/* All unknowns are corrections to OLS, in the sample's basis U: e = v - Z gamma + B delta, where B
   is the holes' columns of A. V is [Z, v]. */
typedef struct {
    Sample *sample;
    size_t columns;   /* of Z */
    bool lag;         /* a lag model, not an error model */
    bool exact;       /* OLS leaves no residual, so nothing is known of rho */
    double *ols;      /* its coefficients */
    double *filled;   /* y, with its predictions in the holes */
    double *lag_part; /* the coefficients of W filled on U; 0 in an error model */
    double *gram[3];  /* V'V, by powers of 1 - rho */
    double *cross[3]; /* B'V, likewise */
    /* These are at the latest rho. */
    double rho;
    double log_block; /* ln|Q_mm| */
    double *forward;  /* F = L^-1 P B'V, with the factor of Q_mm */
    double *triangle; /* the Cholesky factor of V'V - F'F */
    double *gamma;
    double sse;
} Likelihood;

/* On the first `columns` of the sample's basis. It lives in the sample's arena, and shares the
   sample's factor of Q_mm with the other models. */
bool likelihood_create(Sample *sample, size_t columns, RhoPlace rho_place, Likelihood *likelihood,
                       Error *error);
bool likelihood_move(Likelihood *likelihood, double rho, Error *error);
/* The log-likelihood at the latest rho, but for ln|A|. */
double likelihood_height(const Likelihood *likelihood);

/* The coefficients on U, for a gamma at the latest rho. */
void likelihood_coefficients(const Likelihood *likelihood, const double *gamma,
                             double *coefficients);
/* Given sigma times white noise by hole, or zeros, leaves a draw of the holes, or their mean. */
void likelihood_holes(const Likelihood *likelihood, const double *gamma, double *values);

#endif
