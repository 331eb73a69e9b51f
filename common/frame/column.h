/* A column of numbers, in whichever style its author wrote them. */
#ifndef LACUNA_FRAME_COLUMN_H
#define LACUNA_FRAME_COLUMN_H

#include "frame/range.h"
#include "frame/styled.h"
#include "frame/table.h"

typedef struct {
    bool counts;       /* whole numbers are expected, so 1.234 may be a thousand and more */
    const char *marks; /* one-character fields that also read as NAN, such as "*-"; or NULL */
    bool censored;     /* fields such as <10 and 1-4 also read as NAN: see table_ranges */
    bool restyled;     /* result: some field is not as the stream would write it (NA, 1,5) */
    bool ambiguous;    /* result of a failure: all fields are numbers, in either of two styles */
    bool has_ranges;   /* result: some field is censored */
    char decimal;      /* result: the mark that the column uses */
} NumberStyle;

/* Fills values[row], with NAN where missing. Decimal commas and grouped thousands are settled from
   the whole column, or refused. `style` may be NULL. */
bool table_numbers(const Table *table, size_t column, NumberStyle *style, double *values,
                   Error *error);
/* The same into a new array. NULL on failure. */
double *table_number_array(const Table *table, size_t column, NumberStyle *style, Arena *arena,
                           Error *error);
/* What each row's field allows, after table_numbers has given `style` and `values`. The ends are
   infinite unless the field is censored. */
void table_ranges(const Table *table, size_t column, const NumberStyle *style, const double *values,
                  double *least, double *most);

/* Rewrites each column of numbers, but those that are `kept`, as a stream has them, so that they
   mean to the next reader what they meant here. One that cannot be told becomes `doubtful`.
   `counts` is the column of counts, or NO_COLUMN. */
bool table_settle(Table *table, ColumnList kept, size_t counts, Error *error);
/* Refuses a table with a doubtful column, which a later reader would take for decimals. */
bool table_check_settled(const Table *table, Error *error);

#endif
