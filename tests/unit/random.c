/* Random numbers against their distribution functions, and order statistics against sorting. */
#include "stats/random.h"
#include "stats/normal.h"
#include "stats/order.h"
#include "stats/radix.h"
#include "stats/special.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SAMPLE = 20000 };

/* Kolmogorov's test that the values are uniform, at the level 0.001. */
static void assert_uniform(double *values) {
    qsort(values, SAMPLE, sizeof *values, order_compare);
    for (size_t i = 0; i < SAMPLE; i++) {
        assert_true(fabs(values[i] - ((double)i + 0.5) / SAMPLE) < 1.95 / sqrt(SAMPLE));
    }
}

/* The words are those of Random123's philox4x64, last first. */
static void the_generator_is_philox(void **state) {
    (void)state;
    const uint64_t words[] = {0x66ba724a1a2bdfba, 0x893f7335713f009f, 0x62c7f2267807efc5,
                              0x1c5d9e386e42c350};
    Random random = {.key = {5, 77}, .counter = {1, 2, 3, 4}};
    for (size_t i = 0; i < 4; i++) {
        assert_true(random_bits(&random) == words[i]);
    }
}

static void distributions_match_their_cdfs(void **state) {
    (void)state;
    static double values[SAMPLE];
    Random random = random_start(1, "test", 0, 0, 0);
    for (size_t i = 0; i < SAMPLE; i++) {
        values[i] = normal_cdf(random_normal(&random));
    }
    assert_uniform(values);
    const double shapes[] = {0.3, 1, 7.5};
    for (size_t s = 0; s < 3; s++) {
        for (size_t i = 0; i < SAMPLE; i++) {
            values[i] = gamma_cdf(random_gamma(&random, shapes[s]), shapes[s]);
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
        qsort(sorted, count, sizeof *sorted, order_compare);
        const size_t rank = random_below(&random, count);
        assert_true(order_select(values, count, rank) == sorted[rank]);
        assert_true(order_quantile(values, count, 0.5) ==
                    (sorted[(count - 1) / 2] + sorted[count / 2]) / 2);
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
        cmocka_unit_test(the_generator_is_philox), cmocka_unit_test(distributions_match_their_cdfs),
        cmocka_unit_test(each_part_of_the_key_gives_another_stream),
        cmocka_unit_test(selection_agrees_with_sorting),
        cmocka_unit_test(radix_sorting_is_stable_for_keys_of_any_spread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
