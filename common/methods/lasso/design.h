/* The predictors' side of the LASSO path: all the work that grows with their number.

   Predictors z and the response are centred and of length 1 on the training rows. While the active
   set stays the same, z's correlation with the residual is `level + penalty * slope`, and z enters
   when that reaches the penalty in size. */
#ifndef LACUNA_METHODS_LASSO_DESIGN_H
#define LACUNA_METHODS_LASSO_DESIGN_H

#include "base/arena.h"
#include "methods/lasso/solver.h"

/* The rows of one fit: the training rows, then those to predict. */
typedef struct {
    const uint32_t *row;
    size_t training;
    size_t testing;
} LassoSplit;

typedef struct LassoTile LassoTile;
typedef struct LassoTileRow LassoTileRow;

typedef struct {
    size_t rows;
    size_t count;     /* of predictors that vary where y is observed; others are left out */
    uint32_t *source; /* the place of each in the problem */
    size_t tile_count;
    LassoTile *tiles;
    LassoTileRow *values;  /* by tile, then by row of the problem */
    LassoTileRow *shifted; /* by tile, then by row of the split, less the first training row */
    LassoSplit split;
} LassoDesign;

/* The next predictor to enter, as the penalty falls. A penalty of 0 means none. */
typedef struct {
    double penalty;
    size_t index;
} LassoEntry;

/* A unit vector on the training rows joins the span of the active predictors, or leaves it. The
   levels fall by `level` times each predictor's product with it; the slopes rise likewise. */
typedef struct {
    const double *direction;
    double level;
    double slope;
} LassoTurn;

typedef struct {
    double level;
    double slope;
    double scale; /* z is the centred predictor times this */
} LassoColumn;

void lasso_design_allocate(size_t rows, size_t predictors, Arena *arena, LassoDesign *design);
/* `all` trains on every observed row. */
void lasso_design_load(const LassoProblem *problem, LassoSplit all, LassoDesign *design);
/* Starts a fit with nothing active. `y` is by training row. Gives the first predictor to enter. */
LassoEntry lasso_design_start(LassoSplit split, const double *y, LassoDesign *design);
/* Gives the next predictor to enter, at `penalty` or below. */
LassoEntry lasso_design_turn(const LassoTurn *turn, double penalty, LassoDesign *design);
/* Writes z for the two kinds of rows. */
LassoColumn lasso_design_column(const LassoDesign *design, size_t index, double *training,
                                double *testing);

#endif
