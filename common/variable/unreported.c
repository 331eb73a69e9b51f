#include "variable/unreported.h"

#include "stats/elementary.h"
#include "stats/order.h"

#include <math.h>

double unreported_few(const PairCounts *pairs, double *scratch) {
    size_t count = 0;
    for (size_t pair = 0; pair < pairs->count; pair++) {
        if (pairs->first[pair] > 0) {
            scratch[count++] = pairs->first[pair];
        }
    }
    return count > 0 ? order_select(scratch, count, (count - 1) / 2) : 0;
}

void unreported_quantiles(const PairCounts *pairs, double probability, double *scratch,
                          double *quantiles) {
    for (size_t pair = 0; pair < pairs->count; pair++) {
        scratch[pair] = pairs->first[pair];
        quantiles[pair] = INFINITY;
    }
    const double of_all = order_quantile(scratch, pairs->count, probability);
    for (size_t side = 0; side < COUNT_OF(pairs->members); side++) {
        const Grouping members = pairs->members[side];
        for (size_t group = 0; group < pairs->groups[side]; group++) {
            const uint32_t *const member = members.member + members.first[group];
            const size_t count = members.first[group + 1] - members.first[group];
            for (size_t m = 0; m < count; m++) {
                scratch[m] = pairs->first[member[m]];
            }
            /* A lone pair says nothing of itself. */
            const double own = count > 1 ? order_quantile(scratch, count, probability) : INFINITY;
            for (size_t m = 0; m < count; m++) {
                quantiles[member[m]] = fmin(quantiles[member[m]], own);
            }
        }
    }
    for (size_t pair = 0; pair < pairs->count; pair++) {
        quantiles[pair] = isinf(quantiles[pair]) ? of_all : quantiles[pair];
    }
}

double unreported_share_of_upper(double probability) {
    const double somebody = 0.25;
    return probability <= 1 - somebody ? 0
                                       : math_log((1 - probability) / somebody) /
                                             math_log((1 - UNREPORTED_UPPER) / somebody);
}
