/* Calibrates a model on lessons that its members have not learned from. */
#ifndef LACUNA_METHODS_HIER_CHECK_H
#define LACUNA_METHODS_HIER_CHECK_H

#include "methods/hier/model.h"

/* A batch of lessons. */
typedef struct {
    HierBatch batch;
    float truth[NETWORK_BATCH];
    size_t fold[NETWORK_BATCH];
} HierClass;

/* A lesson, as judged by the member that has not learned from its fold. */
typedef struct {
    float truth;    /* less the base */
    float headroom; /* the share of the room that it took */
    HierHead head;
} HierCheck;

void hier_examine(const HierModel *model, const HierClass *class, HierCheck checks[NETWORK_BATCH]);

/* Sets trust, widening and headroom from checks that were drawn from `cells` cells. `scratch` has
   room for `count` numbers. */
void hier_calibrate(const HierCheck *checks, size_t count, size_t cells, double *scratch,
                    HierModel *model);

#endif
