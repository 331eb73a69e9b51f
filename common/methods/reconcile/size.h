/* The distribution of a stock's size x, given that it is there: ln(1 + x) is Student's t with two
   degrees of freedom. Its tail is so heavy that it is only ever used below a ceiling. */
#ifndef LACUNA_METHODS_RECONCILE_SIZE_H
#define LACUNA_METHODS_RECONCILE_SIZE_H

#include "methods/reconcile/lanes.h"

typedef struct {
    float centre; /* the median of ln(1 + x) */
    float scale;
} Size;

ALWAYS_INLINE float t2_density(float x, float scale) {
    const float square = 2 * scale * scale + x * x;
    return scale * scale / (square * sqrtf(square));
}

ALWAYS_INLINE float t2_quantile(float p) {
    const float rank = within(p, 1e-9F, 1 - 1e-7F);
    return (2 * rank - 1) / sqrtf(2 * rank * (1 - rank));
}

/* At ln(1 + x). The tail is written so that nothing cancels. */
ALWAYS_INLINE float size_cdf(Size size, float logarithm) {
    const float distance = logarithm - size.centre;
    const float square = size.scale * size.scale;
    const float root = sqrtf(2 * square + distance * distance);
    const float tail = square / (root * (root + fabsf(distance)));
    return distance < 0 ? tail : 1 - tail;
}

ALWAYS_INLINE float size_rank(Size size, float x) {
    return size_cdf(size, math_logf(1 + x));
}

ALWAYS_INLINE float size_at(Size size, float t) {
    return larger(0, math_expf(smaller(size.centre + size.scale * t, 40)) - 1);
}

ALWAYS_INLINE float size_quantile(Size size, float p) {
    return size_at(size, t2_quantile(p));
}

#endif
