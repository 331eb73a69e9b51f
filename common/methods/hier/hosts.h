/* Where a table has residuals, it gives each host's total, of which a pair is hardly more. */
#ifndef LACUNA_METHODS_HIER_HOSTS_H
#define LACUNA_METHODS_HIER_HOSTS_H

#include "methods/hier/fit.h"

/* Ends each stock's distribution at its host's total, or at a few times its own peak or median if
   that is more. False if memory ran out. */
bool hier_hosts_limit(const HierFit *fit, const Panel *panel, HierQuantiles *quantiles);

#endif
