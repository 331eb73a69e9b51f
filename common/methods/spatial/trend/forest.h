/* Extremely randomised trees (Geurts, Ernst and Wehenkel 2006), for the steps and interactions that
   smooth models miss. */
#ifndef LACUNA_METHODS_SPATIAL_TREND_FOREST_H
#define LACUNA_METHODS_SPATIAL_TREND_FOREST_H

#include "base/error.h"

typedef struct {
    size_t units;
    size_t count;
    const float *values; /* by feature, and then by unit */
} Features;

/* `y` is NAN in the holes. Each tree grows on half of the other units, and each unit's prediction
   is the mean of the trees that did not see it. The random numbers are fixed. */
bool forest_predict(const Features *features, const double *y, double *prediction, Error *error);

#endif
