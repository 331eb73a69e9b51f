#ifndef LACUNA_IO_IMPORT_RDATA_H
#define LACUNA_IO_IMPORT_RDATA_H

#include "io/import/dataset.h"

/* Reads a data frame from an unpacked .rds or .rda file. `wanted` names one of several, or is NULL.
   Row names that are text other than 1, 2, 3 become a first column, `row_name`. */
bool rdata_read(Text bytes, const char *name, const char *wanted, Dataset *dataset, Error *error);

#endif
