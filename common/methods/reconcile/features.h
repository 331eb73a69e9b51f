/* What a pair's report says about another of its periods, as the features of linear predictors. */
#ifndef LACUNA_METHODS_RECONCILE_FEATURES_H
#define LACUNA_METHODS_RECONCILE_FEATURES_H

#include "methods/reconcile/evidence.h"

typedef enum {
    CENTRE,    /* of the change in size */
    SCALE,     /* of that change */
    NOBODY,    /* the odds that few or none are there */
    LISTED,    /* that those few have a report all the same */
    UNNAMED,   /* that a stock is in the residual */
    UNCOUNTED, /* that it is in no count */
    PREDICTORS
} Predictor;

enum { FEATURES = 44 };

/* Where each predictor's features and coefficients begin. */
static const size_t FIRST_FEATURE[PREDICTORS + 1] = {0, 15, 23, 37, 39, 42, FEATURES};

typedef struct {
    Lanes value[FEATURES];
    Lanes logarithm; /* ln(1 + the report) */
    Lanes spell;     /* an offset to UNCOUNTED, since that chance builds up over time */
    Lanes room;      /* 0 to 1: whether the residual could hold a stock of the report's order */
} Features;

void features_find(const Anchors *anchors, const Targets *targets, Features *features);

/* Sets the predictors from `first` to `end` - 1. */
void features_predict(const Features *features, const double *coefficients, Predictor first,
                      Predictor end, Lanes linear[PREDICTORS]);

#endif
