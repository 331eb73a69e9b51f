/* People seldom come and go, so a report vouches for a gap only through the years between them. */
#ifndef LACUNA_METHODS_RECONCILE_CONTINUITY_H
#define LACUNA_METHODS_RECONCILE_CONTINUITY_H

#include "methods/reconcile/claims.h"

/* Lowers the chances of somebody in one host's gaps. False if memory runs out. */
bool continuity_apply(const Stocks *stocks, const Constants *constants, size_t host, Claims *years);

#endif
