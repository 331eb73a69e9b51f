/* What a table's hosts say of their pairs. */
#ifndef LACUNA_METHODS_HIER_HOSTS_H
#define LACUNA_METHODS_HIER_HOSTS_H

#include "methods/hier/fit.h"

/* Where the table has residuals, ends each stock's distribution at its host's total, or at a few
   times its own peak or median if that is more. Where it has those, or many pairs that were never
   reported, it lists pairs whether or not they had people, so adds the chance that they had none.
   False if memory ran out. */
bool hier_hosts_apply(const HierFit *fit, const Panel *panel, HierQuantiles *quantiles);

#endif
