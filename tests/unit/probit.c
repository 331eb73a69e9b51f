/* Regressions against brute-force calculations, and by simulation with known coefficients. */
#include "base/text.h"
#include "regress/fit/binary.h"
#include "regress/fit/covariance.h"
#include "regress/fit/pool.h"
#include "regress/fit/roc.h"
#include "stats/normal.h"
#include "stats/random.h"
#include "stats/special.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { COLUMNS = 3, MOST_ROWS = 1000, MOST_DRAWS = 20, MEMBERS = 7 };

static const char *const NAMES[] = {"_cons", "a", "b"};
static const Uncertainty CERTAIN = {0};
static double cells[COLUMNS * MOST_ROWS];
static double y[MOST_ROWS];
static Arena arena;
static Error error;

static void assert_near(double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance)) {
        fail_msg("%.15g is not %.15g within %g", actual, expected, tolerance);
    }
}

static Matrix draw_case(size_t rows, Random *random) {
    for (size_t i = 0; i < rows; i++) {
        cells[i] = 1;
        cells[rows + i] = random_normal(random);
        cells[2 * rows + i] = random_normal(random) + cells[rows + i];
        y[i] = 0.6 * cells[rows + i] - 0.3 * cells[2 * rows + i] + random_normal(random) > 0.3;
    }
    return (Matrix){cells, rows, COLUMNS};
}

static Regression fit_with(LinkChoice link, Matrix x, const Uncertainty *uncertainty) {
    Regression fit;
    assert_true(link != LINK_LINEAR
                    ? binary_fit(&LINKS[link], x, y, uncertainty, NAMES, &arena, &fit, &error)
                    : regression_fit_linear(x, y, uncertainty, &arena, &fit, &error));
    return fit;
}

static Spread spread_of(const Regression *fit, const Dependence *dependence,
                        const Uncertainty *uncertainty, size_t column) {
    Covariance covariance;
    double unit[COLUMNS] = {0};
    unit[column] = 1;
    assert_true(covariance_estimate(fit, dependence, uncertainty, &arena, &covariance, &error));
    return covariance_along(&covariance, unit);
}

static void test_tails_equal_extended_precision(void **state) {
    (void)state;
    for (int step = -400; step <= 32; step++) {
        const double t = step / 4.0;
        const long double cdf = erfcl(-t / sqrtl(2)) / 2;
        const long double mills = expl(-(long double)t * t / 2) / sqrtl(2 * acosl(-1)) / cdf;
        double value = 0;
        double slope = 0;
        double curvature = 0;
        normal_log_cdf(&t, 1, &value, &slope, &curvature);
        assert_near(value, (double)logl(cdf), 1e-13 * (1 - value));
        assert_near(slope, (double)mills, 1e-13 * slope);
        assert_near(curvature, (double)(mills * (mills + t)), 1e-10 * curvature);
    }
}

/* Each row's score along X, and the first column of the inverse information, by Cramer's rule. */
static void influence_by_hand(Matrix x, const double *b, double *influence) {
    double h[COLUMNS][COLUMNS] = {{0}};
    double score[MOST_ROWS];
    for (size_t i = 0; i < x.rows; i++) {
        const double row[] = {x.cell[i], x.cell[x.rows + i], x.cell[2 * x.rows + i]};
        const double t = (2 * y[i] - 1) * (b[0] * row[0] + b[1] * row[1] + b[2] * row[2]);
        const double mills = exp(-t * t / 2) * sqrt(2 / M_PI) / erfc(-t / sqrt(2));
        score[i] = (2 * y[i] - 1) * mills;
        for (size_t cell = 0; cell < (size_t)COLUMNS * COLUMNS; cell++) {
            h[cell / COLUMNS][cell % COLUMNS] +=
                mills * (mills + t) * row[cell / COLUMNS] * row[cell % COLUMNS];
        }
    }
    const double minor[] = {h[1][1] * h[2][2] - h[1][2] * h[2][1],
                            h[1][2] * h[2][0] - h[1][0] * h[2][2],
                            h[1][0] * h[2][1] - h[1][1] * h[2][0]};
    const double determinant = h[0][0] * minor[0] + h[0][1] * minor[1] + h[0][2] * minor[2];
    for (size_t i = 0; i < x.rows; i++) {
        influence[i] =
            score[i] / determinant *
            (minor[0] + minor[1] * x.cell[x.rows + i] + minor[2] * x.cell[2 * x.rows + i]);
    }
}

/* The pairs include members with themselves. */
static void test_sandwiches_equal_sums_over_pairs_of_rows(void **state) {
    (void)state;
    enum { ROWS = 300, PAIRS = MEMBERS * (MEMBERS + 1) / 2 };
    Random random = random_start(1, "sandwich", 0, 0, 0);
    const Matrix x = draw_case(ROWS, &random);
    const Regression fit = fit_with(LINK_PROBIT, x, &CERTAIN);
    uint32_t member[2 * PAIRS];
    uint32_t group[ROWS];
    for (uint32_t a = 0, at = 0; a < MEMBERS; a++) {
        for (uint32_t b = a; b < MEMBERS; b++) {
            member[at++] = a;
            member[at++] = b;
        }
    }
    for (size_t i = 0; i < ROWS; i++) {
        group[i] = (uint32_t)random_below(&random, PAIRS);
    }
    double influence[ROWS];
    influence_by_hand(x, fit.coefficient, influence);
    double total = 0;
    double sums[] = {[ERRORS_ROBUST] = 0, [ERRORS_CLUSTER] = 0, [ERRORS_DYADIC] = 0};
    for (size_t i = 0; i < ROWS; i++) {
        total += influence[i];
        for (size_t j = 0; j < ROWS; j++) {
            const uint32_t *const p = member + 2 * group[i];
            const uint32_t *const q = member + 2 * group[j];
            const double product = influence[i] * influence[j];
            sums[ERRORS_ROBUST] += product * (i == j) * ROWS / (ROWS - 1);
            sums[ERRORS_CLUSTER] += product * (p == q) * PAIRS / (PAIRS - 1);
            sums[ERRORS_DYADIC] +=
                product * (p[0] == q[0] || p[0] == q[1] || p[1] == q[0] || p[1] == q[1]);
        }
    }
    assert_near(total, 0, 1e-13);
    for (ErrorKind kind = ERRORS_ROBUST; kind <= ERRORS_DYADIC; kind++) {
        const Dependence dependence = {
            kind, {{kind >= ERRORS_CLUSTER ? PAIRS : 0, group}}, MEMBERS, member};
        assert_near(spread_of(&fit, &dependence, &CERTAIN, 0).variance, sums[kind], 1e-11);
    }
}

static void test_scale_and_far_rows_change_nothing(void **state) {
    (void)state;
    enum { ROWS = 200 };
    static const Dependence classical = {0};
    Random random = random_start(2, "scale", 0, 0, 0);
    const Matrix x = draw_case(ROWS, &random);
    y[0] = 1;
    cells[ROWS] = 100;
    const Regression plain = fit_with(LINK_PROBIT, x, &CERTAIN);
    cells[ROWS] = 1e8;
    for (size_t i = 0; i < ROWS; i++) {
        cells[2 * ROWS + i] = 1e-9 * (cells[2 * ROWS + i] + 1e5);
    }
    const Regression hard = fit_with(LINK_PROBIT, x, &CERTAIN);
    assert_near(hard.loglik, plain.loglik, 1e-7);
    assert_near(hard.coefficient[1], plain.coefficient[1], 1e-7);
    assert_near(hard.coefficient[2] * 1e-9, plain.coefficient[2], 1e-7);
    assert_near(spread_of(&hard, &classical, &CERTAIN, 1).variance,
                spread_of(&plain, &classical, &CERTAIN, 1).variance, 1e-8);
}

static void test_separation_by_a_combination_is_named(void **state) {
    (void)state;
    for (size_t seed = 0; seed < 40; seed++) {
        Random random = random_start(seed, "separation", 0, 0, 0);
        const size_t rows = 50 + 20 * seed;
        const Matrix x = draw_case(rows, &random);
        /* With an even seed, only some rows are off the dividing line. */
        for (size_t i = 0; i < rows; i++) {
            const bool off = seed % 2 == 1 || i % 10 == 0;
            cells[2 * rows + i] = cells[rows + i] + off * (2 * y[i] - 1) * random_uniform(&random);
        }
        Regression fit;
        assert_false(binary_fit(&LINKS[LINK_PROBIT], x, y, &CERTAIN, NAMES, &arena, &fit, &error));
        assert_non_null(strstr(error.message, "a, b predicts the outcome perfectly"));
    }
}

static void test_least_squares_drops_what_earlier_columns_span(void **state) {
    (void)state;
    enum { ROWS = 600, WIDTH = 6 };
    static double wide[WIDTH * ROWS];
    Random random = random_start(3, "collinear", 0, 0, 0);
    for (size_t i = 0; i < ROWS; i++) {
        const double share = random_uniform(&random);
        const double row[] = {
            1, 0, (float)share, (float)(1 - share), (double)i, 3.0 * (double)i + 2};
        for (size_t j = 0; j < WIDTH; j++) {
            wide[j * ROWS + i] = row[j];
        }
        y[i] = 5 + 2 * row[2] - row[4];
    }
    LeastSquares fit;
    assert_true(least_squares_fit((Matrix){wide, ROWS, WIDTH}, y, &arena, &fit, &error));
    static const double expected[] = {5, 0, 2, 0, -1, 0};
    for (size_t j = 0; j < WIDTH; j++) {
        assert_int_equal(fit.qr.dropped[j], j % 2);
        assert_near(fit.coefficient[j], expected[j], 1e-12);
    }
}

static void test_area_counts_ties_as_half(void **state) {
    (void)state;
    enum { ROWS = 200 };
    Random random = random_start(4, "roc", 0, 0, 0);
    draw_case(ROWS, &random);
    for (size_t i = 0; i < ROWS; i++) {
        cells[i] = round(2 * cells[ROWS + i]);
    }
    double wins = 0;
    double pairs = 0;
    for (size_t i = 0; i < (size_t)ROWS * ROWS; i++) {
        const double pair = y[i / ROWS] * (1 - y[i % ROWS]);
        pairs += pair;
        wins += pair *
                ((cells[i / ROWS] > cells[i % ROWS]) + 0.5 * (cells[i / ROWS] == cells[i % ROWS]));
    }
    Roc roc;
    assert_true(roc_build(cells, y, ROWS, &arena, &roc, &error));
    assert_near(roc.area, wins / pairs, 1e-15);
    double under = 0;
    for (const RocPoint *at = roc.points + 1; at < roc.points + roc.count; at++) {
        under += (at->false_positive - at[-1].false_positive) *
                 (at->true_positive + at[-1].true_positive) / 2;
    }
    assert_near(under, roc.area, 1e-14);
}

/* Within 1, between 1, so the total is 7/3 and 4/7 of it is from the draws. */
static void test_rubin_by_hand(void **state) {
    (void)state;
    Pool pool = {0};
    pool_add(&pool, 1, 0.5);
    pool_add(&pool, 2, 1);
    pool_add(&pool, 3, 1.5);
    const Pooled pooled = pool_finish(&pool, INFINITY);
    assert_near(pooled.estimate, 2, 1e-15);
    assert_near(pooled.variance, 7.0 / 3, 1e-15);
    assert_near(pooled.df, 2 * 49.0 / 16, 1e-14);
    assert_near(pooled.fmi, (4.0 / 3 + 2 / (pooled.df + 3)) / (7.0 / 3), 1e-15);
}

typedef struct {
    LinkChoice link;
    ErrorKind errors;
    size_t draws;
    double own;    /* the SD of a row's error of imputation */
    double shared; /* and of a slope's error that all rows in doubt share */
} Scenario;

/* The truth is one more draw from the distribution that the imputations come from. */
static void draw_doubts(Scenario scenario, Random *random, Uncertainty *uncertainty) {
    const size_t first = MOST_ROWS - uncertainty->rows;
    double *const x = cells + MOST_ROWS;
    double slopes[MOST_DRAWS + 1];
    for (size_t draw = 0; draw <= scenario.draws; draw++) {
        slopes[draw] = 1 + scenario.shared * random_normal(random);
    }
    for (size_t i = 0; i < MOST_ROWS; i++) {
        double drawn[MOST_DRAWS + 1];
        double mean = 0;
        for (size_t draw = 0; draw <= scenario.draws; draw++) {
            drawn[draw] =
                i < first ? x[i] : slopes[draw] * x[i] + scenario.own * random_normal(random);
            mean += draw > 0 ? drawn[draw] / (double)scenario.draws : 0;
        }
        const double latent = drawn[0] + random_normal(random);
        y[i] = scenario.link == LINK_LINEAR ? latent : latent > 0;
        for (size_t draw = 0; i >= first && draw < scenario.draws; draw++) {
            uncertainty_deviation(uncertainty, 0, draw)[i - first] = drawn[draw + 1] - mean;
        }
        x[i] = i < first ? x[i] : mean;
    }
}

/* With a slope of 1, errors of imputation this large would shrink it by a quarter. */
static void test_intervals_cover_a_known_coefficient(void **state) {
    (void)state;
    enum { REPLICATES = 400, DOUBTFUL = 600 };
    static const Scenario scenarios[] = {
        {LINK_PROBIT, ERRORS_CLASSICAL},
        {LINK_PROBIT, ERRORS_CLASSICAL, MOST_DRAWS, 0.8, 0},
        {LINK_PROBIT, ERRORS_ROBUST, MOST_DRAWS, 0.5, 0.15},
        {LINK_LINEAR, ERRORS_CLASSICAL, 4, 0.8, 0},
        {LINK_LINEAR, ERRORS_ROBUST, MOST_DRAWS, 0.5, 0.1},
    };
    static double deviation[MOST_DRAWS * DOUBTFUL];
    for (size_t s = 0; s < COUNT_OF(scenarios); s++) {
        const Scenario scenario = scenarios[s];
        double mean = 0;
        double covered = 0;
        for (size_t replicate = 0; replicate < REPLICATES; replicate++) {
            Random random = random_start(5, "coverage", replicate, 0, s);
            const Matrix x = {draw_case(MOST_ROWS, &random).cell, MOST_ROWS, 2};
            Uncertainty uncertainty = {
                scenario.draws > 0 ? DOUBTFUL : 0, scenario.draws, 1, {1}, deviation};
            draw_doubts(scenario, &random, &uncertainty);
            const Regression fit = fit_with(scenario.link, x, &uncertainty);
            const Spread spread = spread_of(&fit, &(Dependence){scenario.errors}, &uncertainty, 1);
            mean += fit.coefficient[1] / REPLICATES;
            covered +=
                (double)(fabs(fit.coefficient[1] - 1) <
                         student_quantile(0.975, fmin(spread.df, 1e6)) * sqrt(spread.variance)) /
                REPLICATES;
            arena_free(&arena);
        }
        assert_near(mean, 1, 0.02);
        assert_near(covered, 0.95, 0.035);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_tails_equal_extended_precision),
        cmocka_unit_test(test_sandwiches_equal_sums_over_pairs_of_rows),
        cmocka_unit_test(test_scale_and_far_rows_change_nothing),
        cmocka_unit_test(test_separation_by_a_combination_is_named),
        cmocka_unit_test(test_least_squares_drops_what_earlier_columns_span),
        cmocka_unit_test(test_area_counts_ties_as_half),
        cmocka_unit_test(test_rubin_by_hand),
        cmocka_unit_test(test_intervals_cover_a_known_coefficient)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
