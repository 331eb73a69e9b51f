/* The best linear prediction of each unit from a few others. */
#ifndef LACUNA_METHODS_SPATIAL_FIELD_KRIGING_H
#define LACUNA_METHODS_SPATIAL_FIELD_KRIGING_H

#include "methods/spatial/field/places.h"

/* Two units covary by sill (1 + smoothness u) exp(-u), where u = (1 + smoothness) d / range: a
   mixture of Matern's forms 1/2 and 3/2. The distance d is taken after (x, y) has become
   (stretch x + shear y, y / stretch). */
typedef struct {
    double sill;
    double nugget;
    double range;
    double smoothness;
    double stretch;
    double shear;
    double sampling; /* the variance of a unit of precision 1, beside the nugget */
} Covariance;

/* A unit's variance is sill + nugget + sampling imprecision + noise. */
typedef struct {
    const Place *places;
    const double *imprecision;
    const double *noise;
} Ground;

typedef struct {
    Stencils stencils;
    double *weight;   /* beside each source */
    double *variance; /* of each target's error */
} Kriging;

bool kriging_create(Stencils stencils, Arena *arena, Kriging *kriging, Error *error);
void kriging_solve(const Ground *ground, const Covariance *covariance, const Kriging *kriging);

/* What a covariance is differentiated by: the logarithm of each parameter, but the logit of the
   smoothness, and the shear itself. */
typedef enum {
    BY_SILL,
    BY_NUGGET,
    BY_RANGE,
    BY_SMOOTHNESS,
    BY_STRETCH,
    BY_SHEAR,
    BY_SAMPLING,
    COVARIANCE_PARAMETERS
} CovarianceParameter;

/* Solves the kriging too. For each parameter in turn, `slopes` gets the derivative of each target's
   error in predicting `values`, and then that of each one's variance. */
void kriging_differentiate(const Ground *ground, const Covariance *covariance,
                           const Kriging *kriging, const double *values, double *slopes);

/* The prediction of the target at `position` from values by unit. */
static inline double kriging_predict(const Kriging *kriging, size_t position,
                                     const double *values) {
    const size_t width = kriging->stencils.width;
    const uint32_t *const source = kriging->stencils.source + position * width;
    double sum = 0;
    for (size_t k = 0; k < width && source[k] != NO_UNIT; k++) {
        sum += kriging->weight[position * width + k] * values[source[k]];
    }
    return sum;
}

/* Each target's row of a matrix by unit, less its prediction. `stride` is a multiple of 8. */
void kriging_filter(const Kriging *kriging, const double *rows, size_t stride, double *filtered);

#endif
