/* A fit's parameters with their standard errors, as one would report them. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_ESTIMATES_H
#define LACUNA_METHODS_SPATIAL_LAG_ESTIMATES_H

#include "methods/spatial/lag/fit.h"

/* The arrays follow the sample's columns, and live in its arena. */
typedef struct {
    double *beta;
    double *beta_error;
    double rho;
    double rho_error; /* NAN where the likelihood has no curvature */
    double sigma2;    /* SSE / n */
    double moran;     /* of the innovations in the observed rows, with the holes at their means */
} Estimates;

/* Standard errors are as in lm() without rho. With rho they come from the expected information, as
   spatialreg's do, on a map of moderate size without holes, and from the observed one otherwise. */
bool spatial_estimates(SpatialFit *fit, Estimates *estimates, Error *error);

#endif
