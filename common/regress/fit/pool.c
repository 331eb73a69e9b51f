#include "regress/fit/pool.h"

#include <math.h>

void pool_add(Pool *pool, double estimate, double variance) {
    const double surprise = estimate - pool->mean;
    pool->mean += surprise / (double)++pool->draws;
    pool->squares += surprise * (estimate - pool->mean);
    pool->within += variance;
}

Pooled pool_finish(const Pool *pool, double complete_df) {
    const double draws = (double)pool->draws;
    const double between = (1 + 1 / draws) * pool->squares / (draws - 1);
    const double total = pool->within / draws + between;
    const double share = between / total;
    const double observed_df =
        isinf(complete_df) ? INFINITY
                           : (complete_df + 1) / (complete_df + 3) * complete_df * (1 - share);
    const double df = 1 / (share * share / (draws - 1) + 1 / observed_df);
    return (Pooled){pool->mean, total, df, share + (1 - share) * 2 / (df + 3)};
}
