/* The hierarchical imputer: each series' gaps, from dynamics learned across all series. */
#ifndef LACUNA_METHODS_HIER_HIER_H
#define LACUNA_METHODS_HIER_HIER_H

#include "call/operation.h"
#include "panel/impute.h"

extern const Operation IMPUTE_HIER;

typedef struct HierPrior HierPrior;

typedef struct {
    double level;     /* of the intervals */
    size_t draws;     /* that will be asked for */
    HierPrior *prior; /* what the context taught, for later replicates; starts as NULL */
} HierImputer;

/* An Imputer's `fill` and `draw`, whose state is a HierImputer. */
bool hier_fill(void *state, ImputeJob *job, Error *error);
bool hier_draw(void *state, ImputeJob *job, uint64_t draw, Error *error);
void hier_free(HierImputer *imputer);

#endif
