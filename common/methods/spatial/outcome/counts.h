/* A Poisson count of the mean exp(eta), or a binomial one of the odds exp(eta). */
#ifndef LACUNA_METHODS_SPATIAL_OUTCOME_COUNTS_H
#define LACUNA_METHODS_SPATIAL_OUTCOME_COUNTS_H

#include "methods/spatial/outcome/outcome.h"

/* In place of a number of trials, this means a Poisson count. */
#define ENDLESS_TRIALS INFINITY

static inline double outcome_trials(const Outcome *outcome, size_t unit) {
    return outcome->trials != NULL ? outcome->trials[unit] : ENDLESS_TRIALS;
}

double count_mean(double trials, double eta);
/* The normal likelihood of eta that a count has when it is large. */
Normal count_as_normal(double trials, double count);
/* P(count <= most) for a normal eta. */
double count_cdf(double trials, Normal eta, double most);
/* The moments of eta, given that the count lies in the range. */
Normal count_posterior(double trials, Normal prior, Range count);

#endif
