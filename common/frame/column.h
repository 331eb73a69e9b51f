/* A column of numbers, in whichever style its author wrote them. */
#ifndef LACUNA_FRAME_COLUMN_H
#define LACUNA_FRAME_COLUMN_H

#include "frame/table.h"

typedef struct {
    bool counts;       /* whole numbers are expected, so 1.234 may be a thousand and more */
    const char *marks; /* one-character fields that also read as NAN, such as "*-"; or NULL */
    bool restyled;     /* result: some field is not as the stream would write it (NA, 1,5) */
    bool ambiguous;    /* result of a failure: all fields are numbers, in either of two styles */
} NumberStyle;

/* Empty, NA, NaN, "." or "..", and their kin. */
bool field_is_missing(Text field);

/* Fills values[row], with NAN where missing. Decimal commas and grouped thousands are settled from
   the whole column, or refused. `style` may be NULL. */
bool table_numbers(const Table *table, size_t column, NumberStyle *style, double *values,
                   Error *error);
/* The same into a new array. NULL on failure. */
double *table_number_array(const Table *table, size_t column, NumberStyle *style, Arena *arena,
                           Error *error);

#endif
