/* A user's own imputer, which fills each series from its own values. */
#ifndef LACUNA_PANEL_CUSTOM_H
#define LACUNA_PANEL_CUSTOM_H

#include "call/operation.h"

typedef struct {
    const char *name;
    void (*fill)(void *context, const double *times, double *values, size_t count);
    void *context;
} CustomImputer;

/* Its options are a CustomImputer. */
extern const Operation IMPUTE_CUSTOM;

#endif
