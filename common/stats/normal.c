#include "stats/normal.h"

enum { FRACTION_DEPTH = 24 };
static const double FAR_TAIL = -8;

/* With w = -ln(4 p (1 - p)), t / (2 p - 1) is smooth (Giles 2010). The polynomial interpolates it
   at the Chebyshev points of w from 0 to 6. Further out, Newton's method solves
   ln(1 - Phi(t)) = ln p, whose slope is -1 / normal_mills(t). */
double normal_quantile(double p) {
    static const double FIT[] = {
        2.2960351246249897,      0.34171699465347344,     -0.0081149486522773765,
        -0.0011825396095143893,  0.00027585837048035221,  -1.7983737360546913e-05,
        -2.4720482722140372e-06, 6.363754915517761e-07,   -3.3500917959197791e-08,
        -7.7317586674035304e-09, 1.5709047809438021e-09,  -4.4442440825155594e-11,
        -2.4506254490801235e-11, 3.8169132339250579e-12,  8.7550871298646312e-15,
        -7.4853928509061122e-14, 8.9647031580853235e-15,  3.8757848610227776e-16,
        -2.2987663589779812e-16, 1.8207157364353655e-17,  2.8865922966353301e-18,
        -5.5382687912898317e-19, -1.4437111134670953e-20, 6.1327524897029777e-21};
    const double w = -math_log(4 * p * (1 - p));
    if (!(w > 6)) {
        return (2 * p - 1) * math_polynomial(FIT, 24, w - 3);
    }
    if (isinf(w)) {
        return copysign(w, p - 0.5);
    }
    const double depth = -math_log(fmin(p, 1 - p)) - MATH_LOG_ROOT_TWO_PI;
    double t = sqrt(2 * depth - math_log(2 * depth));
    for (int step = 0; step < 4; step++) {
        const double ratio = normal_mills(t);
        t += ratio * (depth - t * t / 2 + math_log(ratio));
    }
    return copysign(t, p - 0.5);
}

double math_erfc(double x) {
    const double root_two_over_pi = 0.79788456080286535588;
    const double tail = root_two_over_pi * normal_kernel(x, 1) * normal_mills(MATH_SQRT2 * fabs(x));
    return x < 0 ? 2 - tail : tail;
}

VECTOR_CLONES static void evaluate(const double *restrict t, size_t count, double *restrict cdf,
                                   double *restrict density) {
    for (size_t i = 0; i < count; i++) {
        cdf[i] = normal_cdf(t[i]);
        density[i] = normal_density(t[i]);
    }
}

void normal_evaluate(const double *t, size_t count, double *cdf, double *density) {
    evaluate(t, count, cdf, density);
}

VECTOR_CLONES static void take_logarithm(const double *restrict t, size_t count,
                                         double *restrict value, double *restrict slope,
                                         double *restrict curvature) {
    for (size_t i = 0; i < count; i++) {
        slope[i] /= value[i];
        curvature[i] = slope[i] * (slope[i] + t[i]);
        value[i] = math_log(value[i]);
    }
}

/* Laplace's continued fraction, m - x = 1 / (x + 2 / (x + 3 / (x + ...))) at x = -t, gives the
   difference m + t without cancellation. */
static double tail_excess(double x) {
    double excess = 0;
    for (int k = FRACTION_DEPTH; k > 0; k--) {
        excess = k / (x + excess);
    }
    return excess;
}

void normal_log_cdf(const double *t, size_t count, double *value, double *slope,
                    double *curvature) {
    evaluate(t, count, value, slope);
    take_logarithm(t, count, value, slope, curvature);
    for (size_t i = 0; i < count; i++) {
        if (t[i] < FAR_TAIL) {
            const double excess = tail_excess(-t[i]);
            slope[i] = excess - t[i];
            curvature[i] = slope[i] * excess;
            value[i] = -0.5 * t[i] * t[i] - MATH_LOG_ROOT_TWO_PI - math_log(slope[i]);
        }
    }
}
