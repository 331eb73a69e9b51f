/* The hierarchical model as an Imputer. */
#ifndef LACUNA_METHODS_HIER_IMPUTER_H
#define LACUNA_METHODS_HIER_IMPUTER_H

#include "methods/hier/fit.h"

/* The state of the two functions below. */
typedef struct {
    double level; /* of the intervals */
    HierSettings settings;
    HierPrior *prior; /* starts as NULL; free it with hier_prior_free */
} HierImputer;

bool hier_fill(void *state, ImputeJob *job, Error *error);
bool hier_draw(void *state, ImputeJob *job, uint64_t draw, Error *error);

#endif
