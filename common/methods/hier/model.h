/* The distribution of a cell's level: a network turns its features into weights for its predictors
   and into the distances between quantiles. */
#ifndef LACUNA_METHODS_HIER_MODEL_H
#define LACUNA_METHODS_HIER_MODEL_H

#include "methods/hier/features.h"
#include "methods/hier/network.h"

enum { HIER_KNOTS = 9, HIER_MEDIAN = HIER_KNOTS / 2 };
/* The knots that bound 90%. */
enum { HIER_LOW = 1, HIER_HIGH = HIER_KNOTS - 2 };

/* Levels at fixed probabilities. */
typedef struct {
    float knot[HIER_KNOTS];
    float most; /* which the tail past the last knot never exceeds */
} HierQuantiles;

/* The level at a standard normal score. */
double hier_quantile(const HierQuantiles *quantiles, double score);

typedef struct {
    HierScale scale;
    float centre[HIER_FEATURES];
    float gain[HIER_FEATURES];
    Network *members; /* each has learned without a different share of the series */
    size_t member_count;
    float trust;    /* the share of the learned correction to the straight line that is used */
    float widening; /* of the distance from the median to each other knot */
    float common[HIER_KEYED_GROUPINGS]; /* the share of a change's variance that its group has */
} HierModel;

typedef struct {
    NetworkBatch units;
    HierCase cases[NETWORK_BATCH];
    size_t count;
} HierBatch;

/* Takes at most NETWORK_BATCH queries. */
void hier_batch_load(const HierModel *model, const HierQuery *queries, size_t count,
                     HierBatch *batch);
/* One member's quantiles for each query of the batch. */
void hier_batch_predict(const HierModel *model, size_t member, HierBatch *batch,
                        HierQuantiles *quantiles);
/* Sets the trainer's gradient to that of a member's quantile loss on a full batch. */
void hier_batch_gradient(const Network *member, const float *truth, HierBatch *batch,
                         NetworkTrainer *trainer);

#endif
