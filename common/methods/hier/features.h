/* What the model is told of a cell. */
#ifndef LACUNA_METHODS_HIER_FEATURES_H
#define LACUNA_METHODS_HIER_FEATURES_H

#include "methods/hier/settings.h"
#include "methods/hier/view.h"

enum { HIER_FEATURES = 52, HIER_PREDICTORS = 28 }; /* the places that are not needed hold 0 */

/* The cell's median level is base + the weighted sum of the predictors. */
typedef struct {
    float base;
    float spread;  /* the error of a random walk with the series' own steps */
    float ceiling; /* of the median */
    /* The top of the distribution is `doubling` and a learned share of `room` above `own`. */
    float own;
    float doubling;
    float room;
    float doubt; /* widens the gaps for errors that the checks cannot show */
    float predictor[HIER_PREDICTORS];
} HierCase;

void hier_describe(const HierQuery *query, unsigned without, HierCase *description,
                   float features[HIER_FEATURES]);

#endif
