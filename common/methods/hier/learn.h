/* Fits the hierarchical imputer's model, and checks it on series that it has not learned from. */
#ifndef LACUNA_METHODS_HIER_LEARN_H
#define LACUNA_METHODS_HIER_LEARN_H

#include "methods/hier/model.h"

/* Learns from nothing. False if memory ran out. */
bool hier_learn(const HierTracks *tracks, const HierScale *scale, uint64_t seed, uint64_t replicate,
                Arena *arena, HierModel *model);

/* Starts from a model of other series, which is much quicker. False if memory ran out. */
bool hier_adapt(const HierTracks *tracks, const HierModel *prior, uint64_t seed, uint64_t replicate,
                Arena *arena, HierModel *model);

#endif
