/* The table that --fit writes. */
#ifndef LACUNA_METHODS_SPATIAL_FILL_FIT_TABLE_H
#define LACUNA_METHODS_SPATIAL_FILL_FIT_TABLE_H

#include "methods/spatial/fill/job.h"
#include "methods/spatial/series/series.h"

#define FIT_COLUMNS "model,term,estimate,std_error"

/* These add rows to a table of those columns. */
bool fit_table_add_lag(SpatialFit *fit, Table *terms, Error *error);
bool fit_table_add_blend(Blend *blend, Table *terms, Error *error);
void fit_table_add_series(const Series *series, Table *terms);

/* Writes the terms of all groups, after the columns that say which fit each is of. */
bool fit_table_write(const Job *job, const GroupResult *results, Output *output, Error *error);

#endif
