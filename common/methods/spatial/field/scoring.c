#include "methods/spatial/field/scoring.h"

#include "stats/dense.h"
#include "stats/elementary.h"

#include <string.h>

enum { SILL, NUGGET, RANGE, SMOOTHNESS, STRETCH, SHEAR, SAMPLING };

/* A large map settles the covariance with an even sample of its conditionals. */
enum { FEWEST_CONDITIONALS = 700, UNITS_PER_CONDITIONAL = 20, HALVINGS = 4 };

static const double PRIOR_SD[COVARIANCE_PARAMETERS] = {
    [SILL] = 1.5,    [NUGGET] = 1.5, [RANGE] = 1.2,   [SMOOTHNESS] = 1.5,
    [STRETCH] = 0.2, [SHEAR] = 0.4,  [SAMPLING] = 1.5};
static const double DIFFERENCE = 1e-2;
static const double LONGEST_STEP = 1.5;

static Covariance covariance_at(const double *theta, size_t parameters) {
    return (Covariance){.sill = math_exp(theta[SILL]),
                        .nugget = math_exp(theta[NUGGET]),
                        .range = math_exp(theta[RANGE]),
                        .smoothness = math_logistic(theta[SMOOTHNESS]),
                        .stretch = math_exp(theta[STRETCH]),
                        .shear = theta[SHEAR],
                        .sampling = parameters > SAMPLING ? math_exp(theta[SAMPLING]) : 0};
}

Covariance scoring_covariance(const Scoring *scoring) {
    return covariance_at(scoring->theta, scoring->parameters);
}

static bool thin(const Stencils *all, Arena *arena, Stencils *some, Error *error) {
    const size_t wanted = FEWEST_CONDITIONALS + all->count / UNITS_PER_CONDITIONAL;
    *some = *all;
    if (all->count <= wanted) {
        return true;
    }
    uint32_t *const target = ARENA_ARRAY(arena, uint32_t, wanted);
    *some =
        (Stencils){wanted, all->width, target, ARENA_ARRAY(arena, uint32_t, (wanted * all->width))};
    for (size_t i = 0; !arena->failed && i < wanted; i++) {
        const size_t from = i * all->count / wanted;
        target[i] = all->target[from];
        memcpy(some->source + i * all->width, all->source + from * all->width,
               all->width * sizeof(uint32_t));
    }
    return !arena->failed || error_memory(error);
}

bool scoring_create(const Ground *ground, const Stencils *earlier, Magnitudes magnitudes,
                    Arena *arena, Scoring *scoring, Error *error) {
    const double variance = math_log(magnitudes.variance);
    *scoring = (Scoring){.ground = ground,
                         .parameters = magnitudes.sampling ? SAMPLING + 1 : SAMPLING,
                         .centre = {[SILL] = variance - MATH_LN2,
                                    [NUGGET] = variance - 2 * MATH_LN2,
                                    [RANGE] = math_log(magnitudes.spread / 2),
                                    [SAMPLING] = variance - 2 * MATH_LN2}};
    memcpy(scoring->theta, scoring->centre, sizeof scoring->theta);
    Stencils used;
    if (!thin(earlier, arena, &used, error) ||
        !kriging_create(used, arena, &scoring->kriging, error)) {
        return false;
    }
    scoring->errors = ARENA_ARRAY(arena, double, 2 * (scoring->parameters + 1) * used.count);
    return !arena->failed || error_memory(error);
}

/* `errors` gets each conditional's error, and then its variance. */
static void condition(const Scoring *scoring, const double *theta, const double *residual,
                      double *errors) {
    const Kriging *const kriging = &scoring->kriging;
    const size_t count = kriging->stencils.count;
    const Covariance covariance = covariance_at(theta, scoring->parameters);
    kriging_solve(scoring->ground, &covariance, kriging);
    for (size_t i = 0; i < count; i++) {
        errors[i] = residual[kriging->stencils.target[i]] - kriging_predict(kriging, i, residual);
        errors[count + i] = kriging->variance[i];
    }
}

static double log_posterior(const Scoring *scoring, const double *theta, const double *errors) {
    const size_t count = scoring->kriging.stencils.count;
    double deviance = 0;
    for (size_t i = 0; i < count; i++) {
        deviance += errors[i] * errors[i] / errors[count + i] + math_log(errors[count + i]);
    }
    for (size_t j = 0; j < scoring->parameters; j++) {
        const double z = (theta[j] - scoring->centre[j]) / PRIOR_SD[j];
        deviance += z * z;
    }
    return -deviance / 2;
}

/* A conditional with the error e and the variance v has the information de de' / v + dv dv' / 2v^2.
   This leaves the two factors of it in `moved`, and gives the score. */
static double differentiate(const double *errors, size_t count, double *moved) {
    double score = 0;
    for (size_t i = 0; i < count; i++) {
        const double variance = errors[count + i];
        const double inverse_sd = 1 / sqrt(variance);
        const double z = errors[i] * inverse_sd;
        moved[i] = (moved[i] - errors[i]) * inverse_sd / DIFFERENCE;
        moved[count + i] = (moved[count + i] - variance) / (variance * MATH_SQRT2 * DIFFERENCE);
        score += (z * z - 1) * moved[count + i] / MATH_SQRT2 - z * moved[i];
    }
    return score;
}

static bool find_direction(const Scoring *scoring, const double *residual, double *direction) {
    const size_t size = scoring->parameters;
    const size_t count = scoring->kriging.stencils.count;
    double *const moved = scoring->errors + 2 * count;
    double information[COVARIANCE_PARAMETERS * COVARIANCE_PARAMETERS];
    for (size_t j = 0; j < size; j++) {
        double theta[COVARIANCE_PARAMETERS];
        memcpy(theta, scoring->theta, sizeof theta);
        theta[j] += DIFFERENCE;
        double *const own = moved + 2 * j * count;
        condition(scoring, theta, residual, own);
        const double prior = 1 / (PRIOR_SD[j] * PRIOR_SD[j]);
        direction[j] = differentiate(scoring->errors, count, own) -
                       prior * (scoring->theta[j] - scoring->centre[j]);
        for (size_t i = 0; i <= j; i++) {
            information[j * size + i] = dense_dot(moved + 2 * i * count, own, 2 * count);
        }
        information[j * size + j] += prior;
    }
    if (!dense_cholesky(information, size)) {
        return false;
    }
    dense_cholesky_solve(information, size, direction);
    return true;
}

double scoring_step(Scoring *scoring, const double *residual) {
    condition(scoring, scoring->theta, residual, scoring->errors);
    const double before = log_posterior(scoring, scoring->theta, scoring->errors);
    double direction[COVARIANCE_PARAMETERS] = {0};
    if (!find_direction(scoring, residual, direction)) {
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
        condition(scoring, theta, residual, scoring->errors);
        const double rise = log_posterior(scoring, theta, scoring->errors) - before;
        if (rise > 0) {
            memcpy(scoring->theta, theta, sizeof theta);
            return rise;
        }
        length /= 2;
    }
    return 0;
}
