/* Our elementary and special functions against the C library's, in units of the last place. The
   distributions meet R's in tests/peers/special.sh. */
#include "stats/special.h"
#include "base/text.h"
#include "stats/normal.h"
#include "stats/random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { TRIALS = 30000 };

static void assert_within(const char *name, double x, double ours, double theirs, double ulps) {
    const double unit = nextafter(fabs(theirs), HUGE_VAL) - fabs(theirs);
    const bool same = ours == theirs || (isnan(ours) && isnan(theirs));
    if (!same && !(fabs(ours - theirs) <= ulps * unit)) {
        fail_msg("%s(%.17g) is %.17g, not %.17g", name, x, ours, theirs);
    }
}

/* Of either sign: ordinary numbers, exponents up to overflow, and every magnitude. */
static double any_number(Random *random, size_t trial) {
    static const double EDGES[] = {0, 1, -1, 2, HUGE_VAL, -HUGE_VAL, NAN, DBL_MAX, DBL_TRUE_MIN};
    const double x = 2 * random_uniform(random) - 1;
    const double kinds[] = {3 * x, 30 * x, 760 * x,
                            ldexp(x, (int)random_below(random, 2098) - 1074)};
    return trial < COUNT_OF(EDGES) ? EDGES[trial] : kinds[trial % COUNT_OF(kinds)];
}

#define CHECK(name, x, ulps) assert_within(#name, x, math_##name(x), name(x), ulps)

static void doubles_agree_with_the_c_library(void **state) {
    (void)state;
    Random random = random_start(1, "special", 0, 0, 0);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const double x = any_number(&random, trial);
        const double y = any_number(&random, trial / 4);
        CHECK(exp, x, 2);
        CHECK(expm1, x, 3);
        CHECK(log, x, 2);
        CHECK(log1p, x, 2);
        CHECK(log10, x, 2);
        CHECK(tanh, x, 4);
        CHECK(sinh, x, 4);
        CHECK(cosh, x, 4);
        CHECK(asinh, x, 3);
        CHECK(erfc, x, 8);
        CHECK(lgamma, fabs(x), 12);
        if (fabs(x) <= 1e6) {
            CHECK(sin, x, 3);
            CHECK(cos, x, 3);
        }
        if (isfinite(x) && isfinite(y)) {
            assert_within("atan2", x, math_atan2(y, x), atan2(y, x), 4);
            assert_within("pow", x, math_pow(x, y), pow(x, y), 2 + fmin(fabs(y), 800) / 30);
            assert_within("pow", x, math_pow(x, 3), pow(x, 3), 2);
        }
        if (x > -700) {
            assert_within("logistic", x, math_logistic(x), 1 / (1 + exp(-x)), 4);
        }
    }
    for (int power = 0; power <= 22; power++) {
        assert_true(math_log10(pow(10, power)) == power);
    }
}

static void floats_agree_with_the_c_library(void **state) {
    (void)state;
    const double ulps = 2 * FLT_EPSILON / DBL_EPSILON;
    Random random = random_start(1, "special", 0, 0, 0);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const float x = (float)any_number(&random, trial);
        assert_within("logf", x, math_logf(x), logf(x), ulps);
        if (x < -86.9F) {
            assert_true(math_expf(x) >= 0 && math_expf(x) < 2 * FLT_MIN);
        } else {
            assert_within("expf", x, math_expf(x), expf(x), ulps);
        }
    }
}

static void quantiles_invert_their_distributions(void **state) {
    (void)state;
    const double dfs[] = {1, 2.5, 7, 40, 3000, 1e7, HUGE_VAL};
    Random random = random_start(1, "special", 0, 0, 0);
    for (size_t trial = 0; trial < 3000; trial++) {
        const double p = pow(random_uniform(&random), trial % 2 ? 1 : 30);
        const double df = dfs[trial % COUNT_OF(dfs)];
        const double z = normal_quantile(p);
        assert_within("normal", p, erfc(-z / MATH_SQRT2) / 2, p, 8 + 6 * z * z);
        assert_within("student", p, student_cdf(student_quantile(p, df), df), p, 1e5);
    }
    assert_true(normal_quantile(0) == -HUGE_VAL && normal_quantile(1) == HUGE_VAL);
    assert_true(normal_quantile(0.5) == 0 && isnan(normal_quantile(1.5)));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(doubles_agree_with_the_c_library),
                                       cmocka_unit_test(floats_agree_with_the_c_library),
                                       cmocka_unit_test(quantiles_invert_their_distributions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
