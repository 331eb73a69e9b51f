/* The gradients of reconcile's regressions against finite differences, and its sampler and smoother
   against brute force. */
#include "methods/reconcile/lattice.h"
#include "methods/reconcile/step.h"
#include "stats/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static void assert_near(double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance)) {
        fail_msg("%g is not within %g of %g", actual, tolerance, expected);
    }
}

static void random_lessons(Random *random, Lessons *lessons) {
    *lessons = (Lessons){0};
    for (size_t i = 0; i < LANES; i++) {
        for (size_t j = 0; j < FEATURES; j++) {
            lessons->features.value[j][i] = (float)random_normal(random);
        }
        lessons->features.spell[i] = (float)random_normal(random);
        lessons->features.room[i] = i % 4 == 0 ? 0 : (float)random_uniform(random);
        lessons->found[random_below(random, FINDINGS)][i] = 1;
        lessons->change[i] = (float)random_normal(random);
    }
}

static void gradients_match_finite_differences(void **state) {
    (void)state;
    Random random = random_start(1, "gradient", 0, 0, 0);
    const double step = 2e-3;
    for (size_t trial = 0; trial < 20; trial++) {
        const Regression *const regression = &REGRESSION[trial % REGRESSIONS];
        Lessons lessons;
        double coefficients[FEATURES];
        random_lessons(&random, &lessons);
        for (size_t j = 0; j < FEATURES; j++) {
            coefficients[j] = 0.3 * random_normal(&random);
        }
        Scores here, above, below;
        regression->score(&lessons, coefficients, &here);
        for (Predictor p = regression->first; p < regression->end; p++) {
            for (size_t j = FIRST_FEATURE[p]; j < FIRST_FEATURE[p + 1]; j++) {
                coefficients[j] += step;
                regression->score(&lessons, coefficients, &above);
                coefficients[j] -= 2 * step;
                regression->score(&lessons, coefficients, &below);
                coefficients[j] += step;
                for (size_t i = 0; i < LANES; i++) {
                    const double slope = here.slope[p][i] * lessons.features.value[j][i];
                    assert_near(slope, (above.value[i] - below.value[i]) / (2 * step),
                                2e-3 * (1 + fabs(slope)));
                }
            }
        }
    }
}

static void a_sizes_quantiles_invert_its_distribution(void **state) {
    (void)state;
    const Size size = {.centre = 8, .scale = 0.4F};
    for (int percent = 1; percent < 100; percent++) {
        const float p = (float)percent / 100;
        assert_near(size_rank(size, size_quantile(size, p)), p, 1e-5);
    }
}

static int by_rising_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void the_network_finds_the_quantiles_that_sorting_does(void **state) {
    (void)state;
    static Lattice lattice;
    static Lanes samples[MOST_SAMPLES];
    static float sorted[LANES][MOST_SAMPLES];
    static const size_t counts[] = {53, 131, MOST_SAMPLES};
    Random random = random_start(1, "network", 0, 0, 0);
    Arena arena = {0};
    for (size_t trial = 0; trial < 12; trial++) {
        const size_t count = counts[trial % COUNT_OF(counts)];
        assert_true(lattice_build(count, 2, random_uniform(&random), &arena, &lattice));
        for (size_t i = 0; i < LANES; i++) {
            for (size_t n = 0; n < count; n++) {
                sorted[i][n] = samples[n][i] = (float)random_below(&random, 2 + 40 * i);
            }
            qsort(sorted[i], count, sizeof(float), by_rising_value);
        }
        lattice_select(&lattice, samples);
        for (size_t i = 0; i < LANES * QUANTILES; i++) {
            const size_t rank = lattice.rank[i / LANES];
            assert_near(samples[rank][i % LANES], sorted[i % LANES][rank], 0);
        }
    }
    arena_free(&arena);
}

enum { GAPS = 3, SAMPLES = 4000, BATCH = 100, PROPOSALS = 600000, CUTS = 4 };

static const Prior PRIORS[GAPS] = {{.size = {8.0F, 0.3F}, .top = 14, .counted = 0.9F},
                                   {.size = {7.5F, 0.8F}, .top = 9.5F, .counted = 0.6F},
                                   {.size = {5.0F, 0.5F}, .top = 14, .counted = 0.4F}};

static double draw_part(const Prior *prior, Random *random) {
    const bool counted = random_uniform(random) < prior->counted;
    return counted ? size_quantile(prior->size, size_cdf(prior->size, prior->top) *
                                                    (float)random_uniform(random))
                   : 0;
}

/* The weight of the samples in which each gap has at most each share of the sum. */
typedef struct {
    double at_most[GAPS][CUTS];
    double total;
} Tally;

static void tally_add(const double *parts, size_t stride, double weight, Tally *tally) {
    static const double shares[CUTS] = {0, 0.05, 0.4, 0.8};
    const double sum = parts[0] + parts[stride] + parts[2 * stride];
    for (size_t gap = 0; gap < GAPS; gap++) {
        for (size_t cut = 0; cut < CUTS; cut++) {
            tally->at_most[gap][cut] += parts[gap * stride] <= shares[cut] * sum ? weight : 0;
        }
    }
    tally->total += weight;
}

/* The brute force draws from the priors, and weighs each draw by how near its sum is to the node.
 */
static void the_split_of_a_sum_matches_weighted_draws_from_the_prior(void **state) {
    (void)state;
    static Grid grid;
    static Sum sum;
    static double parts[GAPS * SAMPLES];
    static float uniform[SAMPLES];
    static int node[SAMPLES];
    memcpy(sum.prior, PRIORS, sizeof PRIORS);
    sum.parts = GAPS;
    sum.nodes = 60;
    sum.ways = calloc(GAPS * sum_ways(sum.nodes), sizeof *sum.ways);
    grid_prepare(&grid);
    sum_convolve(&grid, &sum);
    Random random = random_start(1, "split", 0, 0, 0);
    for (int target = 30; target <= 38; target += 4) {
        Tally brute = {0};
        for (size_t i = 0; i < PROPOSALS; i++) {
            const double drawn[GAPS] = {draw_part(&PRIORS[0], &random),
                                        draw_part(&PRIORS[1], &random),
                                        draw_part(&PRIORS[2], &random)};
            const double away = fabs(log(drawn[0] + drawn[1] + drawn[2]) / GRID_STEP + 1 - target);
            tally_add(drawn, 1, away < 1 ? 1 - away : 0, &brute);
        }
        assert_near(sum.total[0].at[PADDING + target] / (brute.total / PROPOSALS), 1, 0.08);
        for (size_t i = 0; i < SAMPLES; i++) {
            node[i] = target;
        }
        for (size_t gap = 0; gap < GAPS; gap++) {
            for (size_t i = 0; i < SAMPLES; i++) {
                uniform[i] = (float)random_uniform(&random);
            }
            for (size_t i = 0; i < SAMPLES; i += BATCH) {
                sum_take(&grid, &sum, gap, BATCH, node + i, uniform + i, (int[BATCH]){0});
            }
            for (size_t i = 0; i < SAMPLES; i++) {
                const float rank =
                    (2 * uniform[i] - 1) * size_cdf(PRIORS[gap].size, PRIORS[gap].top);
                parts[gap * SAMPLES + i] = rank > 0 ? size_quantile(PRIORS[gap].size, rank) : 0;
            }
        }
        Tally sampled = {0};
        for (size_t i = 0; i < SAMPLES; i++) {
            tally_add(parts + i, SAMPLES, 1, &sampled);
        }
        for (size_t gap = 0; gap < GAPS; gap++) {
            for (size_t cut = 0; cut < CUTS; cut++) {
                assert_near(sampled.at_most[gap][cut] / SAMPLES,
                            brute.at_most[gap][cut] / brute.total, 0.04);
            }
        }
    }
    free(sum.ways);
}

enum { YEARS = 3 };

/* Sums the chance of every path of states. */
static void the_smoother_matches_a_sum_over_all_paths(void **state) {
    (void)state;
    static BaseYear years[YEARS];
    static double steps[YEARS][MOST_STATES * MOST_STATES + LANES];
    static double brute[YEARS][MOST_STATES];
    static const double residuals[YEARS] = {40, 300, 90};
    static const Masses sum = {0.3F, {[PADDING + 15] = 0.3F, [PADDING + 22] = 0.4F}};
    Base base[YEARS];
    Constants constants = {0};
    Arena arena = {0};
    Error error;
    assert_true(constants_choose((StringList){0}, &constants, &error));
    for (size_t t = 0; t < YEARS; t++) {
        assert_true(base_lay_out(residuals[t], &arena, &base[t]));
        years[t] = (BaseYear){.base = &base[t], .time = (double)(t * t), .persistence = 0.8};
        base_weigh(&sum, 30, &years[t]);
        step_chances(&constants, t > 0 ? &years[t - 1] : NULL, &years[t], steps[t]);
    }
    assert_true(base_infer(&constants, years, YEARS));
    double total = 0;
    for (size_t a = 0; a < base[0].states; a++) {
        for (size_t b = 0; b < base[1].states; b++) {
            for (size_t c = 0; c < base[2].states; c++) {
                const double chance = steps[0][a] * steps[1][a * base[1].states + b] *
                                      steps[2][b * base[2].states + c];
                brute[0][a] += chance;
                brute[1][b] += chance;
                brute[2][c] += chance;
                total += chance;
            }
        }
    }
    for (size_t t = 0; t < YEARS; t++) {
        double running = 0;
        for (size_t k = 0; k < base[t].states; k++) {
            running += brute[t][k] / total;
            assert_near(base[t].chance[k], running, 1e-10);
        }
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(a_sizes_quantiles_invert_its_distribution),
        cmocka_unit_test(the_network_finds_the_quantiles_that_sorting_does),
        cmocka_unit_test(the_split_of_a_sum_matches_weighted_draws_from_the_prior),
        cmocka_unit_test(the_smoother_matches_a_sum_over_all_paths)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
