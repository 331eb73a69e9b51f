#include "methods/reconcile/learn.h"

#include "methods/reconcile/lessons.h"
#include "stats/dense.h"

#include <string.h>

/* Sums in single precision run over BATCH blocks of lessons at most. */
enum { MOST_STEPS = 30, MOST_HALVINGS = 8, MOST_COEFFICIENTS = 23, BATCH = 64 };

/* The means of the coefficients' normal priors, on which a small table falls back. They are
   from UNHCR's release of 2025. */
// clang-format off
static const Coefficients START = {{
    [BACKWARD] = {
        -0.04, -0.01, 0.01, -0.02, 0.07, -0.03, 0.05, 0.04, 0.07, 0.02, 0.03, 0.67, 0.39, 0.06, -0.42,
        -1.66, 0.52, -0.12, 0.42, 0.85, -0.04, -0.08, 0.34,
        -2.67, 0.68, -1.17, 0, -0.48, 0.26, -0.41, -0.16, 0.73, 0.06, -1.15, -2.73, -0.40, 0.19,
        -1.07, 0.54,
        -2.33, 2.02, -0.27,
        -6.62, -0.57},
    [FORWARD] = {
        0.02, -0.05, 0, 0.04, 0.09, -0.01, 0.13, 0.11, 0.01, 0.19, -0.01, 0.61, 0.18, 0.03, -0.28,
        -1.67, 0.72, -0.11, 0.25, 0.87, 0.71, -0.01, 0.34,
        -3.22, 0.96, -1.02, 0.12, -0.26, 0.97, -0.32, -0.44, -1.74, -0.25, -0.65, -1.47, -0.04, 0.67,
        0, 0.29,
        -3.84, 0.96, -0.62,
        -6.55, -0.54}}};
// clang-format on

/* Tables differ most in how many people go uncounted, so that prior is weaker. */
static const double PRIOR_PRECISION = 40;
static const double UNCOUNTED_PRECISION = 3;

typedef struct {
    const Regression *regression;
    size_t offset; /* of its coefficients among all */
    size_t size;
    const double *start;
    const Lessons *blocks;
    size_t count;
} Problem;

typedef struct {
    double value;
    double gradient[MOST_COEFFICIENTS];
    double information[MOST_COEFFICIENTS * MOST_COEFFICIENTS]; /* its upper triangle */
} Posterior;

/* The same, by lane. */
typedef struct {
    Lanes value;
    Lanes gradient[MOST_COEFFICIENTS];
    Lanes information[MOST_COEFFICIENTS][MOST_COEFFICIENTS];
} Sums;

ALWAYS_INLINE void add_products(const float *restrict a, const float *restrict b,
                                float *restrict sum) {
    FOR_LANES(i) {
        sum[i] += a[i] * b[i];
    }
}

/* The chain rule, from the predictors to their coefficients. */
VECTOR_CLONES static void add_scores(const Problem *problem, const Features *restrict features,
                                     const Scores *restrict scores, Sums *restrict sums) {
    FOR_LANES(i) {
        sums->value[i] += scores->value[i];
    }
    const size_t offset = problem->offset;
    for (size_t p = problem->regression->first; p < problem->regression->end; p++) {
        for (size_t j = FIRST_FEATURE[p]; j < FIRST_FEATURE[p + 1]; j++) {
            add_products(scores->slope[p], features->value[j], sums->gradient[j - offset]);
            for (size_t q = problem->regression->first; q <= p; q++) {
                Lanes weighted;
                FOR_LANES(i) {
                    weighted[i] = scores->information[p][q][i] * features->value[j][i];
                }
                const size_t end = q < p ? FIRST_FEATURE[q + 1] : j + 1;
                for (size_t k = FIRST_FEATURE[q]; k < end; k++) {
                    add_products(weighted, features->value[k],
                                 sums->information[j - offset][k - offset]);
                }
            }
        }
    }
}

static void evaluate(const Problem *problem, const double *coefficients, Posterior *posterior) {
    const size_t size = problem->size;
    *posterior = (Posterior){0};
    for (size_t j = 0; j < size; j++) {
        const size_t at = problem->offset + j;
        const double deviation = coefficients[at] - problem->start[at];
        const double precision =
            at < FIRST_FEATURE[UNCOUNTED] ? PRIOR_PRECISION : UNCOUNTED_PRECISION;
        posterior->value -= precision * deviation * deviation / 2;
        posterior->gradient[j] = -precision * deviation;
        posterior->information[j * size + j] = precision;
    }
    for (size_t first = 0; first < problem->count; first += BATCH) {
        _Alignas(sizeof(Lanes)) Sums sums = {0};
        for (size_t block = first; block < first + BATCH && block < problem->count; block++) {
            Scores scores;
            problem->regression->score(&problem->blocks[block], coefficients, &scores);
            add_scores(problem, &problem->blocks[block].features, &scores, &sums);
        }
        posterior->value += lanes_sum(sums.value);
        for (size_t j = 0; j < size; j++) {
            posterior->gradient[j] += lanes_sum(sums.gradient[j]);
            for (size_t k = 0; k <= j; k++) {
                posterior->information[j * size + k] += lanes_sum(sums.information[j][k]);
            }
        }
    }
}

/* Fisher scoring to the posterior's mode, halving any step that loses. */
static void fit(const Problem *problem, double *coefficients) {
    const size_t size = problem->size;
    const double negligible_gain = 0.2;
    Posterior here;
    evaluate(problem, coefficients, &here);
    for (size_t steps = 0; steps < MOST_STEPS && dense_cholesky(here.information, size); steps++) {
        double step[MOST_COEFFICIENTS];
        double trial[FEATURES];
        Posterior there;
        memcpy(step, here.gradient, sizeof step);
        dense_cholesky_solve(here.information, size, step);
        if (dense_dot(step, here.gradient, size) / 2 < negligible_gain) {
            return;
        }
        size_t halvings = 0;
        do {
            memcpy(trial, coefficients, sizeof trial);
            dense_add_scaled(step, size, 1.0 / (1U << halvings), trial + problem->offset);
            evaluate(problem, trial, &there);
        } while (!(there.value > here.value) && ++halvings < MOST_HALVINGS);
        if (halvings == MOST_HALVINGS) {
            return;
        }
        memcpy(coefficients, trial, sizeof trial);
        here = there;
    }
}

bool learn(const Evidence *evidence, const Constants *constants, Direction direction,
           Coefficients *coefficients) {
    memcpy(coefficients->of[direction], START.of[direction], sizeof START.of[direction]);
    if (constants->learning == 0) {
        return true;
    }
    Arena arena = {0};
    Lessons *const blocks = ARENA_ARRAY(&arena, Lessons, blocks_for(MOST_LESSONS));
    if (arena.failed) {
        return false;
    }
    const size_t count = lessons_choose(evidence, direction, blocks);
    for (const Regression *each = REGRESSION; each < REGRESSION + REGRESSIONS; each++) {
        const size_t offset = FIRST_FEATURE[each->first];
        fit(&(Problem){each, offset, FIRST_FEATURE[each->end] - offset, START.of[direction], blocks,
                       count},
            coefficients->of[direction]);
    }
    arena_free(&arena);
    return true;
}
