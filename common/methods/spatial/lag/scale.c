#include "methods/spatial/lag/scale.h"

#include "stats/elementary.h"

bool transform_allows(Transform transform, double value) {
    return transform == TRANSFORM_NONE ||
           !(value < 0 || (transform == TRANSFORM_LOGIT && value > 100));
}

double scale_top(double largest) {
    return largest <= 1 ? 1 : largest <= 100 ? 100 : INFINITY;
}

Scale scale_choose(Transform transform, bool counts, double top, const double *values,
                   size_t count) {
    Scale scale = {transform, 0, transform == TRANSFORM_LOGIT ? top : INFINITY};
    if (transform == TRANSFORM_NONE) {
        return scale;
    }
    bool at_end = false;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double distance = fmin(values[i], scale.top - values[i]);
        at_end = at_end || distance == 0;
        least = distance > 0 ? fmin(least, distance) : least;
    }
    if (transform == TRANSFORM_LOG && counts) {
        scale.margin = 1;
    } else if (at_end) {
        scale.margin = isinf(least) ? 0.5 : least / 2;
    }
    return scale;
}

double scale_apply(Scale scale, double value) {
    switch (scale.transform) {
    case TRANSFORM_LOG:
        return math_log(value + scale.margin);
    case TRANSFORM_LOGIT:
        return math_log((value + scale.margin) / (scale.top - value + scale.margin));
    default:
        return value;
    }
}

double scale_undo(Scale scale, double value) {
    if (scale.transform == TRANSFORM_NONE) {
        return value;
    }
    /* An interval from a handful of rows can pass the range of a double. */
    const double shifted = scale.transform == TRANSFORM_LOG
                               ? math_exp(fmin(value, 700))
                               : (scale.top + 2 * scale.margin) / (1 + math_exp(-value));
    const double plain = shifted - scale.margin;
    return plain < 1e-12 * scale.margin ? 0 : fmin(plain, scale.top);
}
