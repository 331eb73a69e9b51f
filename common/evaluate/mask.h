/* Hides reported values, and keeps them as `truth`, so that an imputer can be scored. */
#ifndef LACUNA_EVALUATE_MASK_H
#define LACUNA_EVALUATE_MASK_H

#include "call/operation.h"

typedef struct {
    int scheme;  /* a SchemeKind */
    double rate; /* NAN for the scheme's default */
    const char *by;
    const char *before;   /* the years from which hosts name origins, comma-separated */
    const Table *weights; /* links between units */
    size_t replicates;    /* 0: one, or those that the stream has */
    double to_residual;   /* the share of hidden people that reach the residual; NAN for none */
    double uncounted;     /* the share of hidden series that reach no residual; NAN for none */
    Shard shard;
} MaskOptions;

extern const Operation MASK;

#endif
