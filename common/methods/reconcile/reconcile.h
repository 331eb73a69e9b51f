/* Weighs any imputer's estimates against what their hosts reported. */
#ifndef LACUNA_METHODS_RECONCILE_RECONCILE_H
#define LACUNA_METHODS_RECONCILE_RECONCILE_H

#include "call/run.h"

/* `level` is the probability between the input's `lower` and `upper`. */
bool reconcile_stream(const Run *run, double level, Error *error);

#endif
