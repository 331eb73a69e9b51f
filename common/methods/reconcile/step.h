/* One step of a host's hidden chain: from a year's base and sum of gaps to the next year's. */
#ifndef LACUNA_METHODS_RECONCILE_STEP_H
#define LACUNA_METHODS_RECONCILE_STEP_H

#include "methods/reconcile/base.h"

/* Coming from each state of the year before, a row: the chance that the base is in each state, and
   that the gaps hold exactly the rest of the residual. A host's first year has no year before it,
   and one row. The LANES numbers after the last row are overwritten. */
void step_chances(const Constants *constants, const BaseYear *before, const BaseYear *year,
                  double *chances);

#endif
