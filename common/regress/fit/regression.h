/* What binary and linear fits have in common. They work on a basis X R^-1 of the kept columns,
   which is well conditioned however X is scaled. */
#ifndef LACUNA_REGRESS_FIT_REGRESSION_H
#define LACUNA_REGRESS_FIT_REGRESSION_H

#include "regress/fit/link.h"
#include "stats/least_squares.h"

enum { UNCERTAIN_MOST_COLUMNS = 64 };

/* Regressors that are known only through draws. X holds their means; the rows in doubt are its
   last ones. With no rows, all is known. */
typedef struct {
    size_t rows;
    size_t draws;
    size_t columns;
    size_t column[UNCERTAIN_MOST_COLUMNS]; /* of X */
    double *deviation; /* from the mean: [(k * draws + draw) * rows + row] for column[k] */
} Uncertainty;

static inline double *uncertainty_deviation(const Uncertainty *uncertainty, size_t k, size_t draw) {
    return uncertainty->deviation + (k * uncertainty->draws + draw) * uncertainty->rows;
}

/* How far a draw moves the linear predictor of `count` rows in doubt, from `first` on. */
void uncertainty_move(const Uncertainty *uncertainty, const double *coefficient, size_t draw,
                      size_t first, size_t count, double *move);

typedef struct {
    const Link *link;
    size_t rows;
    size_t columns;
    Qr qr;
    double *inverse;     /* R^-1 */
    double *basis;       /* rows by rank */
    double *coefficient; /* of each column of X; 0 where it was dropped */
    double *score;       /* of each row: its log-likelihood's slope along the linear predictor */
    double *weight;      /* likewise, minus the curvature */
    double *information; /* basis' diag(weight) basis; its upper triangle */
    double *bread;       /* the inverse of minus the score's derivative; likewise */
    double dispersion;   /* the information times this is the score's classical covariance */
    double loglik;
} Regression;

/* Allocates the arrays, given `qr`. */
bool regression_create(Matrix x, Arena *arena, Regression *fit, Error *error);
/* Sets `inverse` and `basis` from `qr`. */
void regression_set_basis(Matrix x, Regression *fit);
/* Copies some rows of the basis into a matrix of their own. */
void regression_copy_basis(const Regression *fit, size_t first, size_t count, double *block);
/* A derivative with respect to the columns of X becomes one with respect to the basis. */
void regression_to_basis(const Regression *fit, const double *by_column, double *by_basis);
/* Adds R^-1 `step` to the coefficients. */
void regression_advance(Regression *fit, const double *step);
/* The mean of M draws is off by noise of variance S / M, which passes for information and
   attenuates the coefficients. Takes it out of the bread, and adds the step bread * `lost`, where
   `lost` is what the noise cost the score; NULL means S b / M, as in least squares. */
bool regression_allow_for_draws(Regression *fit, const Uncertainty *uncertainty, const double *lost,
                                Arena *arena, Error *error);

/* Least squares. Regressing on the means of draws is regression calibration. */
bool regression_fit_linear(Matrix x, const double *y, const Uncertainty *uncertainty, Arena *arena,
                           Regression *fit, Error *error);

/* out = A x, for a symmetric A that is given by its upper triangle. */
void symmetric_times(const double *matrix, size_t size, const double *x, double *out);

/* X b. Rows that are equal give equal bits, which ties in a ranking need. */
void linear_predictor(Matrix x, const double *coefficient, size_t first, size_t count, double *out);

#endif
