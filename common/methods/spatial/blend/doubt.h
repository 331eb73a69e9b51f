/* Holes in covariates, by regression calibration: each is filled from the map and its unit's other
   covariates, and its error, times its slope, is added to the variance of its unit. */
#ifndef LACUNA_METHODS_SPATIAL_BLEND_DOUBT_H
#define LACUNA_METHODS_SPATIAL_BLEND_DOUBT_H

#include "methods/spatial/blend/blend.h"

typedef struct {
    size_t count; /* of the columns with holes */
    size_t *column;
    double *errors; /* by such a column and unit: standardised leave-out errors; NAN in a hole */
    double *correlation; /* of each two columns' errors */
    double *mean;        /* scratch: of a unit's errors, given those that it has */
    double *covariance;  /* likewise */
} Doubts;

/* Fills the holes in the input's covariates, and sets their `sd`. */
bool doubts_fill(BlendInput *input, Arena *arena, Doubts *doubts, Error *error);
/* Adds up each unit's variance, from the slopes of a process that was fitted without it. */
void doubts_variance(const Doubts *doubts, const Covariates *covariates, const Process *process,
                     double *variance);

#endif
