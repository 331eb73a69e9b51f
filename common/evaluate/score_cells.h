/* The metrics of one replicate's masked cells. */
#ifndef LACUNA_EVALUATE_SCORE_CELLS_H
#define LACUNA_EVALUATE_SCORE_CELLS_H

#include "panel/values.h"

/* What is scored, and how. */
typedef struct {
    ValueColumns values;
    size_t *truth; /* the column of each value's */
    ColumnList by;
    const char *label; /* or NULL */
    double level;
} ScorePlan;

/* Starts a table of scores, with no rows: method and variable where they apply, the columns `by`,
   replicate, metric and value. */
bool scores_start(const ScorePlan *plan, const Header *input, Table *scores, Error *error);
/* Copies the rows that have a truth. */
bool score_select_masked(const ScorePlan *plan, Table *table, Table *masked, Error *error);
/* Adds the scores of a table. Of several draws, it holds only such rows, one draw after another. */
bool score_cells(const ScorePlan *plan, Table *masked, size_t draws, uint64_t replicate,
                 Table *scores, Error *error);

#endif
