/* How many people a pair of host and origin may have that never has a count. Its median is 0. */
#ifndef LACUNA_VARIABLE_UNREPORTED_H
#define LACUNA_VARIABLE_UNREPORTED_H

#include "frame/factor.h"

typedef struct {
    const double *first; /* by pair: its first count above 0, on any scale that keeps 0; or 0 */
    size_t count;
    Grouping members[2]; /* of each host, and of each origin */
    size_t groups[2];
} PairCounts;

/* The median of the first counts above 0. So few people may have escaped any count. */
double unreported_few(const PairCounts *pairs, double *scratch);
/* By pair, the smaller of its host's and its origin's quantiles of first counts. `scratch` has room
   for all pairs. */
void unreported_quantiles(const PairCounts *pairs, double probability, double *scratch,
                          double *quantiles);

/* The probability of such a pair's upper quantile. */
#define UNREPORTED_UPPER 0.95
/* Another of its quantiles, over that one: mostly 0, and otherwise exponential. */
double unreported_share_of_upper(double probability);

#endif
