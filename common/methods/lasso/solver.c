#include "methods/lasso/solver.h"

#include "base/vector.h"
#include "methods/lasso/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Errors that differ by less than this share are tied, and the larger penalty wins. */
static const double ERROR_TIE = 1e-12;

struct LassoWork {
    Arena arena;
    size_t most_rows;
    size_t most_predictors;
    LassoSolver solver;
    double *y; /* divided by `unit`, so that no square overflows */
    double unit;
    uint32_t *rows; /* behind `all` */
    LassoSplit all;
    LassoPath whole;
    uint32_t *fold_rows;
    LassoPath fold;
    double *left_out; /* y of the fold's testing rows */
    double *present;  /* 1 for those rows, 0 for the padding */
};

/* Over the rows left out so far, for each penalty. */
typedef struct {
    Lanes errors[LASSO_PENALTIES];
    Lanes squares[LASSO_PENALTIES];
} Sums;

LassoWork *lasso_work_create(void) {
    return calloc(1, sizeof(LassoWork));
}

void lasso_work_free(LassoWork *work) {
    if (work != NULL) {
        arena_free(&work->arena);
        free(work);
    }
}

static bool reserve(size_t rows, size_t predictors, LassoWork *work) {
    if (rows <= work->most_rows && predictors <= work->most_predictors) {
        return true;
    }
    Arena *const arena = &work->arena;
    arena_free(arena);
    rows += rows / 4;
    predictors += predictors / 4;
    const size_t width = lanes_for(rows);
    lasso_solver_allocate(rows, predictors, arena, &work->solver);
    work->y = ARENA_ARRAY(arena, double, rows);
    work->rows = ARENA_ARRAY(arena, uint32_t, rows);
    work->fold_rows = ARENA_ARRAY(arena, uint32_t, rows);
    work->whole.predictions = ARENA_ARRAY(arena, Lanes, LASSO_PENALTIES * width);
    work->fold.predictions = ARENA_ARRAY(arena, Lanes, LASSO_PENALTIES * width);
    work->left_out = ARENA_ARRAY(arena, double, LANES *width);
    work->present = ARENA_ARRAY(arena, double, LANES *width);
    work->most_rows = arena->failed ? 0 : rows;
    work->most_predictors = predictors;
    return !arena->failed;
}

static void load_response(const LassoProblem *problem, LassoWork *work) {
    size_t observed = 0;
    double largest = 0;
    for (uint32_t i = 0; i < problem->rows; i++) {
        if (!isnan(problem->y[i])) {
            work->rows[observed++] = i;
            largest = fmax(largest, fabs(problem->y[i]));
        }
    }
    work->all = (LassoSplit){work->rows, observed, 0};
    work->unit = largest > 0 ? ldexp(1, ilogb(largest)) : 1;
    for (uint32_t i = 0; i < problem->rows; i++) {
        work->y[i] = problem->y[i] / work->unit;
        if (isnan(problem->y[i])) {
            work->rows[observed + work->all.testing++] = i;
        }
    }
}

bool lasso_fit(const LassoProblem *problem, LassoCurve *curve, double *coefficients,
               LassoWork *work) {
    if (!reserve(problem->rows, problem->predictors, work)) {
        return false;
    }
    load_response(problem, work);
    work->solver.y = work->y;
    work->solver.predictors = problem->predictors;
    lasso_design_load(problem, work->all, &work->solver.design);

    const size_t coefficient_count = coefficients ? LASSO_PENALTIES * problem->predictors : 0;
    for (size_t i = 0; i < coefficient_count; i++) {
        coefficients[i] = 0;
    }
    work->whole.coefficients = coefficients;
    lasso_path_follow(work->all, 0, &work->whole, &work->solver);
    for (size_t i = 0; i < coefficient_count; i++) {
        coefficients[i] *= work->unit;
    }
    curve->length = work->whole.penalty[0] > 0 ? work->whole.length : 0;
    for (size_t i = 0; i < curve->length; i++) {
        curve->penalty[i] = work->whole.penalty[i] * work->unit;
    }
    return true;
}

static LassoSplit leave_out(const uint32_t *fold, size_t which, LassoWork *work) {
    const size_t observed = work->all.training;
    LassoSplit split = {work->fold_rows, 0, 0};
    for (size_t i = 0; i < observed; i++) {
        const bool out = fold[i] == which;
        work->fold_rows[out ? observed - 1 - split.testing : split.training] = work->rows[i];
        split.testing += out;
        split.training += !out;
    }
    for (size_t i = 0; i < lanes_for(split.testing) * LANES; i++) {
        work->present[i] = i < split.testing;
        work->left_out[i] = i < split.testing ? work->y[split.row[split.training + i]] : 0;
    }
    return split;
}

/* A fold has penalties of its own. As in glmnet, its predictions at those of the whole fit lie on
   straight lines between them, and stay level beyond their ends. */
VECTOR_CLONES static void add_errors(const LassoWork *work, Sums *sums) {
    const LassoPath *const fold = &work->fold;
    const Lanes *const y = (const Lanes *)work->left_out;
    const Lanes *const present = (const Lanes *)work->present;
    size_t below = 0;
    for (size_t place = 0; place < work->whole.length; place++) {
        const double penalty = work->whole.penalty[place];
        while (below + 1 < fold->length && fold->penalty[below] > penalty) {
            below++;
        }
        const bool between = below > 0 && fold->penalty[below] <= penalty;
        const size_t above = between ? below - 1 : below;
        const double share = between ? (penalty - fold->penalty[below]) /
                                           (fold->penalty[above] - fold->penalty[below])
                                     : 0;
        const Lanes *const low = fold->predictions + below * fold->width;
        const Lanes *const high = fold->predictions + above * fold->width;
        for (size_t at = 0; at < fold->width; at++) {
            Lanes error = (low[at] + share * (high[at] - low[at]) - y[at]) * present[at];
            for (size_t lane = 0; lane < LANES; lane++) {
                error[lane] = fabs(error[lane]);
            }
            sums->errors[place] += error;
            sums->squares[place] += error * error;
        }
    }
}

void lasso_validate(const uint32_t *fold, size_t folds, LassoCurve *curve, LassoWork *work) {
    Sums sums = {0};
    for (size_t which = 0; which < folds; which++) {
        lasso_path_follow(leave_out(fold, which, work), work->whole.penalty[curve->length - 1],
                          &work->fold, &work->solver);
        add_errors(work, &sums);
    }
    const double count = (double)work->all.training;
    for (size_t place = 0; place < curve->length; place++) {
        const double mean = lanes_sum(&sums.errors[place]) / count;
        const double variance = lanes_sum(&sums.squares[place]) / count - mean * mean;
        curve->error[place] = mean * work->unit;
        curve->error_se[place] = variance > 0 ? sqrt(variance / (count - 1)) * work->unit : 0;
    }
}

static size_t first_within(const LassoCurve *curve, double bound) {
    size_t place = 0;
    while (curve->error[place] > bound * (1 + ERROR_TIE)) {
        place++;
    }
    return place;
}

size_t lasso_choose(const LassoCurve *curve, LassoRule rule) {
    double least = INFINITY;
    for (size_t place = 0; place < curve->length; place++) {
        least = curve->error[place] < least ? curve->error[place] : least;
    }
    const size_t best = first_within(curve, least);
    return rule == LASSO_MIN ? best : first_within(curve, least + curve->error_se[best]);
}

void lasso_predict(size_t place, double *out, const LassoWork *work) {
    const double *const predictions =
        (const double *)(work->whole.predictions + place * work->whole.width);
    for (size_t i = 0; i < work->all.testing; i++) {
        out[work->rows[work->all.training + i]] = predictions[i] * work->unit;
    }
}
