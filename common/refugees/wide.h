/* The old site's time series, with a column for each year. */
#ifndef LACUNA_REFUGEES_WIDE_H
#define LACUNA_REFUGEES_WIDE_H

#include "frame/table.h"

/* Makes a table with a row for each of those columns, in the new columns Year and Value. If there
   is none, it makes no table. */
bool wide_lengthen(const Table *wide, Table *rows, Error *error);

#endif
