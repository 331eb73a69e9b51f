/* Series of counts that have no observed value. */
#ifndef LACUNA_METHODS_HIER_UNSEEN_H
#define LACUNA_METHODS_HIER_UNSEEN_H

#include "methods/hier/fit.h"

typedef struct {
    const HierSeries *series;
    const HierPeers *peers; /* NULL unless it is a stock */
    HierScale scale;
    HierQuantiles quantiles; /* without arrivals */
} HierUnseen;

typedef struct {
    HierUnseen *list;
    size_t count;
    HierQuantiles per_arrival; /* a pair's first level, less that of its arrivals */
    float few;                 /* the level that any pair may reach */
} HierUnseenSet;

/* False if memory ran out. */
bool hier_unseen_fit(const HierFit *fit, Arena *arena, HierUnseenSet *set);

/* The value of a cell at the logit of a probability. */
double hier_unseen_value(const HierUnseenSet *set, const HierUnseen *unseen, size_t cell,
                         double logit);
/* Whether all its cells have one value, there and at lower probabilities. */
bool hier_unseen_is_flat(const HierUnseenSet *set, const HierUnseen *unseen, double logit);

#endif
