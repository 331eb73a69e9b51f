/* A regression in which each covariate may bend. A bend is a few bounded waves, so it cannot run
   away outside the data. Their coefficients have a normal prior whose variance is estimated for
   each covariate by its evidence (MacKay 1992), and goes to 0 where a line is enough. */
#ifndef LACUNA_METHODS_SPATIAL_TREND_TREND_H
#define LACUNA_METHODS_SPATIAL_TREND_TREND_H

#include "methods/spatial/trend/covariates.h"

enum { WAVES = 5 };

/* A row for each unit: the standardised covariates, their waves, and room for the outcome. */
typedef struct {
    size_t plain;
    size_t columns; /* with the waves; also the outcome's column */
    size_t stride;  /* a multiple of 8 */
    double *rows;
    double *centre; /* of each plain column */
    double *spread;
    double *gram; /* of the latest rows given to trend_gather, with this stride */
} Trend;

bool trend_create(const Covariates *covariates, bool bends, Arena *arena, Trend *trend,
                  Error *error);
/* Forms the normal equations of rows like the trend's, whose errors have these variances. */
void trend_gather(const Trend *trend, const double *rows, const double *variance, size_t count);

/* A fit to the trend's first `columns`: all of them, or the plain ones. */
typedef struct {
    size_t columns;
    double *beta;
    double *root;    /* the upper triangle U of their covariance U U' */
    double *prior;   /* the variance of each covariate's waves; 0 until the first fit */
    double evidence; /* the log-likelihood, with beta integrated out, up to a constant */
} Coefficients;

bool coefficients_create(size_t columns, Arena *arena, Coefficients *coefficients, Error *error);
/* From the latest normal equations, after `rounds` updates of the priors. */
bool coefficients_fit(const Trend *trend, int rounds, Coefficients *coefficients, Error *error);
/* The straight fit to `values`, which take the outcome's place in the rows. Where one is NAN, its
   variance is made INFINITY. */
bool trend_regress(const Trend *trend, const double *values, double *variance, size_t count,
                   Arena *arena, Coefficients *straight, Error *error);
/* The bent fit, if its evidence is plainly the greater. */
const Coefficients *coefficients_choose(const Coefficients *straight, const Coefficients *bent);
/* U' row: how the row's fitted value moves with independent standard errors. Gives its variance. */
double coefficients_loadings(const Coefficients *coefficients, const double *row, double *loadings);

#endif
