/* The sparse likelihood and predictions against the textbook's dense formulas, which work with the
   covariance of the observed rows and share no step with them. */
#include "methods/spatial/lag/estimates.h"
#include "methods/spatial/lag/predict.h"
#include "stats/dense.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { N = 40, PLAIN = 3, MOST = 5 };

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        if (!(fabs((actual) - (expected)) <= (tolerance))) {                                       \
            fail_msg("%s is %.12g, not %.12g", #actual, (double)(actual), (double)(expected));     \
        }                                                                                          \
    } while (0)

static const char *const NAMES[] = {"_cons", "a", "b"};
static Error error;

typedef struct {
    double w[N][N];
    double x[MOST][N];
    double y[N];
    Arena arena;
    PreparedMap *map;
    Regressors observations;
} Problem;

/* Gauss and Jordan's elimination. The matrices here need no pivoting. */
static void invert(double matrix[N][N], int size, double *log_determinant) {
    for (int k = 0; k < size; k++) {
        const double pivot = matrix[k][k];
        if (log_determinant != NULL) {
            *log_determinant += log(fabs(pivot));
        }
        matrix[k][k] = 1;
        for (int j = 0; j < size; j++) {
            matrix[k][j] /= pivot;
        }
        for (int i = 0; i < size; i++) {
            const double factor = i == k ? 0 : matrix[i][k];
            matrix[i][k] -= factor;
            dense_add_scaled(matrix[k], i == k ? 0 : (size_t)size, -factor, matrix[i]);
        }
    }
}

static void multiplier(const Problem *problem, double rho, double inverse[N][N]) {
    for (int i = 0; i < N * N; i++) {
        inverse[i / N][i % N] = (i / N == i % N) - rho * problem->w[i / N][i % N];
    }
    invert(inverse, N, NULL);
}

static double dot(const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < N; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* Uneven weights; the first two units are islands, and the first is a hole if there are any. */
static void make_map(Problem *problem, bool symmetric, Random *random) {
    WeightLink links[N * N];
    size_t count = 0;
    for (uint32_t i = 2; i < N; i++) {
        for (uint32_t j = 2; j < N; j++) {
            if ((symmetric ? j < i : j != i) && random_uniform(random) < 0.1) {
                problem->w[i][j] = 0.2 + random_uniform(random);
                links[count++] = (WeightLink){i, j, problem->w[i][j]};
                if (symmetric) {
                    problem->w[j][i] = problem->w[i][j];
                    links[count++] = (WeightLink){j, i, problem->w[i][j]};
                }
            }
        }
    }
    for (int i = 0; i < N; i++) {
        double total = 1e-300;
        for (int j = 0; j < N; j++) {
            total += problem->w[i][j];
        }
        for (int j = 0; j < N; j++) {
            problem->w[i][j] /= total;
        }
    }
    Weights weights;
    assert_true(weights_build(N, links, count, &problem->arena, &weights, &error));
    assert_int_equal(weights.symmetric, symmetric);
    problem->map = prepared_create(&weights, NULL, 0, &error);
}

static void make_problem(Problem *problem, uint64_t seed, double rho, double missing) {
    memset(problem, 0, sizeof *problem);
    Random random = random_start(seed, "test", 0, 0, 0);
    make_map(problem, seed % 2 == 0, &random);
    double shock[N];
    for (int i = 0; i < N; i++) {
        problem->x[0][i] = 1;
        problem->x[1][i] = 50 + random_normal(&random);
        problem->x[2][i] = random_normal(&random);
        shock[i] = problem->x[1][i] - 49 - 2 * problem->x[2][i] + random_normal(&random);
    }
    double inverse[N][N];
    multiplier(problem, rho, inverse);
    for (int i = 0; i < N; i++) {
        problem->x[3][i] = dot(problem->w[i], problem->x[1]);
        problem->x[4][i] = dot(problem->w[i], problem->x[2]);
        const bool hole = (i == 0 && missing > 0) || (i > 1 && random_uniform(&random) < missing);
        problem->y[i] = hole ? NAN : dot(inverse[i], shock);
    }
    problem->observations = (Regressors){problem->y, problem->x[0], PLAIN, 0, NAMES};
}

static void free_problem(Problem *problem) {
    prepared_free(problem->map);
    arena_free(&problem->arena);
}

/* By unit, where they are arrays of N. */
typedef struct {
    double loglik;
    double sigma2;
    double beta[MOST];
    double trend[N];
    double trend_variance[N];
    double mean[N];
    double variance[N];
} Dense;

typedef struct {
    double covariance[N][N];
    double precision[N][N]; /* of the observed rows, and 0 elsewhere */
    double design[MOST][N];
    double log_determinant;
} Moments;

static void find_moments(const Problem *problem, bool lag, double rho, Moments *moments) {
    double inverse[N][N];
    multiplier(problem, rho, inverse);
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            moments->covariance[i][j] = dot(inverse[i], inverse[j]);
            moments->precision[i][j] =
                isnan(problem->y[i] + problem->y[j]) ? i == j : moments->covariance[i][j];
        }
        for (int k = 0; k < MOST; k++) {
            moments->design[k][i] = lag ? dot(inverse[i], problem->x[k]) : problem->x[k][i];
        }
    }
    moments->log_determinant = 0;
    invert(moments->precision, N, &moments->log_determinant);
    for (int i = 0; i < N; i++) {
        moments->precision[i][i] *= isnan(problem->y[i]) ? 0 : 1;
    }
}

static double quadratic(const Moments *moments, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < N; i++) {
        sum += a[i] * dot(moments->precision[i], b);
    }
    return sum;
}

static Dense dense_fit(const Problem *problem, SpatialModel model, double rho) {
    const int columns = MODEL_TRAITS[model].lags ? MOST : PLAIN;
    Moments moments;
    find_moments(problem, MODEL_TRAITS[model].rho_place == RHO_IN_LAG, rho, &moments);
    double residual[N];
    double observed = 0;
    for (int i = 0; i < N; i++) {
        residual[i] = isnan(problem->y[i]) ? 0 : problem->y[i];
        observed += isnan(problem->y[i]) ? 0 : 1;
    }
    Dense dense = {0};
    double normal[MOST * MOST];
    for (int k = 0; k < columns; k++) {
        dense.beta[k] = quadratic(&moments, moments.design[k], residual);
        for (int l = 0; l < columns; l++) {
            normal[k * columns + l] = quadratic(&moments, moments.design[k], moments.design[l]);
        }
    }
    assert_true(dense_cholesky(normal, (size_t)columns));
    dense_cholesky_solve(normal, (size_t)columns, dense.beta);
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < columns; k++) {
            dense.trend[i] += moments.design[k][i] * dense.beta[k];
        }
        residual[i] -= dense.trend[i];
    }
    dense.sigma2 = quadratic(&moments, residual, residual) / observed;
    dense.loglik = -observed / 2 * (log(2 * M_PI * dense.sigma2) + 1) - moments.log_determinant / 2;
    for (int i = 0; i < N; i++) {
        const double *const with = moments.covariance[i];
        dense.mean[i] = dense.trend[i] + quadratic(&moments, with, residual);
        dense.trend_variance[i] = dense.sigma2 * with[i];
        dense.variance[i] = dense.sigma2 * (with[i] - quadratic(&moments, with, with));
    }
    return dense;
}

static void check_predictions(SpatialFit *fit, const Dense *dense) {
    for (Prediction kind = PREDICT_CONDITIONAL; kind <= PREDICT_TREND; kind++) {
        double mean[N];
        double known[N];
        double half_width[N];
        assert_true(spatial_predict(fit, kind, 0.9, (Forecast){mean, known, half_width}, &error));
        for (size_t h = 0; h < fit->sample.holes; h++) {
            const uint32_t unit = fit->sample.hole[h];
            const bool trend = kind == PREDICT_TREND;
            assert_near(mean[h], trend ? dense->trend[unit] : dense->mean[unit], 1e-7);
            assert_near(known[h] / (trend ? dense->trend_variance : dense->variance)[unit], 1,
                        1e-8);
            assert_true(half_width[h] > 1.645 * sqrt(known[h]));
        }
    }
}

static void check_maximum(const Problem *problem, const SpatialFit *fit, const Dense *dense) {
    const double step = 1e-4;
    const double below =
        dense_fit(problem, fit->model, prepared_rho(fit->sample.map, fit->t - step)).loglik;
    const double above =
        dense_fit(problem, fit->model, prepared_rho(fit->sample.map, fit->t + step)).loglik;
    const double curvature = (2 * dense->loglik - below - above) / (step * step);
    assert_near((above - below) / (2 * step) / curvature, 0, 1e-7);
    assert_near(fit->curvature / curvature, 1, 1e-3);
    for (int tenth = -9; tenth <= 9; tenth += 3) {
        assert_true(dense_fit(problem, fit->model, tenth / 10.0).loglik <= dense->loglik);
    }
}

static void all_models_equal_the_dense_formulas(void **state) {
    (void)state;
    static const double cases[][2] = {{0.7, 0.2}, {-0.5, 0.3}, {0.95, 0.5}, {0.3, 0}, {-1.2, 0}};
    double least_rho = 0;
    for (uint64_t seed = 0; seed < 9; seed++) {
        Problem problem;
        make_problem(&problem, seed, cases[seed / 2][0], cases[seed / 2][1]);
        for (SpatialModel model = MODEL_OLS; model < MODEL_COUNT; model++) {
            SpatialFit fit;
            Estimates estimates;
            assert_true(spatial_fit(problem.map, &problem.observations, model, &fit, &error));
            assert_true(spatial_estimates(&fit, &estimates, &error));
            const Dense dense = dense_fit(&problem, model, estimates.rho);
            least_rho = fmin(least_rho, estimates.rho);
            assert_near(fit.loglik, dense.loglik, 1e-8);
            assert_near(estimates.sigma2 / dense.sigma2, 1, 1e-9);
            for (size_t k = 0; k < fit.likelihood.columns; k++) {
                assert_near(estimates.beta[k], dense.beta[k], 1e-7);
            }
            check_predictions(&fit, &dense);
            if (model_has_rho(model)) {
                check_maximum(&problem, &fit, &dense);
            }
            spatial_fit_free(&fit);
        }
        free_problem(&problem);
    }
    assert_true(least_rho < -1.1);
}

static void auto_takes_the_least_criterion(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        Problem problem;
        make_problem(&problem, seed, 0.02 * (double)seed, 0.2);
        double criteria[MODEL_COUNT];
        double least = INFINITY;
        for (SpatialModel model = MODEL_AICC; model < MODEL_COUNT; model++) {
            SpatialFit fit;
            assert_true(spatial_fit(problem.map, &problem.observations, model, &fit, &error));
            criteria[model] = fit.aicc;
            least = fit.likelihood.rho > -1 ? fmin(least, fit.aicc) : least;
            spatial_fit_free(&fit);
        }
        assert_near(criteria[MODEL_AICC], least, 1e-5);
        free_problem(&problem);
    }
}

/* Draws and intervals reach the same uncertainty by different routes. */
static void draws_fall_in_the_intervals_at_their_level(void **state) {
    (void)state;
    enum { DRAWS = 4000 };
    Problem problem;
    make_problem(&problem, 1, 0.7, 0.3);
    for (int run = 2 * MODEL_OLS; run < 2 * MODEL_COUNT; run++) {
        const SpatialModel model = (SpatialModel)(run / 2);
        const Prediction kind = (Prediction)(run % 2);
        SpatialFit fit;
        double mean[N];
        double half_width[N];
        assert_true(spatial_fit(problem.map, &problem.observations, model, &fit, &error));
        assert_true(spatial_predict(&fit, kind, 0.9, (Forecast){mean, NULL, half_width}, &error));
        Random random = random_start(1, "test", 0, 0, 0);
        double inside = 0;
        for (int draw = 0; draw < DRAWS; draw++) {
            double values[N];
            assert_true(spatial_draw(&fit, kind, &random, values, &error));
            for (size_t h = 0; h < fit.sample.holes; h++) {
                inside += fabs(values[h] - mean[h]) < half_width[h];
            }
        }
        assert_near(inside / DRAWS / (double)fit.sample.holes, 0.9,
                    kind == PREDICT_TREND ? 0.04 : 0.015);
        spatial_fit_free(&fit);
    }
    free_problem(&problem);
}

static void solving_inverts_the_dense_matrix(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2; seed++) {
        Problem problem;
        make_problem(&problem, seed, 0, 0);
        double inverse[N][N];
        double x[N];
        multiplier(&problem, 0.9999, inverse);
        memcpy(x, problem.y, sizeof x);
        Autoregression *const matrix = autoregression_create(&problem.map->weights, &error);
        assert_true(autoregression_set(matrix, 0.9999, &error));
        assert_true(autoregression_solve(matrix, x, 1, &error));
        for (int i = 0; i < N; i++) {
            assert_near(x[i] / dot(inverse[i], problem.y), 1, 1e-9);
        }
        autoregression_free(matrix);
        free_problem(&problem);
    }
}

/* A torus is large enough for the supernodal factor, and its eigenvalues are known. */
static void the_determinant_of_a_torus(void **state) {
    (void)state;
    enum { SIDE = 70, UNITS = SIDE * SIDE };
    Arena arena = {0};
    WeightLink *const links = ARENA_ARRAY(&arena, WeightLink, (size_t)4 * UNITS);
    size_t count = 0;
    for (uint32_t i = 0; i < UNITS; i++) {
        const uint32_t next[] = {i / SIDE * SIDE + (i + 1) % SIDE, (i + SIDE) % UNITS};
        for (size_t k = 0; k < 2; k++) {
            links[count++] = (WeightLink){i, next[k], 1};
            links[count++] = (WeightLink){next[k], i, 1};
        }
    }
    Weights weights;
    assert_true(weights_build(UNITS, links, count, &arena, &weights, &error));
    PreparedMap *const map = prepared_create(&weights, NULL, 0, &error);
    static const double places[] = {-4.99, 0.26, 1.1, 4.98};
    for (size_t k = 0; k < 4; k++) {
        double exact = 0;
        for (int i = 0; i < UNITS; i++) {
            const div_t cell = div(i, SIDE);
            const double sum = cos(2 * M_PI * cell.quot / SIDE) + cos(2 * M_PI * cell.rem / SIDE);
            exact += log1p(-tanh(places[k]) * sum / 2);
        }
        double value = 0;
        assert_true(prepared_log_determinant(map, places[k], DETERMINANT_FINE, &value, &error));
        assert_near(value, exact, 1e-11 * UNITS);
        assert_true(prepared_log_determinant(map, places[k], DETERMINANT_ROUGH, &value, &error));
        assert_near(value, exact, 0.01 * UNITS);
    }
    prepared_free(map);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_models_equal_the_dense_formulas),
        cmocka_unit_test(auto_takes_the_least_criterion),
        cmocka_unit_test(draws_fall_in_the_intervals_at_their_level),
        cmocka_unit_test(solving_inverts_the_dense_matrix),
        cmocka_unit_test(the_determinant_of_a_torus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
