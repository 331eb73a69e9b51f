/* The binary formats that a table is written in. */
#ifndef LACUNA_IO_EXPORT_BINARY_H
#define LACUNA_IO_EXPORT_BINARY_H

#include "io/export/typed.h"
#include "io/text/writer.h"

/* For Stata 14 and later. A name that Stata forbids is changed, and kept as the label. */
bool write_dta(const TypedTable *typed, Writer *writer, Error *error);
/* A data frame, for readRDS. */
bool write_rds(const TypedTable *typed, Writer *writer, Error *error);

#endif
