/* The sampling variance of a regression's coefficients, and of functions of them. */
#ifndef LACUNA_REGRESS_FIT_COVARIANCE_H
#define LACUNA_REGRESS_FIT_COVARIANCE_H

#include "regress/fit/regression.h"

#include <stdint.h>

typedef enum { ERRORS_CLASSICAL, ERRORS_ROBUST, ERRORS_CLUSTER, ERRORS_DYADIC } ErrorKind;

typedef struct {
    size_t groups;
    const uint32_t *group; /* of each row */
} Clustering;

/* Which rows may be correlated: those that share a cluster or, with dyadic errors, whose pairs
   share a member. */
typedef struct {
    ErrorKind kind;
    /* By the unordered pair, or by the cluster. With two-way clusters: by the first column, by the
       second, and by both. */
    Clustering by[3];
    size_t members;
    const uint32_t *member; /* two for each pair */
} Dependence;

/* The members, or the clusters of the column that has fewer; 0 if rows are independent. */
size_t dependence_units(const Dependence *dependence);

/* Covariances of the total score, on the fit's basis; upper triangles. */
typedef struct {
    const Regression *fit;
    double *meat;   /* NULL for classical errors */
    double *shared; /* from imputation errors that rows share beyond the meat's reach; or NULL */
    double df;      /* for a t distribution; INFINITY for the normal */
    size_t draws;
    double *work;
} Covariance;

/* With Stata's small-sample factors; dyadic errors have none. */
bool covariance_estimate(const Regression *fit, const Dependence *dependence,
                         const Uncertainty *uncertainty, Arena *arena, Covariance *covariance,
                         Error *error);

typedef struct {
    double variance;
    double df; /* lower where few draws measure much of the variance */
} Spread;

/* The variance of gradient' b, where the gradient has an entry for each column of X. A dyadic or
   two-way variance can be negative. */
Spread covariance_along(const Covariance *covariance, const double *gradient);

/* The covariances of the coefficients, a row and a column for each column of X. */
bool covariance_matrix(const Covariance *covariance, double *matrix, Arena *arena, Error *error);

#endif
