/* The estimates of one host and year, moved to a given total by their uncertainty. */
#ifndef LACUNA_METHODS_RECONCILE_SHARE_H
#define LACUNA_METHODS_RECONCILE_SHARE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { TAIL_LOWER, TAIL_UPPER, TAILS } Tail;

/* The errors of two estimates in one host and year are taken to have this correlation. */
#define ESTIMATE_CORRELATION 0.1

/* A filled cell. Its uncertainty is two half-normal distributions on the scale ln(1 + count). */
typedef struct {
    double value;
    double bound[TAILS]; /* of its interval, or NAN */
    double centre;       /* its median, which a draw is not */
    double sigma[TAILS];
    double ceiling; /* no evidence raises it past this */
    double pull;    /* scratch */
    uint32_t row;
    uint32_t series;
    uint32_t distance; /* in cells, to the nearest reported one */
    bool exempt;       /* from the host's bound */
    bool early;        /* before the pair's first report */
} Estimate;

double estimates_sum(const Estimate *estimates, size_t count);

/* Makes the values add up to `total` by the likeliest change. Intervals move with their values. */
void estimates_move(Estimate *estimates, size_t count, double total);

/* Narrows the intervals, once the total is known to be at most `most`, and the share `left` of its
   own uncertainty below is left. Any one cell may hold the whole total, since the other gaps may
   well hold nobody. */
void estimates_narrow(Estimate *estimates, size_t count, double left, double most);

/* Rounds to whole people, of whom there are at most `most`. It may reorder the estimates. */
void estimates_round(Estimate *estimates, size_t count, double most);

#endif
