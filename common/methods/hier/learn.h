/* Fits the hierarchical imputer's model, and checks it on cells that it has not learned from. The
   lessons are random, but from a fixed stream: the model depends on the data alone. */
#ifndef LACUNA_METHODS_HIER_LEARN_H
#define LACUNA_METHODS_HIER_LEARN_H

#include "base/error.h"
#include "methods/hier/model.h"

/* Starts from `prior`, a model of other series, or if that is NULL from nothing. */
bool hier_learn(const HierTracks *tracks, const HierModel *prior, unsigned without,
                const Observer *observer, HierModel *model, Error *error);

#endif
