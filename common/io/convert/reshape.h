/* Tables made from tables. Call table_free on the result whether or not these succeed. */
#ifndef LACUNA_IO_CONVERT_RESHAPE_H
#define LACUNA_IO_CONVERT_RESHAPE_H

#include "call/run.h"
#include "io/import/dataset.h"

/* Writes every number as the stream does: 1234.5 for 1.234,5, and nothing for NA. A key that is
   named stays as it is. */
bool reshape_restyle(Table *table, ColumnNames names, Error *error);

/* A row for each column named after a time: 1990, X1990, "1990 [YR1990]" or 2020M01. Several stems,
   as in pop1990 and gdp1990, give a column each. */
bool reshape_long(const Table *wide, ColumnNames names, Dataset *panel, Error *error);

/* A row for each unit in each period from the first to the last, sorted. An added row holds its key
   and whatever text is constant within every unit, such as a name; never a number. The result
   shares the table's header. */
bool reshape_complete(const Table *table, ColumnNames names, Table *panel, Error *error);

typedef enum { STACK_NONE = -1, STACK_STATA, STACK_MICE } StackStyle;

/* The draws as imputations 1 to M, beneath an imputation 0 in which what was imputed is missing:
   the long form of Stata's `mi import flong` and of mice::as.mids. */
bool reshape_stack(const Table *draws, ColumnNames names, StackStyle style, Dataset *stack,
                   Error *error);

/* The column gdp, if this one is gdp_status; otherwise NO_COLUMN. */
size_t status_subject(const Header *header, size_t column);

#endif
