/* The LASSO against its optimality conditions, closed forms and a plain cross-validation. */
#include "base/text.h"
#include "methods/lasso/solver.h"
#include "stats/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST_ROWS = 70, MOST_PREDICTORS = 110 };

typedef enum { NORMAL, BINARY, STEPS, WALKS, TWINS, NEAR_TWINS, SUMS, OFFSET, KINDS } Kind;

typedef struct {
    double y[MOST_ROWS];
    double x[MOST_PREDICTORS][MOST_ROWS];
    const double *columns[MOST_PREDICTORS];
    LassoProblem problem;
    LassoCurve curve;
    double coefficients[LASSO_PENALTIES * MOST_PREDICTORS];
} Case;

static Case sample;

static void start_case(size_t rows, size_t predictors) {
    for (size_t j = 0; j < predictors; j++) {
        sample.columns[j] = sample.x[j];
    }
    sample.problem = (LassoProblem){sample.y, sample.columns, rows, predictors};
}

static void draw_column(Kind kind, size_t j, size_t rows, Random *random) {
    double *const x = sample.x[j];
    const bool derived = j > 1 && random_below(random, 2) == 0;
    const double *const a = sample.x[derived ? random_below(random, j) : 0];
    const double *const b = sample.x[derived ? random_below(random, j) : 0];
    const size_t step = random_below(random, rows);
    const double blur = pow(10, -3 - (double)random_below(random, 12));
    for (size_t i = 0; i < rows; i++) {
        const double normal = random_normal(random);
        const double by_kind[KINDS] = {
            [NORMAL] = normal,
            [BINARY] = normal > 0,
            [STEPS] = i > step ? (double)j : 0,
            [WALKS] = (i > 0 ? x[i - 1] : 0) + normal,
            [TWINS] = derived ? 1 - a[i] / 3 : normal,
            [NEAR_TWINS] = derived ? a[i] + blur * normal : normal,
            [SUMS] = derived ? a[i] - b[i] : round(normal),
            [OFFSET] = 1e6 + normal,
        };
        x[i] = by_kind[kind];
    }
}

static void draw_case(uint64_t seed) {
    Random random = random_start(seed, "lasso test", 0, 0, 0);
    const Kind kind = (Kind)(seed % KINDS);
    const size_t rows = 3 + random_below(&random, seed % 3 ? 12 : MOST_ROWS - 2);
    start_case(rows, 1 + random_below(&random, seed % 5 ? MOST_PREDICTORS : 6));
    for (size_t j = 0; j < sample.problem.predictors; j++) {
        draw_column(kind, j, rows, &random);
    }
    const bool whole = random_below(&random, 2);
    for (size_t i = 0; i < rows; i++) {
        const double y = sample.x[0][i] - sample.x[0][0] + random_normal(&random);
        sample.y[i] = whole ? round(y) : y;
    }
}

static double mean_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i] - values[0];
    }
    return values[0] + sum / (double)count;
}

static double covariance(const double *a, const double *b, size_t count) {
    const double a_mean = mean_of(a, count);
    const double b_mean = mean_of(b, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (a[i] - a_mean) * (b[i] - b_mean);
    }
    return sum / (double)count;
}

/* The largest breach at one penalty, in standard deviations of y. */
static double breach_at(size_t place) {
    const size_t rows = sample.problem.rows;
    const size_t predictors = sample.problem.predictors;
    const double *const beta = sample.coefficients + place * predictors;
    double residual[MOST_ROWS];
    memcpy(residual, sample.y, sizeof residual);
    for (size_t j = 0; j < predictors; j++) {
        for (size_t i = 0; beta[j] != 0 && i < rows; i++) {
            residual[i] -= beta[j] * (sample.x[j][i] - sample.x[j][0]);
        }
    }
    const double penalty = sample.curve.penalty[place];
    double worst = 0;
    for (size_t j = 0; j < predictors; j++) {
        const double sd = sqrt(covariance(sample.x[j], sample.x[j], rows));
        const double pull = sd > 0 ? covariance(sample.x[j], residual, rows) / sd : 0;
        /* A coefficient of the wrong sign is off by its size or by twice the penalty. */
        const double active = fmin(fabs(pull - copysign(penalty, beta[j])), fabs(beta[j]) * sd);
        assert_true(isfinite(beta[j]));
        worst = fmax(worst, fmax(active, fabs(pull) - penalty));
    }
    return worst / sqrt(covariance(sample.y, sample.y, rows));
}

static void fit_case(LassoWork *work) {
    assert_true(lasso_fit(&sample.problem, &sample.curve, sample.coefficients, work));
}

static void paths_are_optimal_on_degenerate_designs(void **state) {
    size_t checked = 0;
    for (uint64_t seed = 0; seed < 1600; seed++) {
        draw_case(seed);
        fit_case(*state);
        assert_true(sample.curve.length == 0 || sample.curve.length >= 5);
        for (size_t place = seed % 7; place < sample.curve.length; place += 7, checked++) {
            if (!(breach_at(place) < 1e-7)) {
                fail_msg("seed %d, penalty %zu: off by %g", (int)seed, place, breach_at(place));
            }
        }
    }
    assert_true(checked > 10000);
}

static void orthogonal_predictors_are_soft_thresholded(void **state) {
    start_case(5, 2);
    memcpy(sample.x[0], (double[]){1, 1, -1, -1, 2}, 5 * sizeof(double));
    memcpy(sample.x[1], (double[]){10, -10, 10, -10, 30}, 5 * sizeof(double));
    memcpy(sample.y, (double[]){9, 11, 3, 5, NAN}, 5 * sizeof(double)); /* 7 + 3 a - b / 10 */
    fit_case(*state);
    size_t stop = 0;
    for (double explained = 0; explained <= 0.999; stop++) {
        const double penalty = 3 * pow(1e-4, (double)stop / 99);
        const double a = 3 - penalty;
        const double b = -fmax(1 - penalty, 0);
        double out[5];
        lasso_predict(stop, out, *state);
        assert_true(fabs(sample.curve.penalty[stop] - penalty) < 1e-13);
        assert_true(fabs(sample.coefficients[2 * stop + 1] - b / 10) < 1e-13);
        assert_true(fabs(out[4] - (7 + 2 * a + 3 * b)) < 1e-13);
        explained = 1 - (pow(3 - a, 2) + pow(1 + b, 2)) / 10;
    }
    assert_int_equal(sample.curve.length, stop);
}

static void the_first_of_a_tie_enters(void **state) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        draw_case(seed * KINDS + NORMAL);
        const size_t half = (sample.problem.predictors + 1) / 2;
        start_case(sample.problem.rows, 2 * half);
        for (size_t j = 0; j < half; j++) {
            for (size_t i = 0; i < sample.problem.rows; i++) {
                sample.x[half + j][i] = 0.1 - 7 * sample.x[half - 1 - j][i];
            }
        }
        fit_case(*state);
        assert_true(sample.curve.length > 0);
        for (size_t i = 0; i < sample.curve.length * 2 * half; i++) {
            assert_true(i % (2 * half) < half || sample.coefficients[i] == 0);
        }
    }
}

static void nothing_enters_without_a_correlation(void **state) {
    start_case(4, 2);
    memcpy(sample.x[0], (double[]){0.1, 0.1, 0.1, 5}, 4 * sizeof(double));
    memcpy(sample.x[1], (double[]){1, 0, 1, 5}, 4 * sizeof(double));
    memcpy(sample.y, (double[]){1, 2, 3, NAN}, 4 * sizeof(double));
    fit_case(*state);
    assert_int_equal(sample.curve.length, 0);
    lasso_predict(0, sample.y, *state);
    assert_true(sample.y[3] == 2);
}

/* Fits anew with the fold hidden, and interpolates as R's approx(rule = 2) does. */
static void predict_fold(const uint32_t *fold, uint32_t which, double errors[][MOST_ROWS],
                         LassoWork *work) {
    double y[MOST_ROWS];
    LassoProblem problem = sample.problem;
    problem.y = y;
    for (size_t i = 0; i < problem.rows; i++) {
        y[i] = fold[i] == which ? NAN : sample.y[i];
    }
    LassoCurve curve;
    assert_true(lasso_fit(&problem, &curve, NULL, work));
    for (size_t place = 0; place < sample.curve.length; place++) {
        const double penalty = sample.curve.penalty[place];
        size_t above = 0;
        while (above + 1 < curve.length && curve.penalty[above + 1] >= penalty) {
            above++;
        }
        const bool inside = above + 1 < curve.length && penalty < curve.penalty[0];
        const double *const ends = curve.penalty + above;
        const double share = inside ? (ends[0] - penalty) / (ends[0] - ends[1]) : 0;
        double high[MOST_ROWS];
        double low[MOST_ROWS];
        lasso_predict(above, high, work);
        lasso_predict(above + inside, low, work);
        for (size_t i = 0; i < problem.rows; i++) {
            if (fold[i] == which) {
                errors[place][i] = fabs((1 - share) * high[i] + share * low[i] - sample.y[i]);
            }
        }
    }
}

static void validation_equals_fitting_each_fold_anew(void **state) {
    static double errors[LASSO_PENALTIES][MOST_ROWS];
    for (uint64_t seed = 0; seed < 200; seed++) {
        draw_case(seed);
        const size_t rows = sample.problem.rows;
        const uint32_t folds = rows < 10 ? (uint32_t)rows : 10;
        uint32_t fold[MOST_ROWS];
        for (uint32_t i = 0; i < MOST_ROWS; i++) {
            fold[i] = i % folds;
        }
        fit_case(*state);
        if (sample.curve.length == 0) {
            continue;
        }
        lasso_validate(fold, folds, &sample.curve, *state);
        for (uint32_t which = 0; which < folds; which++) {
            predict_fold(fold, which, errors, *state);
        }
        for (size_t place = 0; place < sample.curve.length; place++) {
            const double variance = covariance(errors[place], errors[place], rows);
            assert_true(fabs(sample.curve.error[place] - mean_of(errors[place], rows)) < 1e-9);
            assert_true(fabs(sample.curve.error_se[place] - sqrt(variance / (double)(rows - 1))) <
                        1e-7);
        }
    }
}

static void the_rules_prefer_larger_penalties(void **state) {
    (void)state;
    const LassoCurve curve = {6, {6, 5, 4, 3, 2, 1}, {9, 5, 6, 3, 3, 4}, {9, 0, 0, 2, 0, 0}};
    assert_int_equal(lasso_choose(&curve, LASSO_MIN), 3);
    assert_int_equal(lasso_choose(&curve, LASSO_1SE), 1);
}

static int create_work(void **state) {
    *state = lasso_work_create();
    return *state == NULL;
}

static int free_work(void **state) {
    lasso_work_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_optimal_on_degenerate_designs),
        cmocka_unit_test(orthogonal_predictors_are_soft_thresholded),
        cmocka_unit_test(the_first_of_a_tie_enters),
        cmocka_unit_test(nothing_enters_without_a_correlation),
        cmocka_unit_test(validation_equals_fitting_each_fold_anew),
        cmocka_unit_test(the_rules_prefer_larger_penalties),
    };
    return cmocka_run_group_tests(tests, create_work, free_work);
}
