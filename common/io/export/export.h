/* A table in any format that we write. */
#ifndef LACUNA_IO_EXPORT_EXPORT_H
#define LACUNA_IO_EXPORT_EXPORT_H

#include "io/import/dataset.h"
#include "io/text/writer.h"

typedef enum { FORMAT_BY_NAME = -1, FORMAT_TSV, FORMAT_CSV, FORMAT_DTA, FORMAT_RDS } TableFormat;

TableFormat export_format(Destination destination);
Writer *export_open(Destination destination, TableFormat format, Error *error);
bool export_table(const Table *table, const Dataset *origin, TableFormat format, Writer *writer,
                  Error *error);

#endif
