/* Estimates the walk's variances and the regression from the one-step errors of all series. */
#ifndef LACUNA_METHODS_SPATIAL_SERIES_WALK_H
#define LACUNA_METHODS_SPATIAL_SERIES_WALK_H

#include "methods/spatial/series/parts.h"

/* Sets `step`, `nugget` and `noise` for these values by cell. `level` is scratch. */
void walk_fit(Series *series, const double *values, Normal *level);
/* Sets `beta` and its errors by generalised least squares, and leaves the residuals. */
bool walk_regress(Series *series, Normal *level, double *residual, Error *error);

/* The variance of a cell about its level, besides that of its site. */
double walk_nugget(const Series *series, size_t unit, size_t cell);

#endif
