#include "regress/fit/binary.h"

#include "regress/fit/likelihood.h"
#include "stats/blas.h"
#include "stats/dense.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 200,
    MOST_HALVINGS = 40,
    WARM_SHARE = 12,   /* a first fit takes one row in up to so many, */
    WARM_LEAST = 2000, /* and at least so many with each outcome */
    WARM_STEPS = 12,
    MOST_NAMED = 12
};

/* The decrement g' H^-1 g is the squared length of a step, in standard errors. */
static const double CONVERGED_DECREMENT = 1e-17;
static const double FLAT_DECREMENT = 1e-5;
static const double WARM_DECREMENT = 5;
static const double CONVERGED_MOVE = 1e-6;
static const double LEAST_PIVOT = 1e-5;
static const double NEGLIGIBLE = 1e-10;

typedef struct {
    Matrix x;
    const char *const *names;
    Likelihood likelihood;
    Regression *fit;
    Derivatives at; /* after factor_information, `information` is its Cholesky factor */
    double *position;
    double *step;
    double *index; /* room for a number for each row */
    double *move;  /* likewise */
    double decrement;
    Arena *arena;
} Newton;

static void set_coefficients(Newton *newton) {
    memset(newton->fit->coefficient, 0, newton->x.columns * sizeof(double));
    regression_advance(newton->fit, newton->position);
}

static bool evaluate(Newton *newton, Error *error) {
    set_coefficients(newton);
    return likelihood_evaluate(&newton->likelihood, newton->position, &newton->at, error);
}

/* False if the information is so near singular that the factor has few right digits. */
static bool factor_information(Newton *newton) {
    const size_t rank = newton->fit->qr.rank;
    double *const matrix = newton->at.information;
    double *const whole = newton->fit->information;
    memcpy(whole, matrix, rank * rank * sizeof(double));
    bool sound = lapack_potrf('U', rank, matrix, rank);
    for (size_t k = 0; sound && k < rank; k++) {
        sound = matrix[k * rank + k] * matrix[k * rank + k] > LEAST_PIVOT * whole[k * rank + k];
    }
    return sound;
}

static void solve_step(Newton *newton) {
    const size_t rank = newton->fit->qr.rank;
    memcpy(newton->step, newton->at.gradient, rank * sizeof(double));
    dense_cholesky_solve(newton->at.information, rank, newton->step);
    newton->decrement = dense_dot(newton->at.gradient, newton->step, rank);
}

static bool fail_to_converge(Error *error) {
    return error_set(error, "the likelihood did not converge to a maximum; look for columns that "
                            "nearly predict the outcome, or nearly repeat each other");
}

/* Rows far in the tails weigh nothing, and the others may then be nearly collinear in the basis.
   Take a new one, that is orthonormal under the present weights. */
static bool rebase(Newton *newton, Error *error) {
    Regression *const fit = newton->fit;
    const size_t rank = fit->qr.rank;
    for (size_t k = 0; k < rank; k++) {
        const double *const column = newton->x.cell + fit->qr.kept[k] * fit->rows;
        for (size_t i = 0; i < fit->rows; i++) {
            fit->basis[k * fit->rows + i] = sqrt(fit->weight[i]) * column[i];
        }
        newton->position[k] = fit->coefficient[fit->qr.kept[k]];
    }
    Qr weighted;
    if (!qr_factor((Matrix){fit->basis, fit->rows, rank}, NULL, newton->arena, &weighted, error)) {
        return false;
    }
    if (weighted.rank < rank) {
        return fail_to_converge(error);
    }
    fit->qr.r = weighted.r;
    regression_set_basis(newton->x, fit);
    blas_trmm('L', 'U', 'N', rank, 1, 1, weighted.r, rank, newton->position, rank);
    return evaluate(newton, error) && (factor_information(newton) || fail_to_converge(error));
}

/* Takes the step, halved until the likelihood does not fall by more than its rounding. */
static bool climb(Newton *newton, Error *error) {
    const size_t rank = newton->fit->qr.rank;
    const double floor = newton->at.loglik - 1e-11 * (1 + fabs(newton->at.loglik));
    dense_add_scaled(newton->step, rank, 1, newton->position);
    for (int halvings = 1; halvings <= MOST_HALVINGS; halvings++) {
        if (!evaluate(newton, error)) {
            return false;
        }
        if (newton->at.loglik >= floor) {
            return true;
        }
        dense_add_scaled(newton->step, rank, -ldexp(1, -halvings), newton->position);
    }
    return fail_to_converge(error);
}

static void apply_basis(const Regression *fit, const double *vector, double *out) {
    blas_gemv('N', fit->rows, fit->qr.rank, 1, fit->basis, fit->rows, vector, 0, out);
}

/* Whether no row's fit worsens along this change of the linear predictor. */
static bool separates(const Newton *newton, const double *change, double tolerance) {
    const size_t rows = newton->x.rows;
    double largest = 0;
    for (size_t i = 0; i < rows; i++) {
        largest = fmax(largest, fabs(change[i]));
    }
    for (size_t i = 0; i < rows; i++) {
        if ((2 * newton->likelihood.y[i] - 1) * change[i] < -tolerance * largest) {
            return false;
        }
    }
    return largest > 0;
}

static bool name_separation(Newton *newton, const double *direction, const double *change,
                            Error *error) {
    Regression *const fit = newton->fit;
    const size_t rows = fit->rows;
    memset(fit->coefficient, 0, fit->columns * sizeof(double));
    regression_advance(fit, direction);
    (void)error_set(error, "a combination of");
    const double least = 1e-5 * vector_length(change, rows);
    for (size_t j = 0, named = 0; j < fit->columns && named <= MOST_NAMED; j++) {
        const double length = vector_length(newton->x.cell + j * fit->rows, rows);
        if (fabs(fit->coefficient[j]) * length > least) {
            error_append(error, "%s %s", named > 0 ? "," : "",
                         named < MOST_NAMED ? newton->names[j] : "...");
            named++;
        }
    }
    error_append(error,
                 " predicts the outcome perfectly in some or all rows, so the likelihood has "
                 "no maximum; leave out one of these terms, or those rows");
    return false;
}

/* Where the likelihood is flat, either the predictions have stopped moving or they are on their
   way to infinity. */
static bool inspect_flat(Newton *newton, bool *converged, Error *error) {
    apply_basis(newton->fit, newton->position, newton->index);
    apply_basis(newton->fit, newton->step, newton->move);
    bool still = true;
    for (size_t i = 0; still && i < newton->x.rows; i++) {
        still = fabs(newton->move[i]) <= CONVERGED_MOVE * (1 + fabs(newton->index[i]));
    }
    *converged = still && newton->decrement < CONVERGED_DECREMENT;
    if (still) {
        return true;
    }
    if (separates(newton, newton->move, NEGLIGIBLE)) {
        return name_separation(newton, newton->step, newton->move, error);
    }
    return !separates(newton, newton->index, 0) ||
           name_separation(newton, newton->position, newton->index, error);
}

static bool maximise(Newton *newton, Error *error) {
    if (!evaluate(newton, error)) {
        return false;
    }
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        if (!factor_information(newton) && !rebase(newton, error)) {
            return false;
        }
        solve_step(newton);
        bool converged = false;
        if (newton->decrement < FLAT_DECREMENT && !inspect_flat(newton, &converged, error)) {
            return false;
        }
        if (converged) {
            dense_add_scaled(newton->step, newton->fit->qr.rank, 1, newton->position);
            set_coefficients(newton);
            return true;
        }
        if (!climb(newton, error)) {
            return false;
        }
    }
    return fail_to_converge(error);
}

/* Copies every so many rows of each outcome, and their basis, into `sample`. A rare outcome, which
   holds most of the information, keeps all its rows. False if that would save little. */
static bool take_sample(const Newton *newton, Arena *arena, Likelihood *sample) {
    const Regression *const fit = newton->fit;
    const double *const y = newton->likelihood.y;
    const size_t events = (size_t)dense_sum(y, fit->rows);
    const size_t count[] = {fit->rows - events, events};
    size_t room = 0;
    size_t stride[2];
    for (size_t outcome = 0; outcome < 2; outcome++) {
        stride[outcome] = (size_t)fmax(1, fmin(WARM_SHARE, (double)count[outcome] / WARM_LEAST));
        sample->copies[outcome] = (double)stride[outcome];
        room += count[outcome] / stride[outcome];
    }
    if (4 * room > fit->rows) {
        return false;
    }
    double *const basis = ARENA_ARRAY(arena, double, (room * fit->qr.rank));
    double *const outcomes = ARENA_ARRAY(arena, double, room);
    size_t waited[] = {0, 0};
    for (size_t i = 0, taken = 0; !arena->failed && i < fit->rows; i++) {
        const size_t outcome = y[i] != 0;
        if (++waited[outcome] == stride[outcome]) {
            waited[outcome] = 0;
            for (size_t k = 0; k < fit->qr.rank; k++) {
                basis[k * room + taken] = fit->basis[k * fit->rows + i];
            }
            outcomes[taken++] = y[i];
        }
    }
    sample->fit->rows = room;
    sample->fit->basis = basis;
    sample->y = outcomes;
    return !arena->failed;
}

/* The first steps, on a sample. If they go astray, start from 0 after all. */
static void warm_up(const Newton *newton) {
    static const Uncertainty certain = {0};
    Arena arena = {0};
    Error ignored;
    Regression small = *newton->fit;
    Newton warm = *newton;
    warm.fit = &small;
    warm.likelihood = (Likelihood){.fit = &small, .uncertainty = &certain};
    warm.decrement = INFINITY;
    bool ok = take_sample(newton, &arena, &warm.likelihood) && evaluate(&warm, &ignored);
    for (int steps = 0; ok && warm.decrement > WARM_DECREMENT; steps++) {
        ok = steps < WARM_STEPS && factor_information(&warm);
        if (ok) {
            solve_step(&warm);
            ok = climb(&warm, &ignored);
        }
    }
    if (!ok) {
        memset(newton->position, 0, small.qr.rank * sizeof(double));
    }
    arena_free(&arena);
}

static void invert_information(const Newton *newton) {
    Regression *const fit = newton->fit;
    const size_t rank = fit->qr.rank;
    memcpy(fit->bread, newton->at.information, rank * rank * sizeof(double));
    lapack_potri('U', rank, fit->bread, rank);
    fit->loglik = newton->at.loglik;
}

bool binary_fit(const Link *link, Matrix x, const double *y, const Uncertainty *uncertainty,
                const char *const *names, Arena *arena, Regression *fit, Error *error) {
    *fit = (Regression){.link = link, .dispersion = 1};
    Newton newton = {.x = x,
                     .names = names,
                     .likelihood = {fit, y, uncertainty, {1, 1}},
                     .fit = fit,
                     .position = ARENA_ARRAY(arena, double, x.columns),
                     .step = ARENA_ARRAY(arena, double, x.columns),
                     .index = ARENA_ARRAY(arena, double, x.rows),
                     .move = ARENA_ARRAY(arena, double, x.rows),
                     .arena = arena};
    if (!qr_factor(x, NULL, arena, &fit->qr, error) || !regression_create(x, arena, fit, error) ||
        !derivatives_create(fit->qr.rank, arena, &newton.at, error)) {
        return false;
    }
    regression_set_basis(x, fit);
    warm_up(&newton);
    if (!maximise(&newton, error)) {
        return false;
    }
    invert_information(&newton);
    newton.likelihood.settles = true;
    return uncertainty->rows == 0 ||
           (evaluate(&newton, error) &&
            regression_allow_for_draws(fit, uncertainty, newton.at.lost, arena, error));
}
