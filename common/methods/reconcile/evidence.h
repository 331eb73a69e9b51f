/* What the stocks say of a pair in a period: its reports, its arrivals, and its origin's people in
   other hosts. */
#ifndef LACUNA_METHODS_RECONCILE_EVIDENCE_H
#define LACUNA_METHODS_RECONCILE_EVIDENCE_H

#include "base/arena.h"
#include "methods/reconcile/constants.h"
#include "methods/reconcile/lanes.h"
#include "methods/reconcile/stocks.h"

/* The logarithm of the share of arrivals, 88%, that still count a period later. */
#define LOG_RETENTION (-0.1278334F)

/* Sums over the stocks, made once. */
typedef struct {
    const Stocks *stocks;
    float *came;      /* of each slot: all arrivals so far; NULL without arrivals */
    float *recent;    /* of each slot: the same, discounted */
    float *own;       /* of each slot: the report, or the geometric line between two */
    double *reported; /* origin * periods + t: the sum of `own` over hosts */
    double *filled;   /* the same, of the reports and the imputer's medians */
    double *intake;   /* host * periods + t: the sum of `recent` over origins */
    double *admitted; /* the same, of `came` */
    bool elsewhere;
} Evidence;

bool evidence_gather(const Stocks *stocks, const Constants *constants, Arena *arena,
                     Evidence *evidence);

/* The way from a report to the period in question. */
typedef enum { BACKWARD, FORWARD, DIRECTIONS } Direction;

/* Pairs, each in some period. */
typedef struct {
    Lanes time;
    Lanes came;
    Lanes recent;
    Lanes reported; /* the origin's people in other hosts */
    Lanes filled;   /* the same, with the imputer's where those have gaps too */
} Moments;

/* How many periods behind a report describe its series. */
enum { HISTORY = 5 };

/* Reports. A period without one counts as a report of 0. */
typedef struct {
    Moments at;
    Lanes count;
    Lanes arrivals;        /* in that period alone */
    Lanes behind[HISTORY]; /* the reports on its far side, nearest first, or -1 */
} Anchors;

/* The cells in question. */
typedef struct {
    Moments at;
    Lanes residual;
    Lanes named;
    Lanes has_flows;
} Targets;

void anchor_set(const Evidence *evidence, size_t pair, size_t period, Direction direction,
                size_t lane, Anchors *anchors);
void target_set(const Evidence *evidence, size_t pair, size_t period, size_t lane,
                Targets *targets);

#endif
