/* What a model says of its gaps: each one's distribution, and how they move together. */
#ifndef LACUNA_METHODS_SPATIAL_OUTCOME_FORECASTS_H
#define LACUNA_METHODS_SPATIAL_OUTCOME_FORECASTS_H

#include "methods/spatial/outcome/marginal.h"
#include "stats/random.h"

typedef struct {
    const Outcome *outcome;
    Normal *cavity; /* by unit; a gap with a mean of NAN cannot be filled */
    double tails;
    double shrinkage; /* the share of each variance that forecasts_calibrate took off, if any */
    Shape *shape;     /* by unit, in place of `tails`; or NULL */
    double *regional; /* by unit: the share of its variance that remote_widen added; or NULL */
    bool median;      /* the value is the median, and not the mean */
    /* Sets z[unit] for each gap: the latent errors of one joint draw, each standard normal. */
    bool (*draw)(void *model, Random *random, double *z, Error *error);
    void *model;
} Forecasts;

/* With fewer observed units, leave-out errors cannot weigh models or measure their spread. */
enum { LEAST_TO_JUDGE = 15 };

/* What priors tell of a variance, in degrees of freedom, where the data are too few to. */
#define LEAST_FREEDOM 4.0

/* Spreads are matched to what is measured, or to Student's, at the interval of this level. */
#define MATCHED_LEVEL 0.9
/* That interval's limit for a standard error with such tails. */
double matched_limit(double tails);
/* How much wider than a normal's it is for Student's distribution. */
double student_widening(double freedom);

/* Makes the variances and the tails those of the cavities' errors in the known latent values, to
   which about `fitted` parameters have been fitted. */
bool forecasts_calibrate(Forecasts *forecasts, const double *latent, double fitted, Error *error);

/* For values that have never differed, and so give no variance: n of them are taken to be known to
   a tenth of their size, over the root of n. Whole numbers are left to stray by a step. */
void forecasts_unsettle(const Forecasts *forecasts);

/* Keeps the Poisson gaps near the rates that were seen, as a SafeScale does for other values. */
void forecasts_restrain(const Forecasts *forecasts, const Sites *sites);

static inline Marginal forecasts_marginal(const Forecasts *forecasts, size_t unit) {
    /* Heavy tails were measured on near errors, and a region's error is the sum of many. */
    const double near = forecasts->regional != NULL ? 1 - forecasts->regional[unit] : 1;
    const Shape even = {{near * forecasts->tails, near * forecasts->tails}, 1, INFINITY};
    const Shape shape = forecasts->shape != NULL ? forecasts->shape[unit] : even;
    return marginal_create(forecasts->outcome, unit, forecasts->cavity[unit], shape);
}

#endif
