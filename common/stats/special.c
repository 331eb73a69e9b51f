#include "stats/special.h"

#include "stats/normal.h"

/* From here on the asymptotic series below are exact to rounding. */
static const double ASYMPTOTIC = 10;
/* From here on Student's t is a transformed normal, to rounding. */
static const double MANY_DF = 1e5;
enum { MOST_TERMS = 1000000, MOST_STEPS = 100 };

/* ln Gamma(x) less (x - 1/2) ln x - x + ln sqrt(2 pi): the sum of B_2k / (2k (2k - 1) x^(2k-1)). */
static double stirling_excess(double x) {
    static const double SERIES[] = {1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                                    1.0 / 1188, -691.0 / 360360, 1.0 / 156,  -3617.0 / 122400};
    return math_polynomial(SERIES, 8, 1 / (x * x)) / x;
}

/* ln Gamma(2 + t) for |t| <= 1/2. The polynomial interpolates it, over t, at Chebyshev points. */
static double lgamma_near_two(double t) {
    static const double FIT[] = {
        0.42278433509846713,     0.3224670334241132,      -0.067352301053195632,
        0.020580808427783381,    -0.0073855510289355447,  0.0028905103308659009,
        -0.0011927539009983087,  0.00050966951965266728,  -0.00022315497746292723,
        9.945761692157133e-05,   -4.4923727564247656e-05, 2.0506019701747618e-05,
        -9.4562885151017197e-06, 4.3828545383846665e-06,  -1.9743106888421067e-06,
        9.2428522251622768e-07,  -5.8112777689212464e-07, 2.7475390051909663e-07};
    return t * math_polynomial(FIT, 18, t);
}

double math_lgamma(double x) {
    if (!(x >= 0) || isinf(x)) {
        return math_log(x);
    }
    if (x >= ASYMPTOTIC) {
        return (x - 0.5) * (math_log(x) - 1) + (MATH_LOG_ROOT_TWO_PI - 0.5 + stirling_excess(x));
    }
    if (x < 0.5) {
        return lgamma_near_two(x) - math_log(x + x * x);
    }
    if (x < 1.5) {
        return lgamma_near_two(x - 1) - math_log(x);
    }
    double product = 1;
    while (x > 2.5) {
        x -= 1;
        product *= x;
    }
    return lgamma_near_two(x - 2) + math_log(product);
}

/* psi(x) = psi(x + 1) - 1 / x, and far out ln x - 1 / 2x - the sum of B_2k / (2k x^2k). */
double math_digamma(double x) {
    static const double SERIES[] = {1.0 / 12,  -1.0 / 120,     1.0 / 252, -1.0 / 240,
                                    1.0 / 132, -691.0 / 32760, 1.0 / 12,  -3617.0 / 8160};
    if (!(x > 0)) {
        return NAN;
    }
    if (x < ASYMPTOTIC) {
        return math_digamma(x + 1) - 1 / x;
    }
    const double z = 1 / (x * x);
    return math_log(x) - (0.5 / x + z * math_polynomial(SERIES, 8, z));
}

double math_trigamma(double x) {
    static const double BERNOULLI[] = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                       5.0 / 66, -691.0 / 2730, 7.0 / 6,  -3617.0 / 510};
    if (!(x > 0)) {
        return NAN;
    }
    const double z = 1 / (x * x);
    if (x < ASYMPTOTIC) {
        return math_trigamma(x + 1) + z;
    }
    return (1 + 0.5 / x + z * math_polynomial(BERNOULLI, 8, z)) / x;
}

/* With a large argument, the large terms of Stirling's formula are cancelled by hand. */
double math_log_beta(double a, double b) {
    if (a > b) {
        return math_log_beta(b, a);
    }
    if (b < ASYMPTOTIC) {
        return math_lgamma(a) + math_lgamma(b) - math_lgamma(a + b);
    }
    return math_lgamma(a) + a * (1 - math_log(a + b)) - (b - 0.5) * math_log1p(a / b) +
           (stirling_excess(b) - stirling_excess(a + b));
}

/* The convergents of a continued fraction, by Lentz's method. */
typedef struct {
    double value, c, d;
} Fraction;

static double off_zero(double x) {
    return fabs(x) < 1e-300 ? 1e-300 : x;
}

static Fraction fraction_start(double first) {
    return (Fraction){.value = off_zero(first), .c = off_zero(first)};
}

/* Appends "+ numerator / denominator", and says whether that still changed the value. */
static bool fraction_extend(Fraction *fraction, double numerator, double denominator) {
    fraction->c = off_zero(denominator + numerator / fraction->c);
    fraction->d = 1 / off_zero(denominator + numerator * fraction->d);
    const double change = fraction->c * fraction->d;
    fraction->value *= change;
    return fabs(change - 1) > DBL_EPSILON;
}

/* x^a e^-x / Gamma(a) */
static double gamma_kernel(double x, double a) {
    if (a < ASYMPTOTIC || x < a / 2) {
        return math_exp(a * math_log(x) - x - math_lgamma(a));
    }
    const double excess = (x - a) / a;
    return sqrt(a / (2 * MATH_PI)) *
           math_exp(a * (math_log1p(excess) - excess) - stirling_excess(a));
}

/* The lower tail by its power series, which is quick below a + 1 (Abramowitz and Stegun 6.5.29). */
static double gamma_series(double x, double a) {
    double term = 1 / a;
    double sum = term;
    for (int k = 1; k < MOST_TERMS && term > sum * DBL_EPSILON / 4; k++) {
        term *= x / (a + k);
        sum += term;
    }
    return x <= 0 ? 0 : sum * gamma_kernel(x, a);
}

/* The upper tail by Legendre's continued fraction, which is quick above a + 1. */
static double gamma_fraction(double x, double a) {
    Fraction fraction = fraction_start(x + 1 - a);
    int k = 1;
    while (k < MOST_TERMS && fraction_extend(&fraction, k * (a - k), x + 1 - a + 2 * k)) {
        k++;
    }
    return isinf(x) ? 0 : gamma_kernel(x, a) / fraction.value;
}

double gamma_cdf(double x, double shape) {
    return x < shape + 1 ? gamma_series(x, shape) : 1 - gamma_fraction(x, shape);
}

double gamma_tail(double x, double shape) {
    return x < shape + 1 ? 1 - gamma_series(x, shape) : gamma_fraction(x, shape);
}

double chi_square_tail(double x, double df) {
    return gamma_tail(x / 2, df / 2);
}

/* I_x(a, b) by a continued fraction (Abramowitz and Stegun 26.5.8), quick below the mean. */
static double beta_fraction(double odds, double a, double b) {
    const double x = odds / (1 + odds);
    Fraction fraction = fraction_start(1);
    bool changing = true;
    for (int m = 0; changing && m < MOST_TERMS; m++) {
        const double n = a + 2 * m;
        changing = fraction_extend(&fraction, -(a + m) * (a + b + m) * x / (n * (n + 1)), 1);
        changing |= fraction_extend(&fraction, (m + 1) * (b - m - 1) * x / ((n + 1) * (n + 2)), 1);
    }
    const double log_kernel = -a * math_log1p(1 / odds) - b * math_log1p(odds);
    return math_exp(log_kernel - math_log_beta(a, b)) / (a * fraction.value);
}

/* The odds x / (1 - x) keep the digits of both tails. */
static double beta_cdf_of_odds(double odds, double a, double b) {
    if (odds < (a + 1) / (b + 1)) {
        return beta_fraction(odds, a, b);
    }
    return 1 - beta_fraction(1 / odds, b, a);
}

double beta_cdf(double x, double a, double b) {
    const double bounded = math_clamp(x, 0, 1);
    return beta_cdf_of_odds(bounded / (1 - bounded), a, b);
}

double f_tail(double x, double numerator_df, double df) {
    if (x <= 0) {
        return 1;
    }
    /* Here the fraction has lost as many digits as the limit is off. */
    if (df > 1e9) {
        return chi_square_tail(numerator_df * x, numerator_df);
    }
    return beta_cdf_of_odds(df / (numerator_df * x), df / 2, numerator_df / 2);
}

double student_log_density(double t, double df) {
    if (isinf(df)) {
        return -t * t / 2 - MATH_LOG_ROOT_TWO_PI;
    }
    return -(df + 1) / 2 * math_log1p(t * t / df) - math_log(df) / 2 - math_log_beta(0.5, df / 2);
}

double student_cdf(double t, double df) {
    if (isinf(df)) {
        return normal_cdf(t);
    }
    if (df > MANY_DF) { /* Hill (1970), Algorithm 395 */
        const double a = df - 0.5;
        const double y = a * math_log1p(t * t / df);
        return normal_cdf(copysign(sqrt(y) * (1 + (y + 3) / (48 * a * a)), t));
    }
    const double tail = f_tail(t * t, 1, df) / 2;
    return t < 0 ? tail : 1 - tail;
}

/* Newton's method from Fisher's expansion. The log of the tail is concave in ln t, and straight far
   out, so a few steps do. */
double student_quantile(double p, double df) {
    const double z = normal_quantile(p);
    if (z == 0 || !isfinite(z) || isinf(df)) {
        return z;
    }
    const double wanted = fmin(p, 1 - p);
    double t = fabs(z) * (1 + (z * z + 1) / (4 * df));
    for (int count = 0; count < MOST_STEPS; count++) {
        const double tail = student_cdf(-t, df);
        if (tail == 0) { /* t^2 has overflowed */
            break;
        }
        const double slope = math_exp(student_log_density(t, df) + math_log(t / tail));
        const double step = math_log(tail / wanted) / slope;
        t *= math_exp(step);
        if (!(fabs(step) > 1e-8)) {
            break;
        }
    }
    return copysign(t, z);
}
