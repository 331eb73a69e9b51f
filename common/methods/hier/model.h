/* A network turns a cell's features into weights for its predictors, and into the gaps between its
   quantiles. */
#ifndef LACUNA_METHODS_HIER_MODEL_H
#define LACUNA_METHODS_HIER_MODEL_H

#include "methods/hier/features.h"
#include "methods/hier/network.h"
#include "methods/hier/quantiles.h"

enum { HIER_MEMBERS = 4 };

typedef struct {
    Network members[HIER_MEMBERS]; /* member m has learned without the fold m */
    float centre[HIER_FEATURES];
    float gain[HIER_FEATURES];
    float trust;    /* the share of the learned correction to the base that is used */
    float widening; /* of the gaps */
    float headroom; /* the share of a case's room that a knot may take */
    unsigned without;
} HierModel;

typedef struct {
    NetworkInputs inputs;
    HierCase cases[NETWORK_BATCH];
} HierBatch;

/* Describes at most NETWORK_BATCH queries. Further rows stay as they were. */
void hier_batch_load(const HierModel *model, const HierQuery *queries, size_t count,
                     HierBatch *batch);

/* A network's outputs, read. */
typedef struct {
    float correction;
    float gap[HIER_GAPS];
} HierHead;

HierHead hier_head(const HierCase *description, const float output[NETWORK_OUTPUTS]);

/* The members' mean quantiles for the first `count` rows. */
void hier_batch_predict(const HierModel *model, const HierBatch *batch, size_t count,
                        HierQuantiles *quantiles);

/* The gradient of a member's loss: the sum over rows and knots of weight * the pinball loss. */
void hier_batch_gradient(const Network *member, const HierBatch *batch, const float *truth,
                         const float *weight, Network *gradient);

#endif
