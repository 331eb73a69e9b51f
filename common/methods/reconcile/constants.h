/* The model's constants that are not estimated. docs/reconcile.md has the ablation of each. */
#ifndef LACUNA_METHODS_RECONCILE_CONSTANTS_H
#define LACUNA_METHODS_RECONCILE_CONSTANTS_H

#include "call/operation.h"

typedef struct {
    double imputer;     /* the weight of the imputer's median, against the regression's */
    double widening;    /* the factor by which a gap's size is less sure than a report's */
    double lapse;       /* the factor on the chance of being uncounted after the last report */
    double retention;   /* the share of arrivals that still count a period later */
    double common;      /* the scale of a host's shared error, over that of its gaps */
    double persistence; /* the correlation of a gap's errors in consecutive periods */
    double step;        /* the scale of the base's step in a period, in logarithms */
    double jump;        /* the chance that the base starts afresh in a period */
    double elsewhere;   /* 1 to read the origin's stock in other hosts, 0 not to */
    double learning;    /* 1 to fit the regressions, 0 to keep their priors' means */
    bool strict;        /* nobody is uncounted in a year in which the host reports */
} Constants;

/* The defaults, with each NAME=VALUE of `changes`. */
bool constants_choose(StringList changes, Constants *constants, Error *error);

#endif
