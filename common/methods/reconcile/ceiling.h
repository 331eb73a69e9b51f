/* The most people that the evidence allows in a gap. */
#ifndef LACUNA_METHODS_RECONCILE_CEILING_H
#define LACUNA_METHODS_RECONCILE_CEILING_H

#include "methods/reconcile/gaps.h"

typedef struct {
    Lanes counted;   /* if they are in the residual */
    Lanes uncounted; /* if no total vouches for them */
    Lanes traced; /* the same, if the arrivals in a first report's own period are dated rightly */
} Ceilings;

void ceilings_find(const Gaps *gaps, const Constants *constants, const Lanes expected,
                   Ceilings *ceilings);

#endif
