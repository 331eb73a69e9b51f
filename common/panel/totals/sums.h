#ifndef LACUNA_PANEL_TOTALS_SUMS_H
#define LACUNA_PANEL_TOTALS_SUMS_H

#include "panel/totals/rows.h"

/* Makes totals->keys, in their natural order, and the sums, which go in the summands' arena. With
   an observer it names the people who are in no listed pair. */
bool totals_sum(const TotalsPlan *plan, const Summands *summands, Arena *arena,
                const Observer *observer, Totals *totals, Error *error);

/* Adds the sums to a table of keys as columns. */
bool totals_add_columns(const TotalsPlan *plan, const Header *input, const Totals *totals,
                        Error *error);
/* Adds one more, named for a value column. Its numbers are `step` apart. */
bool totals_add_column(const TotalsPlan *plan, const Header *input, size_t value, const char *role,
                       const double *numbers, size_t step, Table *out, Error *error);

#endif
