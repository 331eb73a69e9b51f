/* Whether a variable that was never seen above 1, or 100, cannot pass it. */
#ifndef LACUNA_VARIABLE_SHARE_H
#define LACUNA_VARIABLE_SHARE_H

#include "variable/domain.h"

/* The values, and the ends of censored cells, lie between 0 and `largest`. */
bool share_ends_at(double top, const Observations *seen, double largest, bool whole);

#endif
