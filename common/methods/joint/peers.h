/* Units that move together beyond their groups' time effects, as neighbouring states do. */
#ifndef LACUNA_METHODS_JOINT_PEERS_H
#define LACUNA_METHODS_JOINT_PEERS_H

#include "methods/joint/evidence.h"
#include "methods/joint/fit.h"

/* Sets effects->peers: each unit's z as a ridge regression on the other units' predicts it. */
bool peers_find(const Grid *grid, const Timing *timing, const Fit *fit, Effects *effects,
                Arena *arena);

#endif
