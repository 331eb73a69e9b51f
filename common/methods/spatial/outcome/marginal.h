/* The distribution of one gap. Its value, limits and draws are all read from it. */
#ifndef LACUNA_METHODS_SPATIAL_OUTCOME_MARGINAL_H
#define LACUNA_METHODS_SPATIAL_OUTCOME_MARGINAL_H

#include "methods/spatial/outcome/outcome.h"

/* Of a median. */
typedef enum { BELOW, ABOVE, SIDES } Side;

/* Of a Gaussian gap. */
typedef struct {
    double tails[SIDES]; /* a standard error z becomes sinh(tails z) / tails; 0 is normal */
    double lean;         /* errors above are this many times as large */
    double end; /* of the latent value on the log scale, where the data show one; or INFINITY */
} Shape;

typedef struct {
    const Outcome *outcome;
    Normal latent; /* given all other units; with the offset */
    Range range;
    Range cut; /* Gaussian: of the latent value; counts: the probabilities at the range's ends */
    double trials; /* of a count */
    Shape shape;
    double ceiling; /* Gaussian: of the latent value */
} Marginal;

/* sinh(tails z) / tails */
double tails_fatten(double z, double tails);

Marginal marginal_create(const Outcome *outcome, size_t unit, Normal cavity, Shape shape);
/* The value that a share Phi(z) of the distribution lies below. A whole Gaussian value is not yet
   rounded. */
double marginal_at(const Marginal *marginal, double z);
double marginal_mean(const Marginal *marginal);
double marginal_sd(const Marginal *marginal);
/* Of whole numbers, it is the interval whose probability is nearest to the level. */
Range marginal_interval(const Marginal *marginal, double level);
/* The share of the gap's variance that is its latent value's, and not the chance of counting. */
double marginal_latent_share(const Marginal *marginal);

/* Equal tails of a small count would hold far more than the level, so either end may give way by
   one. `cdf` gives the probability of a count of at most its second argument. */
Range interval_tighten(Range wide, double level, double (*cdf)(const void *, double),
                       const void *distribution);

/* Fits the standard deviation and the tails to errors that should be standard normal. */
typedef struct {
    double scale;
    double tails;
} Calibration;

Calibration calibration_fit(const double *errors, size_t count);

#endif
