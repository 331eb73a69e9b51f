/* The hierarchical imputer: each series' gaps, from dynamics learned across all series. */
#ifndef LACUNA_METHODS_HIER_HIER_H
#define LACUNA_METHODS_HIER_HIER_H

#include "call/operation.h"

extern const Operation IMPUTE_HIER;

#endif
