/* The distribution of a stock's size x, given that it is there. ln(1 + x) is Student's t with two
   degrees of freedom. Past its 95th percentile
   x follows the tangent, so that the tail is a power of x, and not of its logarithm. */
#ifndef LACUNA_METHODS_RECONCILE_SIZE_H
#define LACUNA_METHODS_RECONCILE_SIZE_H

#include "stats/elementary.h"

#include <math.h>

#define T2_PERCENTILE_95 2.919985580353726

typedef struct {
    float centre; /* the median of ln(1 + x) */
    float scale;
} Size;

static inline double t2_cdf(double z) {
    return 0.5 + 0.5 * z / sqrt(2 + z * z);
}

static inline double t2_density(double x, double scale) {
    const double square = 2 * scale * scale + x * x;
    return scale * scale / (square * sqrt(square));
}

static inline double t2_quantile(double p) {
    return (2 * p - 1) / sqrt(2 * p * (1 - p));
}

/* 1 + x where the tangent begins. */
static inline double size_knee(Size size) {
    return math_exp(size.centre + size.scale * T2_PERCENTILE_95);
}

/* `logarithm` is ln(1 + x). */
static inline double size_cdf(Size size, double knee, double x, double logarithm) {
    const double deviation = logarithm - size.centre;
    const double tangent = size.scale * T2_PERCENTILE_95 + (1 + x) / knee - 1;
    const double distance = 1 + x > knee ? tangent : deviation;
    const double scale = size.scale;
    return 0.5 + 0.5 * distance / sqrt(2 * scale * scale + distance * distance);
}

static inline double size_quantile(Size size, double p) {
    const double z = t2_quantile(p);
    const double scale = size.scale;
    const double within = z < T2_PERCENTILE_95 ? z : T2_PERCENTILE_95;
    const double x = math_exp(size.centre + scale * within) * (1 + scale * (z - within)) - 1;
    return x > 0 ? x : 0;
}

#endif
