/* The gradients of reconcile's regressions against finite differences, and its sampler and smoother
   against brute force. */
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

static void fill_normal(Random *random, double scale, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] = scale * random_normal(random);
    }
}

static Lesson random_lesson(Random *random) {
    Lesson lesson = {.found = (Finding)random_below(random, FINDINGS),
                     .change = random_normal(random)};
    Features *const features = &lesson.features;
    fill_normal(random, 1, features->centre, CENTRE_FEATURES);
    fill_normal(random, 1, features->scale, SCALE_FEATURES);
    fill_normal(random, 1, features->nobody, NOBODY_FEATURES);
    fill_normal(random, 1, features->listed, LISTED_FEATURES);
    fill_normal(random, 1, features->unnamed, UNNAMED_FEATURES);
    fill_normal(random, 1, features->uncounted, UNCOUNTED_FEATURES);
    features->spell = random_normal(random);
    features->room = random_below(random, 4) == 0 ? 0 : random_uniform(random);
    return lesson;
}

static void check_gradient(void (*score)(const double *, const Lesson *, LessonScore *),
                           size_t size) {
    Random random = random_start(1, "gradient", 0, 0, size);
    const double step = 1e-6;
    for (int trial = 0; trial < 100; trial++) {
        const Lesson lesson = random_lesson(&random);
        double coefficients[MOST_COEFFICIENTS];
        fill_normal(&random, 0.4, coefficients, size);
        LessonScore here;
        LessonScore above;
        LessonScore below;
        score(coefficients, &lesson, &here);
        for (size_t i = 0; i < size; i++) {
            coefficients[i] += step;
            score(coefficients, &lesson, &above);
            coefficients[i] -= 2 * step;
            score(coefficients, &lesson, &below);
            coefficients[i] += step;
            assert_near(here.gradient[i], (above.value - below.value) / (2 * step),
                        1e-5 * (1 + fabs(here.gradient[i])));
        }
    }
}

static void gradients_match_finite_differences(void **state) {
    (void)state;
    check_gradient(score_size, SIZE_COEFFICIENTS);
    check_gradient(score_gap, GAP_COEFFICIENTS);
}

static void a_sizes_quantiles_invert_its_distribution(void **state) {
    (void)state;
    const Size size = {.centre = 8, .scale = 0.4F};
    for (int percent = 1; percent < 100; percent++) {
        const double x = size_quantile(size, percent / 100.0);
        assert_near(size_cdf(size, size_knee(size), x, log1p(x)), percent / 100.0, 1e-6);
    }
}

enum { GAPS = 3, SAMPLES = 4000, BATCH = 100, PROPOSALS = 600000, CUTS = 4 };

static const Prior PRIORS[GAPS] = {{.size = {8.0F, 0.3F}, .reach = 1, .counted = 0.9F},
                                   {.size = {7.5F, 0.8F}, .reach = 0.95F, .counted = 0.6F},
                                   {.size = {5.0F, 0.5F}, .reach = 1, .counted = 0.4F}};

static double draw_part(const Prior *prior, Random *random) {
    const bool counted = random_uniform(random) < prior->counted;
    return counted ? size_quantile(prior->size, prior->reach * random_uniform(random)) : 0;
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
    static Ways ways;
    static double own[GAPS * MOST_NODES];
    static double rest[(GAPS + 1) * MOST_NODES];
    static double parts[GAPS * SAMPLES];
    static double uniform[SAMPLES];
    static uint8_t node[SAMPLES];
    const Prior *priors[GAPS] = {&PRIORS[0], &PRIORS[1], &PRIORS[2]};
    Sum sum = {.count = GAPS, .nodes = 60, .priors = priors, .own = own, .rest = rest};
    grid_prepare(&grid);
    sum_convolve(&grid, &sum);
    Random random = random_start(1, "split", 0, 0, 0);
    for (uint8_t target = 30; target <= 38; target += 4) {
        Tally brute = {0};
        for (size_t i = 0; i < PROPOSALS; i++) {
            const double drawn[GAPS] = {draw_part(priors[0], &random),
                                        draw_part(priors[1], &random),
                                        draw_part(priors[2], &random)};
            const double away = fabs(log(drawn[0] + drawn[1] + drawn[2]) / GRID_STEP + 1 - target);
            tally_add(drawn, 1, away < 1 ? 1 - away : 0, &brute);
        }
        assert_near(rest[target] / (brute.total / PROPOSALS), 1, 0.08);
        memset(node, target, sizeof node);
        for (size_t gap = 0; gap < GAPS; gap++) {
            for (size_t i = 0; i < SAMPLES; i++) {
                uniform[i] = random_uniform(&random);
            }
            for (size_t i = 0; i < SAMPLES; i += BATCH) {
                sum_take(&grid, &sum, gap, &ways, BATCH, node + i, uniform + i,
                         parts + gap * SAMPLES + i);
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
}

enum { YEARS = 3 };

/* Sums the chance of every path of states. */
static void the_smoother_matches_a_sum_over_all_paths(void **state) {
    (void)state;
    static BaseYear years[YEARS];
    static double steps[YEARS][MOST_STATES][MOST_STATES];
    static double brute[YEARS][MOST_STATES];
    static const double residuals[YEARS] = {40, 300, 90};
    Constants constants = {0};
    Error error;
    assert_true(constants_choose((StringList){0}, &constants, &error));
    for (size_t t = 0; t < YEARS; t++) {
        years[t] = (BaseYear){.time = (double)(t * t),
                              .residual = residuals[t],
                              .persistence = 0.8,
                              .nodes = 30,
                              .sum = {[0] = 0.3, [15] = 0.3, [22] = 0.4}};
    }
    base_infer(&constants, years, YEARS);
    for (size_t t = 0; t < YEARS; t++) {
        const BaseYear *const before = t > 0 ? &years[t - 1] : NULL;
        Step step;
        step_prepare(&constants, before, &years[t], &step);
        for (size_t from = 0; from < (t > 0 ? before->states : 1); from++) {
            step_from(&step, before, from, steps[t][from]);
        }
    }
    double total = 0;
    for (size_t a = 0; a < years[0].states; a++) {
        for (size_t b = 0; b < years[1].states; b++) {
            for (size_t c = 0; c < years[2].states; c++) {
                const double chance = steps[0][0][a] * steps[1][a][b] * steps[2][b][c];
                brute[0][a] += chance;
                brute[1][b] += chance;
                brute[2][c] += chance;
                total += chance;
            }
        }
    }
    for (size_t t = 0; t < YEARS; t++) {
        double running = 0;
        for (size_t k = 0; k < years[t].states; k++) {
            running += brute[t][k] / total;
            assert_near(years[t].chance[k], running, 1e-10);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(a_sizes_quantiles_invert_its_distribution),
        cmocka_unit_test(the_split_of_a_sum_matches_weighted_draws_from_the_prior),
        cmocka_unit_test(the_smoother_matches_a_sum_over_all_paths)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
