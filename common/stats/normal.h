/* The standard normal distribution, with the same bits on every machine. Loops over the inline
   functions become vector code. */
#ifndef LACUNA_STATS_NORMAL_H
#define LACUNA_STATS_NORMAL_H

#include "stats/elementary.h"

#include <stddef.h>

/* exp(-scale t^2), for a scale of 1 or 1/2. Rounding t^2 would cost digits in the tails. */
ALWAYS_INLINE double normal_kernel(double t, double scale) {
    const double high = math_upper_half(t);
    return math_exp_sum(-scale * high * high, scale * (high - t) * (high + t));
}

ALWAYS_INLINE double normal_density(double t) {
    return 0.39894228040143267794 * normal_kernel(t, 0.5);
}

/* Mills' ratio (1 - Phi(t)) / phi(t), for t >= 0. The polynomial interpolates (1 + t) times the
   ratio at the Chebyshev points of u = (t - 5) / (t + 5). */
ALWAYS_INLINE double normal_mills(double t) {
    static const double FIT[] = {
        1.1568486282918946,      -0.22948753825211288,    0.077781598868735521,
        0.025072179301610688,    -0.066177600778992859,   0.061505045841052097,
        -0.038026592187772171,   0.016348231268666205,    -0.00420129031056989,
        1.9530737258791321e-05,  0.00045704381767146338,  -0.00013437476752772471,
        -2.4805456554638954e-05, 2.271119224486774e-05,   -1.7723884564065698e-07,
        -3.2807170653007994e-06, 3.2197834378116904e-07,  4.9703896660777797e-07,
        -6.7390546569646973e-08, -8.2538980770116892e-08, 1.0087722389528636e-08,
        1.4145597988695949e-08,  -1.0865236473548108e-09, -2.0885832951593966e-09,
        6.3187809309682087e-11,  1.8112260953462828e-10};
    const double u = (t - 5) / (t + 5);
    return t == HUGE_VAL ? 0 : math_polynomial(FIT, 26, u) / (1 + t);
}

ALWAYS_INLINE double normal_cdf(double t) {
    const double tail = normal_density(t) * normal_mills(fabs(t));
    const double rounded = t < 0 ? tail : 1 - tail;
    return t == 0 ? 0.5 : rounded;
}

/* The t with Phi(t) = p. */
double normal_quantile(double p);
double math_erfc(double x);

void normal_evaluate(const double *t, size_t count, double *cdf, double *density);

/* ln Phi(t), its slope m = phi(t) / Phi(t), and minus its curvature, m (m + t). They stay accurate
   where Phi(t) underflows. */
void normal_log_cdf(const double *t, size_t count, double *value, double *slope, double *curvature);

#endif
