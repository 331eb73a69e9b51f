/* How much a map jumps at the borders of its states. */
#ifndef LACUNA_METHODS_SPATIAL_BLEND_BORDERS_H
#define LACUNA_METHODS_SPATIAL_BLEND_BORDERS_H

#include "methods/spatial/blend/blend.h"

/* The variance of the states' own levels: how much more the residuals of two neighbours differ, in
   half squares, across a border than within a state. Groups that are not areas have none. */
bool borders_variance(Blend *blend, const double *y, double *variance, Error *error);

#endif
