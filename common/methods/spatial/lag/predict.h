/* Values for the holes of a fitted sample, in the order of its holes. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_PREDICT_H
#define LACUNA_METHODS_SPATIAL_LAG_PREDICT_H

#include "methods/spatial/lag/fit.h"
#include "stats/random.h"

typedef enum {
    PREDICT_CONDITIONAL, /* the mean given all observed rows */
    PREDICT_TREND        /* the mean given the covariates alone */
} Prediction;

/* The optional results may be NULL. `known` is the variance of a hole if the estimates were the
   truth, with sigma2 = SSE / n; `half_width` is that of the interval, which allows for their
   error. */
typedef struct {
    double *mean;
    double *known;
    double *half_width;
} Forecast;

bool spatial_predict(SpatialFit *fit, Prediction kind, double level, Forecast forecast,
                     Error *error);
/* One joint draw of rho, sigma2, beta and then the holes. */
bool spatial_draw(SpatialFit *fit, Prediction kind, Random *random, double *values, Error *error);

#endif
