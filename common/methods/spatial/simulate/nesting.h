/* Draws from the general nesting spatial model:
       x_k = (I - delta_k W)^-1 v_k
       u   = (I - lambda W)^-1 (X gamma + e)
       y   = (I - rho W)^-1 (X beta + W X theta + u)
   with independent normal v and e. */
#ifndef LACUNA_METHODS_SPATIAL_SIMULATE_NESTING_H
#define LACUNA_METHODS_SPATIAL_SIMULATE_NESTING_H

#include "methods/spatial/lag/autoregression.h"

enum { MOST_COVARIATES = 32 };

typedef struct {
    size_t covariates;
    double beta[MOST_COVARIATES];
    double theta[MOST_COVARIATES];
    double gamma[MOST_COVARIATES];
    double delta[MOST_COVARIATES];
    double rho;
    double lambda;
    double sd_v;
    double sd_e;
} NestingModel;

/* A factor of I - r W for each distinct r of the model. */
typedef struct {
    const NestingModel *model;
    const Weights *weights;
    size_t count;
    double value[MOST_COVARIATES + 2];
    Autoregression *factor[MOST_COVARIATES + 2];
} Simulator;

/* The model and weights must outlive it. Call simulator_free whether or not this succeeds. */
bool simulator_create(const NestingModel *model, const Weights *weights, Simulator *simulator,
                      Error *error);
void simulator_free(Simulator *simulator);

/* Gives the columns y, x_1, x_2..., one after another, or NULL. A unit's v and e depend only on the
   seed, the replicate and its key. Any number of threads may call it at once. */
double *simulator_draw(const Simulator *simulator, uint64_t seed, uint64_t replicate,
                       const uint64_t *keys, Arena *arena, Error *error);

#endif
