/* Straight lines between observed values. */
#ifndef LACUNA_METHODS_INTERP_INTERP_H
#define LACUNA_METHODS_INTERP_INTERP_H

#include "call/operation.h"
#include "panel/impute.h"

extern const Operation IMPUTE_ZERO;
extern const Operation IMPUTE_INTERP;

typedef enum { ENDS_CARRY, ENDS_ZERO, ENDS_LEAVE } EndsRule;

/* All zeros gives the paper's interpolation. */
typedef struct {
    int ends;       /* an EndsRule */
    size_t max_gap; /* longer runs of missing periods are left; 0 for no limit */
    bool log;       /* draw the line through ln(1 + value) */
} InterpOptions;

/* Writes one value for each of the series' cells, from out[0]: the observed value, the estimate,
   or NAN where there is none. */
void interp_series(const Panel *panel, size_t series, const InterpOptions *options, double *out);

/* An Imputer's `fill`, whose state is InterpOptions. */
bool interp_fill(void *state, ImputeJob *job, Error *error);

#endif
