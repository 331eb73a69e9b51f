/* What a pair's report says about another of its periods, as the features of a regression. */
#ifndef LACUNA_METHODS_RECONCILE_FEATURES_H
#define LACUNA_METHODS_RECONCILE_FEATURES_H

#include "base/arena.h"
#include "methods/reconcile/constants.h"
#include "methods/reconcile/stocks.h"

enum {
    CENTRE_FEATURES = 15,
    SCALE_FEATURES = 8,
    NOBODY_FEATURES = 14,
    LISTED_FEATURES = 2,
    UNNAMED_FEATURES = 3,
    UNCOUNTED_FEATURES = 2
};

/* The share of arrivals that still count a period later. */
static const double RETENTION = 0.88;

/* Of each linear predictor in the two regressions. */
typedef struct {
    double centre[CENTRE_FEATURES];       /* of the size */
    double scale[SCALE_FEATURES];         /* of the size */
    double nobody[NOBODY_FEATURES];       /* the odds that few or none are there */
    double listed[LISTED_FEATURES];       /* that those few have a report all the same */
    double unnamed[UNNAMED_FEATURES];     /* that a stock is in the residual */
    double uncounted[UNCOUNTED_FEATURES]; /* that it is in no count */
    double spell; /* an offset to that, since the chance builds up over time */
    double room;  /* 0 to 1: whether the residual could hold a stock of the report's order */
} Features;

/* Sums over the stocks, made once. */
typedef struct {
    const Stocks *stocks;
    float *came;    /* of each slot: all arrivals so far */
    float *recent;  /* of each slot: the same, discounted */
    float *own;     /* of each slot: the report, or the geometric line between two */
    double *abroad; /* origin * periods + t: the sum of `own` over hosts */
    double *filled; /* the same, of the reports and the imputer's medians */
    double *intake; /* host * periods + t: the sum of `recent` over origins */
    bool arrivals;
    bool elsewhere;
} Evidence;

bool evidence_gather(const Stocks *stocks, const Constants *constants, Arena *arena,
                     Evidence *evidence);

/* The way from a report to the period in question. */
typedef enum { BACKWARD, FORWARD, DIRECTIONS } Direction;

/* A report, and what the reports behind it say. */
typedef struct {
    size_t pair;
    size_t period;
    Direction direction;
    double count;
    double logarithm; /* ln(1 + count) */
    double trend;     /* the step that led to it */
    double usual;     /* the mean logarithm behind it, less its own */
    double roughness; /* the logarithm of the mean step behind it */
    bool alone;       /* the period behind it has no report */
} Anchor;

/* A period without a report counts as a report of 0. */
Anchor anchor_at(const Stocks *stocks, size_t pair, size_t period, Direction direction);

void features_find(const Evidence *evidence, const Anchor *anchor, size_t period,
                   Features *features);

#endif
