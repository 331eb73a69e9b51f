/* The scale on which a bounded variable is modelled, so that its imputations stay in range. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_SCALE_H
#define LACUNA_METHODS_SPATIAL_LAG_SCALE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { TRANSFORM_NONE = -1, TRANSFORM_LOG, TRANSFORM_LOGIT } Transform;

/* ln(y + margin), or ln((y + margin) / (top - y + margin)). */
typedef struct {
    Transform transform;
    double margin;
    double top;
} Scale;

bool transform_allows(Transform transform, double value);
/* The end of the range that the largest observed value suggests: 1, 100 or infinity. */
double scale_top(double largest);
/* From the observed values; NAN is skipped. The margin is 1 for the log of counts. Otherwise it is
   0 unless a value is at an end, and then half the least distance from an end. */
Scale scale_choose(Transform transform, bool counts, double top, const double *values,
                   size_t count);
double scale_apply(Scale scale, double value);
double scale_undo(Scale scale, double value);

#endif
