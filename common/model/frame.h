/* The columns of a table that a formula names, as numbers and levels: R's model frame. */
#ifndef LACUNA_MODEL_FRAME_H
#define LACUNA_MODEL_FRAME_H

#include "frame/factor.h"
#include "model/formula.h"

#include <math.h>

/* A column of names or codes. */
typedef struct {
    Factor factor;
    uint32_t *level; /* of each row; NO_LEVEL where it is missing */
} Category;

/* NA is missing, except among two-letter codes, where it is Namibia. */
bool category_read(const Table *table, size_t column, Arena *arena, Category *category,
                   Error *error);
/* Clears keep[row] where the level is missing, and says how many rows that was. */
size_t category_drop_missing(const Category *category, bool *keep);

/* Numbers by row that stand in for a column, which the table need not have. */
typedef struct {
    const char *name;
    double *values;
} Supplied;

typedef struct {
    size_t column;     /* NO_COLUMN if it was supplied */
    double *values;    /* by row, before any logarithm; NULL for a factor */
    Category category; /* of a factor */
} FrameVariable;

typedef struct {
    const Formula *formula;
    const Table *table;
    FrameVariable *variables; /* one for each of the formula's; x and log(x) share their values */
} Frame;

static inline bool frame_is_missing(const FrameVariable *variable, size_t row) {
    return variable->values != NULL ? isnan(variable->values[row]) != 0
                                    : variable->category.level[row] == NO_LEVEL;
}

/* TRUE and FALSE read as 1 and 0. `supplied` may be NULL. */
bool frame_read(const Formula *formula, const Table *table, const Supplied *supplied,
                size_t supplied_count, Arena *arena, Frame *frame, Error *error);

/* For a caller that has read the outcome itself. */
bool frame_read_covariates(const Formula *formula, const Table *table, double *outcome,
                           Arena *arena, Frame *frame, Error *error);

/* Clears keep[row] where the variable is missing, and says how many rows that was. */
size_t frame_drop_missing(const Frame *frame, size_t variable, bool *keep);

/* Whether the column is written as R writes TRUE and FALSE. If so, fills values[row]. */
bool logical_read(const Table *table, size_t column, double *values);

#endif
