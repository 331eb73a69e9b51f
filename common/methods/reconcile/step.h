/* One step of a host's hidden chain: from a year's base and sum of gaps to the next year's. */
#ifndef LACUNA_METHODS_RECONCILE_STEP_H
#define LACUNA_METHODS_RECONCILE_STEP_H

#include "methods/reconcile/base.h"

typedef struct {
    const BaseYear *year;
    double edge[MOST_STATES + 1]; /* of the base's states, on the scale of its walk */
    double fresh[MOST_STATES];    /* each state's chance for a base that starts afresh */
    double alone[MOST_STATES];    /* and for a sum that does */
    double weight[MOST_STATES];   /* the toll on its size, over its width */
    double scale;
    double jump;
} Step;

/* `before` is NULL for a host's first year. */
void step_prepare(const Constants *constants, const BaseYear *before, const BaseYear *year,
                  Step *step);

/* Coming from a state of the year before, the chance that the base is in each state and that the
   gaps hold exactly the rest of the residual. */
void step_from(const Step *step, const BaseYear *before, size_t state, double *chance);

#endif
