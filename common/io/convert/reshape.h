/* Tables made from tables. Call table_free on the result whether or not these succeed. */
#ifndef LACUNA_IO_CONVERT_RESHAPE_H
#define LACUNA_IO_CONVERT_RESHAPE_H

#include "call/run.h"
#include "io/import/dataset.h"

/* Every number as the stream writes it: 1234.5 for 1.234,5, and nothing for NA. If they all are
   already, the result has no header. */
bool reshape_restyle(const Table *table, Dataset *plain, Error *error);

/* A row for each column named after a year: 1990, X1990 or "1990 [YR1990]". Several stems, as in
   pop1990 and gdp1990, give a column each. */
bool reshape_long(const Table *wide, ColumnNames names, Dataset *panel, Error *error);

/* A row for each unit in each year from the first to the last, sorted. An added row holds its key
   and whatever text is constant within every unit, such as a name; never a number. */
bool reshape_complete(const Table *table, ColumnNames names, Dataset *panel, Error *error);

typedef enum { STACK_NONE = -1, STACK_STATA, STACK_MICE } StackStyle;

/* The draws as imputations 1 to M, beneath an imputation 0 in which what was imputed is missing:
   the long form of Stata's `mi import flong` and of mice::as.mids. */
bool reshape_stack(const Table *draws, ColumnNames names, StackStyle style, Dataset *stack,
                   Error *error);

#endif
