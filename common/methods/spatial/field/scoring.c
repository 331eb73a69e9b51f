#include "methods/spatial/field/scoring.h"

#include "stats/dense.h"
#include "stats/elementary.h"

#include <string.h>

/* A large map settles the covariance with an even sample of its conditionals. */
enum { FEWEST_CONDITIONALS = 700, UNITS_PER_CONDITIONAL = 20, HALVINGS = 4 };

static const double PRIOR_SD[COVARIANCE_PARAMETERS] = {
    [BY_SILL] = 1.5,    [BY_NUGGET] = 1.5, [BY_RANGE] = 1.2,   [BY_SMOOTHNESS] = 1.5,
    [BY_STRETCH] = 0.2, [BY_SHEAR] = 0.4,  [BY_SAMPLING] = 1.5};
static const double LONGEST_STEP = 1.5;

static Covariance covariance_at(const double *theta, size_t parameters) {
    return (Covariance){.sill = math_exp(theta[BY_SILL]),
                        .nugget = math_exp(theta[BY_NUGGET]),
                        .range = math_exp(theta[BY_RANGE]),
                        .smoothness = math_logistic(theta[BY_SMOOTHNESS]),
                        .stretch = math_exp(theta[BY_STRETCH]),
                        .shear = theta[BY_SHEAR],
                        .sampling = parameters > BY_SAMPLING ? math_exp(theta[BY_SAMPLING]) : 0};
}

Covariance scoring_covariance(const Scoring *scoring) {
    return covariance_at(scoring->theta, scoring->parameters);
}

static bool thin(Arena *arena, Kriging *kriging, Error *error) {
    const Stencils all = kriging->stencils;
    const size_t wanted = FEWEST_CONDITIONALS + all.count / UNITS_PER_CONDITIONAL;
    if (all.count <= wanted) {
        return true;
    }
    uint32_t *const target = ARENA_ARRAY(arena, uint32_t, wanted);
    const Stencils some = {wanted, all.width, target,
                           ARENA_ARRAY(arena, uint32_t, (wanted * all.width))};
    for (size_t i = 0; !arena->failed && i < wanted; i++) {
        const size_t from = i * all.count / wanted;
        target[i] = all.target[from];
        memcpy(some.source + i * all.width, all.source + from * all.width,
               all.width * sizeof(uint32_t));
    }
    return kriging_create(some, arena, kriging, error);
}

static void solve_at(const Scoring *scoring, const double *theta, const Kriging *kriging) {
    const Covariance covariance = covariance_at(theta, scoring->parameters);
    kriging_solve(scoring->ground, &covariance, kriging);
}

bool scoring_create(const Ground *ground, const Kriging *earlier, Magnitudes magnitudes,
                    Arena *arena, Scoring *scoring, Error *error) {
    const double variance = math_log(magnitudes.variance);
    *scoring = (Scoring){.ground = ground,
                         .all = *earlier,
                         .kriging = *earlier,
                         .parameters = magnitudes.sampling ? BY_SAMPLING + 1 : BY_SAMPLING,
                         .centre = {[BY_SILL] = variance - MATH_LN2,
                                    [BY_NUGGET] = variance - 2 * MATH_LN2,
                                    [BY_RANGE] = math_log(magnitudes.spread / 2),
                                    [BY_SAMPLING] = variance - 2 * MATH_LN2}};
    memcpy(scoring->theta, scoring->centre, sizeof scoring->theta);
    if (!thin(arena, &scoring->kriging, error)) {
        return false;
    }
    const size_t count = scoring->kriging.stencils.count;
    scoring->errors = ARENA_ARRAY(arena, double, count);
    scoring->slopes = ARENA_ARRAY(arena, double, 2 * count * COVARIANCE_PARAMETERS);
    solve_at(scoring, scoring->theta, earlier);
    return !arena->failed || error_memory(error);
}

/* Of the kriging as it is solved. This leaves each conditional's error in `errors`. */
static double log_posterior(const Scoring *scoring, const double *theta, const double *residual) {
    const Kriging *const kriging = &scoring->kriging;
    double deviance = 0;
    for (size_t i = 0; i < kriging->stencils.count; i++) {
        const double miss = scoring->errors[i] =
            residual[kriging->stencils.target[i]] - kriging_predict(kriging, i, residual);
        deviance += miss * miss / kriging->variance[i] + math_log(kriging->variance[i]);
    }
    for (size_t j = 0; j < scoring->parameters; j++) {
        const double z = (theta[j] - scoring->centre[j]) / PRIOR_SD[j];
        deviance += z * z;
    }
    return -deviance / 2;
}

/* A conditional with the error e and the variance v has the information de de' / v + dv dv' / 2v^2.
   This turns the slopes into the two factors of it, and adds up the score. */
static void weigh_slopes(const Scoring *scoring, double *score) {
    const size_t count = scoring->kriging.stencils.count;
    for (size_t i = 0; i < count; i++) {
        const double inverse_sd = 1 / sqrt(scoring->kriging.variance[i]);
        const double z = scoring->errors[i] * inverse_sd;
        for (size_t j = 0; j < scoring->parameters; j++) {
            double *const slope = scoring->slopes + 2 * j * count + i;
            slope[0] *= inverse_sd;
            slope[count] *= inverse_sd * inverse_sd / MATH_SQRT2;
            score[j] += (z * z - 1) / MATH_SQRT2 * slope[count] - z * slope[0];
        }
    }
}

static bool find_direction(Scoring *scoring, double *direction) {
    const size_t size = scoring->parameters;
    const size_t count = scoring->kriging.stencils.count;
    const double *const moved = scoring->slopes;
    double information[COVARIANCE_PARAMETERS * COVARIANCE_PARAMETERS];
    weigh_slopes(scoring, direction);
    for (size_t j = 0; j < size; j++) {
        const double *const own = moved + 2 * j * count;
        const double prior = 1 / (PRIOR_SD[j] * PRIOR_SD[j]);
        direction[j] -= prior * (scoring->theta[j] - scoring->centre[j]);
        for (size_t i = 0; i <= j; i++) {
            information[j * size + i] = dense_dot(moved + 2 * i * count, own, 2 * count);
        }
        information[j * size + j] += prior;
    }
    if (!dense_cholesky(information, size)) {
        return false;
    }
    dense_cholesky_solve(information, size, direction);
    dense_cholesky_invert(information, size);
    scoring->sill_doubt = information[BY_SILL * size + BY_SILL];
    return true;
}

static double climb(Scoring *scoring, const double *residual) {
    const Covariance covariance = scoring_covariance(scoring);
    kriging_differentiate(scoring->ground, &covariance, &scoring->kriging, residual,
                          scoring->slopes);
    const double before = log_posterior(scoring, scoring->theta, residual);
    double direction[COVARIANCE_PARAMETERS] = {0};
    if (!find_direction(scoring, direction)) {
        return 0;
    }
    double longest = LONGEST_STEP;
    for (size_t j = 0; j < scoring->parameters; j++) {
        longest = fmax(longest, fabs(direction[j]));
    }
    double length = LONGEST_STEP / longest;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double theta[COVARIANCE_PARAMETERS];
        for (size_t j = 0; j < COVARIANCE_PARAMETERS; j++) {
            theta[j] = scoring->theta[j] + length * direction[j];
        }
        solve_at(scoring, theta, &scoring->kriging);
        const double rise = log_posterior(scoring, theta, residual) - before;
        if (rise > 0) {
            memcpy(scoring->theta, theta, sizeof theta);
            return rise;
        }
        length /= 2;
    }
    return 0;
}

double scoring_step(Scoring *scoring, const double *residual) {
    const double rise = climb(scoring, residual);
    if (rise == 0 || scoring->kriging.weight != scoring->all.weight) {
        solve_at(scoring, scoring->theta, &scoring->all);
    }
    return rise;
}
