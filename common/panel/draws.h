#ifndef LACUNA_PANEL_DRAWS_H
#define LACUNA_PANEL_DRAWS_H

#include <math.h>
#include <stddef.h>

/* The fewest draws whose quantiles give an interval of that level: a further draw falls within the
   range of M with chance (M - 1) / (M + 1). */
static inline size_t draws_for_level(double level) {
    return (size_t)ceil((1 + level) / (1 - level) - 1e-9);
}

#endif
