/* The design matrix of a formula on some rows of a frame. Matrices are stored by column. */
#ifndef LACUNA_MODEL_DESIGN_H
#define LACUNA_MODEL_DESIGN_H

#include "model/frame.h"

enum { DESIGN_MOST_COLUMNS = 2500, DESIGN_MOST_CELLS = 250000000 };

/* Rows of a table, in the order that they are to have in a matrix. */
typedef struct {
    const uint32_t *index;
    size_t count;
} Rows;

/* A term, with a level for each of its factors. The constant is the term of order 0. */
typedef struct {
    Term term;
    uint32_t level[FORMULA_MOST_ORDER];
} DesignColumn;

typedef struct {
    const Frame *frame;
    size_t rows;
    size_t columns;
    DesignColumn *column;
    const char **names; /* as in R, such as factor(g)2:x; the constant comes first, as _cons */
    double *x;          /* x[column * rows + row]; NAN where a variable is missing */
    double *y;          /* likewise */
    double *offset;     /* likewise; NULL if the formula has none */
} Design;

/* A factor gets a column for each level in these rows, less the first where R would leave it out.
   A NULL rows.index means rows 0 to count - 1. The logarithm of a number out of its range is an
   error. */
bool design_build(const Frame *frame, Rows rows, Arena *arena, Design *design, Error *error);

/* A counterfactual, applied to every variable that reads the same column as `variable`. */
typedef struct {
    enum { CHANGE_NONE, CHANGE_SLOPE, CHANGE_LEVEL } kind;
    size_t variable;
    uint32_t level;
} Change;

/* One column on any rows, from the frame's present values: as it is, its derivative with respect
   to a column of numbers, or with a factor set to one level. */
void design_evaluate(const Design *design, size_t column, Rows rows, Change change, double *out);
/* Whether the column changes with the variable. */
bool design_depends(const Design *design, size_t column, size_t variable);

#endif
