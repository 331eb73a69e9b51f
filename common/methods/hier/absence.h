/* The chance that a pair had nobody. Lessons cannot teach it, since a pair enters the table when
   its people come, and leaves when they go. */
#ifndef LACUNA_METHODS_HIER_ABSENCE_H
#define LACUNA_METHODS_HIER_ABSENCE_H

#include "methods/hier/quantiles.h"
#include "methods/hier/track.h"

typedef struct {
    const HierTrack *track;
    const double *residuals; /* of its host, by period */
    const HierPeers *peers;
} HierPair;

/* Sets `nobody` in each of the pair's cells. */
void hier_absence(const HierPair *pair, HierQuantiles *quantiles);

#endif
