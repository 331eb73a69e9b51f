/* The model's constants that are not estimated. docs/reconcile.md has the ablation of each. */
#ifndef LACUNA_METHODS_RECONCILE_CONSTANTS_H
#define LACUNA_METHODS_RECONCILE_CONSTANTS_H

#include "call/operation.h"

typedef struct {
    double imputer;  /* the weight of the imputer's median, against the regression's */
    double ceiling;  /* the multiple of its signs that a stock cannot pass by itself */
    double remnant;  /* the same before a first report, which may be a remnant */
    double bulk;     /* the room past which that of an uncounted stock grows only by its root */
    double share;    /* the part of a residual that arrivals alone would share out */
    double claim;    /* the factor on the odds that a gap's people are in the residual */
    double unseen;   /* the factor on the odds that they are uncounted, if a report follows */
    double spill;    /* a further factor on those, less 1, in a year whose residual has room */
    double widening; /* the factor by which their size is then less sure */
    double vote;     /* the least odds of nobody before a first report, if the imputer says 0 */
    double silence;  /* the chance that a host with such people stays silent for one more period */
    double second; /* the factor on the chance of people in the residual, past a year with nobody */
    double moved;  /* the chance that uncounted people join the residual in a period */
    double misdated; /* the chance that people who were there count as arrivals when first seen */
    double sole;     /* the chance that a gap with most of their sum has all of it */
    double persistence; /* the correlation of a gap's errors in consecutive periods */
    double step;        /* the scale of the base's step in a period, in logarithms */
    double jump;        /* the chance that the base starts afresh in a period */
    double fleeting;    /* the same, for a base that is new */
    double renamed;     /* the share of those leaps in which people leave or join reported pairs */
    double toll;        /* the power by which a large base is rare */
    double elsewhere;   /* 1 to read the origin's stock in other hosts, 0 not to */
    double learning;    /* 1 to fit the regressions, 0 to keep their priors' means */
    bool strict;        /* nobody is uncounted in a year in which the host reports */
} Constants;

/* The defaults, with each NAME=VALUE of `changes`. */
bool constants_choose(StringList changes, Constants *constants, Error *error);

#endif
