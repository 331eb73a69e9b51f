/* Weighs imputed counts of refugees against what their hosts reported. See docs/reconcile.md. */
#ifndef LACUNA_METHODS_RECONCILE_RECONCILE_H
#define LACUNA_METHODS_RECONCILE_RECONCILE_H

#include "call/operation.h"

extern const Operation RECONCILE;

#endif
