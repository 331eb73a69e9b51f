/* The rules of reconciling, for one host. */
#ifndef LACUNA_METHODS_RECONCILE_HOST_H
#define LACUNA_METHODS_RECONCILE_HOST_H

#include "methods/reconcile/evidence.h"

typedef struct {
    double time; /* in periods */
    bool reported;
    double residual;
    Estimate *estimates; /* in the order of their series, until they are reconciled */
    size_t count;
} HostYear;

/* Changes the estimates in place, and may reorder those of a year. The years are in order.
   `evidence` is a workspace with as many. */
void reconcile_host(HostYear *years, size_t count, bool is_draw, EvidenceYear *evidence);

/* The same with the bounds alone, for estimates that have already followed the residual. */
void reconcile_host_again(HostYear *years, size_t count);

#endif
