/* Censored cells, and the gaps beside them. The networks learn from reported cells alone, which a
   limit has selected, so these follow impute-joint's model, whose likelihood allows for it. */
#ifndef LACUNA_METHODS_HIER_CENSORED_H
#define LACUNA_METHODS_HIER_CENSORED_H

#include "methods/hier/fit.h"
#include "methods/joint/joint.h"

/* One variable. Without censored cells it has no model. */
typedef struct {
    const JointColumn *model;
    const uint32_t *tracks; /* its units */
    size_t count;
    double *room; /* three numbers for each of its cells */
} HierCensored;

/* Fills those cells again. The result is by variable, and NULL on failure. */
const HierCensored *hier_censored_fill(const HierFit *fit, ImputeJob *job, Error *error);
bool hier_censored_draw(const HierFit *fit, const HierCensored *censored, uint64_t draw,
                        ImputeJob *job, Error *error);

#endif
