/* Variables that take only a few values, such as the codes 1, 2, 5 and 9, or 0, 0.5 and 1. */
#ifndef LACUNA_VARIABLE_CODES_H
#define LACUNA_VARIABLE_CODES_H

#include "variable/domain.h"

/* Sets the codes of a domain, given `whole`. False unless the data show that there are no others.
 */
bool codes_find(const Observations *seen, Domain *domain);
/* The rank of the nearest code, from 0. */
size_t codes_nearest(const Domain *domain, double value);

#endif
