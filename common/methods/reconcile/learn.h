/* Fits the regressions to the table's own reports. */
#ifndef LACUNA_METHODS_RECONCILE_LEARN_H
#define LACUNA_METHODS_RECONCILE_LEARN_H

#include "methods/reconcile/regression.h"

typedef struct {
    double of[DIRECTIONS][FEATURES];
} Coefficients;

/* Sets those of one direction. False if memory runs out. */
bool learn(const Evidence *evidence, const Constants *constants, Direction direction,
           Coefficients *coefficients);

#endif
