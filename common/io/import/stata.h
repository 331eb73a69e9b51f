#ifndef LACUNA_IO_IMPORT_STATA_H
#define LACUNA_IO_IMPORT_STATA_H

#include "io/import/dataset.h"

/* Reads a .dta file. Every kind of missing value (. and .a to .z) is an empty field. */
bool stata_read(Text bytes, const char *name, Dataset *dataset, Error *error);

#endif
