/* A regression: one result for each replicate, pooled over its draws. */
#ifndef LACUNA_REGRESS_REGRESS_H
#define LACUNA_REGRESS_REGRESS_H

#include "call/operation.h"

extern const Operation PROBIT_REPLICATE;

/* The level of the intervals, from that operation's options. */
double regress_level(const void *options);

#endif
