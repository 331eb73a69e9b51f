/* Where a table has residuals, it accounts for all of each host's people. */
#ifndef LACUNA_METHODS_HIER_HOSTS_H
#define LACUNA_METHODS_HIER_HOSTS_H

#include "methods/hier/fit.h"

/* Ends each stock's distribution at its host's total, or at a few times its own peak or median if
   that is more, and adds the chance that the pair had nobody. False if memory ran out. */
bool hier_hosts_apply(const HierFit *fit, const Panel *panel, HierQuantiles *quantiles);

#endif
