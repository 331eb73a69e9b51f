/* One matrix B_k: a step towards its estimate, and a draw from its error. */
#ifndef LACUNA_METHODS_JOINT_COMPONENT_H
#define LACUNA_METHODS_JOINT_COMPONENT_H

#include "methods/joint/band.h"
#include "stats/random.h"

/* So many imagined observations, with the variances of B and the given correlations. */
typedef struct {
    double count;
    Band correlations;    /* its diagonal is not read */
    const double *anchor; /* added to each variable's sum of squares, so that it cannot vanish */
} ComponentPrior;

void component_add_correlations(Band component, double weight, Band sum);

/* The doubles of `work`. */
size_t component_room(size_t variables);
/* The gradient of the log-likelihood in B is (observed - expected) / 2. */
void component_update(Band component, Band expected, Band observed, ComponentPrior prior,
                      double *work);
void component_draw(Band component, Band expected, double prior_count, Random *random, Band drawn,
                    double *work);

#endif
