/* Leave-out errors are of units among observed neighbours. They tell nothing of the variance that a
   missing region has beyond theirs: no member has been shown to reduce it, and it rests on the few
   regions that a map has. So it is widened, by a part that the region shares. */
#ifndef LACUNA_METHODS_SPATIAL_BLEND_REMOTE_H
#define LACUNA_METHODS_SPATIAL_BLEND_REMOTE_H

#include "methods/spatial/blend/blend.h"

/* `y` is NAN in the holes. This sets `regional`. */
bool remote_widen(Blend *blend, const double *y, Error *error);
/* Adds that part to one draw of the gaps' standard errors. */
void remote_draw(const Blend *blend, Random *random, double *z);

#endif
