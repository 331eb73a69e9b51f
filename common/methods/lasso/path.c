#include "methods/lasso/path.h"

#include "base/vector.h"
#include "stats/elementary.h"

#include <math.h>

/* glmnet's defaults: lambda.min.ratio, and mnlam, fdev and devmax of glmnet.control. */
static const double LAST_SHARE_TALL = 1e-4;
static const double LAST_SHARE_WIDE = 1e-2;
enum { LEAST_LENGTH = 5 };
static const double LEAST_GAIN = 1e-5;
static const double MOST_EXPLAINED = 0.999;

/* Paths take a few changes for each possible member. Should rounding ever make one go in circles,
   it ends at the last penalty that it reached, like one that stops early. */
enum { CHANGES_PER_MEMBER = 100 };

/* A path under way. Its own penalties are for a response and predictors of length 1. */
typedef struct {
    double mean;   /* of y */
    double length; /* of y, centred */
    const double *grid;
    double first;
    double unit;      /* of glmnet's penalties */
    double explained; /* R squared at the last penalty of the grid */
    double enough;
} Progress;

void lasso_solver_allocate(size_t rows, size_t predictors, Arena *arena, LassoSolver *solver) {
    lasso_design_allocate(rows, predictors, arena, &solver->design);
    lasso_active_allocate(rows, predictors, arena, &solver->active);
    solver->response = ARENA_ARRAY(arena, double, rows);
    for (size_t i = 0; i < LASSO_PENALTIES; i++) {
        const double along = (double)i / (LASSO_PENALTIES - 1);
        solver->grids[false][i] = math_pow(LAST_SHARE_TALL, along);
        solver->grids[true][i] = math_pow(LAST_SHARE_WIDE, along);
    }
}

/* A constant becomes exactly 0. */
static void standardise_response(LassoSplit split, Progress *progress, LassoSolver *solver) {
    double *const response = solver->response;
    const double origin = solver->y[split.row[0]];
    double sum = 0;
    for (size_t i = 0; i < split.training; i++) {
        response[i] = solver->y[split.row[i]] - origin;
        sum += response[i];
    }
    const double shift = sum / (double)split.training;
    double squares = 0;
    for (size_t i = 0; i < split.training; i++) {
        response[i] -= shift;
        squares += response[i] * response[i];
    }
    progress->mean = origin + shift;
    progress->length = sqrt(squares);
    const double scale = squares > 0 ? 1 / progress->length : 0;
    for (size_t i = 0; i < split.training; i++) {
        response[i] *= scale;
    }
}

static void record_coefficients(const LassoSolver *solver, double penalty, double length,
                                double *coefficients) {
    const LassoActive *const active = &solver->active;
    const double *const level = (const double *)(active->level + active->weights_at);
    const double *const slope = (const double *)(active->slope + active->weights_at);
    for (size_t i = 0; i < active->count; i++) {
        const LassoMember member = active->members[i];
        coefficients[solver->design.source[member.index]] =
            (level[i] - penalty * slope[i]) * member.scale * length;
    }
}

/* Reads off the grid's penalties down to `lowest`. False once the path has ended. */
ALWAYS_INLINE bool record_down_to(double lowest, const LassoSolver *solver, Progress *progress,
                                  LassoPath *path) {
    const LassoActive *const active = &solver->active;
    const Lanes *const level = active->level + active->testing_at;
    const Lanes *const slope = active->slope + active->testing_at;
    while (progress->first * progress->grid[path->length] >= lowest) {
        const size_t place = path->length++;
        const double penalty = progress->first * progress->grid[place];
        path->penalty[place] = penalty * progress->unit;
        for (size_t at = 0; at < path->width; at++) {
            path->predictions[place * path->width + at] =
                progress->mean + progress->length * (level[at] - penalty * slope[at]);
        }
        if (path->coefficients != NULL) {
            record_coefficients(solver, penalty, progress->length,
                                path->coefficients + place * solver->predictors);
        }
        const double explained = active->level_square - penalty * penalty * active->slope_square;
        const bool settled =
            explained - progress->explained < LEAST_GAIN * explained || explained > MOST_EXPLAINED;
        progress->explained = explained;
        if ((settled && path->length >= LEAST_LENGTH) || path->length == LASSO_PENALTIES ||
            path->penalty[place] <= progress->enough) {
            return false;
        }
    }
    return true;
}

VECTOR_CLONES void lasso_path_follow(LassoSplit split, double enough, LassoPath *path,
                                     LassoSolver *solver) {
    LassoDesign *const design = &solver->design;
    LassoActive *const active = &solver->active;
    Progress progress = {.grid = solver->grids[split.training < solver->predictors],
                         .enough = enough};
    standardise_response(split, &progress, solver);
    LassoEntry entry = lasso_design_start(split, solver->response, design);
    lasso_active_start(design, active);
    progress.first = entry.penalty;
    progress.unit = progress.length / sqrt((double)split.training);
    path->length = 0;
    path->width = lanes_for(split.testing);

    double penalty = entry.penalty;
    for (size_t change = 0; change <= CHANGES_PER_MEMBER * active->capacity; change++) {
        const double departure = lasso_active_next_exit(active);
        const bool enters = entry.penalty > departure && active->count < active->capacity;
        const double next = enters ? entry.penalty : departure;
        penalty = next < penalty ? next : penalty;
        if (!record_down_to(penalty, solver, &progress, path)) {
            return;
        }
        const LassoTurn turn =
            enters ? lasso_active_add(design, entry.index, active) : lasso_active_remove(active);
        entry = lasso_design_turn(&turn, penalty, design);
    }
}
