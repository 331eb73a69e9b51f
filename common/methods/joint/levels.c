#include "methods/joint/levels.h"

#include "methods/joint/holes.h"
#include "stats/dense.h"
#include "stats/elementary.h"

#include <string.h>

enum { EM_STEPS = 30, PENALTY_STEPS = 3, PENALTIES = 24, BLOCK = 64 };
static const double CAUTION = 0.2;
static const double CONVERGED = 1e-5;
static const double LARGEST_PENALTY = 30; /* per row; each further one is half the last */

static void describe_column(Levels *levels, size_t column) {
    double sum = 0;
    double count = 0;
    for (size_t i = column; i < levels->rows * levels->columns; i += levels->columns) {
        sum += isnan(levels->value[i]) ? 0 : levels->value[i];
        count += !isnan(levels->value[i]);
    }
    const double mean = count > 0 ? sum / count : 0;
    double squares = 0;
    for (size_t i = column; i < levels->rows * levels->columns; i += levels->columns) {
        if (!isnan(levels->value[i])) {
            const double deviation = levels->value[i] - mean;
            squares += deviation * deviation + 1 / levels->certainty[i];
        }
    }
    levels->mean[column] = mean;
    levels->count[column] = count;
    /* Equal values do not show that all are equal. */
    const double guess = (mean != 0 ? 0.1 * fabs(mean) : 1) / fmax(count, 1);
    levels->sd[column] = squares > 1e-24 * count * mean * mean ? sqrt(squares / count) : guess;
}

typedef struct {
    Holes holes;
    Band precision;
    Band scatter;
    double *block; /* completed rows */
    double *certainty;
    double *total;
    double *imagined; /* by column: rows, as a share of the real ones, in which it varies alone */
} Expectation;

/* Sums the completed rows, in standard units, and their expected outer products. */
static void expect(const Levels *levels, Expectation *sums) {
    const size_t columns = levels->columns;
    band_clear(sums->scatter);
    memset(sums->total, 0, columns * sizeof(double));
    for (size_t row = 0; row < levels->rows; row++) {
        double *const x = sums->block + row % BLOCK * columns;
        for (size_t j = 0; j < columns; j++) {
            const double value = levels->value[row * columns + j];
            x[j] = isnan(value) ? 0 : (value - levels->mean[j]) / levels->sd[j];
            sums->certainty[j] =
                levels->certainty[row * columns + j] * levels->sd[j] * levels->sd[j];
        }
        holes_factor(&sums->holes, sums->precision, sums->certainty);
        holes_fill(&sums->holes, sums->precision, x);
        holes_invert(&sums->holes);
        holes_add_covariance(&sums->holes, 1, sums->scatter);
        dense_add_scaled(x, columns, 1, sums->total);
        if (row % BLOCK == BLOCK - 1 || row + 1 == levels->rows) {
            band_add_gram(sums->scatter, sums->block, row % BLOCK + 1, 1);
        }
    }
}

/* Gives the largest change in a correlation. */
static double maximize(Levels *levels, Expectation *sums) {
    const size_t columns = levels->columns;
    const double rows = (double)levels->rows;
    for (size_t j = 0; j < columns; j++) {
        for (size_t k = 0; k < columns; k++) {
            band_row(sums->scatter, j)[k] -= sums->total[j] * sums->total[k] / rows;
        }
        band_row(sums->scatter, j)[j] += rows * sums->imagined[j];
    }
    double change = 0;
    for (size_t j = 0; j < columns; j++) {
        const double own = band_row(sums->scatter, j)[j];
        for (size_t k = 0; k < columns; k++) {
            double *const old = &band_row(levels->correlation, j)[k];
            const double new =
                band_row(sums->scatter, j)[k] / sqrt(own * band_row(sums->scatter, k)[k]);
            change = fmax(change, fabs(new - *old));
            *old = new;
        }
        levels->mean[j] += levels->sd[j] * sums->total[j] / rows;
        if (own > 0.1 * rows) {
            levels->sd[j] *= sqrt(own / (rows * (1 + sums->imagined[j])));
        }
    }
    return change;
}

/* The ridge regression of a target on the columns that `row` knows; on all others if it is NULL. */
typedef struct {
    Band factor;   /* of X'X + penalty, per row */
    double *along; /* R'^-1 X'y */
    double *at;    /* the row's own predictors */
    double unexplained;
    double log_determinant; /* of I + X'X / penalty */
} Ridge;

static bool is_predictor(const double *row, size_t target, size_t column) {
    return column != target && (row == NULL || !isnan(row[column]));
}

static Ridge solve_ridge(const Levels *levels, const double *row, size_t target, double penalty,
                         double *work) {
    const size_t columns = levels->columns;
    size_t size = 0;
    for (size_t j = 0; j < columns; j++) {
        size += is_predictor(row, target, j);
    }
    Ridge ridge = {{work + 2 * columns, size, size, size}, work, work + columns};
    for (size_t j = 0, a = 0; j < columns; j++) {
        if (!is_predictor(row, target, j)) {
            continue;
        }
        const double *const with = band_row(levels->correlation, j);
        for (size_t k = j, b = a; k < columns; k++) {
            if (is_predictor(row, target, k)) {
                band_row(ridge.factor, a)[b++] = with[k];
            }
        }
        band_row(ridge.factor, a)[a] += penalty;
        ridge.along[a] = with[target];
        ridge.at[a++] = row != NULL ? (row[j] - levels->mean[j]) / levels->sd[j] : 0;
    }
    band_factor(ridge.factor);
    band_forward(ridge.factor, ridge.along, 1);
    ridge.unexplained = fmax(1 - dense_dot(ridge.along, ridge.along, size), 1e-12);
    for (size_t a = 0; row == NULL && a < size; a++) {
        ridge.log_determinant +=
            math_log(band_row(ridge.factor, a)[a] * band_row(ridge.factor, a)[a] / penalty);
    }
    return ridge;
}

static double residual_df(const Levels *levels, size_t target) {
    return fmax(levels->count[target] - 1, 2);
}

/* The posterior mean of the penalty's logarithm, under a flat prior. */
static double choose_penalty(const Levels *levels, size_t target, double *work) {
    double evidence[PENALTIES];
    double highest = -INFINITY;
    for (size_t i = 0; i < PENALTIES; i++) {
        const Ridge ridge =
            solve_ridge(levels, NULL, target, ldexp(LARGEST_PENALTY, -(int)i), work);
        evidence[i] = -0.5 * (ridge.log_determinant +
                              residual_df(levels, target) * math_log(ridge.unexplained));
        highest = fmax(highest, evidence[i]);
    }
    double total = 0;
    double halvings = 0;
    for (size_t i = 0; i < PENALTIES; i++) {
        const double weight = math_exp(evidence[i] - highest);
        total += weight;
        halvings += weight * (double)i;
    }
    return LARGEST_PENALTY * math_exp(-MATH_LN2 * halvings / total);
}

/* With few rows, EM would make its own filled values fit perfectly. */
static double imagined_share(const Levels *levels, double unexplained) {
    const double crowding = fmin((double)levels->columns / (double)levels->rows, 2);
    return CAUTION * crowding * unexplained + 1e-8;
}

size_t levels_room(const Levels *levels) {
    return levels->columns * (levels->columns + 2);
}

bool levels_fit(Levels *levels, Arena *arena) {
    const size_t columns = levels->columns;
    levels->mean = ARENA_ARRAY(arena, double, columns);
    levels->sd = ARENA_ARRAY(arena, double, columns);
    levels->count = ARENA_ARRAY(arena, double, columns);
    levels->penalty = ARENA_ARRAY(arena, double, columns);
    levels->correlation = band_create(columns, columns, arena);
    Expectation sums = {.precision = band_create(columns, columns, arena),
                        .scatter = band_create(columns, columns, arena),
                        .block = ARENA_ARRAY(arena, double, BLOCK *columns),
                        .certainty = ARENA_ARRAY(arena, double, columns),
                        .total = ARENA_ARRAY(arena, double, columns),
                        .imagined = ARENA_ARRAY(arena, double, columns)};
    double *const work = ARENA_ARRAY(arena, double, levels_room(levels));
    if (arena->failed) {
        return false;
    }
    for (size_t j = 0; j < columns; j++) {
        describe_column(levels, j);
        band_row(levels->correlation, j)[j] = 1;
        sums.imagined[j] = imagined_share(levels, 1);
    }
    double change = INFINITY;
    for (size_t step = 0; step < EM_STEPS && change > CONVERGED; step++) {
        memcpy(sums.scatter.at, levels->correlation.at, columns * columns * sizeof(double));
        band_factor(sums.scatter);
        band_invert(sums.scatter, sums.precision);
        expect(levels, &sums);
        change = maximize(levels, &sums);
        for (size_t j = 0; step % PENALTY_STEPS == 0 && j < columns; j++) {
            const Ridge ridge = solve_ridge(levels, NULL, j, choose_penalty(levels, j, work), work);
            sums.imagined[j] = imagined_share(levels, ridge.unexplained);
        }
    }
    for (size_t target = 0; target < levels->targets; target++) {
        levels->penalty[target] = choose_penalty(levels, target, work);
    }
    const bool ok = !sums.holes.arena.failed;
    arena_free(&sums.holes.arena);
    return ok;
}

void levels_draw_error(const Levels *levels, size_t target, Random *random, LevelError *drawn) {
    const double df = residual_df(levels, target);
    drawn->spread = sqrt(df / (2 * random_gamma(random, df / 2)));
    drawn->intercept = random_normal(random);
    for (size_t j = 0; j < levels->columns; j++) {
        drawn->slopes[j] = random_normal(random);
    }
}

Student levels_predict(const Levels *levels, const double *row, size_t target,
                       const LevelError *drawn, double *work) {
    const Ridge ridge = solve_ridge(levels, row, target, levels->penalty[target], work);
    const size_t size = ridge.factor.size;
    band_forward(ridge.factor, ridge.at, 1);
    const double df = residual_df(levels, target);
    const double rows = df + 1;
    const double sd = levels->sd[target] * sqrt(ridge.unexplained * rows / df);
    const double mean =
        levels->mean[target] + levels->sd[target] * dense_dot(ridge.at, ridge.along, size);
    if (drawn == NULL) {
        const double leverage = (1 + dense_dot(ridge.at, ridge.at, size)) / rows;
        return (Student){mean, sd * sqrt(1 + leverage), df};
    }
    double error = drawn->intercept;
    for (size_t j = 0, a = 0; j < levels->columns; j++) {
        if (is_predictor(row, target, j)) {
            error += ridge.at[a++] * drawn->slopes[j];
        }
    }
    return (Student){mean + sd * drawn->spread * error / sqrt(rows), sd * drawn->spread, INFINITY};
}
