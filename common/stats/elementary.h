/* Elementary functions with the same bits on every machine, which the C library does not promise.
   They use only IEEE arithmetic in a fixed order, and are right to a few units in the last place.
   The inline ones have no branches, so a loop over them becomes vector code. */
#ifndef LACUNA_STATS_ELEMENTARY_H
#define LACUNA_STATS_ELEMENTARY_H

#include "base/vector.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define MATH_PI 3.14159265358979323846
#define MATH_SQRT2 1.41421356237309504880
#define MATH_LN2 0.69314718055994530942
#define MATH_LOG_ROOT_TWO_PI 0.91893853320467274178

/* ln 2 in two parts. The first is short, so its product with an exponent is exact. */
#define MATH_LN2_HIGH 0x1.62e42feep-1
#define MATH_LN2_LOW 0x1.a39ef35793c76p-33
/* Adding this rounds a number to an integer, which then stands in the last bits of the sum. */
#define MATH_ROUNDER 0x1.8p52

typedef union {
    double value;
    uint64_t bits;
} DoubleBits;

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

/* The number high + low, which has more digits than a double. */
typedef struct {
    double high, low;
} TwoPart;

/* Knuth's sum keeps what rounding loses. */
ALWAYS_INLINE TwoPart math_wide_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return (TwoPart){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* For a total whose digits do not depend on the order of its terms. */
ALWAYS_INLINE void math_add(TwoPart *total, double term) {
    const TwoPart sum = math_wide_sum(total->high, term);
    *total = (TwoPart){sum.high, total->low + sum.low};
}

ALWAYS_INLINE double math_total(TwoPart total) {
    return fabs(total.high) < HUGE_VAL ? total.high + total.low : total.high;
}

/* c[0] + c[1] x + ..., for an even count. The even and the odd terms are summed side by side. */
ALWAYS_INLINE double math_polynomial(const double *c, int count, double x) {
    const double square = x * x;
    double even = c[count - 2];
    double odd = c[count - 1];
#pragma GCC unroll 16
    for (int k = count - 4; k >= 0; k -= 2) {
        even = even * square + c[k];
        odd = odd * square + c[k + 1];
    }
    return even + odd * x;
}

/* The leading 26 bits of x, whose square is exact. */
ALWAYS_INLINE double math_upper_half(double x) {
    return (DoubleBits){.bits = (DoubleBits){x}.bits & ~UINT64_C(0x7ffffff)}.value;
}

ALWAYS_INLINE double math_round(double x) {
    return (x + MATH_ROUNDER) - MATH_ROUNDER;
}

/* 2^k, for a whole k from -1022 to 1023. */
ALWAYS_INLINE double math_power_of_two(double k) {
    return (DoubleBits){.bits = (DoubleBits){k + (MATH_ROUNDER + 1023)}.bits << 52U}.value;
}

/* NaN stays NaN. */
ALWAYS_INLINE double math_clamp(double x, double low, double high) {
    const double raised = x < low ? low : x;
    return raised > high ? high : raised;
}

/* Writes e^(x + small) as 2^k (1 + result), by Taylor's series on |r| <= ln(2) / 2. */
ALWAYS_INLINE double math_exp_reduce(double x, double small, double *k) {
    static const double TAYLOR[] = {1.0 / 2,        1.0 / 6,         1.0 / 24,
                                    1.0 / 120,      1.0 / 720,       1.0 / 5040,
                                    1.0 / 40320,    1.0 / 362880,    1.0 / 3628800,
                                    1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};
    *k = math_round(x * (1 / MATH_LN2));
    const double r = (x - *k * MATH_LN2_HIGH) - (*k * MATH_LN2_LOW - small);
    return r + r * r * math_polynomial(TAYLOR, 12, r);
}

/* e^(x + small), without rounding the sum. Two factors reach the largest and smallest results. */
ALWAYS_INLINE double math_exp_sum(double x, double small) {
    double k;
    const double excess = math_exp_reduce(x, small, &k);
    const double half = math_round(0.5 * k);
    const double result = (1 + excess) * math_power_of_two(half) * math_power_of_two(k - half);
    const double limit = x < 0 ? 0 : HUGE_VAL;
    return fabs(x) > 750 ? limit : result;
}

ALWAYS_INLINE double math_exp(double x) {
    return math_exp_sum(x, 0);
}

ALWAYS_INLINE double math_expm1(double x) {
    double k;
    const double excess = math_exp_reduce(math_clamp(x, -40, 710), 0, &k);
    const double half_scale = math_power_of_two(k - 1);
    const double scaled = 2 * (half_scale * excess + (half_scale - 0.5));
    return k == 0 ? excess : scaled;
}

/* Writes a positive x as 2^k (1 + result), with 1 + result between sqrt(1/2) and sqrt(2). */
ALWAYS_INLINE double math_log_reduce(double x, double *k) {
    const bool subnormal = x < DBL_MIN;
    const uint64_t root_half = (DoubleBits){MATH_SQRT2 / 2}.bits;
    const uint64_t bits = (DoubleBits){x * (subnormal ? 0x1p54 : 1)}.bits;
    const uint64_t shifted = bits + ((DoubleBits){1}.bits - root_half);
    const DoubleBits exponent = {.bits = (DoubleBits){MATH_ROUNDER}.bits | shifted >> 52U};
    *k = exponent.value - (subnormal ? MATH_ROUNDER + 1023 + 54 : MATH_ROUNDER + 1023);
    return (DoubleBits){.bits = (shifted & UINT64_C(0xfffffffffffff)) + root_half}.value - 1;
}

/* ln(1 + f) = 2 atanh(s) = s (2 + result), where s = f / (2 + f). */
ALWAYS_INLINE double math_atanh_excess(double s) {
    static const double TAYLOR[] = {2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,  2.0 / 11,
                                    2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21};
    return s * s * math_polynomial(TAYLOR, 10, s * s);
}

/* ln(x) + small, with one rounding. Since 2 s = f - s f, the exact f can lead the series. */
ALWAYS_INLINE double math_log_plus(double x, double small) {
    double k;
    const double f = math_log_reduce(x, &k);
    const double s = f / (2 + f);
    const double rest = s * (f - math_atanh_excess(s)) - (k * MATH_LN2_LOW + small);
    double result = k * MATH_LN2_HIGH + (f - rest);
    result = x < HUGE_VAL ? result : x;
    result = x == 0 ? -HUGE_VAL : result;
    return x < 0 ? (double)NAN : result;
}

ALWAYS_INLINE double math_log(double x) {
    return math_log_plus(x, 0);
}

ALWAYS_INLINE double math_log1p(double x) {
    const double sum = 1 + x;
    const double lost = x - (sum - 1);
    return math_log_plus(sum, lost / sum);
}

ALWAYS_INLINE double math_logistic(double x) {
    const double odds = math_exp(-fabs(x));
    return (x < 0 ? odds : 1) / (1 + odds);
}

ALWAYS_INLINE double math_tanh(double x) {
    const double excess = math_expm1(-2 * fabs(x));
    return copysign(excess / (2 + excess), x);
}

/* The same methods in single precision, where a vector holds twice as many. Results below FLT_MIN
   are 0, since arithmetic on subnormal numbers is slow. */
ALWAYS_INLINE float math_expf(float x) {
    const float rounder = 0x1.8p23F + 126;
    const float raised = x < -87.6F ? -87.6F : x;
    const float bounded = raised > 89 ? 89 : raised;
    const FloatBits sum = {bounded * (float)(1 / MATH_LN2) + rounder};
    const float k = sum.value - rounder;
    const float r = (bounded - k * 0x1.62e4p-1F) - k * 0x1.7f7d1cp-20F;
    const float square = r * r;
    const float even = 1.0F / 2 + square * (1.0F / 24 + square * (1.0F / 720));
    const float odd = 1.0F / 6 + square * (1.0F / 120 + square * (1.0F / 5040));
    const float half_scale = (FloatBits){.bits = sum.bits << 23U}.value;
    return (2 + 2 * (r + square * (even + r * odd))) * half_scale;
}

ALWAYS_INLINE float math_logf(float x) {
    const bool subnormal = x < FLT_MIN;
    const uint32_t root_half = (FloatBits){(float)(MATH_SQRT2 / 2)}.bits;
    const uint32_t bits = (FloatBits){x * (subnormal ? 0x1p25F : 1)}.bits;
    const uint32_t shifted = bits + ((FloatBits){1}.bits - root_half);
    const float k = (float)(int32_t)(shifted >> 23U) - (subnormal ? 127.0F + 25 : 127.0F);
    const float f = (FloatBits){.bits = (shifted & 0x7fffffU) + root_half}.value - 1;
    const float s = f / (2 + f);
    const float z = s * s;
    const float excess = z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7 + z * (2.0F / 9))));
    float result = k * 0x1.62e4p-1F + (f - (s * (f - excess) - k * 0x1.7f7d1cp-20F));
    result = x < INFINITY ? result : x;
    result = x == 0 ? -INFINITY : result;
    return x < 0 ? NAN : result;
}

/* A negative x needs a whole y. */
double math_pow(double x, double y);
/* Exact at the powers of ten that a double holds. */
double math_log10(double x);
double math_sinh(double x);
double math_cosh(double x);
double math_asinh(double x);
/* For |x| up to a million, and NaN beyond. */
double math_sin(double x);
double math_cos(double x);
/* For finite arguments. */
double math_atan2(double y, double x);

#endif
