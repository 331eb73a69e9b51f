/* Average marginal effects, with errors by the delta method. */
#ifndef LACUNA_REGRESS_MARGINS_H
#define LACUNA_REGRESS_MARGINS_H

#include "regress/fit/covariance.h"
#include "regress/results.h"
#include "regress/stocks/doubt.h"

/* Fills chosen[variable] from a comma-separated list of the formula's columns, or "all". Where a
   column appears in several forms, one stands for all. */
bool margins_choose(const Formula *formula, const char *names, bool *chosen, Error *error);

/* The mean slope of the prediction along a column of numbers, or its mean change from a factor's
   first level to each other one. Rows in doubt are averaged over their draws, which overwrites them
   in the design. */
bool margins_add(const Doubt *doubt, Rows rows, const bool *chosen, const Covariance *covariance,
                 const Observer *observer, Results *results, Error *error);

#endif
