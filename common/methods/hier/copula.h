/* The standard normal scores of one multiple imputation: a Gaussian copula that makes a draw a
   path, and makes the series of one group rise and fall together. */
#ifndef LACUNA_METHODS_HIER_COPULA_H
#define LACUNA_METHODS_HIER_COPULA_H

#include "methods/hier/model.h"

typedef struct {
    uint64_t seed;
    uint64_t replicate;
    uint64_t draw;
    const HierModel *model;
    const HierPeers *peers;
    float *shocks[HIER_KEYED_GROUPINGS]; /* by group, then period */
} HierCopula;

/* Draws the groups' shocks, given the other fields. False if memory ran out. */
bool hier_copula_start(HierCopula *copula, Arena *arena);

/* Sets scores[cell] for each of the track's unobserved cells, and uses the others as scratch. */
void hier_copula_scores(const HierCopula *copula, const HierTrack *track, float *scores);

#endif
