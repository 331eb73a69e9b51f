/* The standard normal scores of one multiple imputation: a Gaussian copula that makes a draw a
   path, and makes the series of one group rise and fall together. */
#ifndef LACUNA_METHODS_HIER_COPULA_H
#define LACUNA_METHODS_HIER_COPULA_H

#include "methods/hier/track.h"

/* For each grouping by a key column, the share of a change's variance that the whole group has. */
void hier_common_shares(const HierTracks *tracks, float shares[HIER_KEYED_GROUPINGS]);

typedef struct {
    uint64_t seed;
    uint64_t replicate;
    uint64_t draw;
    const float *common; /* from hier_common_shares */
    const HierPeers *peers;
    float *shocks[HIER_KEYED_GROUPINGS]; /* by group, then period */
} HierCopula;

/* Draws the groups' shocks, given the other fields. False if memory ran out. */
bool hier_copula_start(HierCopula *copula, Arena *arena);

/* Sets scores[cell] for each of the track's cells that has no observed value. */
void hier_copula_scores(const HierCopula *copula, const HierTrack *track, float *scores);

#endif
