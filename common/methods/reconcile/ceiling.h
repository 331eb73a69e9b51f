/* The most people that the evidence allows in a gap. */
#ifndef LACUNA_METHODS_RECONCILE_CEILING_H
#define LACUNA_METHODS_RECONCILE_CEILING_H

#include "methods/reconcile/features.h"

/* UNHCR hides or rounds counts up to this, so any pair may hold as many. */
static const double FEW_MOST = 4;

typedef struct {
    double counted;   /* if they are in the residual */
    double uncounted; /* if no total vouches for them */
    double traced;    /* the same, if the arrivals before a first report are dated rightly */
} Ceilings;

/* `anchors` are the `count` reports around the period, the earlier first. */
Ceilings ceilings_find(const Evidence *evidence, const Constants *constants, const Anchor *anchors,
                       size_t count, size_t period, double expected);

#endif
