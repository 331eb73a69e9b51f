/* The table that --fit writes. */
#ifndef LACUNA_METHODS_SPATIAL_FIT_TABLE_H
#define LACUNA_METHODS_SPATIAL_FIT_TABLE_H

#include "methods/spatial/fit.h"
#include "methods/spatial/placement.h"

void fit_table_header(const Header *header, const PlacementRules *rules, Buffer *out);
/* `row` is any row of the fit's group. */
bool fit_table_add(SpatialFit *fit, const PlacementRules *rules, const Table *table, size_t row,
                   Buffer *out, Error *error);

#endif
