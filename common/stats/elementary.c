#include "stats/elementary.h"

/* Dekker's product keeps what rounding loses. */
static TwoPart wide_product(double a, double b) {
    const double a_high = math_upper_half(a);
    const double b_high = math_upper_half(b);
    const double a_low = a - a_high;
    const double b_low = b - b_high;
    const double product = a * b;
    return (TwoPart){product,
                     a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low};
}

/* ln x to about 60 bits, for a positive and finite x. */
static TwoPart wide_log(double x) {
    double k;
    const double f = math_log_reduce(x, &k);
    const TwoPart divisor = math_wide_sum(2, f);
    const double s = f / divisor.high;
    const TwoPart back = wide_product(s, divisor.high);
    const double s_low = (f - back.high - back.low - s * divisor.low) / divisor.high;
    const TwoPart lead = math_wide_sum(k * MATH_LN2_HIGH, 2 * s);
    const double rest = s * math_atanh_excess(s) + 2 * s_low * (1 + s * s) + k * MATH_LN2_LOW;
    return math_wide_sum(lead.high, lead.low + rest);
}

double math_pow(double x, double y) {
    if (y == 0 || x == 1) {
        return 1;
    }
    if (x < 0 && y == floor(y)) {
        const bool even = y / 2 == floor(y / 2);
        return even ? math_pow(-x, y) : -math_pow(-x, y);
    }
    if (!(x > 0) || isinf(x)) {
        return math_exp(y * math_log(x));
    }
    const TwoPart logarithm = wide_log(x);
    const TwoPart exponent = wide_product(y, logarithm.high);
    return math_exp_sum(exponent.high, exponent.low + y * logarithm.low);
}

double math_log10(double x) {
    static const TwoPart LOG10_E = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
    if (!(x > 0) || isinf(x)) {
        return math_log(x);
    }
    const TwoPart logarithm = wide_log(x);
    const TwoPart product = wide_product(logarithm.high, LOG10_E.high);
    return product.high +
           (product.low + logarithm.low * LOG10_E.high + logarithm.high * LOG10_E.low);
}

/* Beyond this, e^-x is nothing beside e^x, and 1 nothing beside x^2. */
static const double LARGE_EXPONENT = 20;
static const double LARGE_NUMBER = 0x1p28;

double math_cosh(double x) {
    if (fabs(x) > LARGE_EXPONENT) {
        const double root = math_exp(fabs(x) / 2);
        return root / 2 * root;
    }
    const double growth = math_exp(x);
    return (growth + 1 / growth) / 2;
}

double math_sinh(double x) {
    if (fabs(x) > LARGE_EXPONENT) {
        return copysign(math_cosh(x), x);
    }
    const double excess = math_expm1(fabs(x));
    return copysign((excess + excess / (excess + 1)) / 2, x);
}

double math_asinh(double x) {
    if (fabs(x) > LARGE_NUMBER) {
        return copysign(math_log_plus(fabs(x), MATH_LN2), x);
    }
    return copysign(math_log1p(fabs(x) + x * x / (1 + sqrt(1 + x * x))), x);
}

/* sin(x + turns pi / 2), by Taylor's series within pi / 4 of a multiple of pi / 2. That is taken
   off in three parts, of which the first two have exact multiples. */
static double turned_sine(double x, unsigned turns) {
    static const double SINE[] = {
        -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
        -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
    static const double COSINE[] = {
        -1.0 / 2,       1.0 / 24,        -1.0 / 720,         1.0 / 40320,
        -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000};
    if (!(fabs(x) <= 1e6)) {
        return NAN;
    }
    const double k = math_round(x * (2 / MATH_PI));
    const double r = x - k * 0x1.921fb544p0 - k * 0x1.0b4611a6p-34 - k * 0x1.3198a2e037073p-69;
    const unsigned quadrant = ((unsigned)(int)k + turns) % 4;
    const double z = r * r;
    const double value = quadrant % 2 == 0 ? r + r * z * math_polynomial(SINE, 8, z)
                                           : 1 + z * math_polynomial(COSINE, 8, z);
    return quadrant < 2 ? value : -value;
}

double math_sin(double x) {
    return turned_sine(x, 0);
}

double math_cos(double x) {
    return turned_sine(x, 1);
}

/* For t from 0 to 1. Above tan(pi / 8), atan t = pi / 4 + atan((t - 1) / (t + 1)). */
static double arctangent(double t) {
    const bool turned = t > MATH_SQRT2 - 1;
    const double r = turned ? (t - 1) / (t + 1) : t;
    double series = 0;
    for (int k = 43; k > 1; k -= 2) {
        series = r * r * (1.0 / k - series);
    }
    return (turned ? MATH_PI / 4 : 0) + (r - r * series);
}

double math_atan2(double y, double x) {
    double angle = 0;
    if (fabs(y) > fabs(x)) {
        angle = MATH_PI / 2 - arctangent(fabs(x / y));
    } else if (x != 0 || y != 0) {
        angle = arctangent(fabs(y / x));
    }
    return copysign(signbit(x) ? MATH_PI - angle : angle, y);
}
