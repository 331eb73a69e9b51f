#include "regress/fit/covariance.h"

#include "base/text.h"
#include "stats/blas.h"
#include "stats/dense.h"
#include "stats/gram.h"

#include <math.h>
#include <string.h>

enum { BLOCK_ROWS = GRAM_ROWS };

/* Vectors factor[i] times row first + i of the basis, to the last row. */
typedef struct {
    const Regression *fit;
    size_t first;
    const double *factor;
} Scores;

/* Adds `weight` times the outer products of `count` vectors, which are stored one after another. */
static void add_squares(const double *vectors, size_t count, size_t rank, double weight,
                        double *meat) {
    blas_syrk('U', 'N', rank, count, weight, vectors, rank, 1, meat, rank);
}

static void add_rows(Scores scores, double weight, double *block, double *meat) {
    const size_t rows = scores.fit->rows;
    const size_t rank = scores.fit->qr.rank;
    for (size_t first = scores.first; first < rows; first += BLOCK_ROWS) {
        const size_t count = rows - first < BLOCK_ROWS ? rows - first : BLOCK_ROWS;
        double squares[BLOCK_ROWS];
        for (size_t i = 0; i < count; i++) {
            const double factor = scores.factor[first - scores.first + i];
            squares[i] = weight * factor * factor;
        }
        regression_copy_basis(scores.fit, first, count, block);
        gram_add((Matrix){block, count, rank}, squares, meat);
    }
}

static void sum_groups(Scores scores, Clustering by, double *sums) {
    const size_t rows = scores.fit->rows;
    const size_t rank = scores.fit->qr.rank;
    memset(sums, 0, by.groups * rank * sizeof(double));
    for (size_t first = scores.first; first < rows; first += BLOCK_ROWS) {
        const size_t end = rows - first < BLOCK_ROWS ? rows : first + BLOCK_ROWS;
        for (size_t k = 0; k < rank; k++) {
            const double *const column = scores.fit->basis + k * rows;
            for (size_t i = first; i < end; i++) {
                sums[by.group[i] * rank + k] += scores.factor[i - scores.first] * column[i];
            }
        }
    }
}

/* Summing over members counts two rows once for each member that they share. So take away the rows
   of one pair, which share two, unless that pair is a member with itself. */
static void add_dyads(const Dependence *dependence, size_t rank, double weight, double *sums,
                      double *meat) {
    double *const by_member = sums + dependence->by[0].groups * rank;
    memset(by_member, 0, dependence->members * rank * sizeof(double));
    for (size_t group = 0; group < dependence->by[0].groups; group++) {
        const uint32_t *const member = dependence->member + 2 * group;
        double *const sum = sums + group * rank;
        dense_add_scaled(sum, rank, 1, by_member + member[0] * rank);
        if (member[0] == member[1]) {
            memset(sum, 0, rank * sizeof(double));
        }
        dense_add_scaled(sum, rank, 1, by_member + member[1] * rank);
    }
    add_squares(by_member, dependence->members, rank, weight, meat);
    add_squares(sums, dependence->by[0].groups, rank, -weight, meat);
}

static double allow_for_few(size_t units, bool corrected) {
    return corrected ? (double)units / (double)(units - 1) : 1;
}

/* Adds `weight` times the sum of s_i s_j' over all rows i and j that may be correlated. Two-way
   clusters count twice the rows that share both (Cameron, Gelbach and Miller 2011). If `corrected`,
   a sum over G independent units is raised by G / (G - 1). */
static void add_meat(Scores scores, const Dependence *dependence, double weight, bool corrected,
                     double *room, double *meat) {
    const size_t rank = scores.fit->qr.rank;
    if (dependence->kind == ERRORS_DYADIC) {
        sum_groups(scores, dependence->by[0], room);
        add_dyads(dependence, rank, weight, room, meat);
        return;
    }
    if (dependence->kind != ERRORS_CLUSTER) {
        add_rows(scores, weight * allow_for_few(scores.fit->rows, corrected), room, meat);
        return;
    }
    for (size_t way = 0; way < COUNT_OF(dependence->by) && dependence->by[way].groups > 0; way++) {
        const Clustering by = dependence->by[way];
        const double signed_weight = way < 2 ? weight : -weight;
        sum_groups(scores, by, room);
        add_squares(room, by.groups, rank, signed_weight * allow_for_few(by.groups, corrected),
                    meat);
    }
}

/* Were draw m the truth, the score would be off by u_m = sum_i weight_i move_im basis_i. The
   variance of u_m is the imputation's part of the score's. Take from it what the residuals show
   already, which is its part within rows that may be correlated. */
static void add_imputation(const Regression *fit, const Dependence *dependence,
                           const Uncertainty *uncertainty, double *factor, double *room,
                           double *shared) {
    const size_t rank = fit->qr.rank;
    const Scores scores = {fit, fit->rows - uncertainty->rows, factor};
    const double draws = (double)uncertainty->draws;
    const double weight = (1 + 1 / draws) / (draws - 1);
    const bool one_variance = !link_is_binary(fit->link) && dependence->kind == ERRORS_CLASSICAL;
    for (size_t draw = 0; draw < uncertainty->draws; draw++) {
        uncertainty_move(uncertainty, fit->coefficient, draw, 0, uncertainty->rows, factor);
        for (size_t i = 0; i < uncertainty->rows; i++) {
            factor[i] *= fit->weight[scores.first + i];
        }
        blas_gemv('T', uncertainty->rows, rank, 1, fit->basis + scores.first, fit->rows, factor, 0,
                  room);
        add_squares(room, 1, rank, weight, shared);
        if (!one_variance) {
            add_meat(scores, dependence, -weight, false, room, shared);
            continue;
        }
        const double squares = dense_dot(factor, factor, uncertainty->rows);
        for (size_t k = 0; k < rank; k++) {
            shared[k * rank + k] -= weight * squares / (double)fit->rows;
        }
    }
}

size_t dependence_units(const Dependence *dependence) {
    const size_t first = dependence->by[0].groups;
    const size_t second = dependence->by[1].groups;
    if (dependence->kind == ERRORS_DYADIC) {
        return dependence->members;
    }
    return second > 0 && second < first ? second : first;
}

static double degrees_of_freedom(const Regression *fit, const Dependence *dependence) {
    const size_t units = dependence_units(dependence);
    if (link_is_binary(fit->link)) {
        return INFINITY;
    }
    return (double)(units > 0 ? units - 1 : fit->rows - fit->qr.rank);
}

static double allow_for_coefficients(const Regression *fit, const Dependence *dependence) {
    if (link_is_binary(fit->link) || dependence->kind == ERRORS_DYADIC) {
        return 1;
    }
    return (double)(fit->rows - 1) / (double)(fit->rows - fit->qr.rank);
}

bool covariance_estimate(const Regression *fit, const Dependence *dependence,
                         const Uncertainty *uncertainty, Arena *arena, Covariance *covariance,
                         Error *error) {
    const size_t rank = fit->qr.rank;
    const size_t groups = dependence->by[0].groups + dependence->by[2].groups;
    *covariance = (Covariance){
        .fit = fit,
        .meat =
            dependence->kind != ERRORS_CLASSICAL ? ARENA_ARRAY(arena, double, (rank * rank)) : NULL,
        .shared = uncertainty->rows > 0 ? ARENA_ARRAY(arena, double, (rank * rank)) : NULL,
        .df = degrees_of_freedom(fit, dependence),
        .draws = uncertainty->draws,
        .work = ARENA_ARRAY(arena, double, 3 * rank)};
    double *const room =
        ARENA_ARRAY(arena, double, (BLOCK_ROWS + groups + dependence->members) * rank);
    double *const factor = ARENA_ARRAY(arena, double, uncertainty->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    if (covariance->meat != NULL) {
        add_meat((Scores){fit, 0, fit->score}, dependence, allow_for_coefficients(fit, dependence),
                 true, room, covariance->meat);
    }
    if (covariance->shared != NULL) {
        add_imputation(fit, dependence, uncertainty, factor, room, covariance->shared);
    }
    return true;
}

/* Sets `product` to the matrix times the vector, and gives the quadratic form. */
static double quadratic(const double *matrix, const double *vector, size_t rank, double *product) {
    symmetric_times(matrix, rank, vector, product);
    return dense_dot(vector, product, rank);
}

Spread covariance_along(const Covariance *covariance, const double *gradient) {
    const Regression *const fit = covariance->fit;
    const size_t rank = fit->qr.rank;
    double *const by_basis = covariance->work;
    double *const influence = by_basis + rank;
    double *const spare = influence + rank;
    regression_to_basis(fit, gradient, by_basis);
    quadratic(fit->bread, by_basis, rank, influence);
    const double own = covariance->meat != NULL
                           ? quadratic(covariance->meat, influence, rank, spare)
                           : fit->dispersion * quadratic(fit->information, influence, rank, spare);
    const double shared =
        covariance->shared != NULL ? quadratic(covariance->shared, influence, rank, spare) : 0;
    if (shared <= 0) {
        return (Spread){own, covariance->df};
    }
    /* Satterthwaite's degrees of freedom for the sum. */
    const double share = shared / (own + shared);
    return (Spread){own + shared, 1 / (share * share / (double)(covariance->draws - 1) +
                                       (1 - share) * (1 - share) / covariance->df)};
}

/* With the influence a_j of each coefficient on the score, the entries are a_i' M a_j. The part
   from the imputations counts for those coefficients whose variance it raises, as in
   covariance_along. */
bool covariance_matrix(const Covariance *covariance, double *matrix, Arena *arena, Error *error) {
    const Regression *const fit = covariance->fit;
    const size_t rank = fit->qr.rank;
    const size_t columns = fit->columns;
    double *const influence = ARENA_ARRAY(arena, double, (columns * rank));
    double *const unit = ARENA_ARRAY(arena, double, columns);
    bool *const raised = ARENA_ARRAY(arena, bool, columns);
    if (arena->failed) {
        return error_memory(error);
    }
    double *const own = covariance->work;
    double *const shared = own + rank;
    for (size_t j = 0; j < columns; j++) {
        double *const along = influence + j * rank;
        unit[j] = 1;
        regression_to_basis(fit, unit, own);
        unit[j] = 0;
        symmetric_times(fit->bread, rank, own, along);
        symmetric_times(covariance->meat != NULL ? covariance->meat : fit->information, rank, along,
                        own);
        raised[j] =
            covariance->shared != NULL && quadratic(covariance->shared, along, rank, shared) > 0;
        for (size_t i = 0; i <= j; i++) {
            double entry = dense_dot(influence + i * rank, own, rank) *
                           (covariance->meat != NULL ? 1 : fit->dispersion);
            if (raised[i] && raised[j]) {
                entry += dense_dot(influence + i * rank, shared, rank);
            }
            matrix[i * columns + j] = matrix[j * columns + i] = entry;
        }
    }
    return true;
}
