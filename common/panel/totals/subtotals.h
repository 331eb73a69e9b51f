/* Rows that are totals already, as spreadsheets and statistical offices list them. */
#ifndef LACUNA_PANEL_TOTALS_SUBTOTALS_H
#define LACUNA_PANEL_TOTALS_SUBTOTALS_H

#include "panel/totals/rows.h"

/* Fails if a row with a key such as `Total` would be added to rows with other keys. `keep` may be
   NULL. */
bool subtotals_refuse(const TotalsPlan *plan, const Summands *summands, const bool *keep,
                      Error *error);

#endif
