/* A normal distribution that is known to lie in a range, however far out in its tail. */
#ifndef LACUNA_VARIABLE_TRUNCATED_H
#define LACUNA_VARIABLE_TRUNCATED_H

#include "frame/range.h"
#include "stats/random.h"

typedef struct {
    double mean; /* before truncation */
    double sd;
    Range range;
} Truncated;

typedef struct {
    double mean;
    double variance;
    double log_mass; /* ln P(range) before truncation: a censored cell's log-likelihood */
} TruncatedMoments;

TruncatedMoments truncated_moments(Truncated normal);
double truncated_quantile(Truncated normal, double probability);

/* By inversion, so it uses exactly one random number. */
static inline double truncated_draw(Truncated normal, Random *random) {
    return truncated_quantile(normal, random_uniform(random));
}

#endif
