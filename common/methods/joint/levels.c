#include "methods/joint/levels.h"

#include "methods/joint/holes.h"
#include "stats/dense.h"
#include "stats/elementary.h"
#include "stats/order.h"

#include <string.h>

/* Two known levels give Cauchy's tails, in which one draw would swamp any pooled estimate. */
static const double MOST_SPREAD = 20;

enum { EM_STEPS = 30, PENALTY_STEPS = 3, PENALTIES = 24, BLOCK = 64 };
static const double CAUTION = 0.2; /* see imagined_share */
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
    /* Equal values do not show that all are equal. */
    const double guess = (mean != 0 ? 0.1 * fabs(mean) : 1) / fmax(count, 1);
    levels->sd[column] = squares > 1e-24 * count * mean * mean ? sqrt(squares / count) : guess;
}

/* Hill's estimate, from the largest sqrt(n) values. `work` has a number for each row. */
static Tail find_tail(const Levels *levels, size_t target, double *work) {
    size_t count = 0;
    for (size_t i = target; i < levels->rows * levels->columns; i += levels->columns) {
        if (levels->certainty[i] == INFINITY) {
            work[count++] = levels->value[i];
        }
    }
    if (!levels->logged[target] || count < 2) {
        return (Tail){INFINITY};
    }
    const size_t few = (size_t)sqrt((double)count);
    const double next = order_select(work, count, count - few - 1);
    Tail tail = {next};
    for (size_t i = count - few; i < count; i++) {
        tail = (Tail){fmax(tail.peak, work[i]), tail.excess + (work[i] - next) / (double)few};
    }
    return tail;
}

/* One odd predictor can carry a logarithm far past all known values, as to an age of 300. Past the
   peak the known tail falls as exp(-y / excess), which moves a normal down by its variance over the
   excess. The regression may yet be right, so the move adds to the error. */
static Student temper(Student level, Tail tail) {
    if (level.location <= tail.peak) {
        return level;
    }
    const double variance = level.scale * level.scale;
    const double move = fmin(level.location - tail.peak, variance / tail.excess);
    return (Student){level.location - move, sqrt(variance + move * move), level.df};
}

typedef struct {
    const Levels *levels;
    Holes holes;
    Moments all;
    Band precision;
    double *centre; /* the mean under which rows are completed */
    double *block;  /* completed rows, less that mean */
    double *certainty;
    double *imagined; /* by column: rows, as a share of the real ones, in which it varies alone */
} Expectation;

static void complete_row(Expectation *em, size_t row, double *x, Band scatter) {
    const Levels *const levels = em->levels;
    for (size_t j = 0, at = row * levels->columns; j < levels->columns; j++, at++) {
        const double value = levels->value[at];
        x[j] = isnan(value) ? 0 : (value - levels->mean[j]) / levels->sd[j] - em->centre[j];
        em->certainty[j] = levels->certainty[at] * levels->sd[j] * levels->sd[j];
    }
    holes_factor(&em->holes, em->precision, em->certainty);
    holes_fill(&em->holes, em->precision, x);
    holes_invert(&em->holes);
    holes_add_covariance(&em->holes, 1, scatter);
}

/* The expected moments of the rows that have `target`; of all rows if it is no column. */
static void expect(Expectation *em, size_t target, Moments *moments) {
    const Levels *const levels = em->levels;
    const size_t columns = levels->columns;
    const Band covariance = moments->covariance;
    band_clear(covariance);
    memset(moments->mean, 0, columns * sizeof(double));
    size_t count = 0;
    for (size_t row = 0; row < levels->rows; row++) {
        if (target >= columns || levels->certainty[row * columns + target] > 0) {
            double *const x = em->block + count++ % BLOCK * columns;
            complete_row(em, row, x, covariance);
            dense_add_scaled(x, columns, 1, moments->mean);
            if (count % BLOCK == 0) {
                band_add_gram(covariance, em->block, BLOCK, 1);
            }
        }
    }
    band_add_gram(covariance, em->block, count % BLOCK, 1);
    moments->count = fmax((double)count, 1);
    band_add_gram(covariance, moments->mean, 1, -1 / moments->count);
    for (size_t j = 0; j < columns; j++) {
        moments->mean[j] = em->centre[j] + moments->mean[j] / moments->count;
        for (size_t k = 0; k < columns; k++) {
            band_row(covariance, j)[k] /= moments->count;
        }
        /* A column of equal values keeps the variance that was guessed for it. */
        double *const own = &band_row(covariance, j)[j];
        *own = *own < 1e-6 && (j == target || target >= columns) ? 1 : *own + 1e-8;
    }
}

/* Sets the mean and precision for the next step, and says how far the mean moved. */
static double maximize(Expectation *em) {
    const Band covariance = em->all.covariance;
    double change = 0;
    for (size_t j = 0; j < covariance.size; j++) {
        band_row(covariance, j)[j] *= 1 + em->imagined[j];
        change = fmax(change, fabs(em->all.mean[j] - em->centre[j]));
        em->centre[j] = em->all.mean[j];
    }
    band_factor(covariance);
    band_invert(covariance, em->precision);
    return change;
}

/* The ridge regression of a target on the columns that `row` knows; on all others if it is NULL. */
typedef struct {
    Band factor;   /* of X'X + penalty, per row */
    double *along; /* R'^-1 X'y */
    double unexplained;
    double log_determinant; /* of I + X'X / penalty */
} Ridge;

static bool is_predictor(const double *row, size_t target, size_t column) {
    return column != target && (row == NULL || !isnan(row[column]));
}

static Ridge solve_ridge(Band covariance, const double *row, size_t target, double penalty,
                         double *work) {
    const size_t columns = covariance.size;
    size_t size = 0;
    for (size_t j = 0; j < columns; j++) {
        size += is_predictor(row, target, j);
    }
    Ridge ridge = {band_over(work + columns, size), work};
    for (size_t j = 0, a = 0; j < columns; j++) {
        if (!is_predictor(row, target, j)) {
            continue;
        }
        const double *const with = band_row(covariance, j);
        for (size_t k = j, b = a; k < columns; k++) {
            if (is_predictor(row, target, k)) {
                band_row(ridge.factor, a)[b++] = with[k];
            }
        }
        band_row(ridge.factor, a)[a] += penalty;
        ridge.along[a++] = with[target];
    }
    band_factor(ridge.factor);
    band_forward(ridge.factor, ridge.along, 1);
    ridge.unexplained = fmax(
        band_row(covariance, target)[target] - dense_dot(ridge.along, ridge.along, size), 1e-12);
    for (size_t a = 0; row == NULL && a < size; a++) {
        const double pivot = band_row(ridge.factor, a)[a];
        ridge.log_determinant += math_log(pivot * pivot / penalty);
    }
    return ridge;
}

static double residual_df(const Moments *moments) {
    return fmax(moments->count - 1, 1);
}

/* The posterior mean of the penalty's logarithm. Its prior is the root of the share that it leaves
   unexplained: under a flat one, a few rows would be fitted exactly. */
static double choose_penalty(const Moments *moments, size_t target, double *work) {
    double evidence[PENALTIES];
    double highest = -INFINITY;
    for (size_t i = 0; i < PENALTIES; i++) {
        const double penalty = ldexp(LARGEST_PENALTY, -(int)i);
        const Ridge ridge = solve_ridge(moments->covariance, NULL, target, penalty, work);
        const double signal = (double)moments->covariance.size / (moments->count * penalty);
        evidence[i] = -0.5 * (ridge.log_determinant + math_log1p(signal) +
                              (moments->count - 1) * math_log(ridge.unexplained));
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
static double imagined_share(const Expectation *em, size_t column, double *work) {
    const Band covariance = em->all.covariance;
    const double penalty = choose_penalty(&em->all, column, work);
    const double unexplained = solve_ridge(covariance, NULL, column, penalty, work).unexplained;
    const double crowding = fmin((double)covariance.size / em->all.count, 2);
    return CAUTION * crowding * unexplained / band_row(covariance, column)[column];
}

size_t levels_room(const Levels *levels) {
    return levels->columns * (levels->columns + 2);
}

static Moments moments_create(size_t columns, Arena *arena) {
    return (Moments){ARENA_ARRAY(arena, double, columns), band_create(columns, columns, arena)};
}

bool levels_fit(Levels *levels, Arena *arena) {
    const size_t columns = levels->columns;
    levels->mean = ARENA_ARRAY(arena, double, columns);
    levels->sd = ARENA_ARRAY(arena, double, columns);
    levels->moments = ARENA_ARRAY(arena, Moments, levels->targets);
    for (size_t target = 0; !arena->failed && target < levels->targets; target++) {
        levels->moments[target] = moments_create(columns, arena);
    }
    Expectation em = {levels,
                      .all = moments_create(columns, arena),
                      .precision = band_create(columns, columns, arena),
                      .centre = ARENA_ARRAY(arena, double, columns),
                      .block = ARENA_ARRAY(arena, double, (BLOCK * columns)),
                      .certainty = ARENA_ARRAY(arena, double, columns),
                      .imagined = ARENA_ARRAY(arena, double, columns)};
    levels->tails = ARENA_ARRAY(arena, Tail, levels->targets);
    double *const work = ARENA_ARRAY(arena, double, levels_room(levels) + levels->rows);
    if (arena->failed) {
        return false;
    }
    for (size_t j = 0; j < columns; j++) {
        describe_column(levels, j);
        band_row(em.precision, j)[j] = 1;
    }
    double change = INFINITY;
    for (size_t step = 0; step < EM_STEPS && (step < PENALTY_STEPS || change > CONVERGED); step++) {
        expect(&em, columns, &em.all);
        for (size_t j = 0; step % PENALTY_STEPS == 0 && j < columns; j++) {
            em.imagined[j] = imagined_share(&em, j, work);
        }
        change = maximize(&em);
    }
    for (size_t target = 0; target < levels->targets; target++) {
        expect(&em, target, &levels->moments[target]);
        levels->moments[target].penalty = choose_penalty(&levels->moments[target], target, work);
        levels->tails[target] = find_tail(levels, target, work);
    }
    const bool ok = !em.holes.arena.failed;
    arena_free(&em.holes.arena);
    return ok;
}

void levels_draw_error(const Levels *levels, size_t target, Random *random, LevelError *drawn) {
    const double df = residual_df(&levels->moments[target]);
    drawn->spread = fmin(sqrt(df / (2 * random_gamma(random, df / 2))), MOST_SPREAD);
    drawn->intercept = random_normal(random);
    for (size_t j = 0; j < levels->columns; j++) {
        drawn->slopes[j] = random_normal(random);
    }
}

Student levels_marginal(const Levels *levels, size_t target) {
    const Moments *const moments = &levels->moments[target];
    return (Student){levels->mean[target] + levels->sd[target] * moments->mean[target],
                     levels->sd[target] * sqrt(band_row(moments->covariance, target)[target]),
                     residual_df(moments)};
}

Student levels_predict(const Levels *levels, const double *row, size_t target,
                       const LevelError *drawn, double *work) {
    const Moments *const moments = &levels->moments[target];
    const Ridge ridge =
        solve_ridge(moments->covariance, row, target, moments->penalty, work + levels->columns);
    const size_t size = ridge.factor.size;
    double *const at = work;
    for (size_t j = 0, a = 0; j < levels->columns; j++) {
        if (is_predictor(row, target, j)) {
            at[a++] = (row[j] - levels->mean[j]) / levels->sd[j] - moments->mean[j];
        }
    }
    band_forward(ridge.factor, at, 1);
    const double df = residual_df(moments);
    const double rows = df + 1;
    const double sd = levels->sd[target] * sqrt(ridge.unexplained * rows / df);
    const double mean = levels_marginal(levels, target).location +
                        levels->sd[target] * dense_dot(at, ridge.along, size);
    if (drawn == NULL) {
        const double scale = sd * sqrt(1 + (1 + dense_dot(at, at, size)) / rows);
        return temper((Student){mean, scale, df}, levels->tails[target]);
    }
    double error = drawn->intercept;
    for (size_t j = 0, a = 0; j < levels->columns; j++) {
        if (is_predictor(row, target, j)) {
            error += at[a++] * drawn->slopes[j];
        }
    }
    const double scale = sd * drawn->spread;
    return temper((Student){mean + scale * error / sqrt(rows), scale, INFINITY},
                  levels->tails[target]);
}
