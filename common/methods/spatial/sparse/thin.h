/* A thin factor, as of a map of few links, has columns too short for vector code. Its determinant
   is taken at several points side by side instead. */
#ifndef LACUNA_METHODS_SPATIAL_SPARSE_THIN_H
#define LACUNA_METHODS_SPATIAL_SPARSE_THIN_H

#include "methods/spatial/sparse/pattern.h"

enum { THIN_LANES = 8 };

bool pattern_is_thin(const Pattern *pattern);
/* ln|M| at (a, a^2) for THIN_LANES values of a; NAN where M is not positive definite. `room` has
   THIN_LANES numbers for each entry of the factor. */
void thin_log_determinants(const Pencil *pencil, const Pattern *pattern, const double *a,
                           double *room, double *logarithms);

#endif
