/* Units that move together beyond their groups' time effects, as neighbouring states do. */
#ifndef LACUNA_METHODS_JOINT_PEERS_H
#define LACUNA_METHODS_JOINT_PEERS_H

#include "methods/joint/posterior.h"

/* Sets effects->peers: the path of each unit's z that follows from a ridge regression of its
 * innovations on the other units'. */
bool peers_find(const Grid *grid, const Timing *timing, const Fit *fit, Effects *effects,
                Arena *arena);

#endif
