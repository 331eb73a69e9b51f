/* The active predictors of a LASSO path, held as an orthonormal basis of their span.

   A vector here is a combination of active predictors, in three parts: its values on the training
   rows, its values on the testing rows, and its coefficients. One operation updates all three, so
   predictions and coefficients need no triangular solve. */
#ifndef LACUNA_METHODS_LASSO_ACTIVE_H
#define LACUNA_METHODS_LASSO_ACTIVE_H

#include "methods/lasso/design.h"
#include "methods/lasso/lanes.h"

typedef struct {
    uint32_t index; /* in the design */
    double scale;   /* as in LassoColumn */
} LassoMember;

typedef struct {
    size_t count;
    size_t capacity;
    LassoMember *members;
    double *signs;     /* of their coefficients */
    double *exits;     /* the penalty at which each of those would reach 0 */
    size_t training;   /* rows */
    size_t testing_at; /* where the second part starts, in Lanes */
    size_t weights_at; /* and the third */
    size_t stride;     /* of the basis, in Lanes */
    Lanes *basis;      /* `count` vectors */
    Lanes *level;      /* the solution is level - penalty * slope */
    Lanes *slope;
    double level_square; /* their squared lengths on the training rows */
    double slope_square;
    Lanes *spare;
    double *products;
} LassoActive;

void lasso_active_allocate(size_t rows, size_t predictors, Arena *arena, LassoActive *active);
/* Empties the set, for the design's split. */
void lasso_active_start(const LassoDesign *design, LassoActive *active);
/* A turn's direction is valid until the next change. */
LassoTurn lasso_active_add(const LassoDesign *design, size_t index, LassoActive *active);
/* The largest penalty at which a coefficient reaches 0, or 0 if none does. */
double lasso_active_next_exit(LassoActive *active);
/* Removes the member that lasso_active_next_exit has just found. */
LassoTurn lasso_active_remove(LassoActive *active);

#endif
