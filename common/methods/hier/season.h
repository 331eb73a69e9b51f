/* A fixed profile over the periods of a cycle, which is taken out before the gaps are modelled. */
#ifndef LACUNA_METHODS_HIER_SEASON_H
#define LACUNA_METHODS_HIER_SEASON_H

#include "methods/hier/scale.h"

/* Sets `season` and `doubt` in the scales of the sample's series that `members` lists: first a
   profile that they share, then each one's own departure from it. False if memory ran out. */
bool hier_seasons_fit(HierSample sample, const uint32_t *members, size_t count,
                      const HierScaling *scaling, Arena *arena, HierScale *scales);

#endif
