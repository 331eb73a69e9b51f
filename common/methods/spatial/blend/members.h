/* The models beside the process. Each gives a latent value by unit: for an observed one, from all
   others. */
#ifndef LACUNA_METHODS_SPATIAL_BLEND_MEMBERS_H
#define LACUNA_METHODS_SPATIAL_BLEND_MEMBERS_H

#include "methods/spatial/blend/blend.h"

/* Fits the lag or error model with the least AICc on the mainland. Islands are left alone, and so
   are the holes' variances unless `hole_variances`. */
bool member_lag(Blend *blend, const double *y, bool hole_variances, Normal *cavity, Error *error);
/* Sets `*bends` if these leave-out errors plainly bend with a covariate. */
bool errors_bend(Blend *blend, const double *y, const Normal *cavity, bool *bends, Error *error);
/* A forest on the covariates and the coordinates, and the same with its errors kriged. */
bool member_forest(Blend *blend, double *prediction, double *kriged, Error *error);

#endif
