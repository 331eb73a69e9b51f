/* Stacking (Breiman 1996): the weighted mean of several predictions that errs least. */
#ifndef LACUNA_METHODS_SPATIAL_BLEND_STACK_H
#define LACUNA_METHODS_SPATIAL_BLEND_STACK_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_MEMBERS = 8 };

/* errors[member * count + i] are leave-out errors. The weights are not negative, add up to 1. If
   `evened`, they are drawn towards equal ones as far as the errors leave them in doubt. */
void stack_weigh(const double *errors, size_t count, size_t members, bool evened, double *weights);

#endif
