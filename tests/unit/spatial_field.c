/* The process, the counts and the sparse factor against dense formulas and brute force. */
#include "methods/spatial/blend/blend.h"
#include "methods/spatial/outcome/counts.h"
#include "methods/spatial/series/track.h"
#include "stats/dense.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MOST = 300 };

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        if (!(fabs((actual) - (expected)) <= (tolerance))) {                                       \
            fail_msg("%s is %.9g, not %.9g", #actual, (double)(actual), (double)(expected));       \
        }                                                                                          \
    } while (0)

static Error error;

typedef struct {
    size_t units;
    size_t holes; /* they come last */
    Place places[MOST];
    double x[2 * MOST];
    double y[MOST];
    double least[MOST];
    double most[MOST];
    const char *names[2];
    Blend blend;
} Problem;

static void make_problem(Problem *problem, size_t units, size_t holes, Family family) {
    Random random = random_start(1, "test", units, 0, 0);
    *problem = (Problem){units, holes, .names = {"_cons", "x"}};
    for (size_t i = 0; i < units; i++) {
        const Place place = {{random_uniform(&random), random_uniform(&random)}};
        const double x = random_normal(&random);
        const double latent =
            2 + x / 2 + sin(5 * place.at[0]) * cos(4 * place.at[1]) + random_normal(&random) / 4;
        problem->places[i] = place;
        problem->x[i] = 1;
        problem->x[units + i] = x;
        problem->y[i] = family == FAMILY_GAUSSIAN ? latent : floor(exp(latent));
        const bool censored = family != FAMILY_GAUSSIAN && i + holes < units && problem->y[i] < 5;
        problem->least[i] = censored ? 0 : -INFINITY;
        problem->most[i] = censored ? 4 : INFINITY;
        problem->y[i] = censored || i + holes >= units ? NAN : problem->y[i];
    }
    const Domain counts = {KIND_COUNT, {0, INFINITY}, true};
    const BlendInput input = {
        .outcome = {units, family, problem->y, problem->least, problem->most,
                    .domain = family == FAMILY_GAUSSIAN ? (Domain){KIND_REAL, RANGE_ALL} : counts},
        .covariates = {units, 2, problem->x, 0, problem->names},
        .geography.places = problem->places,
        .process_only = true};
    assert_true(blend_fit(&input, &problem->blend, &error));
}

/* The coefficients' flat prior is a very wide one here. */
static double covary(const Problem *problem, size_t i, size_t j) {
    const Covariance *const c = &problem->blend.process.covariance;
    const double east = problem->places[i].at[0] - problem->places[j].at[0];
    const double north = problem->places[i].at[1] - problem->places[j].at[1];
    const double u = (1 + c->smoothness) / c->range *
                     hypot(c->stretch * east + c->shear * north, north / c->stretch);
    const double *const x = problem->x + problem->units;
    return c->sill * (1 + c->smoothness * u) * exp(-u) + (i == j) * c->nugget +
           1e4 * (1 + x[i] * x[j]);
}

static double *factor_covariance(const Problem *problem, size_t count) {
    double *const factor = malloc(count * count * sizeof *factor);
    for (size_t i = 0; i < count * count; i++) {
        factor[i] = covary(problem, i / count, i % count);
    }
    assert_true(dense_cholesky(factor, count));
    return factor;
}

/* Gives the mean of the holes' errors' covariances, which is the variance of their mean. */
static double compare_with_dense(const Problem *problem, double tolerance) {
    const size_t seen = problem->units - problem->holes;
    double *const factor = factor_covariance(problem, seen);
    double shared = 0;
    for (size_t hole = seen; hole < problem->units; hole++) {
        double weights[MOST];
        for (size_t i = 0; i < seen; i++) {
            weights[i] = covary(problem, i, hole);
        }
        dense_cholesky_solve(factor, seen, weights);
        const Normal ours = problem->blend.forecasts.cavity[hole];
        assert_near(ours.mean, dense_dot(weights, problem->y, seen),
                    tolerance * sqrt(ours.variance));
        for (size_t other = seen; other < problem->units; other++) {
            double covariance = covary(problem, hole, other);
            for (size_t i = 0; i < seen; i++) {
                covariance -= weights[i] * covary(problem, i, other);
            }
            if (other == hole) {
                assert_near(ours.variance / covariance, 1, tolerance);
            }
            shared += covariance;
        }
    }
    free(factor);
    return shared / (double)(problem->holes * problem->holes);
}

static void the_process_is_universal_kriging(void **state) {
    (void)state;
    Problem problem;
    /* Where every unit sees all others it is exact; on a larger map, nearly so. */
    make_problem(&problem, 16, 5, FAMILY_GAUSSIAN);
    compare_with_dense(&problem, 1e-3);
    blend_free(&problem.blend);
    make_problem(&problem, MOST, 60, FAMILY_GAUSSIAN);
    compare_with_dense(&problem, 0.25);
    blend_free(&problem.blend);
}

static Covariance moved(Covariance c, CovarianceParameter parameter, double step) {
    double *const logged[] = {[BY_SILL] = &c.sill,
                              [BY_NUGGET] = &c.nugget,
                              [BY_RANGE] = &c.range,
                              [BY_STRETCH] = &c.stretch,
                              [BY_SAMPLING] = &c.sampling};
    if (parameter == BY_SMOOTHNESS) {
        c.smoothness = 1 / (1 + (1 / c.smoothness - 1) * exp(-step));
    } else if (parameter == BY_SHEAR) {
        c.shear += step;
    } else {
        *logged[parameter] *= exp(step);
    }
    return c;
}

static void derivatives_equal_differences(void **state) {
    (void)state;
    enum { UNITS = 19 };
    const double step = 0.01;
    const Covariance covariance = {3, 0.5, 0.4, 0.3, 1.3, 0.4, 0.7};
    Problem problem;
    make_problem(&problem, UNITS, 0, FAMILY_GAUSSIAN);
    const Kriging *const near = &problem.blend.process.near;
    const Ground ground = {problem.places, problem.y, problem.x};
    double slopes[COVARIANCE_PARAMETERS][2][UNITS];
    kriging_differentiate(&ground, &covariance, near, problem.y, &slopes[0][0][0]);
    for (CovarianceParameter by = BY_SILL; by < COVARIANCE_PARAMETERS; by++) {
        for (int side = -1; side <= 1; side += 2) {
            const Covariance other = moved(covariance, by, side * step);
            kriging_solve(&ground, &other, near);
            for (size_t i = 0; i < UNITS; i++) {
                slopes[by][0][i] += side * kriging_predict(near, i, problem.y) / (2 * step);
                slopes[by][1][i] -= side * near->variance[i] / (2 * step);
            }
        }
        for (size_t i = 0; i < UNITS; i++) {
            assert_near(slopes[by][0][i], 0, 1e-3);
            assert_near(slopes[by][1][i], 0, 1e-3);
        }
    }
    blend_free(&problem.blend);
}

static double distance_between(const Place *places, size_t a, size_t b) {
    return hypot(places[a].at[0] - places[b].at[0], places[a].at[1] - places[b].at[1]);
}

/* The k-th source of a target has k candidates that are nearer. */
static void stencils_are_the_nearest_units(void **state) {
    (void)state;
    enum { WIDTH = 7 };
    Problem problem;
    make_problem(&problem, MOST, 0, FAMILY_GAUSSIAN);
    const UnitList all = {problem.blend.process.near.stencils.target, MOST};
    for (SourceRule rule = SOURCES_OTHERS; rule <= SOURCES_EARLIER; rule++) {
        Stencils found;
        assert_true(stencils_find(problem.places, all, all, rule, WIDTH, &problem.blend.arena,
                                  &found, &error));
        for (size_t at = 0; at < (size_t)MOST * WIDTH; at++) {
            const size_t target = at / WIDTH;
            const size_t candidates = rule == SOURCES_EARLIER ? target : MOST;
            assert_int_equal(found.source[at] == NO_UNIT, at % WIDTH >= candidates);
            size_t nearer = 0;
            for (size_t i = 0; found.source[at] != NO_UNIT && i < candidates; i++) {
                nearer +=
                    i != target && distance_between(problem.places, target, i) <
                                       distance_between(problem.places, target, found.source[at]);
            }
            assert_true(found.source[at] == NO_UNIT || nearer == at % WIDTH);
        }
    }
    blend_free(&problem.blend);
}

static void draws_have_the_dense_covariance(void **state) {
    (void)state;
    enum { DRAWS = 20000 };
    Problem problem;
    make_problem(&problem, 20, 9, FAMILY_GAUSSIAN);
    const Forecasts *const forecasts = &problem.blend.forecasts;
    Random random = random_start(2, "test", 0, 0, 0);
    double squares = 0;
    for (size_t draw = 0; draw < DRAWS; draw++) {
        double z[MOST];
        double mean = 0;
        assert_true(forecasts->draw(forecasts->model, &random, z, &error));
        for (size_t hole = 11; hole < 20; hole++) {
            mean += z[hole] * sqrt(forecasts->cavity[hole].variance) / 9;
        }
        squares += mean * mean / DRAWS;
    }
    assert_near(squares / compare_with_dense(&problem, 1e-3), 1, 0.03);
    blend_free(&problem.blend);
}

static double probability(double trials, double eta, int count) {
    if (isinf(trials)) {
        return exp(count * eta - exp(eta) - lgamma(count + 1));
    }
    return exp(lgamma(trials + 1) - lgamma(count + 1) - lgamma(trials - count + 1) + count * eta -
               trials * log1p(exp(eta)));
}

static double range_probability(double trials, double eta, Range range) {
    double sum = 0;
    for (int count = (int)range.least; count <= range.most; count++) {
        sum += probability(trials, eta, count);
    }
    return sum;
}

/* Metropolis, one latent value at a time, at the fitted covariance. */
static void counts_and_ranges_agree_with_a_long_chain(void **state) {
    (void)state;
    enum { UNITS = 14, SWEEPS = 60000 };
    Problem problem;
    make_problem(&problem, UNITS, 3, FAMILY_POISSON);
    double *const precision = factor_covariance(&problem, UNITS);
    dense_cholesky_invert(precision, UNITS);
    Random random = random_start(3, "test", 0, 0, 0);
    double eta[UNITS] = {0};
    double sums[UNITS] = {0};
    for (size_t turn = 0; turn < (size_t)UNITS * SWEEPS; turn++) {
        const size_t i = turn % UNITS;
        const double *const row = precision + i * UNITS;
        const double next =
            eta[i] - dense_dot(row, eta, UNITS) / row[i] + random_normal(&random) / sqrt(row[i]);
        const Range cell = isnan(problem.y[i]) ? (Range){problem.least[i], problem.most[i]}
                                               : (Range){problem.y[i], problem.y[i]};
        if (!range_is_limited(cell) ||
            random_uniform(&random) * range_probability(INFINITY, eta[i], cell) <
                range_probability(INFINITY, next, cell)) {
            eta[i] = next;
        }
        sums[i] += eta[i] / SWEEPS;
    }
    for (size_t i = 0; i < UNITS; i++) {
        const Normal ours =
            site_posterior(problem.blend.forecasts.outcome, i, problem.blend.forecasts.cavity[i]);
        assert_near(ours.mean, sums[i], 0.1 * sqrt(ours.variance));
    }
    free(precision);
    blend_free(&problem.blend);
}

static void one_count_agrees_with_a_fine_grid(void **state) {
    (void)state;
    static const struct {
        double trials;
        Normal prior;
        Range count;
    } cases[] = {{INFINITY, {1, 0.3}, {0, 0}},     {INFINITY, {2, 0.1}, {1, 9}},
                 {INFINITY, {5, 0.2}, {200, 200}}, {INFINITY, {4, 1}, {0, 9}},
                 {INFINITY, {5.5, 0.1}, {0, 300}}, {20, {0, 0.5}, {19, 19}},
                 {1000, {-5, 0.2}, {1, 9}},        {30, {1.5, 0.3}, {25, 28}}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const Normal prior = cases[k].prior;
        double sums[4] = {0};
        for (int node = -700; node <= 700; node++) {
            const double eta = prior.mean + node / 100.0 * sqrt(prior.variance);
            const double density = exp(-node * node / 2e4) / sqrt(2 * acos(-1)) / 100;
            const double weight = density * range_probability(cases[k].trials, eta, cases[k].count);
            sums[0] += weight;
            sums[1] += weight * eta;
            sums[2] += weight * eta * eta;
            sums[3] +=
                density * range_probability(cases[k].trials, eta, (Range){0, cases[k].count.most});
        }
        const Normal ours = count_posterior(cases[k].trials, prior, cases[k].count);
        const double mean = sums[1] / sums[0];
        assert_near(ours.mean, mean, 0.005 * sqrt(ours.variance));
        assert_near(ours.variance / (sums[2] / sums[0] - mean * mean), 1, 0.01);
        assert_near(count_cdf(cases[k].trials, prior, cases[k].count.most), sums[3], 0.002);
    }
}

static void a_walk_without_noise_is_a_brownian_bridge(void **state) {
    (void)state;
    const double time[] = {0, 1, 4, 5};
    const double noise[] = {1e-12, INFINITY, 1e-12, INFINITY};
    const double values[] = {10, NAN, 30, NAN};
    Normal level[4];
    track_leave_out(&(Track){4, time, noise, 2, {0, INFINITY}}, values, level);
    assert_near(level[1].mean, 15, 1e-9);
    assert_near(level[1].variance, 2 * 1 * 3 / 4.0, 1e-9);
    assert_near(level[3].mean, 30, 1e-9);
    assert_near(level[3].variance, 2, 1e-9);
}

/* Large enough for supernodes of several tiles, with islands and far links. */
static void the_sparse_factor_equals_the_dense_one(void **state) {
    (void)state;
    Random random = random_start(4, "test", 0, 0, 0);
    WeightLink links[3 * MOST];
    for (uint32_t k = 0; k < 3 * MOST; k++) {
        const uint32_t from = k / 3 % (MOST - 5);
        const uint32_t step = 1 + (uint32_t)random_below(&random, k % 40 == 0 ? 200 : 25);
        links[k] = (WeightLink){from, (from + step) % (MOST - 5), random_uniform(&random)};
    }
    Arena arena = {0};
    Weights weights;
    Weights transpose;
    assert_true(weights_build(MOST, links, COUNT_OF(links), &arena, &weights, &error) &&
                weights_transpose(&weights, &arena, &transpose, &error));
    double *const a = ARENA_ARRAY(&arena, double, (size_t)MOST *MOST);
    double *const q = ARENA_ARRAY(&arena, double, (size_t)MOST *MOST);
    double *const solved = ARENA_ARRAY(&arena, double, (size_t)MOST *MOST);
    for (size_t i = 0; i < MOST; i++) {
        a[i * MOST + i] = solved[i * MOST + i] = 1;
        for (size_t p = weights.first[i]; p < weights.first[i + 1]; p++) {
            a[(size_t)weights.neighbor[p] * MOST + i] = -0.9 * weights.weight[p];
        }
    }
    for (size_t k = 0; k < (size_t)MOST * MOST; k++) {
        q[k] = dense_dot(a + k / MOST * MOST, a + k % MOST * MOST, MOST);
    }
    Cholesky *const sparse = cholesky_of_precision(&weights, &transpose, NULL, MOST, &error);
    double diagonal[MOST];
    assert_true(dense_cholesky(q, MOST) && cholesky_factor(sparse, 0.9, 0.81, &error) &&
                cholesky_inverse_diagonal(sparse, diagonal, &error));
    assert_near(cholesky_log_determinant(sparse), dense_log_determinant(q, MOST), 1e-9);
    dense_cholesky_invert(q, MOST);
    cholesky_solve(sparse, SOLVE_WHOLE, solved, MOST);
    for (size_t k = 0; k < (size_t)MOST * MOST; k++) {
        assert_near(solved[k], q[k], 1e-9);
        assert_near(diagonal[k % MOST], q[k % MOST * (MOST + 1)], 1e-9);
    }
    cholesky_free(sparse);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_process_is_universal_kriging),
                                       cmocka_unit_test(derivatives_equal_differences),
                                       cmocka_unit_test(stencils_are_the_nearest_units),
                                       cmocka_unit_test(draws_have_the_dense_covariance),
                                       cmocka_unit_test(counts_and_ranges_agree_with_a_long_chain),
                                       cmocka_unit_test(one_count_agrees_with_a_fine_grid),
                                       cmocka_unit_test(a_walk_without_noise_is_a_brownian_bridge),
                                       cmocka_unit_test(the_sparse_factor_equals_the_dense_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
