/* A fitted model's errors in its observed rows. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_LEAVE_OUT_H
#define LACUNA_METHODS_SPATIAL_LAG_LEAVE_OUT_H

#include "methods/spatial/lag/fit.h"

/* The innovations e, with the holes at their means. Both arrays are by unit. */
bool spatial_innovations(SpatialFit *fit, double *scratch, double *innovations, Error *error);

/* For each observed unit, its mean and variance given the others; holes are left alone. */
bool spatial_leave_out(SpatialFit *fit, double *mean, double *variance, Error *error);

#endif
