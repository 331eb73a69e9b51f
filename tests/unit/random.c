/* Random numbers against GSL's distribution functions, and order statistics against sorting. */
#include "stats/random.h"
#include "stats/order.h"
#include "stats/radix.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { SAMPLE = 20000 };

/* Kolmogorov's test that the values are uniform, at the level 0.001. */
static void assert_uniform(double *values) {
    gsl_sort(values, 1, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        assert_true(fabs(values[i] - ((double)i + 0.5) / SAMPLE) < 1.95 / sqrt(SAMPLE));
    }
}

static void distributions_match_their_cdfs(void **state) {
    (void)state;
    static double values[SAMPLE];
    Random random = random_start(1, "test", 0, 0, 0);
    for (size_t i = 0; i < SAMPLE; i++) {
        values[i] = gsl_cdf_ugaussian_P(random_normal(&random));
    }
    assert_uniform(values);
    const double shapes[] = {0.3, 1, 7.5};
    for (size_t s = 0; s < 3; s++) {
        for (size_t i = 0; i < SAMPLE; i++) {
            values[i] = gsl_cdf_gamma_P(random_gamma(&random, shapes[s]), shapes[s], 1);
        }
        assert_uniform(values);
    }
}

static void each_part_of_the_key_gives_another_stream(void **state) {
    (void)state;
    static double values[SAMPLE];
    for (size_t part = 0; part < 4; part++) {
        for (size_t i = 0; i < SAMPLE; i++) {
            uint64_t key[4] = {0};
            key[part] = i;
            Random random = random_start(key[0], "test", key[1], key[2], key[3]);
            values[i] = random_uniform(&random);
        }
        assert_uniform(values);
    }
}

static void selection_agrees_with_sorting(void **state) {
    (void)state;
    enum { LONGEST = 60 };
    Random random = random_start(1, "test", 0, 0, 0);
    for (size_t trial = 0; trial < 2000; trial++) {
        double values[LONGEST];
        double sorted[LONGEST];
        const size_t count = 1 + random_below(&random, LONGEST);
        for (size_t i = 0; i < count; i++) {
            sorted[i] = values[i] = (double)random_below(&random, 1 + trial % 100);
        }
        gsl_sort(sorted, 1, count);
        const size_t rank = random_below(&random, count);
        assert_true(order_select(values, count, rank) == sorted[rank]);
        assert_true(order_quantile(values, count, 0.5) ==
                    gsl_stats_median_from_sorted_data(sorted, 1, count));
    }
}

static void radix_sorting_is_stable_for_keys_of_any_spread(void **state) {
    (void)state;
    static double values[SAMPLE];
    static uint64_t keys[SAMPLE];
    static uint32_t items[SAMPLE];
    Random random = random_start(1, "radix", 0, 0, 0);
    for (size_t trial = 0; trial < 60; trial++) {
        const size_t count = trial < 30 ? trial : random_below(&random, SAMPLE);
        for (uint32_t i = 0; i < count; i++) {
            const double normal = random_normal(&random);
            const double kinds[] = {normal, round(9 * normal), exp(100 * normal),
                                    1 + 1e-13 * normal};
            values[i] = kinds[trial % 5 < 4 ? trial % 5 : i % 4];
            keys[i] = radix_key(values[i]);
            items[i] = i;
        }
        Error error;
        assert_true(radix_sort(keys, items, count, &error));
        for (size_t i = 0; i < count; i++) {
            const double value = values[items[i]];
            assert_true(radix_number(keys[i]) == value);
            assert_true(i == 0 || values[items[i - 1]] < value ||
                        (values[items[i - 1]] == value && items[i - 1] < items[i]));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distributions_match_their_cdfs),
        cmocka_unit_test(each_part_of_the_key_gives_another_stream),
        cmocka_unit_test(selection_agrees_with_sorting),
        cmocka_unit_test(radix_sorting_is_stable_for_keys_of_any_spread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
