/* Holes in covariates, as they are written beside the outcome. Each covariate is filled from the
   map, the outcome and the others. In a draw it is given the outcome and the covariates that were
   drawn before it, so that a regression on the draws keeps its slopes. */
#ifndef LACUNA_METHODS_SPATIAL_FILL_BESIDE_H
#define LACUNA_METHODS_SPATIAL_FILL_BESIDE_H

#include "methods/spatial/fill/job.h"
#include "methods/spatial/series/series.h"

/* Lists the job's `covariates`: those of numbers that have holes. */
bool beside_read(Job *job, Error *error);
bool beside_has_holes(const Job *job, Rows rows);

typedef struct {
    const Job *job;
    size_t group;
    Geography geography;
    const Timeline *line; /* or NULL */
    Outcome outcome;      /* of the group, on its scale; in a draw, with the drawn values */
    size_t draw;
} Beside;

/* A covariate that cannot be fitted keeps its holes. */
bool beside_fill(const Beside *beside, Error *error);

/* These are as fill_apply, which takes the first draw, and fill_values. */
bool beside_apply(const Job *job, Table *out, Error *error);
void beside_take_draw(const Job *job, size_t draw, Table *out);

#endif
